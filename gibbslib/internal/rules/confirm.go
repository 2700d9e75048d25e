package rules

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
)

// equations returns those that hold always, the exact and the short first, and then the others.
func (f *finder) equations(ctx context.Context) ([]*Rule, error) {
	const (
		sheetRows, groupRows, ratioRows = 128, 48, 400
		mostGroups, fewestLevels        = 24, 8
		mostly                          = 0.7
	)
	targets := slices.DeleteFunc(slices.Clone(f.numbers), func(j int) bool { return len(f.present(j)) < fewestLevels })
	long, err := f.eliminate(ctx)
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
			if slices.ContainsFunc(found, func(r *Rule) bool {
				final := r.round && (r.Rounding == Exact || r.Rounding != Loose && len(r.Sources) == len(d.Sources) && r.Linear() == d.Linear())
				return final && within(r, d.Rule) && len(r.Terms) <= len(d.Terms) && 100*f.try(r, d.rows).hits > 97*len(d.rows)
			}) {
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

// within reports whether all of a rule's columns are another's too.
func within(r, other *Rule) bool {
	outside := func(j int) bool { return j != other.Target && !slices.Contains(other.Sources, j) }
	return !outside(r.Target) && !slices.ContainsFunc(r.Sources, outside)
}

// A tally says how the rows that have an equation's cells stand to it.
type tally struct{ kept, broken []int }

func (f *finder) tally(r *Rule, rows []int) (t tally) {
	row := make([]float64, len(f.columns))
	for _, i := range rows {
		if miss := r.miss(f.row(r, i, row)); miss <= 0 {
			t.kept = append(t.kept, i)
		} else if miss > 0 {
			t.broken = append(t.broken, i)
		}
	}
	return t
}

// confirm settles how an equation is rounded and how often it is broken, and reports whether it is beyond chance.
func (f *finder) confirm(r *Rule, rows []int) bool {
	const mostly = 10 // rows that keep a loose equation, to each that breaks it
	as := func(rounding Rounding, rows []int) tally {
		other := *r
		other.Rounding = rounding
		return f.tally(&other, rows)
	}
	if r.Rounding == Exact || r.Rounding == Loose {
		r.Rounding = Nearest
	}
	t := f.tally(r, rows)
	// Two columns that differ by a constant are rounded alike, so a looser pair is no equation.
	shifted := len(r.Sources) == 1 && r.Linear() && math.Abs(r.Terms[1].Weight) == 1
	if loose := as(Loose, t.broken); r.Rounding == Nearest && f.scales[r.Target].fine && !shifted && 2*len(loose.broken) < len(t.broken) && mostly*len(loose.broken) < len(t.kept)+len(loose.kept) {
		r.Rounding, r.sharp = Loose, math.Round(20*float64(len(t.kept))/float64(len(t.kept)+len(t.broken)))
		t = tally{f.inOrder(t.kept, loose.kept), loose.broken}
	} else if few := t.kept[:min(len(t.kept), 50)]; len(as(Exact, few).broken) == 0 && len(as(Exact, t.kept).broken) <= min(len(t.broken), len(t.kept)/100) {
		r.Rounding, t = Exact, as(Exact, rows)
	}
	if r.setExceptions(len(t.broken), len(t.kept)+len(t.broken)); len(t.kept) == 0 {
		return false
	}
	fitted := 2 * len(r.Sources)
	// Free weights on several terms can follow any curve for a while.
	if !r.round && len(r.Terms) > 2 && (len(t.broken) > len(t.kept)/100 || !r.Linear()) || !r.round && len(t.broken) > len(t.kept)/10 {
		return false
	}
	if len(t.broken) > 0 {
		return f.standsOut(r, t, fitted)
	}
	// A wide margin on a short scale is no more than a correlation.
	const widest = 0.5
	chance, evidence := f.chanceOf(r, t.kept), len(t.kept)
	if r.Rounding != Exact || !r.round {
		evidence = f.distinctIn(r, t.kept)
	}
	return (r.Rounding == Exact || chance < widest) && (1-chance)*float64(evidence) > float64(fitted) &&
		float64(evidence-fitted)*math.Log(chance) <= f.limit
}

// distinctIn counts the rows that differ in a rule's sources, among the first thousand.
func (f *finder) distinctIn(r *Rule, rows []int) int {
	seen := map[uint64]bool{}
	for _, i := range rows[:min(len(rows), 1000)] {
		hash := uint64(0)
		for _, j := range r.Sources {
			hash = rowhash.Add(hash, f.columns[j].Values[i])
		}
		seen[hash] = true
	}
	return len(seen)
}

// inOrder joins lists of rows, as they were shuffled.
func (f *finder) inOrder(a, b []int) []int {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(a, b int) int { return int(f.place[a] - f.place[b]) })
	return all
}

// chanceOf returns how often the rows would keep an equation if each took its target from another.
func (f *finder) chanceOf(r *Rule, rows []int) float64 {
	row, target := make([]float64, len(f.columns)), f.columns[r.Target].Values
	return shuffledShare(rows, func(i, other int) bool {
		f.row(r, i, row)[r.Target] = target[other]
		return r.Balances(row)
	})
}

// standsOut reports whether far more rows keep an equation than just miss it, and than
// would keep it by chance. Rows on a common value, such as 0 = 0, are no evidence.
func (f *finder) standsOut(r *Rule, t tally, fitted int) bool {
	const times, fewestValues, fewestShare = 4, 8, 0.02
	target, own := f.columns[r.Target].Values, &f.scales[r.Target]
	common := func(i int) bool { return own.fine && f.classes[r.Target].Of(target[i]) != Rest }
	kept, broken := slices.DeleteFunc(slices.Clone(t.kept), common), slices.DeleteFunc(slices.Clone(t.broken), common)
	values := slices.Compact(slices.Sorted(slices.Values(f.gather(r.Target, kept[:min(len(kept), len(f.pool))]))))
	if len(values) < fewestValues+fitted/2 || float64(len(kept)) < fewestShare*float64(len(t.kept)+len(t.broken)) {
		return false
	}
	near, row := 0.0, make([]float64, len(f.columns))
	for _, i := range broken {
		if r.miss(f.row(r, i, row)) <= 1.01*own.stepAt(target[i]) {
			near++
		}
	}
	// A close regression that is rounded hits often too, but then most of its misses are near.
	if r.Rounding != Exact && r.Rounding != Loose && 2*near > float64(len(broken)) && !r.Always() {
		return false
	}
	all := f.inOrder(broken, kept)
	expected := max(near, f.chanceOf(r, all)*float64(len(all)), 0.5)
	hits := float64(len(kept) - fitted)
	return hits > times*expected && math.Log(mathext.GammaIncReg(hits, expected)) <= f.limit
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
		if !r.round {
			doubt += 1 + doubt/3
		}
		return doubt
	}
	slices.SortStableFunc(found, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(math.Ceil(10*a.Broken), math.Ceil(10*b.Broken)), doubt(a)-doubt(b), cmp.Compare(b.sharp, a.sharp), size(a)-size(b))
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
