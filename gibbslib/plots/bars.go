package plots

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// maxLabels is the most bars, or rows of a heat map, in one panel.
const maxLabels = 1000

// Bars draws named values as horizontal bars, from the top down, each with its number.
func Bars(label string, names []string, values []float64) *Figure {
	if len(names) != len(values) || len(names) == 0 || len(names) > maxLabels {
		return failed("bars need 1 to %d names and as many values, not %d and %d", maxLabels, len(names), len(values))
	}
	p := &panel{x: fromZero(label, values), y: categories("", names).reversed()}
	p.x.max += (p.x.max - p.x.min) * 0.08 // room for the numbers
	labels := barLabels(values)
	for i, v := range values {
		y := float64(i)
		if finite(v) {
			p.add(box(0, y-0.36, v, y+0.36, blue))
		} else {
			v = 0
		}
		p.add(note(max(v, 0), y, " "+labels[i], lettering(tickSize, text.XLeft, text.YCenter)))
	}
	return tiled(1, 480, vg.Length(24*len(names)), []*panel{p})
}

// barLabels writes values with the same decimals: enough for three digits of the
// largest, and none if all are whole. One that would read as zero gets a digit.
func barLabels(values []float64) []string {
	lo, hi := extent(values)
	largest, decimals := max(-lo, hi), 0
	if !allWhole(values) {
		decimals = max(2-int(math.Floor(math.Log10(largest))), 0)
	}
	labels := make([]string, len(values))
	for i, v := range values {
		switch {
		case !finite(v):
			labels[i] = "no value"
		case largest >= 1e7 || decimals > 6:
			labels[i] = strconv.FormatFloat(v, 'e', 2, 64)
		case v != 0 && math.Abs(v) <= math.Pow10(-decimals)/2:
			labels[i] = strconv.FormatFloat(v, 'g', 1, 64)
		default:
			labels[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		}
	}
	return labels
}

// ColumnShares is how one column's rows are spread over bins or categories.
type ColumnShares struct {
	Name            string
	Labels          []string
	Real, Synthetic []float64 // a share from 0 to 1 for each label
}

// Shares draws a panel for each column, with real and synthetic shares side by side.
func Shares(columns ...ColumnShares) *Figure {
	if len(columns) == 0 {
		return failed("no columns of shares to draw")
	}
	const across = 3
	var panels []*panel
	heights := make([]vg.Length, (len(columns)+across-1)/across)
	for i, c := range columns {
		n := len(c.Labels)
		if n == 0 || n > maxLabels || len(c.Real) != n || len(c.Synthetic) != n {
			return failed("column %q needs 1 to %d labels and as many shares, not %d labels, %d real and %d synthetic shares",
				c.Name, maxLabels, n, len(c.Real), len(c.Synthetic))
		}
		if slices.ContainsFunc(slices.Concat(c.Real, c.Synthetic), func(v float64) bool { return !finite(v) || v < 0 || v > 1+1e-9 }) {
			return failed("column %q has a share that is not between 0 and 1", c.Name)
		}
		p := &panel{title: c.Name, x: fromZero("", c.Real, c.Synthetic), y: categories("", c.Labels).reversed()}
		p.x.percent = true
		for j := range n {
			y := float64(j)
			p.add(box(0, y-0.38, c.Real[j], y, orange), box(0, y, c.Synthetic[j], y+0.38, blue))
		}
		panels, heights[i/across] = append(panels, p), max(heights[i/across], vg.Length(16*n), 64)
	}
	f := tiled(across, 190, 0, panels, patch("real", orange), patch("synthetic", blue))
	f.grid.heights = heights
	return f
}
