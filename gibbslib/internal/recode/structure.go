package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Structure is a table with its rules, ready to be recoded in any order.
type Structure struct {
	Columns []table.Column
	Rules   []rules.Rule // those that are kept

	ranked    []forest.Column
	grids     []population.Grid // by column of numbers or dates
	orders    [][]rules.Rule    // by column: the ones that it is in, as for the next two
	equations [][]rules.Rule
	lookups   [][]*lookup
}

// NewStructure prepares to keep rules that hold in the columns, which ranked
// holds too. A lookup hands out real values, so it gives none that fewer than
// `fewest` rows share, and is dropped if many rows have such a one.
func NewStructure(columns []table.Column, ranked []forest.Column, found []rules.Rule, fewest int) *Structure {
	const enough = 0.9 // of the rows
	n := len(columns)
	s := &Structure{
		Columns: columns, ranked: ranked, grids: make([]population.Grid, n),
		orders: make([][]rules.Rule, n), equations: make([][]rules.Rule, n), lookups: make([][]*lookup, n),
	}
	for j := range columns {
		if levels := s.levels(j); s.Columns[j].Ordered() && len(levels) > 0 {
			s.grids[j] = population.NewGrid(levels, columns[j].Round, columns[j].Odd...)
		}
	}
	for _, rule := range found {
		var l *lookup
		if rule.Kind == rules.Lookup {
			if l = newLookup(rule, columns, fewest); !(l.covered >= enough) {
				continue
			}
		}
		s.Rules = append(s.Rules, rule)
		for _, j := range rule.Columns() {
			switch rule.Kind {
			case rules.Order:
				s.orders[j] = append(s.orders[j], rule)
			case rules.Sum, rules.Product:
				s.equations[j] = append(s.equations[j], rule)
			case rules.Lookup:
				s.lookups[j] = append(s.lookups[j], l)
			}
		}
	}
	return s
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

// levels returns column j's distinct values, without the missing one.
func (s *Structure) levels(j int) []float64 {
	levels := s.ranked[j].Levels
	if math.IsNaN(levels[0]) {
		return levels[1:]
	}
	return levels
}

// Keyed reports whether column j's values are looked up, and so are codes.
func (s *Structure) Keyed(j int) bool {
	return j < len(s.lookups) && slices.ContainsFunc(s.lookups[j], func(l *lookup) bool {
		return l.Part == rules.Whole && l.Sources[0] == j && len(s.equations[j]) == 0
	})
}

// Derived reports whether column j is the result of a sum, a product or a lookup.
// Of two columns that look each other up, only the later is.
func (s *Structure) Derived(j int) bool {
	return slices.ContainsFunc(s.equations[j], func(rule rules.Rule) bool { return rule.Target == j }) ||
		slices.ContainsFunc(s.lookups[j], func(l *lookup) bool {
			key := l.Sources[0]
			mutual := slices.ContainsFunc(s.lookups[j], func(back *lookup) bool { return back.Target == key })
			return l.Target == j && (!mutual || j > key)
		})
}

// Holds reports whether a row keeps every rule about values.
func (s *Structure) Holds(row []float64) bool {
	for j := range s.Columns {
		if !s.HoldsAt(row, j) {
			return false
		}
	}
	return true
}

// HoldsAt reports whether a row keeps the rules that its cell j is part of.
func (s *Structure) HoldsAt(row []float64, j int) bool {
	for _, rule := range s.orders[j] {
		target, source := row[rule.Target], row[rule.Sources[0]]
		slack := noise(target, source) + noise(s.grids[rule.Target].Range()) // Least and Most come from other rows
		if target < source || target-source < rule.Least-slack || target-source > rule.Most+slack {
			return false
		}
	}
	return !slices.ContainsFunc(s.lookups[j], func(l *lookup) bool { return !l.holds(row) }) &&
		!slices.ContainsFunc(s.equations[j], func(rule rules.Rule) bool { return !rule.Balances(row) })
}

// noise bounds the error of floating point in a sum of numbers of this size.
func noise(a, b float64) float64 { return 1e-14 * (math.Abs(a) + math.Abs(b)) }

// Mend makes a row keep the rules, as far as its free cells can. A free cell is
// worked out if the others determine it, and is otherwise moved no more than it must.
func (s *Structure) Mend(row []float64, free []int, r *random.Stream) {
	free = slices.DeleteFunc(slices.Clone(free), func(j int) bool {
		return len(s.orders[j])+len(s.equations[j])+len(s.lookups[j]) == 0
	})
	known := func(f int) bool { return !slices.Contains(free, f) }
	for len(free) > 0 {
		k := slices.IndexFunc(free, func(j int) bool { return s.workOut(row, j, known) })
		if k < 0 {
			k = len(free) - 1 // the finest, which the coarser ones may follow from
			b := s.bind(free[k], known)
			b.settle(row, r)
		}
		free = slices.Delete(free, k, k+1)
	}
}

// workOut sets cell j if a rule gives it from known cells.
func (s *Structure) workOut(row []float64, j int, known func(int) bool) bool {
	apply := func(f formula) bool {
		v := f.at(row)
		if math.IsNaN(v) || math.IsInf(v, 0) || slices.ContainsFunc(f.sources(), func(f int) bool { return !known(f) }) {
			return false
		}
		row[j] = s.Columns[j].Round(v)
		return true
	}
	return slices.ContainsFunc(s.equations[j], func(rule rules.Rule) bool { return apply(solution{rule, j}) }) ||
		slices.ContainsFunc(s.lookups[j], func(l *lookup) bool { return l.Target == j && apply(l) })
}
