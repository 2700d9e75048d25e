package rules

import (
	"cmp"
	"math"
	"slices"
)

// A Condition is met by some classes of a column.
type Condition struct {
	Classes
	Met []bool // by class
}

// conditions returns the one or two that mark the most rows in which an equation is never broken.
func (f *finder) conditions(r *Rule) []Condition {
	const enough, leads = 8000, 3
	t := f.tally(r, f.rows[:min(len(f.rows), enough)])
	columns := slices.DeleteFunc(slices.Clone(f.varied), func(j int) bool { return slices.Contains(r.Columns(), j) })
	best, most, likely := f.safeClasses(t, columns)
	for _, first := range likely[:min(len(likely), leads)] {
		outside := func(i int) bool { return !first.Met[first.Of(f.columns[first.Column].Values[i])] }
		within := tally{slices.DeleteFunc(slices.Clone(t.kept), outside), slices.DeleteFunc(slices.Clone(t.broken), outside)}
		if second, rows, _ := f.safeClasses(within, columns); rows > most {
			best, most = append(second, first.Condition), rows
		}
	}
	return best
}

// A lead is a class whose rows keep an equation more often than others, but not always.
type lead struct {
	Condition
	excess float64 // in standard errors
}

// safeClasses returns the column whose classes without a break hold the most rows, if
// chance cannot explain that. It returns those rows' number, and the leads, best first.
func (f *finder) safeClasses(t tally, columns []int) (best []Condition, most float64, leads []lead) {
	share := float64(len(t.kept)) / float64(len(t.kept)+len(t.broken))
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
		safe, rows := Condition{classes, make([]bool, len(kept))}, 0.0
		top := lead{}
		for class, n := range kept {
			all := n + broken[class]
			if broken[class] == 0 && n*math.Log(share) <= f.limit/3 {
				safe.Met[class], rows = true, rows+n
			} else if excess := (n - share*all) / math.Sqrt(all); excess > top.excess {
				top = lead{Condition{classes, make([]bool, len(kept))}, excess}
				top.Met[class] = true
			}
		}
		if rows > most && rows*math.Log(share) <= f.limit {
			best, most = []Condition{safe}, rows
		}
		if top.Met != nil {
			leads = append(leads, top)
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.excess, a.excess) })
	return best, most, leads
}
