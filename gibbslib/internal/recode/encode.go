package recode

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// unrounded is more decimals than a float64 has, so rounding to it changes nothing.
const unrounded = 400

// An encoder is a Recoding in the making.
type encoder struct {
	Recoding
	structure *Structure
	formulas  []formula // by column, like the next four
	cases     [][]solution
	fineness  []int
	gapGroup  []int // columns that are missing together share a number
	placed    []bool
	periods   map[int]float64 // by date with calendar parts: the longest of its cycles
	every     []int32         // all rows
}

// Recode recodes the table. The first columns are drawn before all others, and
// from no other. Those of them that are pinned are not even split into calendar
// parts, so that they can be given values.
func (s *Structure) Recode(first []int, pinned ...int) *Recoding {
	c := s.choose(first)
	e := &encoder{structure: s, formulas: c.formulas, cases: c.cases, every: random.Sequence(len(s.Columns[0].Values))}
	e.Columns, e.placed, e.periods = slices.Clone(s.Columns), make([]bool, len(s.Columns)), map[int]float64{}
	for j := range s.Columns {
		e.fineness, e.gapGroup = append(e.fineness, len(s.ranked[j].Levels)), append(e.gapGroup, j)
		e.placed[j] = s.Columns[j].Supplied()
	}
	e.hoistHubs()
	if j := slices.IndexFunc(s.Columns, func(c table.Column) bool { return c.IsClock }); j >= 0 {
		e.fineness[j] = 0 // it goes first, as the rest depends on how much time has passed
	}
	for _, rule := range s.Rules {
		for _, j := range rule.Sources {
			if rule.Kind == rules.Together {
				e.gapGroup[j] = rule.Target
			}
		}
	}
	for j := range s.Columns {
		if previous, steps := e.formulas[j].(offset); steps && s.Columns[j].IsClock {
			e.stepOn(j, previous[0])
		} else if !e.placed[j] && e.formulas[j] == nil && e.cases[j] == nil && !slices.Contains(pinned, j) {
			e.splitDate(j)
		}
	}
	// Coarse columns go first, as they are the easiest to build on.
	order := make([]int, len(e.Columns))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(e.fineness[a], e.fineness[b]) })
	for _, j := range first {
		e.place(j)
	}
	for _, j := range order {
		e.placeExact(order)
		e.place(j)
	}
	e.placeExact(order)
	return &e.Recoding
}

// hoistHubs puts a label of many values before the coarser columns that it rules out
// values of, if those are several. Drawn first, they would often leave it no value at all.
func (e *encoder) hoistHubs() {
	const many, several, rowsEach = 20, 4, 50 // values, columns, and rows that a forest needs to tell values apart
	levels := slices.Clone(e.fineness)
	for j, apart := range e.structure.apart {
		var coarser []int
		for _, rule := range apart {
			if other := min(levels[rule.Target], levels[rule.Sources[0]]); other < levels[j] {
				coarser = append(coarser, other)
			}
		}
		if levels[j] > many && levels[j]*rowsEach <= len(e.every) && len(coarser) >= several && !e.Columns[j].Ordered() {
			e.fineness[j] = slices.Min(coarser) - 1
		}
	}
}

// hide adds a hidden column, which is rounded only to its own grid. A part of a
// date is a date too, so that its endings are those of clocks and calendars.
func (e *encoder) hide(of int, values []float64) int {
	c := table.Column{Name: e.Columns[of].Name, Kind: table.Number, Values: values, Subjects: e.Columns[of].Subjects}
	if whole := &e.Columns[of]; whole.Kind == table.Date {
		c.Kind, c.Look.Date.Offset = table.Date, whole.Look.Date.Offset
	}
	c.Decimals = unrounded
	e.Columns, e.placed = append(e.Columns, c), append(e.placed, false)
	return len(e.Columns) - 1
}

// splitDate makes column j the sum of its calendar parts and a remainder.
func (e *encoder) splitDate(j int) {
	if parts := e.hideParts(j, e.structure.cyclesOf(j)); parts != nil {
		e.formulas[j] = parts
	}
}

// hideParts gives column j a hidden column for each cycle.
func (e *encoder) hideParts(j int, cycles []cycle) (parts offset) {
	for _, y := range cycles {
		values := y.parts(&e.Columns[j])
		parts, e.periods[j] = append(parts, e.hide(j, values)), y.period
		distinct := forest.NewColumn(values[:min(len(values), len(e.structure.ranked[j].Levels))]).Levels
		e.formulas, e.cases, e.gapGroup = append(e.formulas, nil), append(e.cases, nil), append(e.gapGroup, e.gapGroup[j])
		e.fineness = append(e.fineness, len(distinct))
	}
	return parts
}

// placeExact places each column that a rule now gives, so that later ones can see it.
func (e *encoder) placeExact(order []int) {
	for again := true; again; {
		again = false
		for _, j := range order {
			if f := e.formulas[j]; !e.placed[j] && f != nil && f.exact() && !slices.ContainsFunc(f.sources(), e.pending) {
				e.addStep(j)
				again = true
			}
		}
	}
}

func (e *encoder) pending(j int) bool { return !e.placed[j] }

// place gives column j the next step, unless its formula's sources still need one.
func (e *encoder) place(j int) {
	if f := e.formulas[j]; !e.placed[j] && (f == nil || !f.exact()) {
		e.placeWithSources(j)
	}
}

