package rules

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A version is one way to read a draft: with a target, a rounding, a part of dates and exact weights.
type version struct {
	*Rule
	rows, hits int // tried, and got right
	ties       int // of the hits: those that a step up or down would have got too
}

// weigh returns the best version of a draft, or nil.
func (f *finder) weigh(d draft) *Rule {
	rows := f.rowsNear(d)
	var best version
	for _, target := range f.likelyTargets(d) {
		v := f.weighFor(d, target, rows)
		if v.Rule != nil && (best.Rule == nil || v.merit() > best.merit()) {
			best = v
		}
		if best.Rule != nil && 20*best.hits > 19*best.rows {
			break
		}
	}
	// With free weights and many columns, something will fit any smooth table.
	if best.Rule == nil || !best.round && len(best.Sources) > 2 && 100*best.hits < 99*best.rows {
		return nil
	}
	return best.Rule
}

// weighFor tries each rounding of a target, and each way to count the time between dates.
func (f *finder) weighFor(d draft, target int, rows []int) (best version) {
	const enough = 400 // rows to choose by
	some, counts := rows[:min(len(rows), enough)], []counting{{}}
	if f.hasDate(d.Rule) {
		if counts = countings; f.columns[target].Kind == table.Date {
			counts = counts[:1]
		}
	}
	for _, count := range counts {
		for rounding := Nearest; rounding <= Up && (best.Rule == nil || best.hits < len(some) || !best.round); rounding++ {
			r := f.newEquation(target, d.Terms)
			r.Part, r.Rounding = count.part, rounding
			if v := f.fitWeights(r, some, count.spans); v.hits > 0 && (best.Rule == nil || v.merit() > best.merit()) {
				best = v
			}
		}
	}
	if best.Rule == nil {
		return best
	}
	return f.sharpen(f.try(best.Rule, rows), rows)
}

// merit prefers round weights, and a plain version to one that chance makes a little better.
func (v version) merit() float64 {
	merit := float64(v.hits) - float64(v.ties)/2
	if v.round {
		merit += 0.5
	}
	if v.Rounding != Nearest || v.Part != Whole {
		merit -= math.Sqrt(float64(v.rows - v.hits))
	}
	return merit
}

func (f *finder) try(r *Rule, rows []int) version {
	v, strict, row := version{Rule: r, rows: len(rows)}, *r, make([]float64, len(f.columns))
	strict.round = true
	for _, i := range rows {
		if miss := strict.miss(f.row(r, i, row)); miss <= 0 {
			if v.hits++; r.Rounding == Nearest && miss > -1e-6*f.scales[r.Target].step {
				v.ties++
			}
		}
	}
	return v
}

func (f *finder) hasDate(r *Rule) bool {
	return slices.ContainsFunc(r.Columns(), func(j int) bool { return f.columns[j].Kind == table.Date })
}

// rowsNear returns the rows of the pool that a draft nearly fits.
func (f *finder) rowsNear(d draft) (rows []int) {
	const sds = 6
	row := make([]float64, len(f.columns))
	for _, i := range f.pool {
		want, noise := d.solve(f.row(d.Rule, i, row), d.Target)
		if math.Abs(want-row[d.Target]) <= sds*d.noise+noise {
			rows = append(rows, i)
		}
	}
	return rows
}

