package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

// Loosened returns the structure less what is only a guess from the rows that had
// both cells of a rule, as a real row can lie beyond those. Orders lose their smallest
// and largest gaps, and a lookup asks nothing of a key that it does not list.
func (s *Structure) Loosened() *Structure {
	loose := *s
	loose.orders = make([][]*rules.Rule, len(s.orders))
	for j, orders := range s.orders {
		for _, rule := range orders {
			wide := *rule
			wide.Least, wide.Most = min(rule.Least, s.grids[rule.Target].Step), math.Inf(1)
			if slices.ContainsFunc(s.equations[rule.Target], func(e *rules.Rule) bool { return slices.Contains(e.Columns(), rule.Sources[0]) }) {
				wide.Least = min(rule.Least, 0) // a total exceeds its part only until the other part is 0
			}
			loose.orders[j] = append(loose.orders[j], &wide)
		}
	}
	loose.lookups = make([][]*lookup, len(s.lookups))
	for j, lookups := range s.lookups {
		for _, l := range lookups {
			listed := *l
			listed.listedOnly = true
			loose.lookups[j] = append(loose.lookups[j], &listed)
		}
	}
	return &loose
}
