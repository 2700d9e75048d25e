package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// panel is one pair of axes and what is drawn between them, in order.
type panel struct {
	title  string
	x, y   axis
	layers []layer
}

func (p *panel) add(layers ...layer) { p.layers = append(p.layers, layers...) }

// layer draws one thing in a panel.
type layer func(area)

// area is a panel's place on the page.
type area struct {
	draw.Canvas
	x, y axis
	page *image.RGBA
}

// at returns the place of a data point. It is always a number, and not too far
// off the page, because the rasteriser hangs on any other.
func (a area) at(x, y float64) vg.Point {
	tame := func(share float64) float64 {
		if math.IsNaN(share) {
			return 0
		}
		return min(max(share, -1e4), 1e4)
	}
	return vg.Point{X: a.X(tame(a.x.share(x))), Y: a.Y(tame(a.y.share(y)))}
}

func solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func dashed(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: []vg.Length{6, 4}}
}

// line joins the points, and leaves a gap at any that is not finite.
func line(xs, ys []float64, style draw.LineStyle) layer {
	return func(a area) {
		runs := [][]vg.Point{nil}
		for i := range xs {
			if last := len(runs) - 1; finite(xs[i]) && finite(ys[i]) {
				runs[last] = append(runs[last], a.at(xs[i], ys[i]))
			} else if runs[last] != nil {
				runs = append(runs, nil)
			}
		}
		for _, run := range a.ClipLinesXY(runs...) {
			// The rasteriser slows with the square of a path's crossings, so long solid ones go in pieces.
			const long, piece = 1000, 16
			for len(run) > long && style.Dashes == nil {
				a.StrokeLines(style, run[:piece+1])
				run = run[piece:]
			}
			a.StrokeLines(style, run)
		}
	}
}

// level is a horizontal line across the panel.
func level(y float64, style draw.LineStyle) layer {
	return func(a area) { line([]float64{a.x.min, a.x.max}, []float64{y, y}, style)(a) }
}

// upright is a vertical line across the panel.
func upright(x float64, style draw.LineStyle) layer {
	return func(a area) { line([]float64{x, x}, []float64{a.y.min, a.y.max}, style)(a) }
}

// band fills the space between two curves.
func band(xs, low, high []float64, c color.Color) layer {
	return func(a area) {
		outline := make([]vg.Point, 2*len(xs))
		for i, x := range xs {
			outline[i], outline[len(outline)-1-i] = a.at(x, low[i]), a.at(x, high[i])
		}
		a.FillPolygon(c, a.ClipPolygonXY(outline))
	}
}

// box fills the rectangle between two corners.
func box(x0, y0, x1, y1 float64, c color.Color) layer {
	return band([]float64{x0, x1}, []float64{y0, y0}, []float64{y1, y1}, c)
}

// markers puts a disc on each point in view.
func markers(xs, ys []float64, c color.Color, radius vg.Length) layer {
	return func(a area) {
		for i := range xs {
			a.DrawGlyph(draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}, a.at(xs[i], ys[i]))
		}
	}
}

// note writes our own text, not a user's, at a data point.
func note(x, y float64, s string, style text.Style) layer {
	return func(a area) { a.FillText(style, a.at(x, y), s) }
}
