package recode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	hour = 3600
	day  = 24 * hour
	week = 7 * day
)

// falseCycles is the chance that a test finds a pattern in dates that have none.
const falseCycles = 0.01

// A cycle is a part of the calendar that comes round again.
type cycle struct {
	part         rules.Part
	period, slot float64 // in seconds
}

var daily, weekly = cycle{rules.Hour, day, hour}, cycle{rules.Weekday, week, day}

// phase returns how far into the cycle a date of column c lies, in local time.
func (y cycle) phase(c *table.Column, v float64) float64 {
	const monday = 4 * day // the epoch was a Thursday
	local := v + float64(c.Look.Date.Offset) - monday
	return table.Distance(local, math.Floor(local/y.period)*y.period)
}

func (y cycle) slots() int { return int(y.period / y.slot) }

func (y cycle) slotOf(c *table.Column, v float64) int {
	return min(max(int(y.phase(c, v)/y.slot), 0), y.slots()-1)
}

// counts returns how many of the dates lie in each slot.
func (y cycle) counts(c *table.Column, dates []float64) []float64 {
	counts := make([]float64, y.slots())
	for _, v := range dates {
		counts[y.slotOf(c, v)]++
	}
	return counts
}

// cyclesOf returns the cycles that matter to column j's dates, the shorter first.
// Smoothing a whole date would blur them.
func (s *Structure) cyclesOf(j int) []cycle {
	c, step := &s.Columns[j], s.grids[j].Step
	if c.Kind != table.Date || s.Keyed(j) || len(s.levels(j)) == 0 {
		return nil
	}
	low, high := s.grids[j].Range()
	matters := func(y cycle) bool {
		looked := slices.ContainsFunc(s.lookups[j], func(l *lookup) bool { return l.Part == y.part })
		return step < y.period && high-low >= 4*y.period && (looked || y.uneven(c, s.levels(j)))
	}
	// Weeks would hide a pattern of months. The dates' endings then keep the weekdays too.
	monthly := population.FindEndings(daysOf(c, s.levels(j), s.rowsByLevel(j))).Monthly()
	switch byWeekday := !monthly && matters(weekly); {
	case monthly && step < day:
		return []cycle{daily}
	case byWeekday && step < day: // a remainder with hours in it would be smoothed into other days
		return []cycle{daily, weekly}
	case byWeekday:
		return []cycle{weekly}
	case matters(daily):
		return []cycle{daily}
	}
	return nil
}

// parts returns the time of day, or the weekday, of each of c's dates, in seconds.
func (y cycle) parts(c *table.Column) []float64 {
	parts := make([]float64, len(c.Values))
	for i, v := range c.Values {
		if parts[i] = y.phase(c, v); y == weekly {
			parts[i] = math.Floor(parts[i]/day) * day
		}
	}
	return parts
}

// uneven reports whether distinct dates favour some slots of the cycle, by a χ² test.
func (y cycle) uneven(c *table.Column, dates []float64) bool {
	counts := y.counts(c, dates)
	expected, statistic := float64(len(dates))/float64(len(counts)), 0.0
	for _, count := range counts {
		statistic += (count - expected) * (count - expected) / expected
	}
	return mathext.GammaIncRegComp(float64(len(counts)-1)/2, statistic/2) < falseCycles
}

// closed returns, by slot, whether none of the distinct dates lies in it. It is
// nil unless chance would hardly leave so many slots empty.
func (y cycle) closed(c *table.Column, dates []float64) []bool {
	closed, empty := make([]bool, y.slots()), 0.0
	for slot, count := range y.counts(c, dates) {
		if closed[slot] = count == 0; closed[slot] {
			empty++
		}
	}
	slots := float64(y.slots())
	if combin.GeneralizedBinomial(slots, empty)*math.Pow(1-empty/slots, float64(len(dates))) >= falseCycles {
		return nil
	}
	return closed
}

// rowsByLevel returns how many rows hold each of column j's levels.
func (s *Structure) rowsByLevel(j int) []int32 {
	rows := make([]int32, len(s.ranked[j].Levels))
	for _, level := range s.ranked[j].Ranks {
		rows[level]++
	}
	return rows[len(rows)-len(s.levels(j)):]
}

// daysOf tallies the midnights of distinct dates, which so many rows hold.
func daysOf(c *table.Column, dates []float64, rows []int32) population.Tally {
	t := population.Tally{Round: math.Round, Calendar: &population.Calendar{Offset: c.Look.Date.Offset}}
	offset := float64(c.Look.Date.Offset)
	for k, v := range dates {
		if midnight := math.Floor((v+offset)/day)*day - offset; k == 0 || midnight != t.Levels[len(t.Levels)-1] {
			t.Levels, t.People = append(t.Levels, midnight), append(t.People, 0)
		}
		t.People[len(t.People)-1] += rows[k]
	}
	return t
}

// hasTimes reports whether dates differ in their time of day.
func hasTimes(c *table.Column, dates []float64) bool {
	first := daily.phase(c, dates[0])
	return slices.ContainsFunc(dates, func(v float64) bool { return daily.phase(c, v) != first })
}
