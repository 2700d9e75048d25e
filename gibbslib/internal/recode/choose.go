package recode

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// costRows is how many rows a cost is estimated on.
const costRows = 500

// A choice is the formulas of a recoding, while they are being chosen.
type choice struct {
	*Structure
	formulas []formula    // by column, like the next four
	cases    [][]solution // the equations that give it in some rows
	results  []bool       // it is the result of an equation as that was found, and so not free for another
	firm     []bool       // and that equation is not a loose one, which gives way to an exact
	costs    []float64    // of numbers or dates as they stand, or NaN until that is needed
	first    []int        // columns that get no formula, but of their context
	sample   []int32

	poorly   []*rules.Rule // the equations whose column cannot always balance them
	unsolved int           // how many that bind have no column
}

func (s *Structure) newChoice(first []int, all []*rules.Rule) *choice {
	n := len(s.Columns)
	c := &choice{Structure: s, first: first, formulas: make([]formula, n), cases: make([][]solution, n), results: make([]bool, n), firm: make([]bool, n)}
	c.sample, c.costs = random.Thin(random.Sequence(len(s.Columns[0].Values)), costRows), slices.Repeat([]float64{math.NaN()}, n)
	for _, rule := range all {
		if rule.Kind == rules.Equation && rule.Always() && !rule.Past {
			c.results[rule.Target] = true
			c.firm[rule.Target] = c.firm[rule.Target] || rule.Rounding != rules.Loose
		}
	}
	return c
}

// isOneWay reports whether an equation gives its target exactly, and its sources only roughly.
func isOneWay(rule *rules.Rule) bool {
	return rule.Rounding != rules.Loose && (rule.Rounding != rules.Exact || rule.Part != rules.Whole)
}

// choose gives each rule, and each pair of columns that stay close, to
// the column whose description it shortens most.
func (s *Structure) choose(first []int) *choice {
	c := s.solveAll(first)
	for j, lookups := range s.lookups {
		// The coarsest key is drawn first, and a finer one can then be chosen to agree.
		for _, l := range slices.Backward(lookups) {
			if l.Target == j && c.cases[j] == nil {
				c.assign(j, l)
			}
		}
	}
	for _, rule := range s.repeats {
		c.assign(rule.Target, solution{rule, rule.Target})
	}
	c.offsets()
	return c
}

// solveAll gives each equation a column. One that is left a poor column gets first pick in another try.
func (s *Structure) solveAll(first []int) (best *choice) {
	const tries = 4
	equations := slices.DeleteFunc(slices.Clone(s.Rules), func(rule *rules.Rule) bool { return rule.Kind != rules.Equation || rule.Past })
	for range tries {
		c := s.newChoice(first, s.Rules)
		for _, rule := range equations {
			if !c.solve(rule) && (rule.Always() || rule.When != nil) {
				c.unsolved++
			}
		}
		if best == nil || c.unsolved <= best.unsolved && len(c.poorly) < len(best.poorly) {
			best = c
		}
		if len(c.poorly) == 0 || c.poorly[0] == equations[0] {
			break
		}
		k := slices.Index(equations, c.poorly[0])
		equations = slices.Concat(equations[k:k+1], equations[:k], equations[k+1:])
	}
	return best
}

func (c *choice) costOf(j int) float64 {
	if math.IsNaN(c.costs[j]) {
		c.costs[j], _ = c.cost(j, func(i int32) float64 { return c.Columns[j].Values[i] })
	}
	return c.costs[j]
}

