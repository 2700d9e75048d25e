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
	formulas  []formula // by column, like the next three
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
	e := &encoder{structure: s, formulas: s.chooseFormulas(first), every: random.Sequence(len(s.Columns[0].Values))}
	e.Columns, e.placed, e.periods = slices.Clone(s.Columns), make([]bool, len(s.Columns)), map[int]float64{}
	for j := range s.Columns {
		e.fineness, e.gapGroup = append(e.fineness, len(s.ranked[j].Levels)), append(e.gapGroup, j)
	}
	for _, rule := range s.Rules {
		for _, j := range rule.Sources {
			if rule.Kind == rules.Together {
				e.gapGroup[j] = rule.Target
			}
		}
	}
	for j := range s.Columns {
		if e.formulas[j] == nil && !slices.Contains(pinned, j) {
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

// hide adds a hidden column, which is rounded only to its own grid. A part of a
// date is a date too, so that its endings are those of clocks and calendars.
func (e *encoder) hide(of int, values []float64) int {
	c := table.Column{Name: e.Columns[of].Name, Kind: table.Number, Values: values}
	if whole := &e.Columns[of]; whole.Kind == table.Date {
		c.Kind, c.Look.Date.Offset = table.Date, whole.Look.Date.Offset
	}
	c.Decimals = unrounded
	e.Columns, e.placed = append(e.Columns, c), append(e.placed, false)
	return len(e.Columns) - 1
}

// splitDate makes column j the sum of its calendar parts and a remainder.
func (e *encoder) splitDate(j int) {
	var parts offset
	for _, y := range e.structure.cyclesOf(j) {
		values := y.parts(&e.Columns[j])
		parts, e.periods[j] = append(parts, e.hide(j, values)), y.period
		distinct := forest.NewColumn(values[:min(len(values), e.fineness[j])]).Levels
		e.formulas, e.gapGroup = append(e.formulas, nil), append(e.gapGroup, e.gapGroup[j])
		e.fineness = append(e.fineness, len(distinct))
	}
	if parts != nil {
		e.formulas[j] = parts
	}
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
	if f := e.formulas[j]; f != nil {
		for _, source := range f.sources() {
			e.placeWithSources(source)
		}
	}
	e.addStep(j)
}

func (e *encoder) addStep(j int) {
	s := &Step{Column: j, formula: e.formulas[j], leader: none, remainder: none, side: none}
	s.binding = e.structure.bind(j, func(f int) bool { return e.placed[f] })
	s.period = e.periods[j]
	if k := slices.IndexFunc(e.Steps, func(earlier *Step) bool { return e.gapGroup[earlier.Column] == e.gapGroup[j] }); k >= 0 && slices.ContainsFunc(e.Columns[j].Values, math.IsNaN) {
		s.leader = e.Steps[k].Column
	}
	own := Draw{Column: j, Rows: e.every}
	switch {
	case s.formula != nil:
		s.Sources = s.formula.sources()
		own = e.splitByFormula(s)
	case s.leader != none:
		own = e.draw(j, func(row []float64) bool { return !s.blank(row) }, []int{s.leader})
	}
	if s.formula == nil && len(s.orders)+len(s.budgets) > 0 {
		own = e.splitBySide(s, own)
	}
	s.Draws = append(s.Draws, own)
	e.Steps, e.placed[j] = append(e.Steps, s), true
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
	reads = slices.DeleteFunc(slices.Clone(reads), func(f int) bool { return f == none })
	for _, i := range rows {
		for _, f := range reads {
			row[f] = e.Columns[f].Values[i]
		}
		visit(i, row)
	}
}

// splitByFormula gives a step its remainder, and returns the draw for the rows
// that lack a source, where the column stands for itself.
func (e *encoder) splitByFormula(s *Step) Draw {
	reads, values := append(slices.Clone(s.Sources), s.leader), e.Columns[s.Column].Values
	applies := func(row []float64) bool {
		_, applies := s.base(row)
		return applies
	}
	d := e.draw(none, func(row []float64) bool { return !s.blank(row) && applies(row) }, reads)
	remainders, varies := slices.Repeat([]float64{math.NaN()}, len(values)), false
	e.eachRow(d.Rows, reads, func(i int32, row []float64) {
		if remainders[i] = 0 * values[i]; !s.formula.exact() { // 0, or missing
			remainders[i] = distance(values[i], s.formula.at(row))
		}
		varies = varies || remainders[i] != 0
	})
	if varies {
		s.remainder = e.hide(s.Column, remainders)
		d.Column = s.remainder
		s.hidden, s.Draws = append(s.hidden, s.remainder), append(s.Draws, d)
	}
	return e.draw(s.Column, func(row []float64) bool { return !s.blank(row) && !applies(row) }, reads)
}

// splitBySide looks for many rows that lie on an end of their window, as a last
// share does when nothing is left. That end moves from row to row, so it takes a
// column of its own to say so. It returns the draw for the other rows.
func (e *encoder) splitBySide(s *Step, own Draw) Draw {
	const common = 0.02 // of the rows
	j, reads := s.Column, s.reads()
	least, most := e.structure.grids[j].Range()
	sides, onEnds := slices.Repeat([]float64{math.NaN()}, len(e.every)), [3]int{}
	e.eachRow(own.Rows, reads, func(i int32, row []float64) {
		low, high := s.window(row)
		side := inside
		switch v, slack := e.Columns[j].Values[i], noise(least, most); {
		case v != most && math.Abs(v-high) <= slack:
			side = onHigh
		case v != least && math.Abs(v-low) <= slack:
			side = onLow
		}
		sides[i] = float64(side)
		onEnds[side]++
	})
	rare := func(side int) bool {
		return onEnds[side] < population.Crowd || float64(onEnds[side]) < common*float64(len(own.Rows))
	}
	if rare(onLow) && rare(onHigh) {
		return own
	}
	// An end that few rows lie on is someone's extreme, such as the longest stay.
	for _, i := range own.Rows {
		if rare(int(sides[i])) {
			sides[i] = inside
		}
	}
	s.side = e.hide(j, sides)
	e.Columns[s.side].Kind = table.Category
	own.Column = s.side
	s.hidden, s.Draws = append(s.hidden, s.side), append(s.Draws, own)
	return e.draw(j, func(row []float64) bool {
		_, onEnd := s.end(row)
		return !s.blank(row) && !onEnd
	}, append(reads, s.leader, s.side))
}

// reads lists the columns that the window depends on.
func (b *binding) reads() (columns []int) {
	for _, rule := range b.orders {
		columns = append(columns, rule.Columns()...)
	}
	for _, e := range b.budgets {
		columns = append(columns, e.Columns()...)
		for k := range e.later {
			columns = append(columns, e.later[k].reads()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(columns)))
}
