package rules

import (
	"cmp"
	"math"
	"slices"
)

// A Condition is met by some classes of a column, or by its values on one side of a cut.
type Condition struct {
	Classes
	met   []bool // by class, or nil for a cut
	cut   float64
	below bool // the values under the cut meet it, and not those from it on
}

func (c *Condition) isMet(v float64) bool {
	switch {
	case c.met != nil:
		return c.met[c.Of(v)]
	case c.below:
		return v < c.cut
	}
	return v >= c.cut
}

// conditions returns the one or two that mark the most rows in which an equation is never broken.
func (f *finder) conditions(r *Rule) []Condition {
	const enough, leads = 8000, 3
	t := f.tally(r, f.rows[:min(len(f.rows), enough)])
	columns := slices.DeleteFunc(slices.Clone(f.varied), func(j int) bool { return slices.Contains(r.Columns(), j) })
	best, most, likely := f.safeClasses(t, columns)
	for _, first := range likely[:min(len(likely), leads)] {
		outside := func(i int) bool { return !first.isMet(f.columns[first.Column].Values[i]) }
		within := tally{slices.DeleteFunc(slices.Clone(t.kept), outside), slices.DeleteFunc(slices.Clone(t.broken), outside)}
		if second, rows, _ := f.safeClasses(within, columns); rows > most {
			best, most = append(second, first.Condition), rows
		}
	}
	for _, j := range f.numbers {
		for _, below := range []bool{true, false} {
			// A class is the plainer account, so a range must do clearly better.
			if c, rows := f.safeRange(t, j, below); j != r.Target && rows > 1.1*most {
				best, most = []Condition{c}, rows
			}
		}
	}
	return best
}

// safeRange returns the end of column j that has no break, and its number of rows if
// those are a good part of all that keep the equation and beyond chance.
func (f *finder) safeRange(t tally, j int, below bool) (Condition, float64) {
	sign := 1.0
	if !below {
		sign = -1
	}
	values, firstBreak, lastKept, rows := f.columns[j].Values, math.Inf(1), math.Inf(-1), 0.0
	for _, i := range t.broken {
		if sign*values[i] < firstBreak {
			firstBreak = sign * values[i]
		}
	}
	for _, i := range t.kept {
		if v := sign * values[i]; v < firstBreak {
			lastKept, rows = max(lastKept, v), rows+1
		}
	}
	if !finite(firstBreak) || 2*rows < float64(len(t.kept)) || rows*math.Log(t.share()) > f.limit {
		return Condition{}, 0
	}
	low, high := min(sign*lastKept, sign*firstBreak), max(sign*lastKept, sign*firstBreak)
	return Condition{Classes: f.classes[j], cut: f.edgeBetween(j, low, high), below: below}, rows
}

func (t tally) share() float64 { return float64(len(t.kept)) / float64(len(t.kept)+len(t.broken)) }

// A lead is a class whose rows keep an equation more often than others, but not always.
type lead struct {
	Condition
	excess float64 // in standard errors
}

// safeClasses returns the column whose classes without a break hold the most rows, if
// chance cannot explain that. It returns those rows' number, and the leads, best first.
func (f *finder) safeClasses(t tally, columns []int) (best []Condition, most float64, leads []lead) {
	share := t.share()
	for _, j := range columns {
		classes := f.classes[j]
		count := func(rows []int) []float64 {
			counts := make([]float64, classes.Count())
			for _, i := range rows {
				counts[classes.Of(f.columns[j].Values[i])]++
			}
			return counts
		}
		kept, broken := count(t.kept), count(t.broken)
		safe, rows := Condition{Classes: classes, met: make([]bool, len(kept))}, 0.0
		top := lead{}
		for class, n := range kept {
			all := n + broken[class]
			if broken[class] == 0 && n*math.Log(share) <= f.limit/3 {
				safe.met[class], rows = true, rows+n
			} else if excess := (n - share*all) / math.Sqrt(all); excess > top.excess {
				top = lead{Condition{Classes: classes, met: make([]bool, len(kept))}, excess}
				top.met[class] = true
			}
		}
		if rows > most && rows*math.Log(share) <= f.limit {
			best, most = []Condition{safe}, rows
		}
		if top.met != nil {
			leads = append(leads, top)
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.excess, a.excess) })
	return best, most, leads
}
