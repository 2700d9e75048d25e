package plots

import (
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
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

// seriesColor returns the colour of the i-th line of a figure.
func seriesColor(i int) color.NRGBA {
	cycle := [...]color.NRGBA{
		blue, orange, {44, 160, 44, 255}, red, {148, 103, 189, 255},
		{140, 86, 75, 255}, {227, 119, 194, 255}, grey, {188, 189, 34, 255}, {23, 190, 207, 255},
	}
	return cycle[i%len(cycle)]
}

// translucent returns c with an opacity between 0 and 1.
func translucent(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(255 * opacity))
	return c
}

// lettering returns the one text style at a size. It reads no markup.
func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: ink, XAlign: x, YAlign: y,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

func textWidth(s string, size vg.Length) vg.Length {
	return lettering(size, text.XLeft, text.YBottom).Width(s)
}

// fitted makes a user's text one printable line no wider than room. It cuts the
// middle, because long names tend to differ at their ends.
func fitted(s string, size, room vg.Length) string {
	runes := []rune(printable(s))
	s = string(runes)
	for keep := min(len(runes)-1, int(4*room/size)); keep > 0 && textWidth(s, size) > room; keep-- {
		s = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return s
}

// printable turns line breaks into spaces, and spells what the font lacks as Go
// escapes, which unlike empty boxes keep different names apart.
func printable(s string) string {
	face := font.DefaultCache.Lookup(lettering(tickSize, 0, 0).Font, tickSize).Face
	var out strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		glyph, _ := face.GlyphIndex(nil, r) // zero on an error too
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case glyph == 0 || r == utf8.RuneError || !unicode.IsPrint(r):
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:n]), `"`))
		default:
			out.WriteRune(r)
		}
		s = s[n:]
	}
	return out.String()
}
