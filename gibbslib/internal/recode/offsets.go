package recode

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// leastSaving is the nats a row that an offset must save, which makes the
// distance about 4.5 times narrower than the column. Trees can follow a
// looser pair, and keep each column's own shape as they do.
const leastSaving = 1.5

// offsets finds the columns that are much cheaper to give as their distance
// from another. No leaf of a tree is narrow enough to keep those together.
func (c *choice) offsets() {
	type pair struct {
		target, source int
		saving         float64
	}
	var pairs []pair
	for j, target := range c.Columns {
		if !target.Ordered() || target.Supplied() || c.formulas[j] != nil || c.Keyed(j) || c.costOf(j) < leastSaving {
			continue
		}
		for f, source := range c.Columns {
			if f == j || source.Kind != target.Kind || source.Role > table.Previous || target.IsClock && source.Role != table.Previous {
				continue
			}
			steps := c.movesOneWay(j, f)
			if !steps && !c.stayClose(target.Values, source.Values) {
				continue
			}
			repeats := slices.ContainsFunc(c.cases[j], func(s solution) bool { return s.Past && s.Sources[0] == f })
			cost, share := c.cost(j, func(i int32) float64 {
				if repeats && target.Values[i] == source.Values[i] {
					return math.NaN() // the case gives it
				}
				return table.Distance(target.Values[i], source.Values[i])
			})
			if saving := c.costOf(j) - cost; saving >= leastSaving || steps {
				pairs = append(pairs, pair{j, f, saving * share})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.saving, a.saving) })
	for _, p := range pairs {
		c.assign(p.target, offset{p.source})
	}
}

// movesOneWay reports whether column j only ever moves one way from its earlier value f, as time does.
// Its steps are then what matters. A few distinct values are better drawn as they are.
func (c *choice) movesOneWay(j, f int) bool {
	const few = 20
	return len(c.levels(j)) > few && slices.ContainsFunc(c.orders[j], func(rule *rules.Rule) bool {
		return rule.Past && rule.Always() && slices.Contains(rule.Columns(), f)
	})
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
