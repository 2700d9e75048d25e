package population

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// Endings are the pattern in how a column's values end: prices in .99, numbers
// that are mostly whole, times on the quarter hour, dates at a month's end.
//
// An ending that recurs more than chance explains is a heap. A value's class is
// the first heap that it lies on, and the values on none are a last class.
// Smoothing keeps a value's class, and so each comes out at its own rate.
type Endings struct {
	ruler
	grid    Grid
	classes []class
}

type class struct {
	lattice
	workdays bool    // it is a day of the month, but never at a weekend
	share    float64 // of the people; 0 if too few are in it to imitate
}

// FindEndings returns nil for a tally without heaps.
func FindEndings(t Tally) *Endings {
	return findEndings(t, NewGrid(t.Levels, t.Round, t.Odd...))
}

func findEndings(t Tally, grid Grid) *Endings {
	e := &Endings{ruler: newRuler(t.Levels, t.Calendar), grid: grid}
	marks := e.marksOf(t)
	if len(marks) < FewestCodeRows {
		return nil
	}
	var whole lattice
	for _, m := range marks {
		whole.period = gcd(m.ticks-marks[0].ticks, whole.period)
	}
	// Prices and refunds that all end in .99 lie on no grid of whole units.
	if low, high := t.Levels[0], t.Levels[len(t.Levels)-1]; low < 0 && high > 0 && !e.dated {
		whole.period = gcd(whole.period, 2*marks[0].ticks)
	}
	whole.phase = modulo(marks[0].ticks, whole.period)
	var heaps []lattice
	if e.countsDays() {
		heaps = e.monthlyHeaps(whole, marks)
	}
	if heaps == nil {
		heaps = e.heapsIn(whole, marks, falseHeaps/2)
	}
	if heaps == nil {
		return nil
	}
	if e.classify(heaps, whole, marks); len(e.classes) == 1 {
		return nil
	}
	return e
}

