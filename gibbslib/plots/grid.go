package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// grid is the layout of every figure: a title, a legend, then panels in rows.
// Sizes are those of the data areas, and the page grows to fit the text around them.
type grid struct {
	title   string
	legend  []key
	columns int
	panels  []*panel    // row by row; nil leaves a blank
	widths  []vg.Length // by column; the last one repeats
	heights []vg.Length // by row; the last one repeats
	tight   bool        // panels share their axes, so they stand close
}

// key is an entry of the legend: a line if it has a width, a dot if that is
// negative, else a patch if it has a colour, else only words.
type key struct {
	name  string
	style draw.LineStyle
}

func dot(name string, c color.Color, radius vg.Length) key {
	return key{name, draw.LineStyle{Color: c, Width: -radius}}
}

func patch(name string, c color.Color) key { return key{name, draw.LineStyle{Color: c}} }

// tiled returns a figure of equal panels.
func tiled(columns int, width, height vg.Length, panels []*panel, legend ...key) *Figure {
	return &Figure{grid: &grid{
		legend: legend, columns: min(columns, len(panels)), panels: panels,
		widths: []vg.Length{width}, heights: []vg.Length{height},
	}}
}

// single returns a figure of one panel.
func single(p *panel, legend ...key) *Figure {
	return tiled(1, plainWidth, plainHeight, []*panel{p}, legend...)
}

const (
	border     = 12
	lineHeight = 22 // of a title, a label or a row of the legend
	tickGap    = 6  // between a panel and its tick labels
	tightGap   = 14 // between panels that share their axes
	swatch     = 26 // the room for a legend's sample
)

// page is a grid with everything measured.
type page struct {
	*grid
	width, height vg.Length
	left, gap     vg.Length
	cells         []cell
	keys          []vg.Point // from the top left of the page, downwards
}

// cell is a panel with its ticks and its place.
type cell struct {
	*panel
	rect                    vg.Rectangle
	xTicks, yTicks          []plot.Tick
	heading, xLabel, yLabel caption
	turned                  bool      // the x tick labels read upwards
	left, below             vg.Length // the room that the axes' text takes
}

func measure(p *panel, width, height vg.Length) cell {
	c := cell{panel: p, xTicks: p.x.ticks(width, true), yTicks: p.y.ticks(height, false)}
	if !p.x.bare && len(c.xTicks) > 0 {
		c.below = tickGap + tickSize
		if w := widest(c.xTicks); p.x.crowded(c.xTicks, width, true) || p.x.names != nil && w*vg.Length(len(c.xTicks)) > width {
			c.turned, c.below = true, tickGap+w
		}
	}
	if !p.y.bare && len(c.yTicks) > 0 {
		c.left = tickGap + widest(c.yTicks)
	}
	if !p.x.bare {
		c.xLabel = newCaption(p.x.label, width+4)
	}
	if !p.y.bare {
		c.yLabel = newCaption(p.y.label, height+4)
	}
	c.heading = newCaption(p.title, width+4)
	c.left, c.below = ceil(c.left)+c.yLabel.height, ceil(c.below)+c.xLabel.height
	return c
}

func ceil(l vg.Length) vg.Length { return vg.Length(math.Ceil(float64(l))) }

func (g *grid) layout() *page {
	p := &page{grid: g, gap: 24, cells: make([]cell, len(g.panels))}
	if g.tight {
		p.gap = tightGap
	}
	rows := (len(g.panels) + g.columns - 1) / g.columns
	width := func(column int) vg.Length { return g.widths[min(column, len(g.widths)-1)] }
	height := func(row int) vg.Length { return g.heights[min(row, len(g.heights)-1)] }

	left, above, below := make([]vg.Length, g.columns), make([]vg.Length, rows), make([]vg.Length, rows)
	for i, panel := range g.panels {
		if row, column := i/g.columns, i%g.columns; panel != nil {
			p.cells[i] = measure(panel, width(column), height(row))
			left[column], below[row] = max(left[column], p.cells[i].left), max(below[row], p.cells[i].below)
			above[row] = max(above[row], p.cells[i].heading.height)
		}
	}
	p.matchCaptions()

	xs, x := make([]vg.Length, g.columns), vg.Length(border)
	for column := range xs {
		xs[column] = x + left[column]
		x = xs[column] + width(column) + p.gap
	}
	p.left, p.width = xs[0], max(x-p.gap+border+4, 320)
	ys, y := make([]vg.Length, rows), vg.Length(border)
	for row := rows - 1; row >= 0; row-- {
		ys[row] = y + below[row]
		y = ys[row] + height(row) + above[row] + tightGap
	}
	p.height = y - tightGap + p.placeHeader()

	for i := range p.cells {
		row, column := i/g.columns, i%g.columns
		corner := vg.Point{X: xs[column], Y: ys[row]}
		p.cells[i].rect = vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width(column), Y: height(row)})}
		p.cells[i].left, p.cells[i].below = left[column], below[row] // so that labels line up
	}
	return p
}

// matchCaptions shrinks all names to the smallest, so that none stands out.
func (p *page) matchCaptions() {
	var all []*caption
	size := vg.Length(labelSize)
	for i := range p.cells {
		for _, c := range []*caption{&p.cells[i].heading, &p.cells[i].xLabel, &p.cells[i].yLabel} {
			if c.text != "" {
				all, size = append(all, c), min(size, c.size)
			}
		}
	}
	for _, c := range all {
		c.size = size
	}
}

