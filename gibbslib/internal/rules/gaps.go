package rules

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// sharedGaps finds columns that are missing in just the same rows. Trees see
// that only if those rows are many.
func (f *finder) sharedGaps() (found []*Rule) {
	groups := map[uint64][]int{} // by a hash of the missing rows
	patterns, gaps := make([]uint64, len(f.columns)), make([]int, len(f.columns))
	for j, c := range f.columns {
		for _, i := range f.rows {
			if c.Role < table.Previous && math.IsNaN(c.Values[i]) {
				patterns[j] = rowhash.Add(patterns[j], float64(i))
				gaps[j]++
			}
		}
		groups[patterns[j]] = append(groups[patterns[j]], j)
	}
	for j, pattern := range patterns {
		group := groups[pattern]
		logChance := -float64(len(group)-1) * combin.LogGeneralizedBinomial(float64(len(f.rows)), float64(gaps[j]))
		if last := len(group) - 1; j == group[last] && logChance <= f.limit {
			found = append(found, &Rule{Kind: Together, Target: j, Sources: group[:last]})
		}
	}
	return found
}
