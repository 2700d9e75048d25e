package spelling

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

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
		if IsDigit(piece[0]) {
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
