package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A band is the range of a measurement among the rows with one label.
type band struct{ low, high, rows float64 }

// bands returns the Lookup by which each of the target's few values has a range of the source to itself, or nil.
func (f *finder) bands(source, target int) *Rule {
	if !f.scales[source].fine || len(f.present(target)) > shortScale {
		return nil
	}
	from, to := f.columns[source].Values, f.ranked[target]
	byLevel := make([]band, len(to.Levels))
	var sorted []band
	for n, i := range f.rows {
		if b, v := &byLevel[to.Ranks[i]], from[i]; !math.IsNaN(v) && !lacks(to, i) {
			if b.rows++; b.rows == 1 {
				b.low, b.high = v, v
			}
			b.low, b.high = min(b.low, v), max(b.high, v)
		}
		if last := n == len(f.rows)-1; !last && (n < 15 || n&(n+1) != 0) { // look each time that the rows double
			continue
		}
		sorted = slices.DeleteFunc(slices.Clone(byLevel), func(b band) bool { return b.rows == 0 })
		slices.SortFunc(sorted, func(a, b band) int { return cmp.Compare(a.low, b.low) })
		for k := 1; k < len(sorted); k++ {
			if sorted[k].low <= sorted[k-1].high {
				return nil
			}
		}
	}
	// Of all the ways to line up the rows, k! keep each of k labels together.
	r, rows, logChance := &Rule{Kind: Lookup, Target: target, Sources: []int{source}}, 0.0, logFactorial(float64(len(sorted)))
	lone := 0.0
	for k, b := range sorted {
		if b.rows < population.FewestCodeRows {
			lone += b.rows
		}
		if rows, logChance = rows+b.rows, logChance+logFactorial(b.rows); k > 0 {
			r.Edges = append(r.Edges, f.edgeBetween(source, sorted[k-1].high, b.low))
		}
	}
	if logChance-logFactorial(rows) > f.limit || lone > rows/100 {
		return nil
	}
	return r
}

func logFactorial(n float64) float64 {
	v, _ := math.Lgamma(n + 1)
	return v
}

// edgeBetween returns where the upper band begins: at the roundest number that parts the two, as people choose them.
func (f *finder) edgeBetween(source int, below, above float64) float64 {
	middle := below/2 + above/2
	for digits := 1; digits < 15 && f.columns[source].Kind == table.Number; digits++ {
		switch edge := spelling.RoundTo(middle, digits-spelling.Magnitude(middle)); {
		case edge == below:
			return math.Nextafter(edge, above)
		case edge > below && edge <= above:
			return edge
		}
	}
	return max(middle, math.Nextafter(below, above))
}
