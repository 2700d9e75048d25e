package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A pattern is what a column never shows, though chance would have it: a weekend,
// an hour of the night, another ending of a price, a day that is no month's end.
// A drawn value keeps to it, but one that was moved or added up may not.
// The nil pattern allows everything.
type pattern struct {
	column *table.Column
	levels []float64
	grid   population.Grid

	// Each of these is nil if it rules nothing out.
	endings         *population.Endings
	days            *population.Endings // of the midnights, where dates have times
	hours, weekdays []bool              // by slot: it is closed
}

// newPattern takes a column and its distinct values, in rising order and without the missing one.
func newPattern(c *table.Column, levels []float64) *pattern {
	if !c.Ordered() || len(levels) < population.Crowd {
		return nil
	}
	p := &pattern{column: c, levels: levels}
	once := slices.Repeat([]int32{1}, len(levels)) // what never occurs shows without counts
	values := population.Tally{Levels: levels, People: once, Round: c.Round, Odd: c.Odd}
	if c.Kind == table.Date {
		days := daysOf(c, levels, once)
		values.Calendar, p.weekdays = days.Calendar, weekly.closed(c, days.Levels)
		if hasTimes(c, levels) {
			p.days, p.hours = complete(days), daily.closed(c, levels)
		}
	}
	p.endings = complete(values)
	if p.endings == nil && p.days == nil && p.hours == nil && p.weekdays == nil {
		return nil
	}
	p.grid = population.NewGrid(levels, c.Round, c.Odd...)
	return p
}

// complete returns a tally's endings if they rule any value out.
func complete(t population.Tally) *population.Endings {
	if e := population.FindEndings(t); e.Complete() {
		return e
	}
	return nil
}

// allows reports whether v fits the pattern, as the column's own values and a missing one do.
func (p *pattern) allows(v float64) bool {
	if p == nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return true
	}
	if p.endings.Allows(v) && p.allowsDay(v) && (p.hours == nil || !p.hours[daily.slotOf(p.column, v)]) {
		return true
	}
	_, own := slices.BinarySearch(p.levels, v)
	return own
}

func (p *pattern) allowsDay(v float64) bool {
	return (p.days == nil || p.days.Allows(v-daily.phase(p.column, v))) && (p.weekdays == nil || !p.weekdays[weekly.slotOf(p.column, v)])
}

// nearest returns an allowed value near v, from low to high, or v if it finds none.
//
// It looks at random, further and further afield. The very nearest value would
// pile rows up on the last second before closing time.
func (p *pattern) nearest(v, low, high float64, r *random.Stream) float64 {
	const tries, triesToDouble = 64, 4
	if p.allows(v) {
		return v
	}
	least, most := p.grid.Range()
	low, high = max(low, least), min(high, most)
	radius := p.grid.Step
	if p.column.Kind == table.Date {
		radius = max(radius, hour/4)
	}
	near := v
	for try := 1; try <= tries && low <= high; try++ {
		near = p.endings.Snap(p.grid.Round(p.toOpenDay(near, low, high, r)), low, high, r)
		if near >= low && near <= high && p.allows(near) {
			return near
		}
		from, to := min(max(v-radius, low), high), max(min(v+radius, high), low)
		if near = from + float64((to-from)*r.Uniform()); try%triesToDouble == 0 {
			radius *= 2
		}
	}
	return v
}

// toOpenDay moves a date by whole days, so that it keeps its time.
func (p *pattern) toOpenDay(v, low, high float64, r *random.Stream) float64 {
	if p.days != nil {
		clock := daily.phase(p.column, v)
		v = p.days.Snap(v-clock, low-clock, high-clock, r) + clock
	}
	for move := 0.0; move < week && p.weekdays != nil; move += day {
		for _, near := range [...]float64{v + move, v - move} {
			if near >= low && near <= high && p.allowsDay(near) {
				return near
			}
		}
	}
	return v
}

// correctionOf returns what gives an offset's sums the endings of its column, each
// at its rate, or nil. No tree sees how a source ends, so any remainder may meet it.
func (s *Structure) correctionOf(step *Step, remainders []float64, rows []int32) *population.Correction {
	const enough = 5000
	j := step.Column
	if step.formula.exact() || step.period > 0 {
		return nil
	}
	c, r := &s.Columns[j], random.Stream(0)
	var sums []float64
	for _, i := range random.Thin(rows, enough) {
		if sum := c.Values[i] - remainders[i] + remainders[rows[r.Below(len(rows))]]; !math.IsNaN(sum) {
			sums = append(sums, c.Round(sum))
		}
	}
	t := population.Tally{Levels: s.levels(j), People: s.rowsByLevel(j), Round: c.Round, Odd: c.Odd}
	if c.Kind == table.Date {
		t.Calendar = &population.Calendar{Offset: c.Look.Date.Offset}
	}
	return population.FindEndings(t).CorrectionFor(sums)
}
