package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// raster is the canvas of every figure.
type raster struct{ *vgimg.Canvas }

// FillString places letters one by one. The rasteriser's own kerning ignores
// the font's size, which runs pairs such as "To" and "11" together.
func (r raster) FillString(face font.Face, at vg.Point, s string) {
	previous := ""
	for _, letter := range s {
		this := string(letter)
		at.X += face.Width(previous+this) - face.Width(this)
		r.Canvas.FillString(face, at, this)
		previous = this
	}
}

// pixels is a layer that paints an image of the panel's size, origin top left.
// For many points that is far faster than paths.
func pixels(paint func(img *image.RGBA, a area)) layer {
	return func(a area) {
		start := a.page.PixOffset(int(a.Min.X), a.page.Rect.Dy()-int(a.Max.Y))
		bounds := image.Rect(0, 0, int(a.Size().X), int(a.Size().Y))
		paint(&image.RGBA{Pix: a.page.Pix[start:], Stride: a.page.Stride, Rect: bounds}, a)
	}
}

// blend lays c over the pixel at the start of pix, with an opacity out of 256.
func blend(pix []uint8, c color.NRGBA, opacity int) {
	pix = pix[:3]
	pix[0] = uint8(int(pix[0]) + (int(c.R)-int(pix[0]))*opacity/256)
	pix[1] = uint8(int(pix[1]) + (int(c.G)-int(pix[1]))*opacity/256)
	pix[2] = uint8(int(pix[2]) + (int(c.B)-int(pix[2]))*opacity/256)
}

// cloud is points of one colour.
type cloud struct {
	xs, ys []float64
	color  color.NRGBA
}

// scatter paints every point of the clouds, smaller and fainter the more there
// are. The clouds take turns, so that where they agree neither hides the other.
func scatter(clouds ...cloud) layer {
	return pixels(func(img *image.RGBA, a area) {
		width, height, most := img.Rect.Dx(), img.Rect.Dy(), 0
		for _, c := range clouds {
			most = max(most, len(c.xs))
		}
		crowding := float64(most) / float64(width*height)
		radius := min(max(0.35/math.Sqrt(crowding), 0.8), 2.6)
		dot := disc(radius, min(max(0.14/math.Sqrt(crowding), 0.42), 0.7), img.Stride)
		reach := int(radius + 0.5)

		// A pixel's first few dots saturate it, so the rest are skipped.
		const enough = 8
		dots := make([]uint8, width*height)
		xScale, yScale := float64(width)/(a.x.max-a.x.min), float64(height)/(a.y.min-a.y.max)
		left, right, bottom := float64(reach), float64(width-reach), float64(height-reach)
		for turn := range most {
			for k := range clouds {
				c, i := &clouds[k], turn
				if n := len(c.xs); n != most { // spread a smaller cloud over all the turns
					if i = turn * n / most; i == (turn+1)*n/most {
						continue
					}
				}
				x, y := (c.xs[i]-a.x.min)*xScale, (c.ys[i]-a.y.max)*yScale
				if inside := x >= left && x < right && y >= left && y < bottom; !inside {
					continue
				}
				if count := &dots[int(y)*width+int(x)]; *count < enough {
					*count++
					centre := int(y)*img.Stride + 4*int(x)
					for _, s := range dot {
						blend(img.Pix[centre+s.offset:], c.color, s.opacity)
					}
				}
			}
		}
	})
}

// speck is one pixel of a dot.
type speck struct{ offset, opacity int }

// disc returns a round dot with a soft edge, for an image of a given stride.
func disc(radius, opacity float64, stride int) (dot []speck) {
	reach := int(radius + 0.5)
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if cover := min(radius+0.5-math.Hypot(float64(x), float64(y)), 1); cover > 0.1 {
				dot = append(dot, speck{y*stride + 4*x, int(256 * cover * opacity)})
			}
		}
	}
	return dot
}
