package rules

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// equations returns those that hold always, the exact and the short first, and then the others.
func (f *finder) equations(ctx context.Context) ([]*Rule, error) {
	const (
		sheetRows, groupRows, ratioRows = 128, 48, 400
		mostGroups, fewestLevels        = 24, 8
		mostly                          = 0.7
	)
	targets := slices.DeleteFunc(slices.Clone(f.numbers), func(j int) bool { return len(f.present(j)) < fewestLevels || f.isPrevious(j) })
	long, err := f.eliminate(ctx, false)
	if err == nil && slices.ContainsFunc(f.numbers, func(j int) bool { return f.scales[j].gappy }) {
		var withBlanks []draft
		withBlanks, err = f.eliminate(ctx, true)
		long = append(long, withBlanks...)
	}
	short, pursuitErr := f.pursueAll(ctx, f.pool[:min(len(f.pool), sheetRows)], targets, 1, mostly)
	found, confirmErr := f.confirmAll(ctx, nil, append(long, short...))
	if err := cmp.Or(err, pursuitErr, confirmErr); err != nil {
		return nil, err
	}

	// What holds for some rows only is sought among the measurements that are left.
	targets = slices.DeleteFunc(targets, func(j int) bool {
		return !f.scales[j].fine || slices.ContainsFunc(found, func(r *Rule) bool { return r.Target == j && r.Always() })
	})
	pairs := max(len(targets)*len(f.numbers), 1)
	ratios := make([][]*Rule, len(targets))
	ratioErr := parallel.Each(ctx, len(targets), func(n int) error {
		proposed := f.ratios(targets[n], f.rows[:min(len(f.rows), ratioRows, f.effort/pairs)])
		ratios[n] = slices.DeleteFunc(proposed, func(r *Rule) bool { return !f.confirm(r, f.pool) })
		return nil
	})
	var drafts []draft
	for _, rows := range f.groups(groupRows, min(mostGroups, f.effort/groupRows/pairs)) {
		if short, err = f.pursueAll(ctx, rows, targets, 1); err != nil {
			return nil, err
		}
		drafts = append(drafts, short...)
	}
	drafts = slices.DeleteFunc(drafts, func(d draft) bool {
		return slices.ContainsFunc(found, func(r *Rule) bool { return r.Mostly() && within(r, d.Rule) })
	})
	found, err = f.confirmAll(ctx, append(found, slices.Concat(ratios...)...), drafts)
	found = f.withoutRepeats(found)
	wholeErr := parallel.Each(ctx, len(found), func(n int) error {
		if r := found[n]; len(f.pool) < len(f.rows) && !f.confirm(r, f.rows) {
			found[n] = nil
		} else if !r.Always() {
			r.When = f.conditions(r)
		}
		return nil
	})
	found = slices.DeleteFunc(found, func(r *Rule) bool { return r == nil })
	slices.SortStableFunc(found, func(a, b *Rule) int { return cmp.Compare(math.Ceil(a.Broken), math.Ceil(b.Broken)) })
	return found, cmp.Or(err, ratioErr, wholeErr)
}

// confirmAll adds the rules that drafts lead to. The short go first, and spare those that they account for.
func (f *finder) confirmAll(ctx context.Context, found []*Rule, drafts []draft) ([]*Rule, error) {
	slices.SortStableFunc(drafts, func(a, b draft) int { return cmp.Or(len(a.Sources)-len(b.Sources), len(a.Terms)-len(b.Terms)) })
	for len(drafts) > 0 {
		// Drafts that share no column cannot account for each other, so they are tried side by side.
		var wave []draft
		busy := map[int]bool{}
		drafts = slices.DeleteFunc(drafts, func(d draft) bool {
			waits := slices.ContainsFunc(d.Columns(), func(j int) bool { return busy[j] })
			for _, j := range d.Columns() {
				busy[j] = true
			}
			if !waits {
				wave = append(wave, d)
			}
			return !waits
		})
		confirmed := make([]*Rule, len(wave))
		err := parallel.Each(ctx, len(wave), func(n int) error {
			d := wave[n]
			if slices.ContainsFunc(found, func(r *Rule) bool { return f.accountsFor(r, d) }) {
				return nil
			}
			if r := f.weigh(d); r != nil && f.confirm(r, f.pool) {
				confirmed[n] = r
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(confirmed, func(r *Rule) bool { return r == nil })...)
	}
	return found, nil
}

// accountsFor reports whether a draft can add nothing to a rule. A rounded rule may be
// the shadow of a better one, unless that has its shape.
func (f *finder) accountsFor(r *Rule, d draft) bool {
	if !r.roundWeights || r.Rounding == Loose || !within(r, d.Rule) || len(r.Terms) > len(d.Terms) {
		return false
	}
	sameShape := len(r.Sources) == len(d.Sources) && r.Linear() == d.Linear()
	return (r.Rounding == Exact || sameShape) && 100*f.try(r, d.rows).hits > 97*len(d.rows)
}

// within reports whether all of a rule's columns are another's too.
func within(r, other *Rule) bool {
	outside := func(j int) bool { return j != other.Target && !slices.Contains(other.Sources, j) }
	return !outside(r.Target) && !slices.ContainsFunc(r.Sources, outside)
}

// withoutRepeats sorts equations, and drops each that holds for some rows only if earlier ones account for those.
func (f *finder) withoutRepeats(found []*Rule) []*Rule {
	size := func(r *Rule) (factors int) {
		for _, t := range r.Terms {
			factors += max(len(t.Factors), 1)
		}
		return factors
	}
	doubt := func(r *Rule) int {
		doubt := [...]int{Exact: 0, Nearest: 1, Down: 1, Up: 1, Loose: 3}[r.Rounding]
		if slices.ContainsFunc(r.Sources, r.TakesBlankForZero) {
			doubt-- // it covers more rows than its parts do
		}
		if !r.roundWeights {
			doubt += 1 + doubt/3
		}
		return doubt
	}
	slices.SortStableFunc(found, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(math.Ceil(10*a.Broken), math.Ceil(10*b.Broken)), doubt(a)-doubt(b), cmp.Compare(b.rightShare, a.rightShare), size(a)-size(b))
	})
	type tie struct{ row, a, b int }
	var accepted []*Rule
	tied := map[tie]bool{}
	return slices.DeleteFunc(found, func(r *Rule) bool {
		known := func(other *Rule) bool {
			return other.Mostly() && slices.Contains(r.Columns(), other.Target) && within(r, other)
		}
		if slices.ContainsFunc(accepted, known) {
			return true
		}
		if !r.Always() {
			kept := f.tally(r, f.pool).kept
			fresh := slices.DeleteFunc(slices.Clone(kept), func(i int) bool {
				return slices.ContainsFunc(r.Sources, func(j int) bool { return tied[tie{i, min(j, r.Target), max(j, r.Target)}] })
			})
			if 4*len(fresh) < len(kept) {
				return true
			}
			for _, i := range fresh {
				for _, j := range r.Sources {
					tied[tie{i, min(j, r.Target), max(j, r.Target)}] = true
				}
			}
		}
		accepted = append(accepted, r)
		return false
	})
}
