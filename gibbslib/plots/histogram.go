package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
)

// HistogramOptions are the extras of a histogram.
type HistogramOptions struct {
	Label string // of the x axis
	Marks []Mark

	// Density is a curve to compare with. Bars then show density, not counts.
	Density func(x float64) float64
}

// Mark is a named value, drawn as a vertical line.
type Mark struct {
	Name  string
	Value float64
}

// Histogram draws the distribution of the values that are finite.
func Histogram(values []float64, opts HistogramOptions) *Figure {
	if !anyFinite(values) {
		return failed("a histogram needs at least one finite value")
	}
	var marked []float64
	for _, mark := range opts.Marks {
		if !finite(mark.Value) {
			return failed("mark %q is at %v", mark.Name, mark.Value)
		}
		marked = append(marked, mark.Value)
	}
	p := &panel{x: spanning(opts.Label, values, marked)}
	b := binsOver(spanning("", values), 60, values)
	p.x.min, p.x.max, p.x.whole = min(p.x.min, b.edge(0)), max(p.x.max, b.edge(b.count)), allWhole(values, marked)

	var legend []key
	if opts.Density == nil {
		counts := b.counts(values)
		p.y = fromZero("count", counts)
		p.y.whole = true
		p.add(b.bars(counts, blue, false))
	} else {
		xs, heights := centres(p.x, plainWidth/2), b.density(values)
		ys := make([]float64, len(xs))
		for i, x := range xs {
			ys[i] = opts.Density(x)
		}
		p.y = fromZero("density", heights, ys)
		p.add(b.bars(heights, blue, false), line(xs, ys, solid(orange, 2)))
		legend = []key{patch("draws", translucent(blue, barOpacity)), {"exact", solid(orange, 2)}}
	}
	for i, mark := range opts.Marks {
		style := dashed(seriesColor(i+1), 2)
		p.add(upright(mark.Value, style))
		legend = append(legend, key{mark.Name, style})
	}
	return single(p, legend...)
}

// bins are equal intervals, side by side.
type bins struct {
	start, width float64
	count        int
}

// binsOver returns at most about most bins for the values within an axis. Whole
// numbers get bins of a whole width, or some bars would be taller by accident.
func binsOver(a axis, most int, values ...[]float64) bins {
	n := 0
	for _, slice := range values {
		n = max(n, len(slice))
	}
	count := min(max(int(1.3*math.Sqrt(float64(n))), 8), most)
	lo, hi := extent(values...)
	lo, hi = max(lo, a.min), min(hi, a.max)
	width := max((hi-lo)/float64(count), (a.max-a.min)/500) // at least a pixel or so
	switch {
	case hi <= lo:
		width = (a.max - a.min) / 5
		return bins{lo - width/2, width, 1}
	case allWhole(values...) && hi-lo < 1e6:
		width = math.Ceil(width)
		return bins{lo - 0.5, width, int((hi-lo)/width) + 1}
	}
	return bins{lo, width * (1 + 1e-9), count}
}

func (b bins) edge(i int) float64 { return b.start + float64(i)*b.width }

func (b bins) counts(values []float64) []float64 {
	counts := make([]float64, b.count)
	for _, v := range values {
		if i := (v - b.start) / b.width; i >= 0 && i < float64(b.count) {
			counts[int(i)]++
		}
	}
	return counts
}

// density returns the heights of bars whose areas add up to one.
func (b bins) density(values []float64) []float64 {
	heights := b.counts(values)
	floats.Scale(1/(max(floats.Sum(heights), 1)*b.width), heights)
	return heights
}

const barOpacity = 0.4

// bars draws heights as one outlined shape, which shows another through it.
// Sideways bars stand on the y axis.
func (b bins) bars(heights []float64, c color.NRGBA, sideways bool) layer {
	return func(a area) {
		var outline []vg.Point
		corner := func(edge int, height float64) {
			at := a.at(b.edge(edge), height)
			if sideways {
				at = a.at(height, b.edge(edge))
			}
			outline = append(outline, vg.Point{X: crisp(min(max(at.X, a.Min.X-1), a.Max.X)), Y: crisp(min(max(at.Y, a.Min.Y-1), a.Max.Y))})
		}
		corner(0, 0)
		for i, height := range heights {
			corner(i, height)
			corner(i+1, height)
		}
		corner(len(heights), 0)
		a.FillPolygon(translucent(c, barOpacity), outline)
		a.StrokeLines(solid(c, 1), outline)
	}
}