// marksOf returns the tally in ticks and in rising order, without its odd values.
func (r ruler) marksOf(t Tally) []mark {
	marks := make([]mark, 0, len(t.Levels))
	for level, v := range t.Levels {
		if _, odd := slices.BinarySearch(t.Odd, v); !odd && !math.IsInf(v, 0) {
			marks = append(marks, mark{r.ticks(v), t.People[level]})
		}
	}
	if !r.dated && t.Levels[0] < 0 {
		slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.ticks, b.ticks) })
	}
	merged := marks[:0]
	for _, m := range marks {
		if last := len(merged) - 1; last >= 0 && merged[last].ticks == m.ticks {
			merged[last].people += m.people
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

// classify makes a class of each heap that the earlier ones leave a crowd, and one of the rest.
func (e *Endings) classify(heaps []lattice, whole lattice, marks []mark) {
	all, workdays := peopleOn(marks, math.MaxInt32), e.countsDays() && skipWeekends(marks)
	isCrowd := func(marks []mark) bool { return peopleOn(marks, 2) >= Crowd } // a spike or two are none
	add := func(l lattice, own []mark) {
		e.classes = append(e.classes, class{l, l.day != noDay && (workdays || skipWeekends(own)), peopleOn(own, math.MaxInt32) / all})
		marks = slices.DeleteFunc(marks, func(m mark) bool { return l.has(m.ticks) })
	}
	for _, l := range heaps {
		if own := within(l, marks); isCrowd(own) {
			add(l, own)
		}
	}
	// What narrow heaps leave of several wider ones does not add up to a crowd on none.
	onHeap := func(m mark) bool { return slices.ContainsFunc(heaps, func(l lattice) bool { return l.has(m.ticks) }) }
	if len(e.classes) > 0 && !isCrowd(slices.DeleteFunc(slices.Clone(marks), onHeap)) {
		marks = nil
	}
	// Package recode does not split monthly dates into weeks, so the others keep their weekday here.
	if len(e.classes) > 0 && e.Monthly() {
		ways := e.ways(whole)
		for k := range ways {
			if own := within(whole.part(k, ways), marks); own != nil {
				add(whole.part(k, ways), own)
			}
		}
	}
	add(whole, marks)
}

// peopleOn counts the people who hold the marks, up to so many for each.
func peopleOn(marks []mark, most int32) (people float64) {
	for _, m := range marks {
		people += float64(min(m.people, most))
	}
	return people
}

// skipWeekends reports whether no day lies at a weekend, and chance does not explain that.
func skipWeekends(days []mark) bool {
	return math.Pow(5.0/7, float64(len(days))) < falseHeaps && !slices.ContainsFunc(days, func(m mark) bool { return isWeekend(m.ticks) })
}

func (e *Endings) classOf(v float64) int {
	ticks, last := e.ticks(v), len(e.classes)-1
	for k := range last {
		if c := &e.classes[k]; c.has(ticks) && (!c.workdays || !isWeekend(ticks)) {
			return k
		}
	}
	return last
}

// step returns the mean distance between the values of a class.
func (e *Endings) step(k int) float64 { return e.classes[k].spacing() / e.perUnit }

// finestStep returns the least distance between values that end alike. A nil receiver has the grid's.
func (e *Endings) finestStep(grid Grid) float64 {
	if !e.Complete() {
		return grid.Step
	}
	finest := math.Inf(1)
	for k := range len(e.classes) - 1 {
		finest = min(finest, e.step(k))
	}
	return finest
}

// Monthly reports whether dates heap on some day of the month. Like the next two, it takes a nil receiver.
func (e *Endings) Monthly() bool { return e != nil && e.classes[0].day != noDay }

// Complete reports whether all values but a few lie on heaps.
func (e *Endings) Complete() bool { return e != nil && e.classes[len(e.classes)-1].share == 0 }

// Allows reports whether a crowd of the column's values end as v does.
func (e *Endings) Allows(v float64) bool { return e == nil || e.classes[e.classOf(v)].share > 0 }

// Snap returns v if it is allowed. Otherwise it picks an ending by its rate, and
// returns the nearest value from low to high that has it, or else v.
func (e *Endings) Snap(v, low, high float64, r *random.Stream) float64 {
	if e.Allows(v) {
		return v
	}
	first, u := 0, r.Uniform()
	for ; first < len(e.classes)-1 && u >= e.classes[first].share; first++ {
		u -= e.classes[first].share
	}
	for n := range e.classes {
		if k := (first + n) % len(e.classes); e.classes[k].share > 0 {
			if near, ok := e.nearest(k, v, farReach, func(v float64) bool { return v >= low && v <= high }); ok {
				return near
			}
		}
	}
	return v
}

// How many of a class's values are tried, from the nearest outwards.
const nearReach, farReach = 5, 24

// nearest returns the value of class k that is nearest to v and suits.
func (e *Endings) nearest(k int, v float64, tries int, suits func(float64) bool) (float64, bool) {
	l, ticks := e.classes[k].lattice, e.ticks(v)
	below := l.index(ticks)
	if l.at(below) > ticks { // its day of the month is still to come
		below--
	}
	above := below + 1
	for range tries {
		next := l.at(below)
		// Ties go both ways in turn, or they would shift the mean.
		if higher := l.at(above); 2*(higher-ticks) < 2*(ticks-next)+below&1 {
			next, above = higher, above+1
		} else {
			below--
		}
		if near := e.grid.Round(e.value(next, v)); e.ticks(near) == next && e.classOf(near) == k && suits(near) {
			return near, true
		}
	}
	return v, false
}

// EndLike moves a value of the body to one nearby that ends as a donor's does.
// The donor's value is held by so many rows.
func (p *Population) EndLike(v, donor float64, rows int32, r *random.Stream) float64 {
	e := p.endings
	if e == nil {
		return v
	}
	k := e.classOf(donor)
	c, start := &e.classes[k], v
	switch {
	case c.share == 0:
		return e.Snap(v, p.low, p.high, r)
	case k == len(e.classes)-1:
		if e.classOf(v) == k && c.has(e.ticks(v)) {
			return v
		}
		// Stepping just off the heap would make a heap of its neighbours.
		const hop = 5
		start += float64(hop * e.step(k) * (2*r.Uniform() - 1))
	case rows < Crowd:
		// Among other values a heap's are far apart, and the nearest would be the donor's own.
		start += float64(e.step(k) * (1 - c.share) * (2*r.Uniform() - 1))
	}
	if (start < 0) != (v < 0) && !e.dated {
		start = v
	}
	start = min(max(start, p.low), p.high)
	inReach := func(v float64) bool { return v >= p.low && v <= p.high }
	if near, ok := e.nearest(k, start, nearReach, func(v float64) bool { return inReach(v) && !p.isExact(v) }); ok {
		return near
	}
	if near, ok := e.nearest(k, start, farReach, inReach); ok {
		return near
	}
	return e.Snap(v, p.low, p.high, r)
}

func (p *Population) isExact(v float64) bool {
	_, found := slices.BinarySearch(p.exactTicks, p.endings.signedTicks(v))
	return found
}

// signedTicks rises with v, and is free of the noise in its last bits.
func (r ruler) signedTicks(v float64) int64 {
	if v < 0 && !r.dated {
		return -r.ticks(v)
	}
	return r.ticks(v)
}
