package recode

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

const (
	// costRows is how many rows a cost is estimated on.
	costRows = 500
	// leastSaving is the nats a row that an offset must save, which makes the
	// distance about 4.5 times narrower than the column. Trees can follow a
	// looser pair, and keep each column's own shape as they do.
	leastSaving = 1.5
)

// A choice is the formulas of a recoding, while they are being chosen.
type choice struct {
	*Structure
	formulas []formula    // by column, like the next three
	cases    [][]solution // the equations that give it in some rows
	rounded  []bool       // it is the rounded result of an equation, which no other column can be
	costs    []float64    // of numbers or dates as they stand, or NaN until that is needed
	first    []int        // columns that get no formula
	sample   []int32
}

func (s *Structure) newChoice(first []int, all []*rules.Rule) *choice {
	n := len(s.Columns)
	c := &choice{Structure: s, first: first, formulas: make([]formula, n), cases: make([][]solution, n), rounded: make([]bool, n)}
	c.sample, c.costs = random.Thin(random.Sequence(len(s.Columns[0].Values)), costRows), slices.Repeat([]float64{math.NaN()}, n)
	for _, rule := range all {
		if rule.Kind == rules.Equation && rule.Always() && isOneWay(rule) {
			c.rounded[rule.Target] = true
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
	c := s.newChoice(first, s.Rules)
	for _, rule := range s.Rules {
		if rule.Kind == rules.Equation {
			c.solve(rule)
		}
	}
	for j, lookups := range s.lookups {
		for _, l := range lookups {
			if l.Target == j && c.cases[j] == nil {
				c.assign(j, l)
			}
		}
	}
	c.offsets()
	return c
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
	const habit, sure, decisive = 0.1, 5, 100 // near a tie, the rule stays as it was found
	worth := func(j int) float64 {
		switch {
		case j == rule.Target && isOneWay(rule):
			return decisive
		case c.rounded[j]:
			return -decisive
		case rule.Rounding == rules.Loose:
			// A column that it gives only roughly would lose its closer ties to other columns.
			return c.costOf(j) + sure*c.shareOf(solution{rule, j}, func(got, real float64) bool { return got == real })
		case j == rule.Target:
			return c.costOf(j) + habit
		}
		return c.costOf(j)
	}
	members := rule.Columns()
	worths := map[int]float64{}
	for _, j := range members {
		worths[j] = worth(j)
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(worths[b], worths[a]) })
	if slices.ContainsFunc(members, func(j int) bool {
		s := solution{rule, j}
		return c.isFree(j, s) && c.canBalance(s) && c.assign(j, s)
	}) {
		return true
	}
	return slices.ContainsFunc(members, func(j int) bool {
		return (j == rule.Target || rule.Always() && c.isSolvable(solution{rule, j})) && c.assign(j, solution{rule, j})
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
// from different rows, and keep its pattern. A price in cents cannot, for most totals and quantities.
func (c *choice) canBalance(s solution) bool {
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
			row[f] = c.Columns[f].Values[c.sample[r.Below(len(c.sample))]]
		}
		if row[s.column] = s.at(row); math.IsInf(row[s.column], 0) || !s.Balances(row) || !c.patterns[s.column]().allows(row[s.column]) {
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

// isFree reports whether column j has no formula, and f does not rest on it.
func (c *choice) isFree(j int, f formula) bool {
	if c.formulas[j] != nil || slices.Contains(c.first, j) {
		return false
	}
	rests := slices.Clone(f.sources())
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

// offsets finds the columns that are much cheaper to give as their distance
// from another. No leaf of a tree is narrow enough to keep those together.
func (c *choice) offsets() {
	type pair struct {
		target, source int
		saving         float64
	}
	var pairs []pair
	for j, target := range c.Columns {
		if !c.Columns[j].Ordered() || c.formulas[j] != nil || c.Keyed(j) || c.costOf(j) < leastSaving {
			continue
		}
		for f, source := range c.Columns {
			if f == j || source.Kind != target.Kind || !c.stayClose(target.Values, source.Values) {
				continue
			}
			cost, share := c.cost(j, func(i int32) float64 { return distance(target.Values[i], source.Values[i]) })
			if saving := c.costOf(j) - cost; saving >= leastSaving {
				pairs = append(pairs, pair{j, f, saving * share})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.saving, a.saving) })
	for _, p := range pairs {
		c.assign(p.target, offset{p.source})
	}
}

// stayClose is a quick test that spares most pairs a cost. From row to row, the
// distance between the columns must often change far less than the target does.
func (c *choice) stayClose(target, source []float64) bool {
	const glance = 40
	tried, steady, before := 0, 0, c.sample[0]
	for k := 1; k < len(c.sample) && tried < glance; k++ {
		i := c.sample[k*(len(c.sample)/3|1)%len(c.sample)] // far apart, as a table may be sorted
		if math.IsNaN(target[i] + source[i]) {
			continue
		}
		moved := target[i] - target[before]
		if tried++; math.Abs(moved-(source[i]-source[before])) < math.Abs(moved)/4 {
			steady++
		}
		before = i
	}
	return tried >= glance/4 && 4*steady >= tried
}

// cost estimates how many nats it takes to give a value on column j's grid, and
// the share of rows that have one. A value's probability is read from how near
// its neighbours in sorted order lie.
func (c *choice) cost(j int, value func(row int32) float64) (nats, share float64) {
	const reach = 3
	values := make([]float64, 0, len(c.sample))
	for _, i := range c.sample {
		if v := value(i); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	if len(values) < 2 {
		return 0, 0
	}
	slices.Sort(values)
	low, high := c.grids[j].Range()
	step, n := cmp.Or(c.grids[j].Step, 1e-9*high-1e-9*low, 1), len(values)
	for from, to := 0, 0; from < n; from = to {
		for to < n && values[to] == values[from] {
			to++
		}
		chance := float64(to - from)
		if to-from <= reach {
			below, above := max(from-reach, 0), min(to+reach, n)-1
			chance = min(chance, float64(above-below)*step/(values[above]-values[below]))
		}
		nats -= float64(to-from) * math.Log(chance/float64(n))
	}
	return nats / float64(n), float64(n) / float64(len(c.sample))
}

// distance returns a - b without the noise of floating point, so that equal
// distances compare equal.
func distance(a, b float64) float64 {
	size := max(math.Abs(a), math.Abs(b))
	if !(size > 1e-200 && size < 1e200) {
		return a - b
	}
	digits := 13 - int(math.Log10(size))
	if digits < 0 {
		return a - b
	}
	return math.Round((a-b)*math.Pow10(digits)) / math.Pow10(digits)
}