// likelyTargets lists a few of a draft's columns, the likeliest to have been worked out first.
//
// Rounding a result leaves a residue of half its step. A column with a finer step cannot
// account for that, and one with a coarser step fits by accident. So the finest comes first,
// of those that can. If the draft is exact, any would do, and the total comes first.
func (f *finder) likelyTargets(d draft) []int {
	const few = 3
	row := make([]float64, len(f.columns))
	rank := map[int][2]float64{}
	for _, j := range d.Columns() {
		step, spread := 0.0, 0.0
		values := f.gather(j, d.rows[:min(len(d.rows), 32)])
		for _, i := range d.rows[:len(values)] {
			want := d.Solve(f.row(d.Rule, i, row), d.Target)
			slope := 1.0
			if nudge := 1e-4 * stat.StdDev(values, nil); j != d.Target {
				row[j] += nudge
				slope = math.Abs(d.Solve(row, d.Target)-want) / nudge
			}
			step += slope * f.scales[j].stepAt(row[j]) / float64(len(values))
			spread += slope * stat.StdDev(values, nil)
		}
		if j == d.Target {
			spread *= 1.01 // near a tie
		}
		switch {
		case f.columns[j].Kind == table.Date || !finite(step):
			rank[j] = [2]float64{3, -spread}
		case d.noise < step/100 || d.noise < 1e-9*spread:
			rank[j] = [2]float64{1, -spread * float64(1+len(d.Terms)-d.termsWith(j))}
		case d.noise < step/2:
			rank[j] = [2]float64{0, step}
		default:
			rank[j] = [2]float64{2, -step}
		}
	}
	targets := slices.SortedStableFunc(slices.Values(d.Columns()), func(a, b int) int {
		return cmp.Or(cmp.Compare(rank[a][0], rank[b][0]), cmp.Compare(rank[a][1], rank[b][1]))
	})
	return targets[:min(len(targets), few)]
}

func (r *Rule) termsWith(j int) (n int) {
	for _, t := range r.Terms {
		if t.power(j) != 0 {
			n++
		}
	}
	return n
}

// fitWeights gives the target's term the weight -1, and each other term the
// simplest that the rows allow. The surest go first, and then no longer blur the others.
func (f *finder) fitWeights(r *Rule, rows []int, units []span) version {
	lead := slices.IndexFunc(r.Terms, func(t Term) bool { return t.power(r.Target) != 0 })
	r.Terms[0], r.Terms[lead] = r.Terms[lead], r.Terms[0]
	values, trust := f.termValues(r, rows)
	y, open := values[0], values[1:]
	first, ok := regress(y, open, trust)
	if !ok {
		return version{}
	}
	settled, left := []Term{{-1, r.Terms[0].Factors}}, r.Terms[1:]
	var usual []float64
	for _, s := range units {
		usual = append(usual, s.seconds, 1/s.seconds)
	}
	// Where the sources were rounded too, regression shrinks weights by about the share that it leaves unexplained.
	shrunk := first.noise * first.noise / stat.Variance(floats.MulTo(make([]float64, len(y)), trust, y), nil)
	if !finite(shrunk) {
		shrunk = 0
	}
	round := true
	for at := first; len(left) > 0; {
		k, surest := 0, 0.0
		for n, weight := range at.weights {
			if z := math.Abs(weight) / at.standardError(n); z > surest && len(left[n].Factors) > 0 {
				k, surest = n, z
			}
		}
		margin, near := first.noise*at.standardError(k), usual
		if len(left[k].Factors) == 0 {
			if near = nil; r.Rounding != Nearest {
				margin += first.noise / 4 // what is cut off need not average half a step
			}
		} else {
			margin += math.Abs(at.weights[k]) * shrunk / 4
		}
		weight, isRound := simplest(at.weights[k], margin, near)
		if weight != 0 {
			settled, round = append(settled, Term{weight, left[k].Factors}), round && isRound
			if isRound {
				usual = append(usual, math.Abs(weight))
			}
		}
		floats.AddScaled(y, -weight, open[k])
		left, open = slices.Delete(left, k, k+1), slices.Delete(open, k, k+1)
		if len(left) > mostTerms { // a long sum is not worth a fit for each term
			at.weights = slices.Delete(at.weights, k, k+1)
		} else {
			at, _ = regress(y, open, trust)
		}
	}
	r = f.like(r, settled)
	if r.round = round; len(r.Sources) == 0 || r.termsWith(r.Target) == 0 {
		return version{}
	}
	return f.try(r, rows)
}

