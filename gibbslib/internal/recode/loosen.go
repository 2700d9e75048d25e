package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

// Loosened returns the structure with orders that ask for no more than the order.
// Their smallest and largest gaps are only the extremes of the rows that had both
// cells, and the unknown cell of a real row can lie beyond them.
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
	return &loose
}
