package plots

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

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

// caption is the name of an axis or a panel, made to fit along it.
type caption struct {
	text         string
	size, height vg.Length
}

// newCaption shrinks a name a little, then breaks it in two, before it cuts it.
func newCaption(name string, room vg.Length) caption {
	if name == "" {
		return caption{}
	}
	name = printable(name)
	for size := vg.Length(labelSize); size >= tickSize; size-- {
		if textWidth(name, size) <= room {
			return caption{name, size, lineHeight}
		}
	}
	runes := []rune(fitted(name, tickSize, 1.8*room))
	split := len(runes) / 2
	separates := func(r rune) bool { return unicode.In(r, unicode.P, unicode.Z) }
	for away := range len(runes) / 4 { // at the separator nearest the middle
		if separates(runes[split-away-1]) {
			split -= away
			break
		}
		if separates(runes[split+away]) {
			split += away + 1
			break
		}
	}
	lines := fitted(string(runes[:split]), tickSize, room) + "\n" + fitted(string(runes[split:]), tickSize, room)
	return caption{lines, tickSize, lineHeight + tickSize}
}

func (c caption) draw(a area, centre vg.Point, rotation float64) {
	style := lettering(c.size, text.XCenter, text.YCenter)
	style.Rotation = rotation
	a.FillText(style, centre, c.text)
}
