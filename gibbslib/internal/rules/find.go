package rules

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	// MaxCodes is how many values a numeric column can have and still pass for
	// a set of codes. With more, it is a measurement.
	MaxCodes = 50

	falseAlarms = 1e-4 // bounds the chance that independent columns yield any rule
)

type finder struct {
	columns  []table.Column
	ranked   []forest.Column
	rows     []int   // shuffled, and without repeated records, which are no evidence
	distinct int     // how many different rows there are
	limit    float64 // the log of the largest chance that counts as ruled out
}

// Find returns the rules that hold in every row and that chance cannot explain.
// ranked holds the same columns, ranked.
func Find(ctx context.Context, columns []table.Column, ranked []forest.Column) ([]Rule, error) {
	f := finder{columns: columns, ranked: ranked, limit: math.Log(falseAlarms / float64(len(columns)*len(columns)))}
	hashes := rowhash.All(columns)
	counts := rowhash.Count(hashes)
	f.distinct = len(counts)
	for i, hash := range hashes {
		if count := counts[hash]; count > 0 {
			f.rows = append(f.rows, i)
			if count < population.Crowd {
				counts[hash] = 0
			}
		}
	}
	random := rand.New(rand.NewPCG(0, 0))
	random.Shuffle(len(f.rows), func(a, b int) { f.rows[a], f.rows[b] = f.rows[b], f.rows[a] })

	// Sources with more values come first, so they are the ones that derive.
	var varied []int
	for j, c := range columns {
		if c.Kind != table.Identifier && len(f.present(j)) > 1 {
			varied = append(varied, j)
		}
	}
	slices.SortStableFunc(varied, func(a, b int) int { return len(ranked[b].Levels) - len(ranked[a].Levels) })
	found := make([][]Rule, len(varied))
	err := parallel.Each(ctx, len(varied), func(n int) error {
		found[n] = f.rulesFrom(varied[n], varied)
		return nil
	})
	if err != nil {
		return nil, err
	}
	sums, err := f.sums(ctx, varied)
	return slices.Concat(sums, slices.Concat(found...), f.sharedGaps()), err
}

// present returns column j's distinct values, without the missing one.
func (f *finder) present(j int) []float64 {
	levels := f.ranked[j].Levels
	if math.IsNaN(levels[0]) {
		return levels[1:]
	}
	return levels
}

// rulesFrom returns the lookups and orders that have the given source.
func (f *finder) rulesFrom(source int, targets []int) (found []Rule) {
	keys := []forest.Column{f.ranked[source]}
	for part := Year; part <= Hour && f.columns[source].Kind == table.Date; part++ {
		keys = append(keys, forest.NewColumn(part.ofAll(&f.columns[source])))
	}
	seen := make([]int32, len(keys[Whole].Levels))
	for _, target := range targets {
		if target == source {
			continue
		}
		// A piece of a date goes first, as it covers dates that were never seen.
		part := len(keys) - 1
		for part >= 0 && (f.mostlyUnique(source, keys[part]) || !f.determines(keys[part], f.ranked[target], seen)) {
			part--
		}
		if part >= 0 {
			found = append(found, Rule{Kind: Lookup, Target: target, Sources: []int{source}, Part: Part(part)})
		} else if rule, ok := f.order(source, target); ok {
			found = append(found, rule)
		}
	}
	return found
}

// mostlyUnique reports whether a key picks out records, and so determines nothing.
func (f *finder) mostlyUnique(source int, key forest.Column) bool {
	measured := f.columns[source].Kind != table.Category && len(key.Levels) > MaxCodes
	return 2*len(key.Levels) > len(f.rows) || measured && 2*len(key.Levels) > f.distinct
}

// determines uses seen, all zero before and after, for each source level's target.
func (f *finder) determines(from, to forest.Column, seen []int32) bool {
	defer clear(seen)
	both := func(i int) bool { return !math.IsNaN(from.Levels[from.Ranks[i]] + to.Levels[to.Ranks[i]]) }
	for _, i := range f.rows {
		if known := &seen[from.Ranks[i]]; both(i) {
			if *known != 0 && *known != to.Ranks[i]+1 {
				return false
			}
			*known = to.Ranks[i] + 1
		}
	}
	groups, shares, rows := make([]int, len(from.Levels)), make([]float64, len(to.Levels)), 0.0
	for _, i := range f.rows {
		if both(i) {
			groups[from.Ranks[i]]++
			shares[to.Ranks[i]]++
			rows++
		}
	}
	// By chance, a group of n rows all share a target with probability Σ pⁿ.
	logChance := 0.0
	for _, size := range groups {
		if size > 1 && logChance > f.limit {
			chance := 0.0
			for _, count := range shares {
				chance += math.Pow(count/rows, float64(size))
			}
			logChance += math.Log(chance)
		}
	}
	return logChance <= f.limit
}

func (f *finder) order(source, target int) (Rule, bool) {
	kind, lows, highs := f.columns[source].Kind, f.present(source), f.present(target)
	// Columns whose ranges do not overlap keep their order unaided.
	if kind == table.Category || kind != f.columns[target].Kind || lows[len(lows)-1] < highs[0] {
		return Rule{}, false
	}
	low, high := f.columns[source].Values, f.columns[target].Values
	rule := Rule{Kind: Order, Target: target, Sources: []int{source}, Least: math.Inf(1)}
	for _, i := range f.rows {
		switch gap := high[i] - low[i]; {
		case gap < 0:
			return Rule{}, false
		case gap >= 0: // so neither is missing
			rule.Least, rule.Most = min(rule.Least, gap), max(rule.Most, gap)
		}
	}
	// A gap that is always small, such as a length of stay, is part of the rule.
	small := rule.Most > 0 && rule.Most <= (highs[len(highs)-1]-highs[0])/4
	if !small {
		rule.Most = math.Inf(1)
	}
	within := func(widest float64) func(i, other int) (known, holds bool) {
		return func(i, other int) (known, holds bool) {
			gap := high[other] - low[i]
			return !math.IsNaN(gap + high[i]), gap <= widest && (gap > 0 || gap == 0 && rule.Least == 0)
		}
	}
	// In a short table, the small gap shows what the order alone cannot.
	return rule, f.beyondChance(0, within(math.Inf(1))) || small && f.beyondChance(2, within(rule.Most))
}

// beyondChance asks how often a rule would break if each row took its target
// from another row. The rule's fitted numbers excuse as many breaks.
func (f *finder) beyondChance(fitted int, check func(i, other int) (known, holds bool)) bool {
	rounds := 1 + 20000/len(f.rows)
	var tried, broken, rows float64
	for n, i := range f.rows {
		if known, _ := check(i, i); known {
			rows++
		}
		for round := range min(rounds, len(f.rows)) {
			if known, holds := check(i, f.rows[(n+round+1)%len(f.rows)]); known {
				tried++
				if !holds {
					broken++
				}
			}
		}
	}
	return rows*broken/tried > float64(fitted) && (rows-float64(fitted))*math.Log1p(-broken/(tried+1)) <= f.limit
}
