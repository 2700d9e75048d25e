package rules

import (
	"math"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Part is what a rule reads of a value: all of it, or a piece of a date.
type Part uint8

// The parts up to Hour are keys to look up. The others are dates again, in seconds.
// The last three are on a calendar of equal months, so that the time from a
// birthday to the same day in another year is a whole number of years.
const (
	Whole Part = iota
	Year
	Month
	DayOfMonth
	Weekday
	Hour

	Instant // not moved by daylight saving
	Midnight
	Anniversary
	FirstOfMonth
	FirstOfYear
)

// Lengths of time, in seconds.
const (
	day   = 86400
	year  = 365.25 * day
	month = year / 12
)

// A span is a unit in which people count the time between dates.
type span struct {
	seconds float64
	name    string
}

var (
	clockSpans = []span{{1e-3, "milliseconds"}, {1, "seconds"}, {60, "minutes"}, {3600, "hours"}}
	spans      = append([]span{{day, "days"}, {7 * day, "weeks"}, {month, "months"}, {year, "years"}}, clockSpans...)
	roughSpans = []span{{30 * day, "months of 30 days"}, {365 * day, "years of 365 days"}}
)

// A counting is a way to count the time between dates, with the roundings to try.
type counting struct {
	part        Part
	spans       []span
	first, last Rounding
}

// countings has the likeliest first, since a few rows may suit several.
var countings = []counting{
	{Anniversary, spans, Down, Down}, {Instant, clockSpans, Nearest, Nearest}, {Instant, clockSpans, Down, Up}, {Whole, spans, Nearest, Nearest}, {Midnight, spans, Nearest, Nearest}, {FirstOfYear, spans, Nearest, Nearest},
	{Whole, spans, Down, Up}, {Midnight, spans, Down, Up}, {Anniversary, spans, Nearest, Nearest}, {FirstOfMonth, spans, Nearest, Nearest},
	{Whole, roughSpans, Nearest, Down},
}

// Of returns this part of a value of c.
func (p Part) Of(c *table.Column, v float64) float64 {
	if p == Whole || c.Kind != table.Date || math.IsNaN(v) {
		return v
	}
	if p == Instant {
		return c.Look.Date.Instant(v)
	}
	// A column of times that is written in UTC has its hours and days there too.
	if p <= Hour && c.Step < day && c.Look.Date.WrittenInUTC() {
		v = c.Look.Date.Instant(v)
	}
	zone := float64(c.Look.Date.Offset)
	if p == Midnight {
		return math.Floor((v+zone)/day)*day - zone
	}
	t := time.Unix(int64(math.Floor(v+zone)), 0).UTC()
	y, m, d := t.Date()
	months := 12 * float64(y-1970)
	switch p {
	case Anniversary:
		return (months + float64(m-1) + float64(d-1)/31) * month
	case FirstOfMonth:
		return (months + float64(m-1)) * month
	case FirstOfYear:
		return months * month
	}
	return float64([...]int{Year: y, Month: int(m), DayOfMonth: d, Weekday: int(t.Weekday()), Hour: t.Hour()}[p])
}

// date returns the date that has v as this part, where just one does. A day past its month's end is the last.
func (p Part) date(c *table.Column, v float64) float64 {
	switch {
	case c.Kind != table.Date || !(math.Abs(v) < 1e12):
		return v
	case p == Instant:
		return c.Look.Date.OnClock(v)
	case p == Anniversary:
		days := math.Round(31 * v / month)
		months := math.Floor(days / 31)
		first := time.Date(1970, time.Month(1+months), 1, 0, 0, 0, 0, time.UTC)
		return min(float64(first.Unix())+(days-31*months)*day, float64(first.AddDate(0, 1, -1).Unix())) - float64(c.Look.Date.Offset)
	}
	return v
}

func (p Part) ofAll(c *table.Column) []float64 {
	values := make([]float64, len(c.Values))
	for i, v := range c.Values {
		values[i] = p.Of(c, v)
	}
	return values
}
