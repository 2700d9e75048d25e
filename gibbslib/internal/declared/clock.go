package declared

import (
	"math"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// The dates of a column with a place are what its clocks show, and those skip and
// repeat an hour. Days are counted on the clock, and lengths of time as they pass.

// zoneOf returns the zone that a column's dates are in.
func zoneOf(c *table.Column) *time.Location {
	if place, err := time.LoadLocation(c.Look.Date.Place); c.Look.Date.Place != "" && err == nil {
		return place
	}
	return time.FixedZone("", c.Look.Date.Offset)
}

func (t *term) hasPlace() bool { return t.column != nil && t.column.Look.Date.Place != "" }

// instant returns one of the term's dates in seconds that pass.
func (t *term) instant(x value) value {
	if t.hasPlace() && math.Abs(x.v) < lastDate {
		x.v = t.column.Look.Date.Instant(x.v)
	}
	return x
}

// onClock is the inverse of instant.
func (t *term) onClock(x value) value {
	if t.hasPlace() && math.Abs(x.v) < lastDate {
		_, offset := time.Unix(int64(math.Floor(x.v)), 0).In(t.zone).Zone()
		x.v += float64(offset)
	}
	return x
}

// time returns one of the term's dates as expr takes it.
func (t *term) time(x value) time.Time {
	at := time.UnixMicro(int64(math.Round(t.instant(x).v * 1e6)))
	if t.zone == nil {
		return at.UTC()
	}
	return at.In(t.zone)
}

// daysBetween returns a - b. The same time on two days is whole days apart, whatever the clocks did.
func daysBetween(a, b term) term {
	t := derived(number, func(row []float64) value {
		x, y := a.at(row), b.at(row)
		if math.Mod(x.v-y.v, secondsInDay) != 0 {
			x, y = a.instant(x), b.instant(y)
		}
		return over(minus(x, y), value{v: secondsInDay})
	}, a, b)
	t.span = true
	return t
}

// moved returns a date plus or minus some days.
func moved(from, days term, apply func(x, y value) value) term {
	return derived(date, func(row []float64) value {
		x, seconds := from.at(row), times(days.at(row), value{v: secondsInDay})
		if math.Mod(seconds.v, secondsInDay) == 0 {
			return apply(x, seconds)
		}
		return from.onClock(apply(from.instant(x), seconds))
	}, from, days)
}
