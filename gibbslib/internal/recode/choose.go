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
	formulas []formula // by column
	first    []int     // columns that get none
	sample   []int32
	costs    []float64 // by column of numbers or dates, as it stands
}

// chooseFormulas gives each rule, and each pair of columns that stay close, to
// the column whose description it shortens most.
func (s *Structure) chooseFormulas(first []int) []formula {
	c := choice{Structure: s, first: first, formulas: make([]formula, len(s.Columns)), costs: make([]float64, len(s.Columns))}
	c.sample = random.Thin(random.Sequence(len(s.Columns[0].Values)), costRows)
	for j, column := range s.Columns {
		if s.Columns[j].Ordered() {
			c.costs[j], _ = c.cost(j, func(i int32) float64 { return column.Values[i] })
		}
	}
	for _, rule := range s.Rules {
		if rule.Kind == rules.Sum || rule.Kind == rules.Product {
			c.solve(rule)
		}
	}
	for j, lookups := range s.lookups {
		for _, l := range lookups {
			if l.Target == j {
				c.assign(j, l)
			}
		}
	}
	c.offsets()
	return c.formulas
}

// solve works out the column with the most digits to it. One with spikes costs
// little, and so stays a column of its own, which keeps them. One that cannot
// always balance the rule is the last resort.
func (c *choice) solve(rule rules.Rule) {
	const habit = 0.1 // near a tie, the rule stays as it was found
	worth := func(j int) float64 {
		if j == rule.Target {
			return c.costs[j] + habit
		}
		return c.costs[j]
	}
	members := rule.Columns()
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(worth(b), worth(a)) })
	able := slices.DeleteFunc(slices.Clone(members), func(j int) bool { return !c.canBalance(rule, j) })
	for _, j := range append(able, members...) {
		if c.assign(j, solution{rule, j}) {
			return
		}
	}
}

// canBalance reports whether column j can meet the rule when the other cells come
// from different rows. A price in cents cannot, for most totals and quantities.
func (c *choice) canBalance(rule rules.Rule, j int) bool {
	const excused = 0.01 // of the rows, for floating point
	row, broken := make([]float64, len(c.Columns)), 0.0
	members, r := rule.Columns(), random.Stream(0)
	for range costRows {
		for _, f := range members {
			row[f] = c.Columns[f].Values[c.sample[r.Below(len(c.sample))]]
		}
		if row[j] = c.Columns[j].Round(rule.Solve(row, j)); math.IsInf(row[j], 0) || !rule.Balances(row) {
			broken++
		}
	}
	return broken <= excused*costRows
}

// assign gives column j a formula, unless it has one or the formula rests on it.
func (c *choice) assign(j int, f formula) bool {
	if c.formulas[j] != nil || slices.Contains(c.first, j) {
		return false
	}
	rests := slices.Clone(f.sources())
	for k := 0; k < len(rests); k++ {
		if rests[k] == j {
			return false
		}
		if g := c.formulas[rests[k]]; g != nil {
			rests = append(rests, slices.DeleteFunc(slices.Clone(g.sources()), func(f int) bool { return slices.Contains(rests, f) })...)
		}
	}
	c.formulas[j] = f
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
		if !c.Columns[j].Ordered() || c.formulas[j] != nil || c.Keyed(j) || c.costs[j] < leastSaving {
			continue
		}
		for f, source := range c.Columns {
			if f == j || source.Kind != target.Kind || !c.stayClose(target.Values, source.Values) {
				continue
			}
			cost, share := c.cost(j, func(i int32) float64 { return distance(target.Values[i], source.Values[i]) })
			if saving := c.costs[j] - cost; saving >= leastSaving {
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