// placeHeader wraps the legend under the title, and returns the height of both.
func (p *page) placeHeader() vg.Length {
	at := vg.Point{X: p.left, Y: border}
	if p.title != "" {
		at.Y += lineHeight + 6
	}
	for _, k := range p.legend {
		width := swatch + textWidth(p.keyName(k), labelSize)
		if at.X > p.left && at.X+width > p.width-border {
			at = vg.Point{X: p.left, Y: at.Y + lineHeight}
		}
		p.keys = append(p.keys, at)
		at.X += ceil(width) + 20
	}
	if len(p.legend) > 0 {
		at.Y += lineHeight + 4
	}
	return at.Y
}

func (p *page) keyName(k key) string {
	return fitted(k.name, labelSize, p.width-p.left-swatch-border)
}

func (p *page) image() *image.RGBA {
	canvas := raster{vgimg.NewWith(vgimg.UseWH(p.width, p.height), vgimg.UseDPI(dpi))}
	img := canvas.Image().(*image.RGBA)
	p.drawHeader(draw.New(canvas))
	for _, c := range p.cells {
		if c.panel == nil {
			continue
		}
		a := area{draw.Canvas{Canvas: canvas, Rectangle: c.rect}, c.x, c.y, img}
		c.drawRules(a)
		for _, layer := range c.layers {
			layer(a)
		}
		c.drawText(a, p.gap)
	}
	return img
}

func (p *page) drawHeader(c draw.Canvas) {
	c.FillText(lettering(titleSize, text.XLeft, text.YTop), vg.Point{X: p.left, Y: p.height - border},
		fitted(p.title, titleSize, p.width-p.left-border))
	for i, k := range p.legend {
		x, y := p.keys[i].X, p.height-p.keys[i].Y-lineHeight/2
		switch {
		case k.style.Width > 0:
			c.StrokeLine2(k.style, x, y, x+swatch-6, y)
			x += swatch
		case k.style.Width < 0:
			c.DrawGlyph(draw.GlyphStyle{Color: k.style.Color, Radius: -k.style.Width, Shape: draw.CircleGlyph{}}, vg.Point{X: x + swatch/2, Y: y})
			x += swatch
		case k.style.Color != nil:
			if k.style.Color == white {
				c.StrokeLine2(solid(faint, 14), x-1, y, x+swatch-5, y)
			}
			c.StrokeLine2(solid(k.style.Color, 12), x, y, x+swatch-6, y)
			x += swatch
		}
		c.FillText(lettering(labelSize, text.XLeft, text.YCenter), vg.Point{X: x, Y: y + 1}, p.keyName(k))
	}
}

// crisp moves a coordinate to the middle of its pixel, where a thin line is sharp.
func crisp(l vg.Length) vg.Length { return vg.Length(math.Floor(float64(l))) + 0.5 }

// drawRules draws strips for missing values, the grid lines of numeric axes, and two edges.
func (c cell) drawRules(a area) {
	if m := c.x.missing; m != nil {
		box(c.x.min, c.y.min, m.numbersFrom, c.y.max, translucent(faint, 0.6))(a)
	}
	if m := c.y.missing; m != nil {
		box(c.x.min, c.y.min, c.x.max, m.numbersFrom, translucent(faint, 0.6))(a)
	}
	if c.x.names == nil {
		for _, tick := range c.xTicks {
			x := crisp(a.at(tick.Value, 0).X)
			a.StrokeLine2(solid(faint, 1), x, a.Min.Y, x, a.Max.Y)
		}
	}
	if c.y.names == nil {
		for _, tick := range c.yTicks {
			y := crisp(a.at(0, tick.Value).Y)
			a.StrokeLine2(solid(faint, 1), a.Min.X, y, a.Max.X, y)
		}
	}
	if !c.x.hidden {
		a.StrokeLine2(solid(grey, 1), a.Min.X-1, a.Min.Y-0.5, a.Max.X, a.Min.Y-0.5)
	}
	if !c.y.hidden {
		a.StrokeLine2(solid(grey, 1), a.Min.X-0.5, a.Min.Y, a.Min.X-0.5, a.Max.Y)
	}
}

func (c cell) drawText(a area, gap vg.Length) {
	middle := a.Center()
	c.heading.draw(a, vg.Point{X: middle.X, Y: a.Max.Y + c.heading.height/2}, 0)
	if !c.x.bare {
		c.xLabel.draw(a, vg.Point{X: middle.X, Y: a.Min.Y - c.below + c.xLabel.height/2 - 4}, 0)
		for _, tick := range c.xTicks {
			at := vg.Point{X: a.at(tick.Value, 0).X, Y: a.Min.Y - tickGap}
			style := lettering(tickSize, text.XRight, text.YCenter)
			if c.turned {
				style.Rotation = math.Pi / 2
			} else {
				// A label at either end is nudged clear of the next panel's.
				style, at.Y = lettering(tickSize, text.XCenter, text.YTop), at.Y+2
				inset := style.Width(tick.Label)/2 - gap/2 + 6
				at.X = min(max(at.X, a.Min.X+inset), a.Max.X-inset)
			}
			a.FillText(style, at, tick.Label)
		}
	}
	if !c.y.bare {
		c.yLabel.draw(a, vg.Point{X: a.Min.X - c.left + c.yLabel.height/2 - 4, Y: middle.Y}, math.Pi/2)
		for _, tick := range c.yTicks {
			at := vg.Point{X: a.Min.X - tickGap, Y: a.at(0, tick.Value).Y + 1}
			if gap == tightGap {
				at.Y = min(max(at.Y, a.Min.Y+3), a.Max.Y-1)
			}
			a.FillText(lettering(tickSize, text.XRight, text.YCenter), at, tick.Label)
		}
	}
}