func (e *encoder) placeWithSources(j int) {
	if e.placed[j] {
		return
	}
	for _, source := range sourcesOf(e.formulas[j], e.cases[j]) {
		e.placeWithSources(source)
	}
	e.addStep(j)
}

func (e *encoder) addStep(j int) {
	s := &Step{Column: j, Sources: sourcesOf(e.formulas[j], e.cases[j]), formula: e.formulas[j], cases: e.cases[j], leader: none, remainder: none, side: none}
	s.binding = e.structure.bind(j, func(f int) bool { return e.placed[f] })
	s.period, s.budgets = e.periods[j], slices.DeleteFunc(s.budgets, func(b budget) bool { return e.overreaches(j, b) })
	s.leader = e.leaderOf(j)
	loosely := slices.ContainsFunc(s.orders, func(rule *rules.Rule) bool { return !rule.Always() })
	if s.formula != nil && !s.formula.exact() {
		s.spikes = e.structure.spikes[j]
	}
	if len(s.cases)+len(s.spikes) > 0 || s.formula == nil && len(s.orders)+len(s.budgets) > 0 || loosely && !s.formula.exact() {
		e.addSide(s)
	}
	// The rows that neither a side nor a formula accounts for draw the column itself.
	open := func(byFormula bool) func(row []float64) bool {
		return func(row []float64) bool {
			_, given := s.given(row)
			_, applies := s.base(row)
			return !given && applies == byFormula
		}
	}
	own := Draw{Column: j, Rows: e.every}
	if s.formula != nil {
		e.addRemainder(s, e.draw(none, open(true), s.reads()))
	}
	if s.formula != nil || s.side != none || s.leader != none {
		own = e.draw(j, open(false), s.reads())
	}
	if slices.ContainsFunc(s.cases, func(c solution) bool { return c.Past }) {
		own.Again = func(row []float64) bool {
			return slices.ContainsFunc(s.cases, func(c solution) bool { return c.Past && row[c.Sources[0]] == row[j] })
		}
	}
	s.Draws = append(s.Draws, own)
	e.Steps, e.placed[j] = append(e.Steps, s), true
}

// leaderOf returns the first known column that column j is missing together with, or none.
func (e *encoder) leaderOf(j int) int {
	if !slices.ContainsFunc(e.Columns[j].Values, math.IsNaN) {
		return none
	}
	for f := range e.structure.Columns {
		if e.Columns[f].Supplied() && e.gapGroup[f] == e.gapGroup[j] {
			return f
		}
	}
	if k := slices.IndexFunc(e.Steps, func(earlier *Step) bool { return e.gapGroup[earlier.Column] == e.gapGroup[j] }); k >= 0 {
		return e.Steps[k].Column
	}
	return none
}

// overreaches reports whether a budget would cramp column j in the rows that lack a later cell. The
// range of a column that is mostly missing says little about those.
func (e *encoder) overreaches(j int, b budget) bool {
	const rare = 0.02 // of the rows
	rows, outside := random.Thin(e.every, costRows), 0
	e.eachRow(rows, (&binding{budgets: []budget{b}}).reads(), func(_ int32, row []float64) {
		if slices.ContainsFunc(b.later, func(later binding) bool { return math.IsNaN(row[later.column]) }) {
			if low, high := b.room(row, j); row[j] < low || row[j] > high {
				outside++
			}
		}
	})
	return outside >= population.Crowd && float64(outside) > rare*float64(len(rows))
}

// draw returns the Draw of column j for the rows that want it, which the given columns decide.
func (e *encoder) draw(j int, wanted func(row []float64) bool, reads []int) Draw {
	d := Draw{Column: j, Wanted: wanted, Rows: make([]int32, 0, len(e.every))}
	e.eachRow(e.every, reads, func(i int32, row []float64) {
		if wanted(row) {
			d.Rows = append(d.Rows, i)
		}
	})
	return d
}

// eachRow visits training rows, with only the given columns filled in.
func (e *encoder) eachRow(rows []int32, reads []int, visit func(i int32, row []float64)) {
	row := make([]float64, len(e.Columns))
	reads = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(reads))), func(f int) bool { return f == none })
	for _, i := range rows {
		for _, f := range reads {
			row[f] = e.Columns[f].Values[i]
		}
		visit(i, row)
	}
}

// addRemainder gives a step the draw of its remainder, unless that is always 0.
func (e *encoder) addRemainder(s *Step, d Draw) {
	remainders, varies := slices.Repeat([]float64{math.NaN()}, len(e.every)), false
	e.eachRow(d.Rows, append(slices.Clip(s.Sources), s.Column), func(i int32, row []float64) {
		remainders[i] = s.formula.remainder(row, row[s.Column])
		varies = varies || remainders[i] != 0
	})
	if varies {
		s.remainder, s.endings = e.hide(s.Column, remainders), e.structure.correctionOf(s, remainders, d.Rows)
		if o, ok := s.formula.(*onward); ok && o.pace != none {
			e.Columns[s.remainder].Kind, s.endings = table.Number, nil
		}
		d.Column = s.remainder
		s.hidden, s.Draws = append(s.hidden, s.remainder), append(s.Draws, d)
	}
}
