package recode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	hour = 3600
	day  = 24 * hour
	week = 7 * day
)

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
	return distance(local, math.Floor(local/y.period)*y.period)
}

// cyclesOf returns the cycles that matter to column j's dates, the shorter first.
// Smoothing a whole date would blur them.
func (s *Structure) cyclesOf(j int) []cycle {
	c, step := &s.Columns[j], s.grids[j].Step
	if c.Kind != table.Date || s.Keyed(j) {
		return nil
	}
	low, high := s.grids[j].Range()
	matters := func(y cycle) bool {
		looked := slices.ContainsFunc(s.lookups[j], func(l *lookup) bool { return l.Part == y.part })
		return step < y.period && high-low >= 4*y.period && (looked || y.uneven(c, s.levels(j)))
	}
	switch byWeekday := matters(weekly); {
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
	const falseAlarms = 0.01
	counts := make([]float64, int(y.period/y.slot))
	for _, v := range dates {
		counts[min(int(y.phase(c, v)/y.slot), len(counts)-1)]++
	}
	expected, statistic := float64(len(dates))/float64(len(counts)), 0.0
	for _, count := range counts {
		statistic += (count - expected) * (count - expected) / expected
	}
	return mathext.GammaIncRegComp(float64(len(counts)-1)/2, statistic/2) < falseAlarms
}
