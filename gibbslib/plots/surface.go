package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// surface is a density, up to a constant, at the centres of a square grid of
// cells that covers two axes. Rows run up the y axis.
type surface struct {
	size int
	z    []float64
}

// centres returns the middles of n equal parts of an axis.
func centres(a axis, n int) []float64 {
	half := (a.max - a.min) / float64(2*n)
	return floats.Span(make([]float64, n), a.min+half, a.max-half)
}

// evaluated returns the surface of a density function.
func evaluated(density func(x, y float64) float64, x, y axis, size int) (surface, error) {
	s, xs := surface{size, make([]float64, 0, size*size)}, centres(x, size)
	for _, y := range centres(y, size) {
		for _, x := range xs {
			z := density(x, y)
			if !finite(z) || z < 0 {
				return s, fmt.Errorf("the exact density is %v at (%.3g, %.3g), but must be finite and not negative", z, x, y)
			}
			s.z = append(s.z, z)
		}
	}
	return s, nil
}

// estimated returns a kernel density estimate with Scott's bandwidth. The kernel
// has the correlation of the draws, or it would blur a narrow ridge away.
func estimated(xs, ys []float64, x, y axis, size int) surface {
	s := surface{size, make([]float64, size*size)}
	var columns, rows []float64
	for i := range xs {
		if u, v := x.share(xs[i]), y.share(ys[i]); u >= 0 && u < 1 && v >= 0 && v < 1 {
			column, row := int(u*float64(size)), int(v*float64(size))
			s.z[row*size+column]++
			columns, rows = append(columns, float64(column)), append(rows, float64(row))
		}
	}
	if len(rows) < 2 {
		return s
	}
	// Blur along the regression line of x on y, then by what is left of x.
	varX, varY := stat.Variance(columns, nil), max(stat.Variance(rows, nil), 1)
	slope, scott := stat.Covariance(columns, rows, nil)/varY, math.Pow(float64(len(rows)), -1.0/6)
	return s.blurred(slope, 1, scott*math.Sqrt(varY)).blurred(1, 0, scott*math.Sqrt(max(varX-slope*slope*varY, 0)))
}

// blurred smooths with a Gaussian along the direction (dx, dy), sd in such steps.
func (s surface) blurred(dx float64, dy int, sd float64) surface {
	out := surface{s.size, make([]float64, len(s.z))}
	sd = max(sd, 1)
	for step := -int(4 * sd); step <= int(4*sd); step++ {
		weight, shift := math.Exp(-float64(step*step)/(2*sd*sd)), int(math.Round(dx*float64(step)))
		from, to := max(0, -shift), min(s.size, s.size-shift)
		for row := max(0, -step*dy); row < min(s.size, s.size-step*dy) && from < to; row++ {
			floats.AddScaled(out.row(row + step*dy)[from+shift:to+shift], weight, s.row(row)[from:to])
		}
	}
	return out
}

func (s surface) row(i int) []float64 { return s.z[i*s.size : (i+1)*s.size] }

// marginals returns the density of each variable alone, at its axis's centres.
func (s surface) marginals(x, y axis) (ofX, ofY []float64) {
	ofX, ofY = make([]float64, s.size), make([]float64, s.size)
	for i := range s.size {
		floats.Add(ofX, s.row(i))
		ofY[i] = floats.Sum(s.row(i))
	}
	scale := float64(s.size) / floats.Sum(ofY)
	floats.Scale(scale/(x.max-x.min), ofX)
	floats.Scale(scale/(y.max-y.min), ofY)
	return ofX, ofY
}

// contourMasses are the probabilities inside the contours. Draws and an exact
// density use the same ones, so their contours meet if the sampler is right.
var contourMasses = []float64{0.25, 0.5, 0.75, 0.95}

const contourKey = "contours hold 25, 50, 75 and 95%"

func (s surface) levels() (levels []float64) {
	sorted := slices.Clone(s.z)
	slices.Sort(sorted)
	total, inside, i := floats.Sum(sorted), 0.0, len(sorted)
	for _, mass := range contourMasses {
		for i > 0 && inside < mass*total {
			i--
			inside += sorted[i]
		}
		if total > 0 {
			levels = append(levels, sorted[i])
		}
	}
	return levels
}

// contours outlines the surface, which has a cell for each pixel of the panel,
// and tints the inside of each contour with an opacity.
func (s surface) contours(c color.NRGBA, width, tint float64) layer {
	levels := s.levels()
	return pixels(func(img *image.RGBA, _ area) {
		for row := 1; row < s.size-1; row++ {
			for column := 1; column < s.size-1; column++ {
				i := row*s.size + column
				slope := math.Hypot(s.z[i+1]-s.z[i-1], s.z[i+s.size]-s.z[i-s.size]) / 2
				pix := img.Pix[img.PixOffset(column, s.size-1-row):]
				for _, level := range levels {
					if s.z[i] >= level {
						blend(pix, c, int(256*tint))
					}
					// The distance to the contour, in pixels, gives a smooth edge.
					if cover := width/2 + 0.5 - math.Abs(s.z[i]-level)/slope; cover > 0 {
						blend(pix, c, int(256*min(cover, 1)))
					}
				}
			}
		}
	})
}
