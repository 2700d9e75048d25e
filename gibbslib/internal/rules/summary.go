package rules

import (
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Summarise returns a line for each rule that the table's owner would want to hear of.
// It leaves out accidents and what follows from other rules, and joins rules of a kind.
func Summarise(all []*Rule, columns []table.Column) (lines []string) {
	const mostOrders = 6 // among connected columns, that get a line each
	var apart, ordered [][]int
	var orders []*Rule
	all = slices.DeleteFunc(slices.Clone(all), func(r *Rule) bool { return r.isBookkeeping(columns) })
	for k, r := range all {
		switch {
		case r.Kind == Lookup:
			lines = append(lines, summariseLookup(all, k, columns)...)
		case r.Kind == Apart && r.Telling && !slices.ContainsFunc(all, func(other *Rule) bool { return explains(other, r) }):
			apart = join(apart, r.Columns())
		case r.Kind == Order && r.Telling && !follows(r, all):
			orders, ordered = append(orders, r), join(ordered, r.Columns())
		case r.Kind == Equation && (r.Broken < 0.9 || r.When != nil), r.Kind == Together:
			lines = append(lines, r.Describe(columns))
		}
	}
	for _, group := range ordered {
		var own []string
		for _, r := range orders {
			if slices.Contains(group, r.Target) {
				own = append(own, r.Describe(columns))
			}
		}
		if len(own) > mostOrders {
			own = []string{fmt.Sprintf("%d orders among %s: for one, %s", len(own), list(names(columns, group), "and"), own[0])}
		}
		lines = append(lines, own...)
	}
	for _, group := range apart {
		k := slices.IndexFunc(all, func(r *Rule) bool { return r.Kind == Apart && r.Telling && slices.Contains(group, r.Target) })
		if line := all[k].Describe(columns); len(group) == 2 {
			lines = append(lines, line)
		} else {
			lines = append(lines, "values of "+list(names(columns, group), "and")+" that never meet: for one, "+line)
		}
	}
	return lines
}

// summariseLookup returns a line with all the targets of the kth rule's key, if it is the first with that key.
func summariseLookup(all []*Rule, k int, columns []table.Column) []string {
	r := all[k]
	gives := func(source, target int) int {
		return slices.IndexFunc(all, func(other *Rule) bool {
			return other.Kind == Lookup && other.Target == target && slices.Equal(other.Sources, []int{source})
		})
	}
	var targets []string
	for n, other := range all {
		if other.Kind != Lookup || other.Part != r.Part || (other.Edges == nil) != (r.Edges == nil) || !slices.Equal(other.Sources, r.Sources) {
			continue
		}
		if n < k {
			return nil
		}
		targets = append(targets, columns[other.Target].Name)
	}
	// Of columns that determine each other, the first speaks for all.
	for _, other := range all[:k] {
		if other.Kind == Lookup && len(other.Sources)+len(r.Sources) == 2 && other.Target == r.Sources[0] && other.Part == Whole && gives(other.Target, other.Sources[0]) >= 0 {
			return nil
		}
	}
	return []string{r.describeLookup(columns, targets...)}
}

// explains reports whether a rule ties both columns of an Apart together, and so says more.
func explains(r, apart *Rule) bool {
	return (r.Kind == Lookup || r.Kind == Equation) && r.Always() && within(apart, r)
}

// follows reports whether an order goes by way of a third column, or is between parts of a sum or a product.
func follows(order *Rule, all []*Rule) bool {
	low, high := order.Sources[0], order.Target
	isOrder := func(low, high int) bool {
		return slices.ContainsFunc(all, func(r *Rule) bool {
			return r.Kind == Order && r.Telling && r.Sources[0] == low && r.Target == high && r.Broken <= order.Broken
		})
	}
	return slices.ContainsFunc(all, func(r *Rule) bool {
		if r.Kind == Equation {
			return r.Mostly() && slices.Contains(r.Columns(), low) && slices.Contains(r.Columns(), high)
		}
		return r.Kind == Order && r.Telling && r.Sources[0] == low && r.Target != high && r.Broken <= order.Broken && isOrder(r.Target, high)
	})
}

// join adds columns to the groups, as one with all those that they touch.
func join(groups [][]int, columns []int) [][]int {
	joined := slices.Clone(columns)
	groups = slices.DeleteFunc(groups, func(group []int) bool {
		touches := slices.ContainsFunc(columns, func(j int) bool { return slices.Contains(group, j) })
		if touches {
			joined = append(joined, group...)
		}
		return touches
	})
	return append(groups, slices.Compact(slices.Sorted(slices.Values(joined))))
}
