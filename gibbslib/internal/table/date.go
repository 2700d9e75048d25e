package table

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * 60 * 60

// DateStyle is how a column spells its dates and times.
type DateStyle struct {
	Layout   string // as in package time, without the zone
	Zone     string // the text after it
	Offset   int    // of that zone, in seconds east of UTC
	BareHour bool   // 9:05, which package time cannot write
	Upper    bool   // JAN
}

func (s *DateStyle) timeOnly() bool { return !strings.Contains(s.Layout, "06") }

func (s *DateStyle) hasDay() bool {
	return s.timeOnly() || strings.Contains(strings.Replace(s.Layout, "2006", "", 1), "2")
}

// dayFirst reports whether the layout starts with the day as a number.
func (s *DateStyle) dayFirst() bool {
	return strings.HasPrefix(strings.TrimLeft(s.Layout, "Monday, 0"), "2") && !strings.HasPrefix(s.Layout, "2006")
}

// detail ranks layouts by how small a unit they show.
func (s *DateStyle) detail() int {
	_, fraction, _ := strings.Cut(s.Layout, ":05")
	detail := strings.Count(s.Layout, ":") + len(fraction) - len(strings.TrimLeft(fraction, ".,0"))
	if s.hasDay() {
		detail++
	}
	return detail
}

