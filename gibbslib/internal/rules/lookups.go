package rules

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// keysOf returns what can be looked up of a column, by Part.
func (f *finder) keysOf(source int) []forest.Column {
	keys := []forest.Column{f.ranked[source]}
	for part := Year; part <= Hour && f.columns[source].Kind == table.Date; part++ {
		keys = append(keys, forest.NewColumn(part.ofAll(&f.columns[source])))
	}
	return keys
}

// picksOutRecords reports whether many rows have a key to themselves, so that it determines nothing.
// A measurement may have few such, as new rows will have values that it does not list.
func (f *finder) picksOutRecords(source int, key forest.Column) bool {
	if f.columns[source].Kind == table.Category || len(key.Levels) <= shortScale {
		return 2*len(key.Levels) > len(f.rows)
	}
	if 2*len(key.Levels) > len(f.rows) || len(key.Levels) > MaxCodes && 2*len(key.Levels) > f.distinct {
		return true
	}
	counts, rows := make([]int32, len(key.Levels)), f.onceEach(key.Ranks)
	for _, i := range rows {
		counts[key.Ranks[i]]++
	}
	return 10*len(slices.DeleteFunc(counts, func(count int32) bool { return count != 1 })) > len(rows)
}

func lacks(c forest.Column, i int) bool { return c.Ranks[i] == 0 && math.IsNaN(c.Levels[0]) }

// determines uses seen, all zero before and after, for each source level's target.
func (f *finder) determines(from, to forest.Column, seen []int32) bool {
	defer clear(seen)
	for _, i := range f.rows {
		if known := &seen[from.Ranks[i]]; !lacks(from, i) && !lacks(to, i) {
			if *known != 0 && *known != to.Ranks[i]+1 {
				return false
			}
			*known = to.Ranks[i] + 1
		}
	}
	return logChanceOfLookup(from, to, f.onceEach(from.Ranks), f.limit) <= f.limit
}

// logChanceOfLookup is that of a key determining a target among some rows, or any figure below the limit.
func logChanceOfLookup(from, to forest.Column, rows []int, limit float64) (logChance float64) {
	groups, shares, all := make([]int, len(from.Levels)), make([]float64, len(to.Levels)), 0.0
	for _, i := range rows {
		if !lacks(from, i) && !lacks(to, i) {
			groups[from.Ranks[i]]++
			shares[to.Ranks[i]]++
			all++
		}
	}
	// By chance, a group of n rows all share a target with probability Σ pⁿ.
	shares = slices.DeleteFunc(shares, func(count float64) bool { return count == 0 })
	for _, size := range groups {
		if size > 1 && logChance > limit {
			chance := 0.0
			for _, count := range shares {
				chance += math.Pow(count/all, float64(size))
			}
			logChance += math.Log(chance)
		}
	}
	return logChance
}

// lookedUp reports whether one of an equation's columns, a date or a short scale, gives all its others by lookups.
func (f *finder) lookedUp(equation *Rule, found []*Rule) bool {
	return slices.ContainsFunc(equation.Columns(), func(source int) bool {
		if f.columns[source].Supplied() && equation.roundWeights { // new contexts take values that no lookup lists
			return false
		}
		return !slices.ContainsFunc(equation.Columns(), func(target int) bool {
			return target != source && !slices.ContainsFunc(found, func(r *Rule) bool {
				return r.Kind == Lookup && r.Target == target && r.Sources[0] == source && (r.Part != Whole || !f.scales[source].fine)
			})
		})
	})
}

// A key is a column of codes, or a part of a date.
type key struct {
	forest.Column
	source int
	part   Part
}

