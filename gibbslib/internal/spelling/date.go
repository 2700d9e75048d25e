package spelling

import (
	"bytes"
	"cmp"
	"math"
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

	// With a Place, such as Europe/Berlin, values are what its clocks show, and
	// Offset is 0. The text is in UTC, unless Zone is a layout for the place's offsets.
	Place string
}

// seasonal reports whether the text has the offsets of the style's place.
func (s *DateStyle) seasonal() bool { return s.Place != "" && strings.Contains(s.Zone, "07") }

// hasInstants reports whether the text has a date and a time, in a zone that is UTC or shows its offset.
// Times without a zone may be in UTC.
func (s *DateStyle) hasInstants() bool {
	known := strings.ContainsAny(s.Zone, "+-") || slices.Contains([]string{"", "Z", "UTC", "GMT"}, strings.TrimSpace(s.Zone))
	return known && !s.timeOnly() && strings.Contains(s.Layout, ":")
}

func (s *DateStyle) timeOnly() bool { return !strings.Contains(s.Layout, "06") }

// elapsed reports whether the layout is a bare clock, which may run past 24 as durations do.
func (s *DateStyle) elapsed() bool {
	return strings.HasPrefix(s.Layout, "15:") && s.timeOnly() && s.Zone == ""
}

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

// Append spells v, which is seconds since the epoch or since midnight.
func (s *DateStyle) Append(dst []byte, v float64) []byte {
	seconds := math.Floor(v)
	micros := int64(math.Round((v - seconds) * 1e6))
	t := time.Unix(int64(seconds)+int64(s.Offset), micros*1000).UTC()
	if s.seasonal() {
		t = instantOf(s.Place, t)
	} else if s.Place != "" {
		t = instantOf(s.Place, t).UTC()
	}
	start, layout := len(dst), s.Layout
	if s.elapsed() {
		hours := int64(seconds) / 3600
		if hours < 10 && !s.BareHour {
			dst = append(dst, '0')
		}
		dst, layout = strconv.AppendInt(dst, hours, 10), layout[len("15"):]
	} else if s.BareHour {
		before, after, _ := strings.Cut(layout, "15")
		dst, layout = strconv.AppendInt(t.AppendFormat(dst, before), int64(t.Hour()), 10), after
	}
	dst = t.AppendFormat(dst, layout)
	if s.Upper {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	if s.seasonal() {
		return t.AppendFormat(dst, s.Zone)
	}
	return append(dst, s.Zone...)
}

// Parse reads text in exactly this style.
func (s *DateStyle) Parse(text string) (float64, bool) {
	if s.Place == "" {
		return s.parseFixed(text)
	}
	t, err := time.Parse(s.Layout+s.Zone, text)
	return wallClock(s.Place, float64(t.UnixMicro())/1e6), err == nil
}

func (s *DateStyle) parseFixed(text string) (float64, bool) {
	text, ok := strings.CutSuffix(text, s.Zone)
	if !ok {
		return 0, false
	}
	if first, rest, ok := strings.Cut(text, ":"); ok && s.elapsed() && len(first) <= 4 && IsDigits(first) {
		hours, _ := strconv.Atoi(first)
		t, err := time.Parse(s.Layout[len("15:"):], rest)
		return float64(int64(hours*3600+t.Minute()*60+t.Second())*1e6+int64(t.Nanosecond()/1000)) / 1e6, err == nil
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

// ParseAny reads a user's date in any layout. The order of day and month, and
// the zone unless the text has one, are those of s.
func (s *DateStyle) ParseAny(text string) (float64, bool) {
	if v, ok := s.Parse(text); ok {
		return v, true
	}
	style, ok := styleOf(text, s.dayFirst())
	if style.Zone == "" {
		style.Offset = s.Offset
	}
	if !ok || style.timeOnly() != s.timeOnly() {
		return 0, false
	}
	v, ok := style.Parse(text)
	return s.adopt(v, &style), ok
}

// adopt takes a value that was read in another style, which has no place, to the clock of s.
func (s *DateStyle) adopt(v float64, other *DateStyle) float64 {
	if s.Place == "" || math.IsNaN(v) || s.seasonal() && other.Zone == "" {
		return v
	}
	return wallClock(s.Place, v)
}

// dateReader reads the cells of one column, which may mix layouts and zones.
type dateReader struct {
	dayFirst bool
	styles   []DateStyle
	longest  string  // the cell most likely to show the finest unit
	offsets  []int32 // of each cell that was read
}

func (r *dateReader) read(text string) (v float64, ok bool) {
	offset := 0
	for i := 0; i < len(r.styles) && !ok; i++ {
		v, ok = r.styles[i].Parse(text)
		offset = r.styles[i].Offset
	}
	if !ok {
		v, offset, ok = r.learn(text)
	}
	if ok {
		r.offsets = append(r.offsets, int32(offset))
	}
	if ok && len(text) > len(r.longest) {
		r.longest = text
	}
	return v, ok
}

func (r *dateReader) learn(text string) (v float64, offset int, ok bool) {
	style, ok := styleOf(text, r.dayFirst)
	if !ok || len(r.styles) > 0 && style.timeOnly() != r.styles[0].timeOnly() {
		return 0, 0, false
	}
	v, ok = style.Parse(text)
	if ok && len(r.styles) < 100 && !slices.Contains(r.styles, style) {
		r.styles = append(r.styles, style)
	}
	return v, style.Offset, ok
}

// finalStyle picks, of the most detailed styles, the one that writes the most cells as they were.
func (r *dateReader) finalStyle(cells []string) (style DateStyle, mixedZones bool) {
	cells = append(Sample(cells, 100), r.longest)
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
			if v, ok := s.Parse(cell); ok && string(s.Append(nil, v)) == cell {
				matches++
			}
		}
		if cmp.Or(s.detail()-best.detail(), matches-bestMatches) > 0 {
			best, bestMatches = s, matches
		}
	}
	return best, mixedZones
}
