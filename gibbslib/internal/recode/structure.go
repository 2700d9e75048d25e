package recode

import (
	"math"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Structure is a table with its rules, ready to be recoded in any order.
type Structure struct {
	Columns []table.Column
	Rules   []*rules.Rule // those that are kept

	ranked    []forest.Column
	grids     []population.Grid // by column of numbers or dates
	patterns  []func() *pattern // by column; few are ever needed
	orders    [][]*rules.Rule   // by column: the ones that it is in, as for the next three
	equations [][]*rules.Rule
	apart     [][]*rules.Rule
	lookups   [][]*lookup
	spikes    map[int][]float64 // by column
	repeats   []*rules.Rule     // by which a cell stays as it was. They bind no other column
}

// NewStructure prepares to keep rules that hold in the columns, which ranked
// holds too. A lookup hands out real values, so it gives none that fewer than
// `fewest` rows share, and is dropped if many rows have such a one.
func NewStructure(columns []table.Column, ranked []forest.Column, found []*rules.Rule, fewest int) *Structure {
	const enough = 0.9 // of the rows
	n := len(columns)
	s := &Structure{
		Columns: columns, ranked: ranked, grids: make([]population.Grid, n), patterns: make([]func() *pattern, n),
		orders: make([][]*rules.Rule, n), equations: make([][]*rules.Rule, n), apart: make([][]*rules.Rule, n), lookups: make([][]*lookup, n),
	}
	for j := range columns {
		levels := s.levels(j)
		if s.Columns[j].Ordered() && len(levels) > 0 && columns[j].Role < table.Level {
			s.grids[j] = population.NewGrid(levels, columns[j].Round, columns[j].Odd...)
		}
		s.patterns[j] = sync.OnceValue(func() *pattern { return newPattern(&columns[j], levels) })
	}
	// An equation that is left with no column to give follows from those before it.
	trial := s.newChoice(nil, found)
	for _, rule := range found {
		var l *lookup
		switch rule.Kind {
		case rules.Equation:
			if rule.Past {
				s.Rules, s.repeats = append(s.Rules, rule), append(s.repeats, rule)
				continue
			}
			if !trial.solve(rule) {
				continue
			}
		case rules.Order:
			if s.equates(rule.Columns()) {
				continue
			}
		case rules.Lookup:
			if s.equates(rule.Columns()) {
				continue
			}
			if l = newLookup(rule, columns, fewest); !(l.covered >= enough) {
				continue
			}
		}
		s.Rules = append(s.Rules, rule)
		for _, j := range rule.Columns() {
			switch rule.Kind {
			case rules.Order:
				s.orders[j] = append(s.orders[j], rule)
			case rules.Equation:
				s.equations[j] = append(s.equations[j], rule)
			case rules.Apart:
				s.apart[j] = append(s.apart[j], rule)
			case rules.Lookup:
				s.lookups[j] = append(s.lookups[j], l)
			}
		}
	}
	return s
}

// equates reports whether an equation that always holds has just these columns. It
// says more than an order, and covers values that a lookup has never seen.
func (s *Structure) equates(columns []int) bool {
	slices.Sort(columns)
	return slices.ContainsFunc(s.equations[columns[0]], func(rule *rules.Rule) bool {
		return rule.Always() && rule.Rounding != rules.Loose && slices.Equal(columns, slices.Sorted(slices.Values(rule.Columns())))
	})
}

// Within returns the structure with narrower ranges for some columns. Windows end
// at a column's range, and would otherwise show its extremes.
func (s *Structure) Within(ranges map[int][2]float64) *Structure {
	narrow := *s
	narrow.grids = slices.Clone(s.grids)
	for j, r := range ranges {
		narrow.grids[j] = s.grids[j].Within(r[0], r[1])
	}
	return &narrow
}

// WithSpikes returns the structure that keeps some columns' spikes, even where it gives their other values
// as steps from a context.
func (s *Structure) WithSpikes(spikes map[int][]float64) *Structure {
	with := *s
	with.spikes = spikes
	return &with
}

// Without returns the structure less some of its rules.
func (s *Structure) Without(dropped func(*rules.Rule) bool) *Structure {
	less := *s
	less.Rules, less.repeats = slices.DeleteFunc(slices.Clone(s.Rules), dropped), slices.DeleteFunc(slices.Clone(s.repeats), dropped)
	for _, byColumn := range []*[][]*rules.Rule{&less.orders, &less.equations, &less.apart} {
		*byColumn = slices.Clone(*byColumn)
		for j, some := range *byColumn {
			(*byColumn)[j] = slices.DeleteFunc(slices.Clone(some), dropped)
		}
	}
	less.lookups = slices.Clone(s.lookups)
	for j, some := range s.lookups {
		less.lookups[j] = slices.DeleteFunc(slices.Clone(some), func(l *lookup) bool { return dropped(l.Rule) })
	}
	return &less
}

// CanLead reports whether each equation that binds still has a column to give, if these are drawn first.
func (s *Structure) CanLead(first []int) bool { return s.solveAll(first).unsolved == 0 }

// levels returns column j's distinct values, without the missing one.
func (s *Structure) levels(j int) []float64 { return table.WithoutMissing(s.ranked[j].Levels) }

// Keyed reports whether column j's values are looked up, and so are codes.
func (s *Structure) Keyed(j int) bool {
	return j < len(s.lookups) && !slices.ContainsFunc(s.equations[j], (*rules.Rule).Always) &&
		slices.ContainsFunc(s.lookups[j], func(l *lookup) bool {
			return l.Target != j && l.Edges == nil && (l.Part == rules.Whole || l.Sources[0] != j)
		})
}

// Derived reports whether column j is the result of an equation or a lookup.
// Of two columns that look each other up, only the later is.
func (s *Structure) Derived(j int) bool {
	return slices.ContainsFunc(s.equations[j], func(rule *rules.Rule) bool { return rule.Target == j && rule.Always() }) ||
		slices.ContainsFunc(s.lookups[j], func(l *lookup) bool {
			key := l.Sources[0]
			mutual := slices.ContainsFunc(s.lookups[j], func(back *lookup) bool { return back.Target == key })
			return l.Target == j && (!mutual || j > key)
		})
}

// Holds reports whether a new row keeps every rule, and has no result outside its column's range.
func (s *Structure) Holds(row []float64) bool {
	for j, v := range row[:len(s.Columns)] {
		if !s.keeps(row, j, func(rule *rules.Rule) bool { return rule.Target == j }, rules.NeverByGaps) {
			return false
		}
		if s.Columns[j].IsClock && !s.patterns[j]().allows(v) { // its window may be too narrow to hold an open day
			return false
		}
		if low, high := s.grids[j].Range(); len(s.equations[j]) > 0 && !s.Columns[j].Supplied() && (v < low || v > high) && !slices.Contains(s.Columns[j].Odd, v) {
			return false
		}
	}
	return true
}

// Clashes reports whether a row has two values that never meet.
func (s *Structure) Clashes(row []float64) bool { return clashes(s.Rules, row) }

func clashes(some []*rules.Rule, row []float64) bool {
	return slices.ContainsFunc(some, func(rule *rules.Rule) bool { return rule.Kind == rules.Apart && rule.Meeting(row) != rules.May })
}

// HoldsAt reports whether a row with a filled cell j keeps the rules that the cell is part of.
func (s *Structure) HoldsAt(row []float64, j int) bool {
	// An order that is an accident, or that real rows break, is no reason to leave the column's range.
	reachable := func(rule *rules.Rule) bool {
		if rule.Kind != rules.Order || rule.Telling && rule.Strays == 0 {
			return true
		}
		least, most := s.grids[j].Range()
		low, high := (&binding{column: j}).bounds(rule, row)
		return low <= most && high >= least
	}
	return s.keeps(row, j, reachable, rules.Never)
}

// keeps checks some of column j's rules. Meetings past the strictest pass.
func (s *Structure) keeps(row []float64, j int, checked func(*rules.Rule) bool, strictest rules.Meeting) bool {
	for _, rule := range s.orders[j] {
		if !checked(rule) || !rule.Always() {
			continue
		}
		target, source := row[rule.Target], row[rule.Sources[0]]
		slack := noise(target, source) + noise(s.grids[rule.Target].Range()) // Least and Most come from other rows
		if gap := target - source; gap < min(rule.Least, 0) || gap < rule.Least-slack || gap > rule.Most+slack {
			return false
		}
	}
	for _, rule := range s.apart[j] {
		if !checked(rule) {
			continue
		}
		if meeting := rule.Meeting(row); meeting != rules.May && meeting <= strictest {
			return false
		}
	}
	return !slices.ContainsFunc(s.lookups[j], func(l *lookup) bool { return checked(l.Rule) && !l.holds(row) }) &&
		!slices.ContainsFunc(s.equations[j], func(rule *rules.Rule) bool { return checked(rule) && rule.Binds(row) && !rule.Balances(row) })
}

// noise bounds the error of floating point in a sum of numbers of this size.
func noise(a, b float64) float64 { return 1e-14 * (math.Abs(a) + math.Abs(b)) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
