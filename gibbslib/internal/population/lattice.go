package population

import (
	"math"
	"time"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// A Calendar says that values are seconds since the epoch, Offset seconds behind local time.
type Calendar struct{ Offset int }

// A ruler turns values into whole numbers of ticks, on which endings are exact.
// Dates that all have one time of day have a tick a day.
type ruler struct {
	perUnit float64 // ticks in a unit of the values
	origin  float64 // the value at tick 0
	dated   bool    // otherwise the sign is set aside, as -9.99 ends like 9.99
}

func newRuler(levels []float64, calendar *Calendar) ruler {
	const digits = 14 // that a float64 still holds after a multiplication
	largest := max(-levels[0], levels[len(levels)-1], 1e-200)
	decimals := digits - 1 - int(math.Floor(math.Log10(min(largest, math.MaxFloat64))))
	if calendar == nil {
		return ruler{perUnit: math.Pow10(decimals)}
	}
	offset := float64(calendar.Offset)
	for _, v := range levels {
		if days := (v - levels[0]) / day; days != math.Trunc(days) {
			return ruler{perUnit: math.Pow10(min(max(decimals, 0), 6)), origin: -offset, dated: true}
		}
	}
	return ruler{perUnit: 1.0 / day, origin: levels[0] - float64(day*math.Floor((levels[0]+offset)/day)), dated: true}
}

func (r ruler) countsDays() bool { return r.dated && r.perUnit < 1 }

func (r ruler) ticks(v float64) int64 {
	if !r.dated {
		v = math.Abs(v)
	}
	return int64(math.Round((v - r.origin) * r.perUnit))
}

// value is the way back from ticks, with the sign of another value.
func (r ruler) value(ticks int64, like float64) float64 {
	switch {
	case r.countsDays():
		return r.origin + float64(ticks*day)
	case r.dated:
		return r.origin + float64(ticks)/r.perUnit
	}
	return math.Copysign(float64(ticks)/r.perUnit, like)
}

// ways returns how many places a lattice has in the next longer cycle: the next
// digit, the next hand of the clock, the quarter or the year. It is 1 if there is none.
func (r ruler) ways(l lattice) int64 {
	var cycles []int64
	switch second := int64(r.perUnit); {
	case l.day != noDay:
		cycles = []int64{3, 12}
	case r.countsDays():
		cycles = []int64{7}
	case r.dated:
		for power := int64(10); power <= second; power *= 10 {
			cycles = append(cycles, power)
		}
		cycles = append(cycles, minute*second, hour*second, day*second)
	default:
		for power := int64(10); power < 1e15; power *= 10 {
			cycles = append(cycles, power)
		}
	}
	for _, cycle := range cycles {
		if l.period%cycle != 0 {
			return cycle / gcd(cycle, l.period)
		}
	}
	return 1
}

// A lattice is the ticks that share an ending: one in every period. If it names
// a day of the month, its period and phase are in months.
type lattice struct {
	period, phase int64
	day           monthDay
}

// A monthDay is a day of the month: its number, or one of these.
type monthDay int

const (
	noDay   monthDay = 0
	lastDay monthDay = 30 + iota
	firstWorkday
	lastWorkday
)

// at returns the lattice's tick in the kth period.
func (l lattice) at(k int64) int64 {
	place := k*l.period + l.phase
	if l.day == noDay {
		return place
	}
	first := func(month int64) int64 {
		return time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).Unix() / day
	}
	date := first(place+1) - 1
	switch l.day {
	case lastDay:
	case lastWorkday:
		for isWeekend(date) {
			date--
		}
	case firstWorkday:
		for date = first(place); isWeekend(date); {
			date++
		}
	default:
		date = min(first(place)+int64(l.day)-1, date)
	}
	return date
}

// index returns the period that a tick lies in.
func (l lattice) index(ticks int64) int64 {
	if l.day != noDay {
		year, month, _ := time.Unix(ticks*day, 0).UTC().Date()
		ticks = 12*int64(year) + int64(month) - 1
	}
	return (ticks - modulo(ticks-l.phase, l.period) - l.phase) / l.period
}

func (l lattice) has(ticks int64) bool {
	if l.day == noDay {
		return (ticks-l.phase)%l.period == 0
	}
	return l.at(l.index(ticks)) == ticks
}

// part returns the lattice of every so many of l's ticks, from the kth on.
func (l lattice) part(k, ways int64) lattice {
	return lattice{l.period * ways, l.phase + k*l.period, l.day}
}

// spacing returns the mean distance between the lattice's ticks.
func (l lattice) spacing() float64 {
	const month = 365.25 / 12
	if l.day != noDay {
		return month * float64(l.period)
	}
	return float64(l.period)
}

// isWeekend takes days since the epoch, which was a Thursday.
func isWeekend(date int64) bool { return modulo(date+3, 7) >= 5 }

func modulo(a, b int64) int64 { return (a%b + b) % b }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