func (s *DateStyle) append(dst []byte, v float64) []byte {
	seconds := math.Floor(v)
	micros := int64(math.Round((v - seconds) * 1e6))
	t := time.Unix(int64(seconds)+int64(s.Offset), micros*1000).UTC()
	start, layout := len(dst), s.Layout
	if s.BareHour {
		before, after, _ := strings.Cut(layout, "15")
		dst, layout = strconv.AppendInt(t.AppendFormat(dst, before), int64(t.Hour()), 10), after
	}
	dst = t.AppendFormat(dst, layout)
	if s.Upper {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	return append(dst, s.Zone...)
}

func (s *DateStyle) parse(text string) (float64, bool) {
	text, ok := strings.CutSuffix(text, s.Zone)
	if !ok {
		return 0, false
	}
	t, err := time.Parse(s.Layout, text)
	if err != nil {
		return 0, false
	}
	if t.Year() == 0 && s.timeOnly() {
		t = t.AddDate(1970, 0, 0)
	}
	return float64(t.UnixMicro()-int64(s.Offset)*1e6) / 1e6, true
}

// parseAny reads a user's date in any layout. The order of day and month, and
// the zone unless the text has one, are those of s.
func (s *DateStyle) parseAny(text string) (float64, bool) {
	if v, ok := s.parse(text); ok {
		return v, true
	}
	style, ok := styleOf(text, s.dayFirst())
	if style.Zone == "" {
		style.Offset = s.Offset
	}
	if !ok || style.timeOnly() != s.timeOnly() {
		return 0, false
	}
	return style.parse(text)
}

var (
	clockPattern = regexp.MustCompile(`(\d\d?):\d\d(:\d\d([.,]\d{1,9})?)?( ?(?:[AP]M|[ap]m))?`)
	zonePattern  = regexp.MustCompile(`^ ?(?:Z|[A-Z]{3,4}|(?:UTC|GMT)?([+-])(\d\d):?(\d\d)?(?: [A-Z]{3,4})?)$`)
	datePieces   = regexp.MustCompile(`\d+|[A-Za-z]+|.`)
	yearAndMonth = regexp.MustCompile(`^(?:19|20)\d\d(?:[-/]\d\d|年\d\d?月)$|^\d\d?/(?:19|20)\d\d$`)
	version      = regexp.MustCompile(`^(?:\d\.\d+|\d+\.\d)\.\d\d$`)
)

// clockMark holds the place of the time of day while the date is worked out.
const clockMark = "\x00"

// styleOf derives a style from the shape of one cell, which may yet fail to parse.
func styleOf(text string, dayFirst bool) (style DateStyle, ok bool) {
	if len(text) > 60 || !strings.ContainsAny(text, "0123456789") || strings.Contains(text, clockMark) || version.MatchString(text) {
		return style, false
	}
	clock := ""
	if m := clockPattern.FindStringSubmatch(text); m != nil {
		clock, style.BareHour = clockLayout(m[1], m[2], m[3], m[4])
		before, after, _ := strings.Cut(text, m[0])
		if zone := zonePattern.FindStringSubmatch(after); zone != nil {
			hours, _ := strconv.Atoi(zone[1] + zone[2])
			minutes, _ := strconv.Atoi(zone[1] + zone[3])
			style.Zone, style.Offset, after = after, hours*3600+minutes*60, ""
		}
		text = before + clockMark + after
	}
	pieces := datePieces.FindAllString(text, -1)
	var numbers []*string
	named := false
	for i, piece := range pieces {
		if isDigit(piece[0]) {
			numbers = append(numbers, &pieces[i])
		} else if layout := nameLayout(piece); layout != "" {
			pieces[i], named = layout, named || layout[0] == 'J'
			style.Upper = piece == strings.ToUpper(piece)
		} else if len([]rune(piece)) > 1 || !strings.Contains(" ,./-T年月日"+clockMark, piece) {
			return style, false
		}
	}
	if text != clockMark && !layOut(numbers, fieldOrder(text, numbers, named, dayFirst)) {
		return style, false
	}
	style.Layout = strings.Replace(strings.Join(pieces, ""), clockMark, clock, 1)
	return style, true
}

func clockLayout(hour, seconds, fraction, half string) (layout string, bareHour bool) {
	layout = "15:04"
	if half != "" {
		layout = "03:04"[2-len(hour):]
	}
	if seconds != "" {
		layout += ":05"
	}
	if fraction != "" {
		layout += fraction[:1] + strings.Repeat("0", len(fraction)-1)
	}
	return layout + strings.Replace(strings.Replace(half, "A", "P", 1), "a", "p", 1), half == "" && len(hour) == 1
}

// nameLayout returns the layout for the English name of a month or a weekday.
func nameLayout(word string) string {
	if len(word) >= 3 {
		for _, layout := range []string{"Jan", "January", "Mon", "Monday"} {
			if _, err := time.Parse(layout, word); err == nil {
				return layout
			}
		}
	}
	return ""
}

// fieldOrder says what each number of a date is: y, m, d, or c for all three run together.
func fieldOrder(text string, numbers []*string, namedMonth, dayFirst bool) string {
	count := len(numbers)
	yearFirst := count > 0 && len(*numbers[0]) == 4
	switch {
	case namedMonth && yearFirst:
		return "yd"[:min(count, 2)]
	case namedMonth:
		return "dy"
	case count == 1:
		return "c"
	case count == 2 && !yearAndMonth.MatchString(text):
		return ""
	case yearFirst:
		return "ymd"[:min(count, 3)]
	case count == 2:
		return "my"
	case dayFirst || strings.Count(text, ".") >= 2: // nobody writes the month first with dots
		return "dmy"
	}
	return "mdy"
}

// layOut replaces each number by its layout.
func layOut(numbers []*string, order string) bool {
	if len(numbers) != len(order) || order == "" {
		return false
	}
	// In 1/25/2024 the day is unpadded as well, though it does not show.
	bare := slices.ContainsFunc(numbers, func(n *string) bool { return len(*n) == 1 })
	for i, number := range numbers {
		switch field, width := order[i], len(*number); {
		case field == 'c' && (width == 8 || width == 14):
			*number = "20060102150405"[:width]
		case field == 'y' && (width == 2 || width == 4):
			*number = "2006"[4-width:]
		case (field == 'm' || field == 'd') && width <= 2:
			layout := map[byte]string{'m': "01", 'd': "02"}[field]
			if bare && (*number)[0] != '0' {
				layout = layout[1:]
			}
			*number = layout
		default:
			return false
		}
	}
	return true
}

// dateReader reads the cells of one column, which may mix layouts and zones.
type dateReader struct {
	dayFirst bool
	styles   []DateStyle
	longest  string // the cell most likely to show the finest unit
}

func (r *dateReader) read(text string) (v float64, ok bool) {
	for i := 0; i < len(r.styles) && !ok; i++ {
		v, ok = r.styles[i].parse(text)
	}
	if !ok {
		v, ok = r.learn(text)
	}
	if ok && len(text) > len(r.longest) {
		r.longest = text
	}
	return v, ok
}

func (r *dateReader) learn(text string) (float64, bool) {
	style, ok := styleOf(text, r.dayFirst)
	if !ok || len(r.styles) > 0 && style.timeOnly() != r.styles[0].timeOnly() {
		return 0, false
	}
	v, ok := style.parse(text)
	if ok && len(r.styles) < 100 && !slices.Contains(r.styles, style) {
		r.styles = append(r.styles, style)
	}
	return v, ok
}

// finalStyle picks, of the most detailed styles, the one that writes the most cells as they were.
func (r *dateReader) finalStyle(cells []string) (style DateStyle, mixedZones bool) {
	cells = append(sample(cells, 100), r.longest)
	for _, cell := range cells {
		r.learn(cell)
	}
	for _, s := range r.styles {
		mixedZones = mixedZones || s.Offset != r.styles[0].Offset
		// No one cell need show an unpadded day together with an unpadded hour or a long month.
		bareHour, longMonth := s, s
		bareHour.BareHour = strings.Contains(s.Layout, "15:")
		longMonth.Layout = strings.Replace(s.Layout, "Jan ", "January ", 1)
		r.styles = append(r.styles, bareHour, longMonth)
	}
	best, bestMatches := r.styles[0], -1
	for _, s := range r.styles {
		matches := 0
		for _, cell := range cells {
			if v, ok := s.parse(cell); ok && string(s.append(nil, v)) == cell {
				matches++
			}
		}
		if cmp.Or(s.detail()-best.detail(), matches-bestMatches) > 0 {
			best, bestMatches = s, matches
		}
	}
	return best, mixedZones
}
