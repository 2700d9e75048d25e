package rules

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
)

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

// confirm fits an equation to the rows, and reports whether it is beyond chance.
func (f *finder) confirm(r *Rule, rows []int) bool {
	t := f.chooseRounding(r, f.chooseReading(r, rows))
	r.setExceptions(len(t.broken), len(t.kept)+len(t.broken))
	return len(t.kept) > 0 && f.isBeyondChance(r, t)
}

// chooseReading has an equation read times as clocks show them, or blanks as 0, if more rows then keep it.
func (f *finder) chooseReading(r *Rule, rows []int) tally {
	if r.Rounding == Exact || r.Rounding == Loose {
		r.Rounding = Nearest
	}
	r.blankIsZero = false // until the rows show it
	t := f.tally(r, rows)
	consider := func(other Rule) {
		u := f.tally(&other, rows)
		if gained := len(u.kept) - len(t.kept); gained >= population.FewestCodeRows && len(u.broken)-len(t.broken) <= gained/10 {
			*r, t = other, u
		}
	}
	if other := *r; r.Part == Instant {
		other.Part = Whole
		consider(other)
	}
	if other := *r; slices.ContainsFunc(r.Sources, func(j int) bool { return f.scales[j].gappy }) {
		other.blankIsZero = true
		consider(other)
	}
	return t
}

// chooseRounding makes an equation that is rounded to the nearest Loose or Exact, if that suits the rows.
func (f *finder) chooseRounding(r *Rule, t tally) tally {
	const mostly, glance = 10, 50 // rows that keep a loose equation, to each that breaks it; and rows
	as := func(rounding Rounding, rows []int) tally {
		other := *r
		other.Rounding = rounding
		return f.tally(&other, rows)
	}
	if r.Rounding != Nearest {
		return t
	}
	// Two columns that differ by a constant are rounded alike, so a looser pair is no equation.
	shifted := len(r.Sources) == 1 && r.Linear() && math.Abs(r.Terms[1].Weight) == 1
	if f.scales[r.Target].fine && !shifted {
		loose := as(Loose, t.broken)
		if 2*len(loose.broken) < len(t.broken) && mostly*len(loose.broken) < len(t.kept)+len(loose.kept) {
			r.Rounding, r.rightShare = Loose, math.Round(20*float64(len(t.kept))/float64(len(t.kept)+len(t.broken)))/20
			return tally{f.inOrder(t.kept, loose.kept), loose.broken}
		}
	}
	if len(as(Exact, t.kept[:min(len(t.kept), glance)]).broken) > 0 {
		return t
	}
	exact := as(Exact, t.kept)
	if len(exact.broken) > min(len(t.broken), len(t.kept)/100) {
		return t
	}
	r.Rounding = Exact
	return tally{exact.kept, append(exact.broken, t.broken...)}
}

func (f *finder) isBeyondChance(r *Rule, t tally) bool {
	fitted := 2 * len(r.Sources)
	// Free weights can follow any curve for a while, and the more so on several terms.
	if !r.roundWeights {
		several := len(r.Terms) > 2
		if !r.Mostly() || several && (r.Broken > 0.01 || !r.Linear()) {
			return false
		}
	}
	if len(t.broken) > 0 {
		return f.standsOut(r, t, fitted)
	}
	// A wide margin on a short scale is no more than a correlation.
	const widest = 0.5
	chance, evidence := f.chanceOf(r, t.kept), len(t.kept)
	if r.Rounding != Exact || !r.roundWeights {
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
	// If they are very few, it is a formula whose weights are a hair off.
	if r.Rounding != Exact && r.Rounding != Loose && 2*near > float64(len(broken)) && !r.Always() {
		if r.Broken > 0.01 {
			return false
		}
		r.Broken, r.Strays = 0, len(t.broken)
	}
	all := f.inOrder(broken, kept)
	expected := max(near, f.chanceOf(r, all)*float64(len(all)), 0.5)
	hits := float64(len(kept) - fitted)
	return hits > times*expected && math.Log(mathext.GammaIncReg(hits, expected)) <= f.limit
}
