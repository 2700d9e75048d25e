package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/text"

	"github.com/gibbs/gibbs/gibbslib"
)

// Line is a named series of points. A point that is not finite leaves a gap.
type Line struct {
	Name   string
	X, Y   []float64 // a nil X counts 0, 1, 2...
	Dashed bool
}

// Lines draws lines on one pair of axes, with a legend of those that have names.
func Lines(xLabel, yLabel string, lines ...Line) *Figure {
	if len(lines) == 0 {
		return failed("no lines to draw")
	}
	var (
		p      panel
		legend []key
		xs, ys [][]float64
	)
	for i, l := range lines {
		if l.X == nil {
			l.X = counting(len(l.Y))
		}
		if len(l.X) != len(l.Y) {
			return failed("line %q has %d x values and %d y values", l.Name, len(l.X), len(l.Y))
		}
		if !anyFinite(l.X) || !anyFinite(l.Y) {
			return failed("line %q has no finite points", l.Name)
		}
		x, y, style := slices.Clone(l.X), slices.Clone(l.Y), solid(seriesColor(i), 2)
		if l.Dashed {
			style = dashed(seriesColor(i), 2)
		}
		p.add(line(x, y, style))
		if len(x) <= fewPoints && !l.Dashed || len(x) == 1 {
			p.add(markers(x, y, style.Color, 3))
		}
		if l.Name != "" {
			legend = append(legend, key{l.Name, style})
		}
		xs, ys = append(xs, x), append(ys, y)
	}
	p.x, p.y = spanning(xLabel, xs...), spanning(yLabel, ys...)
	p.x.whole = allWhole(xs...)
	return single(&p, legend...)
}

// fewPoints is the most points of a line that are marked one by one.
const fewPoints = 40

// Curve is an adversary's accuracy after each of some numbers of sweeps.
type Curve struct {
	Name     string
	Sweeps   []int // increasing
	Accuracy []gibbslib.Accuracy
}

// Accuracy draws accuracy against sweeps: each curve as a line in the band of
// its interval, over the line at 0.5 where the adversary can only guess.
func Accuracy(curves ...Curve) *Figure {
	if len(curves) == 0 {
		return failed("no accuracy curves to draw")
	}
	var (
		p      panel
		lines  []layer
		legend []key
		xs     [][]float64
		ys     = [][]float64{{0.47, 1}}
	)
	for i, c := range curves {
		if len(c.Sweeps) != len(c.Accuracy) || len(c.Sweeps) == 0 {
			return failed("curve %q has %d sweep numbers and %d accuracies", c.Name, len(c.Sweeps), len(c.Accuracy))
		}
		var x, mean, low, high []float64
		for j, a := range c.Accuracy {
			if !finite(a.Low + a.Mean + a.High) {
				return failed("curve %q has no finite accuracy at sweep %d", c.Name, c.Sweeps[j])
			}
			if j > 0 && c.Sweeps[j] <= c.Sweeps[j-1] {
				return failed("curve %q has sweep %d after sweep %d", c.Name, c.Sweeps[j], c.Sweeps[j-1])
			}
			x, mean = append(x, float64(c.Sweeps[j])), append(mean, a.Mean)
			low, high = append(low, a.Low), append(high, a.High)
		}
		style := solid(seriesColor(i), 2)
		p.add(band(x, low, high, translucent(seriesColor(i), 0.2)))
		if len(x) == 1 { // a band of no width would hide the interval
			p.add(line([]float64{x[0], x[0]}, []float64{low[0], high[0]}, style))
		}
		lines = append(lines, line(x, mean, style))
		if len(x) <= fewPoints {
			lines = append(lines, markers(x, mean, style.Color, 3))
		}
		if c.Name != "" {
			legend = append(legend, key{c.Name, style})
		}
		xs, ys = append(xs, x), append(ys, mean, low, high)
	}
	p.x, p.y = spanning("sweeps", xs...), spanning("adversary's accuracy", ys...)
	p.x.whole = true
	p.add(level(0.5, dashed(ink, 1)), note(p.x.min, 0.497, "  0.5: the adversary can only guess", lettering(tickSize, text.XLeft, text.YTop)))
	p.add(lines...)
	return single(&p, legend...)
}

// counting returns 0, 1, ..., n-1.
func counting(n int) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i)
	}
	return xs
}

// allWhole reports whether every finite value is a whole number.
func allWhole(values ...[]float64) bool {
	for _, slice := range values {
		for _, v := range slice {
			if finite(v) && v != math.Trunc(v) {
				return false
			}
		}
	}
	return true
}