// solve works out the column with the most digits to it, and reports whether any was free.
// One with spikes costs little, and so stays a column of its own, which keeps them. One
// that cannot always balance the rule is the last resort.
func (c *choice) solve(rule *rules.Rule) bool {
	const asFound, perHit, overriding = 0.1, 5, 100 // bonuses, in nats
	worth := func(j int) float64 {
		switch {
		case j == rule.Target && isOneWay(rule), c.formulas[j] != nil && c.opens(j, solution{rule, j}):
			return overriding
		case j != rule.Target && c.results[j] && (c.firm[j] || rule.Rounding != rules.Exact):
			return -overriding
		case rule.Rounding == rules.Loose:
			// A column that it gives only roughly would lose its closer ties to other columns.
			return c.costOf(j) + perHit*c.shareOf(solution{rule, j}, func(got, real float64) bool { return got == real })
		case j == rule.Target:
			return c.costOf(j) + asFound
		}
		return c.costOf(j)
	}
	members := slices.DeleteFunc(rule.Columns(), func(j int) bool { return !rule.CanGive(j) || c.Columns[j].Supplied() })
	worths := map[int]float64{}
	for _, j := range members {
		worths[j] = worth(j)
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(worths[b], worths[a]) })
	// A column's pattern is worth keeping, but not at the price of another equation's result.
	for _, suits := range []func(s solution) bool{
		func(s solution) bool {
			return worths[s.column] > -overriding && c.canBalance(s, c.patterns[s.column]())
		},
		func(s solution) bool { return c.canBalance(s, nil) },
	} {
		for _, j := range members {
			if s := (solution{rule, j}); c.isFree(j, s) && suits(s) {
				return c.assign(j, s)
			}
		}
	}
	c.poorly = append(c.poorly, rule)
	return slices.ContainsFunc(members, func(j int) bool {
		s := solution{rule, j}
		return (j == rule.Target || rule.Always() && c.isSolvable(s)) && c.assign(j, s)
	})
}

// isSolvable reports whether an equation can be turned round to give the column at all.
func (c *choice) isSolvable(s solution) bool {
	return c.shareOf(s, func(got, _ float64) bool { return finite(got) }) > 0
}

// shareOf returns how often a solution stands in some relation to the real cell.
func (c *choice) shareOf(s solution, so func(got, real float64) bool) (share float64) {
	row, members := make([]float64, len(c.Columns)), s.Columns()
	for _, i := range c.sample {
		for _, f := range members {
			row[f] = c.Columns[f].Values[i]
		}
		if so(s.at(row), row[s.column]) {
			share++
		}
	}
	return share / float64(len(c.sample))
}

// canBalance reports whether a column can meet its equation when the other cells come
// from different rows, and keep a pattern. A price in cents cannot, for most totals and quantities.
func (c *choice) canBalance(s solution, p *pattern) bool {
	const excused = 0.01 // of the rows, for floating point
	if s.column == s.Target && isOneWay(s.Rule) {
		return true
	}
	if s.column != s.Target && isOneWay(s.Rule) && !s.Always() || !c.isSolvable(s) {
		return false // a case has no remainder
	}
	row, broken := make([]float64, len(c.Columns)), 0.0
	members, r := s.Columns(), random.Stream(0)
	for range costRows {
		for _, f := range members {
			// A drawn value has as many digits as its column allows, unless that has a grid.
			if row[f] = c.Columns[f].Values[c.sample[r.Below(len(c.sample))]]; c.grids[f].Step == 0 {
				row[f] = c.Columns[f].Round(row[f] * (1 + float64(1e-6*r.Uniform())))
			}
		}
		if row[s.column] = s.at(row); math.IsInf(row[s.column], 0) || !s.Balances(row) || !p.allows(row[s.column]) {
			broken++
		}
	}
	return broken <= excused*costRows
}

// assign gives column j a formula or a case, if it is free to take it.
func (c *choice) assign(j int, f formula) bool {
	if !c.isFree(j, f) {
		return false
	}
	if s, ok := f.(solution); ok && !s.Always() {
		c.cases[j] = append(c.cases[j], s)
	} else {
		c.formulas[j] = f
	}
	return true
}

// opens reports whether f gives column j in first rows, where the formula that it has lacks a past.
func (c *choice) opens(j int, f formula) bool {
	s, ok := f.(solution)
	return ok && s.Opening && slices.ContainsFunc(c.formulas[j].sources(), func(source int) bool { return c.Columns[source].Role == table.Previous })
}

// isFree reports whether column j has no formula, and f does not rest on it.
func (c *choice) isFree(j int, f formula) bool {
	rests := slices.Clone(f.sources())
	drawn := slices.ContainsFunc(rests, func(source int) bool { return !c.Columns[source].Supplied() })
	if c.formulas[j] != nil && !c.opens(j, f) || c.Columns[j].Supplied() || drawn && slices.Contains(c.first, j) {
		return false
	}
	for k := 0; k < len(rests); k++ {
		if rests[k] == j {
			return false
		}
		for _, source := range sourcesOf(c.formulas[rests[k]], c.cases[rests[k]]) {
			if !slices.Contains(rests, source) {
				rests = append(rests, source)
			}
		}
	}
	return true
}
