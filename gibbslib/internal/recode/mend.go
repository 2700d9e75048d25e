package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

// Mend makes a row keep the rules, as far as its free cells can. A free cell is
// worked out if the others determine it, and is otherwise moved no more than it must.
// The cells are listed coarsest first.
func (s *Structure) Mend(row []float64, free []int, r *random.Stream) {
	const tries = 4
	free = slices.DeleteFunc(slices.Clone(free), func(j int) bool {
		return len(s.orders[j])+len(s.equations[j])+len(s.lookups[j]) == 0 && s.Fits(j, row[j])
	})
	free = s.zeroBlanks(row, free)
	drawn := make([]float64, len(free))
	for k, j := range free {
		drawn[k] = row[j]
	}
	// Of several free cells one stands, and the rest follow it. That is the finest, unless
	// the rest are then too coarse to balance: a height in centimetres cannot meet any BMI.
	// Nor does every total give a price that ends in 99.
	var balanced []float64 // the first row that fails for no more than that
	for stands, left := len(free)-1, tries; stands >= 0 && left > 0; stands-- {
		if stands < len(free)-1 && len(s.equations[free[stands]]) == 0 {
			continue
		}
		for k, j := range free {
			row[j] = drawn[k]
		}
		s.mendInOrder(row, slices.Concat(free[:stands], free[stands+1:], free[stands:stands+1]), r)
		left--
		switch {
		case slices.ContainsFunc(free, func(j int) bool { return len(s.equations[j]) > 0 && !s.HoldsAt(row, j) }):
		case !slices.ContainsFunc(free, func(j int) bool { return !s.Fits(j, row[j]) }):
			return
		case balanced == nil:
			balanced = slices.Clone(row)
		}
	}
	copy(row, balanced)
}

// Fits reports whether a value keeps column j's pattern and its steps, such as its weekdays or its price endings.
func (s *Structure) Fits(j int, v float64) bool {
	const slack = 1e-4 // of a step
	grid := s.grids[j]
	low, _ := grid.Range()
	steps := (v - low) / grid.Step
	between := grid.Step > 0 && len(s.Columns[j].Odd) == 0 && math.Abs(steps-math.Round(steps)) > slack
	return !between && s.patterns[j]().allows(v)
}

// zeroBlanks sets the free cells to 0 that stand for it, as the rest of their row shows. It returns the others.
func (s *Structure) zeroBlanks(row []float64, free []int) []int {
	for _, rule := range s.Rules {
		if rule.Kind != rules.Equation || !slices.ContainsFunc(rule.Sources, rule.TakesBlankForZero) || slices.Contains(free, rule.Target) {
			continue
		}
		blank := func(j int) bool { return slices.Contains(rule.Sources, j) && rule.TakesBlankForZero(j) }
		tried := slices.Clone(row)
		for _, j := range free {
			if blank(j) {
				tried[j] = 0
			}
		}
		if rule.Balances(tried) {
			copy(row, tried)
			free = slices.DeleteFunc(free, blank)
		}
	}
	return free
}

// mendInOrder lets the last cell stand whenever none can be worked out.
func (s *Structure) mendInOrder(row []float64, free []int, r *random.Stream) {
	known := func(f int) bool { return !slices.Contains(free, f) }
	for len(free) > 0 {
		k := slices.IndexFunc(free, func(j int) bool { return s.workOut(row, j, known) })
		if k < 0 {
			k = len(free) - 1
			b := s.bind(free[k], known)
			b.settle(row, inside, r)
		}
		free = slices.Delete(free, k, k+1)
	}
}

// workOut sets cell j if a rule gives it from known cells.
func (s *Structure) workOut(row []float64, j int, known func(int) bool) bool {
	value := func(f formula) (float64, bool) {
		if slices.ContainsFunc(f.sources(), func(f int) bool { return !known(f) }) {
			return 0, false
		}
		v := f.at(row)
		return v, finite(v)
	}
	for _, rule := range s.equations[j] {
		v, ok := value(solution{rule, j})
		if likely := rule.Binds(row) || rule.Broken < 0.5; !ok || !likely {
			continue
		}
		// Many values of a source give the same rounded result, and the drawn one may be among them.
		if j == rule.Target || rule.Rounding == rules.Loose || !rule.Balances(row) {
			c := &s.Columns[j]
			if row[j] = c.Round(v + (row[j] - rule.Part.Of(c, row[j]))); !rule.Balances(row) || !finite(row[j]) {
				row[j] = v
			}
		}
		return true
	}
	for _, l := range s.lookups[j] {
		if v, ok := value(l); l.Target == j && ok {
			row[j] = v
			return true
		}
	}
	return false
}
