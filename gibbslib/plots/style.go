package plots

import (
	"image/color"
	"math"
)

// Figures are drawn at 72 dots an inch, so every length is in pixels.
const (
	dpi = 72

	titleSize = 17
	labelSize = 14
	tickSize  = 12

	// The data area of a figure with one panel.
	plainWidth  = 600
	plainHeight = 340
)

var (
	blue     = color.NRGBA{31, 119, 180, 255}
	orange   = color.NRGBA{255, 127, 14, 255}
	paleBlue = color.NRGBA{140, 184, 216, 255}
	red      = color.NRGBA{214, 39, 40, 255}
	ink      = color.NRGBA{38, 38, 38, 255}
	grey     = color.NRGBA{130, 130, 130, 255}
	faint    = color.NRGBA{232, 232, 232, 255}
	white    = color.NRGBA{255, 255, 255, 255}
)

// seriesColor returns the colour of the i-th line of a figure. It is never
// orange, which stands for what is real or exact.
func seriesColor(i int) color.NRGBA {
	cycle := [...]color.NRGBA{
		blue, {44, 160, 44, 255}, {190, 40, 140, 255}, ink, {148, 103, 189, 255},
		{140, 86, 75, 255}, red, grey, {188, 189, 34, 255}, {23, 190, 207, 255},
	}
	return cycle[i%len(cycle)]
}

// translucent returns c with an opacity between 0 and 1.
func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(255 * opacity))
	return c
}