// lookupsByTwo finds the columns that two keys determine, and that no known rule gives.
// Each comes with the rule that only the pairs of keys that were seen may meet.
func (f *finder) lookupsByTwo(ctx context.Context, known []*Rule) (found []*Rule, err error) {
	targets := slices.DeleteFunc(slices.Clone(f.varied), func(j int) bool {
		return f.columns[j].Supplied() || len(f.present(j)) < 2 || 3*len(f.present(j)) > len(f.rows) || slices.ContainsFunc(known, func(r *Rule) bool {
			return r.Kind == Lookup && r.Target == j || r.Kind == Equation && r.Always() && slices.Contains(r.Columns(), j)
		})
	})
	var keys []key
	for _, j := range slices.Backward(f.varied) {
		for part, k := range f.keysOf(j) {
			if !f.isPrevious(j) && len(f.present(j)) > 1 && len(k.Levels) > 1 && (len(k.Levels) <= MaxCodes || f.columns[j].Kind == table.Category) {
				keys = append(keys, key{k, j, Part(part)})
			}
		}
	}
	// A target is looked at until two rows of one key differ, which takes longer if it mostly has one value.
	looks := 20.0
	for _, j := range targets {
		values := slices.DeleteFunc(f.gather(j, f.pool[:min(len(f.pool), 200)]), math.IsNaN)
		changes := len(slices.Compact(values))
		looks += float64(len(values)) / float64(max(changes, 1))
	}
	keys = keys[:min(len(keys), int(math.Sqrt(20*float64(f.effort)/looks)))]
	byKey := make([][]*Rule, len(keys))
	err = parallel.Each(ctx, len(keys), func(n int) error {
		for _, b := range keys[:n] {
			if a := keys[n]; b.part == Whole && a.source != b.source {
				byKey[n] = append(byKey[n], f.determinedBy(a, b, targets)...)
			}
		}
		return nil
	})
	// Three columns often determine each other, and one way of saying so is enough. People put results last.
	settled, all := map[int]bool{}, slices.Concat(byKey...)
	slices.SortStableFunc(all, func(a, b *Rule) int { return cmp.Or(b.Target-a.Target, cmp.Compare(a.Part, b.Part)) })
	for _, r := range all {
		undoes := func(other *Rule) bool {
			return other.Kind == Lookup && slices.Contains(other.Sources, r.Target) && slices.Contains(r.Sources, other.Target)
		}
		if !settled[r.Target] && !slices.ContainsFunc(found, undoes) {
			found, settled[r.Target] = append(found, r), true
			if apart := f.apart(f.sortRows(r.Sources[0], r.Part), f.sortRows(r.Sources[1], Whole), true); apart != nil && !f.isIdle(apart) {
				found = append(found, apart)
			}
		}
	}
	return found, err
}

func (f *finder) determinedBy(a, b key, targets []int) (found []*Rule) {
	const lonely = 0.03 // of the rows: with more alone under their keys, many pairs are yet unseen
	pairs := len(a.Levels) * len(b.Levels)
	if pairs > 4*len(f.rows) {
		return nil
	}
	pairOf := func(i int) int32 { return a.Ranks[i]*int32(len(b.Levels)) + b.Ranks[i] }
	targets = slices.DeleteFunc(slices.Clone(targets), func(j int) bool { return j == a.source || j == b.source })
	before, sizes := make([]int, pairs), make([]int, pairs)
	for n := 0; n < len(f.rows) && len(targets) > 0; n++ {
		i := f.rows[n]
		if lacks(a.Column, i) || lacks(b.Column, i) {
			continue
		}
		if twin := before[pairOf(i)]; sizes[pairOf(i)] > 0 {
			targets = slices.DeleteFunc(targets, func(j int) bool {
				to := f.ranked[j]
				return to.Ranks[i] != to.Ranks[twin] && !lacks(to, i) && !lacks(to, twin)
			})
		}
		before[pairOf(i)] = i
		sizes[pairOf(i)]++
	}
	if len(targets) == 0 || float64(len(slices.DeleteFunc(sizes, func(size int) bool { return size != 1 }))) > lonely*float64(len(f.rows)) {
		return nil
	}
	both := forest.Column{Levels: make([]float64, pairs+1), Ranks: make([]int32, len(a.Ranks))}
	both.Levels[0] = math.NaN()
	for _, i := range f.rows {
		if !lacks(a.Column, i) && !lacks(b.Column, i) {
			both.Ranks[i] = 1 + pairOf(i)
		}
	}
	for _, j := range targets {
		if f.determines(both, f.ranked[j], make([]int32, pairs+1)) && f.adds(a.Column, b.Column, j) && f.adds(b.Column, a.Column, j) {
			found = append(found, &Rule{Kind: Lookup, Target: j, Sources: []int{a.source, b.source}, Part: a.part})
		}
	}
	return found
}

// adds reports whether it is beyond chance that the second key settles what the first leaves open.
func (f *finder) adds(first, second forest.Column, target int) bool {
	groups := make([][]int, len(first.Levels))
	for _, i := range f.rows {
		if !lacks(first, i) {
			groups[first.Ranks[i]] = append(groups[first.Ranks[i]], i)
		}
	}
	logChance, limit := 0.0, f.limit-math.Log(float64(len(f.columns)))
	for _, rows := range groups {
		if logChance += logChanceOfLookup(second, f.ranked[target], rows, limit); logChance <= limit {
			return true
		}
	}
	return false
}