// sharpen tries the weights that make the largest miss smallest: a constant alone, and then all.
func (f *finder) sharpen(best version, rows []int) version {
	r := best.Rule
	if best.hits == len(rows) || 4*best.hits < 3*len(rows) || r.Rounding != Nearest {
		return best
	}
	constant := slices.IndexFunc(r.Terms, func(t Term) bool { return len(t.Factors) == 0 })
	for _, all := range []bool{false, true} {
		if !all && constant < 0 {
			continue
		}
		other := f.like(r, r.Terms)
		values, trust := f.termValues(r, rows)
		var free []int
		var open [][]float64
		for k := 1; k < len(values); k++ {
			if all || k == constant {
				free, open = append(free, k), append(open, values[k])
			} else {
				floats.AddScaled(values[0], -r.Terms[k].Weight, values[k])
			}
		}
		for n, weight := range minimax(values[0], open, trust) {
			other.Terms[free[n]].Weight = weight
		}
		other.round = false
		if v := f.try(other, rows); v.hits > best.hits && len(f.tally(other, rows).broken) == 0 {
			return v
		}
	}
	return best
}

// like returns r with other terms.
func (f *finder) like(r *Rule, terms []Term) *Rule {
	other := f.newEquation(r.Target, terms)
	other.Part, other.Rounding = r.Part, r.Rounding
	return other
}

// termValues returns each term in each row, without its weight. It trusts a row
// less as the target's rounding moves the terms more.
func (f *finder) termValues(r *Rule, rows []int) (values [][]float64, trust []float64) {
	values, trust = make([][]float64, len(r.Terms)), make([]float64, len(rows))
	for k, t := range r.Terms {
		values[k] = slices.Repeat([]float64{1}, len(rows))
		for _, factor := range t.Factors {
			for n, i := range rows {
				values[k][n] *= raise(r.read(factor.Column, f.columns[factor.Column].Values[i]), factor.Power)
			}
		}
	}
	simple := r.termsWith(r.Target) == 1 && len(r.Terms[0].Factors) == 1 && r.Terms[0].power(r.Target) == 1
	for n, i := range rows {
		slope, v := 0.0, f.columns[r.Target].Values[i]
		for k, t := range r.Terms {
			slope += t.Weight / r.Terms[0].Weight * t.power(r.Target) * values[k][n] / v
		}
		if simple {
			slope = 1
		}
		if trust[n] = 1 / math.Abs(slope); !finite(trust[n]) || slices.ContainsFunc(values, func(term []float64) bool { return !finite(term[n]) }) {
			trust[n] = 0
		}
	}
	return values, trust
}

// minimax is Lawson's method: rows gain weight as they miss, until only the worst count.
// It fixes a factor such as 0.453592 to many more digits than least squares does.
func minimax(y []float64, xs [][]float64, trust []float64) (weights []float64) {
	const rounds = 60
	rows, share := slices.Clone(trust), slices.Repeat([]float64{1}, len(trust))
	for range rounds {
		at, ok := regress(y, xs, rows)
		if !ok {
			break
		}
		weights = at.weights
		for i, off := range at.residue {
			share[i] = math.Sqrt(share[i] * math.Abs(off))
		}
		floats.Scale(1/floats.Max(share), share)
		floats.MulTo(rows, trust, share)
	}
	return weights
}

// simplest returns the nearest of some usual numbers that an estimate allows, or else the one with the fewest
// digits to it or to its inverse. It reports whether so simple a number is unlikely to be that near.
func simplest(estimate, standardError float64, usual []float64) (v float64, round bool) {
	const sds, unlikely = 4, 0.25
	size, margin := math.Abs(estimate), sds*standardError+1e-14*math.Abs(estimate)
	if size <= margin {
		return 0, true
	}
	for _, near := range usual {
		if off := math.Abs(near - size); off <= margin && off < math.Abs(v-size) {
			v = near
		}
	}
	if v != 0 {
		return math.Copysign(v, estimate), true
	}
	for digits := 1; digits <= 13; digits++ {
		for _, power := range [...]float64{1, -1} {
			decimals := digits - spelling.Magnitude(raise(size, power))
			if near := raise(spelling.RoundTo(raise(size, power), decimals), power); math.Abs(near-size) <= margin {
				spacing := math.Pow10(spelling.Magnitude(raise(near, power))-digits) / raise(near, power)
				return math.Copysign(near, estimate), 2*margin/size < unlikely*spacing
			}
		}
	}
	return estimate, false
}
