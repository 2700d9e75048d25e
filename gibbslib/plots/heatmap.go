package plots

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Heatmap draws a square matrix whose rows and columns share their names.
// Zero is white, positive values blue, negative red, and NaN grey.
func Heatmap(names []string, matrix [][]float64) *Figure {
	n := len(names)
	if n == 0 || n > maxLabels || len(matrix) != n || len(matrix[0]) != n {
		return failed("a heat map needs 1 to %d names and a square matrix of that size; there are %d names and %d rows", maxLabels, n, len(matrix))
	}
	if err := rectangular(matrix); err != nil {
		return failed("heat map: %w", err)
	}
	scale := newShading(matrix...)
	p := &panel{x: categories("", names), y: categories("", names).reversed()}
	p.add(scale.cells(matrix))
	side := min(max(600/n, 14), 56)
	if side >= 34 && scale.top < 100 && scale.top >= 0.05 { // two decimals fit and say something
		for i, row := range matrix {
			for j, v := range row {
				style := lettering(tickSize-1, text.XCenter, text.YCenter)
				if math.Abs(v) > 0.55*scale.top {
					style.Color = white
				}
				if finite(v) {
					p.add(note(float64(j), float64(i), strconv.FormatFloat(math.Round(v*100)/100+0, 'f', 2, 64), style))
				}
			}
		}
	}
	size := vg.Length(min(side*n, 2000))
	return tiled(1, size, size, []*panel{p}, scale.legend()...)
}

// Picture is a named matrix, with its first row at the top.
type Picture struct {
	Name   string
	Values [][]float64
}

// Pictures draws matrices as small heat maps on one scale, so many to a row.
func Pictures(perRow int, pictures ...Picture) *Figure {
	if perRow < 1 || len(pictures) == 0 {
		return failed("cannot draw %d pictures at %d a row", len(pictures), perRow)
	}
	var rows [][]float64
	for _, picture := range pictures {
		if err := rectangular(picture.Values); err != nil {
			return failed("picture %q: %w", picture.Name, err)
		}
		rows = append(rows, picture.Values...)
	}
	scale := newShading(rows...)
	var panels []*panel
	for _, picture := range pictures {
		unit := axis{max: 1, hidden: true}
		frame := line([]float64{0, 1, 1, 0, 0}, []float64{0, 0, 1, 1, 0}, solid(grey, 1))
		panels = append(panels, &panel{title: picture.Name, x: unit, y: unit, layers: []layer{scale.cells(picture.Values), frame}})
	}
	width := min(max(720/perRow, 70), 130)
	height := min(max(width*len(pictures[0].Values)/len(rows[0]), width/4), width*4)
	f := tiled(perRow, vg.Length(width), vg.Length(height), panels, scale.legend()...)
	f.grid.tight = true
	return f
}

func rectangular(matrix [][]float64) error {
	if len(matrix) == 0 || len(matrix[0]) == 0 {
		return errors.New("the matrix is empty")
	}
	for i, row := range matrix {
		if len(row) != len(matrix[0]) {
			return fmt.Errorf("row %d has %d values, but row 0 has %d", i, len(row), len(matrix[0]))
		}
	}
	return nil
}

// shading maps values to colours that deepen away from zero, fully so at ±top.
type shading struct {
	top   float64
	ticks axis
}

func newShading(rows ...[]float64) shading {
	lo, hi := extent(append([][]float64{{0}}, rows...)...)
	if hi-lo < 1e-300 {
		hi = 1
	}
	return shading{max(hi, -lo), axis{min: lo, max: hi}}
}

func (s shading) color(v float64) color.NRGBA {
	if !finite(v) {
		return color.NRGBA{205, 205, 205, 255}
	}
	deep, pix := color.NRGBA{8, 81, 156, 255}, []uint8{255, 255, 255, 255}
	if v < 0 {
		deep = color.NRGBA{178, 24, 43, 255}
	}
	blend(pix, deep, int(256*min(math.Abs(v)/s.top, 1)))
	return color.NRGBA{pix[0], pix[1], pix[2], 255}
}

func (s shading) legend() (keys []key) {
	for _, tick := range s.ticks.ticks(250, false) {
		keys = append(keys, patch(tick.Label, s.color(tick.Value)))
	}
	return keys
}

// cells fills the panel with a matrix.
func (s shading) cells(matrix [][]float64) layer {
	colors := make([][]color.NRGBA, len(matrix))
	for i, row := range matrix {
		for _, v := range row {
			colors[i] = append(colors[i], s.color(v))
		}
	}
	return pixels(func(img *image.RGBA, _ area) {
		width, height := img.Rect.Dx(), img.Rect.Dy()
		for y := range height {
			row := colors[y*len(colors)/height]
			for x := range width {
				img.SetRGBA(x, y, color.RGBA(row[x*len(row)/width]))
			}
		}
	})
}
