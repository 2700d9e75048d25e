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
	rows, hits int     // tried, and got right
	ties       int     // of the hits: those that a step up or down would have got too
	worst      float64 // miss, in steps
}

// weigh returns the best version of a draft, or nil.
func (f *finder) weigh(d draft) *Rule {
	rows := f.rowsNear(d)
	best := f.byMonths(d, rows)
	if best.Rule != nil && 10*best.hits > 9*best.rows {
		return best.Rule
	}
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
	if best.Rule == nil || !best.roundWeights && len(best.Sources) > 2 && 100*best.hits < 99*best.rows {
		return nil
	}
	return best.Rule
}

// weighFor tries each rounding of a target, and each way to count the time between dates.
func (f *finder) weighFor(d draft, target int, rows []int) (best version) {
	const enough = 400 // rows to choose by
	some, counts := rows[:min(len(rows), enough)], []counting{{first: Nearest, last: Up}}
	if f.hasDate(d.Rule) {
		counts = slices.DeleteFunc(slices.Clone(countings), func(c counting) bool {
			return c.part == Instant && d.Part != Instant || f.columns[target].Kind == table.Date && (c.part != d.Part || c.last != Nearest)
		})
	}
	rough := f.newEquation(target, d.Terms)
	rough.blankIsZero = d.blankIsZero
	if rough.isPowerLaw() {
		rough = f.explicit(rough, rows)
	}
	for _, count := range counts {
		for rounding := count.first; rounding <= count.last && (best.Rule == nil || !best.isPerfect()); rounding++ {
			// A wide margin may hold a simpler number than the true one, as 1/3 is for 0.3.
			for _, sds := range [...]float64{4, 2} {
				r := f.like(rough, rough.Terms)
				r.Part, r.Rounding = count.part, rounding
				v := f.fitWeights(r, some, count.spans, sds)
				if v.hits > 0 && (best.Rule == nil || v.merit() > best.merit()) {
					best = v
				}
				if v.hits == v.rows || 2*v.hits < v.rows {
					break
				}
			}
		}
	}
	if best.Rule == nil {
		return best
	}
	// What is rounded away need not average 0, and may have passed for a small constant.
	bare := f.like(best.Rule, slices.DeleteFunc(slices.Clone(best.Terms), func(t Term) bool { return len(t.Factors) == 0 }))
	if best = f.try(best.Rule, rows); len(bare.Terms) < len(best.Terms) && f.try(bare, rows).hits >= best.hits {
		bare.roundWeights = best.roundWeights
		best = f.try(bare, rows)
	}
	return f.sharpen(best, rows)
}

// isPerfect allows ties among numbers. Among dates they show a constant that is a day out.
func (v version) isPerfect() bool {
	return v.hits == v.rows && v.roundWeights && (v.ties == 0 || v.Part != Anniversary)
}

// merit prefers a plain version with round weights to one that chance makes a little better.
func (v version) merit() float64 {
	merit := float64(v.hits) - float64(v.ties)/2
	if !v.roundWeights {
		merit -= 0.5 + math.Sqrt(float64(v.rows-v.hits))
	}
	if v.Rounding != Nearest || v.Part != Whole {
		merit -= math.Sqrt(float64(v.rows - v.hits))
	}
	// With a free constant, rounding down is only rounding to the nearest, which can be sharpened.
	if v.Rounding != Nearest && !v.roundWeights {
		merit -= float64(v.rows) / 10
	}
	return merit
}

func (f *finder) try(r *Rule, rows []int) version {
	v, strict, row := version{Rule: r, rows: len(rows)}, *r, make([]float64, len(f.columns))
	strict.roundWeights = true
	for _, i := range rows {
		if miss := strict.miss(f.row(r, i, row)); miss <= 0 {
			if v.hits++; r.Rounding == Nearest && miss > -1e-6*f.scales[r.Target].step {
				v.ties++
			}
		} else if miss > 0 {
			v.worst = max(v.worst, miss/f.scales[r.Target].stepAt(row[r.Target]))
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
// Rounding leaves noise of a step over √12, so the result is among the columns whose
// step is near that. The finest of them comes first, as a coarser one fits by accident.
// If the draft is exact any would do, and the total comes first.
func (f *finder) likelyTargets(d draft) []int {
	const few, glance = 3, 32
	if d.blankIsZero {
		return []int{d.Target}
	}
	type member struct {
		column       int
		step, spread float64 // as they move the draft's target
	}
	var members []member
	row, rows, exact := make([]float64, len(f.columns)), d.rows[:min(len(d.rows), glance)], true
	dates := !slices.ContainsFunc(d.Columns(), func(j int) bool { return f.columns[j].Kind == table.Number })
	for _, j := range d.Columns() {
		m, sd := member{column: j}, stat.StdDev(slices.DeleteFunc(f.gather(j, f.pool), math.IsNaN), nil)
		for _, i := range rows {
			want, slope := d.Solve(f.row(d.Rule, i, row), d.Target), 1.01 // the draft's own target wins a tie
			if nudge := 1e-4 * cmp.Or(sd, 1); j != d.Target {
				row[j] += nudge
				slope = math.Abs(d.Solve(row, d.Target)-want) / nudge
			}
			m.step, m.spread = m.step+slope*f.scales[j].stepAt(row[j])/float64(len(rows)), m.spread+slope*sd
		}
		exact = exact && (d.noise < m.step/100 || d.noise < 1e-9*m.spread)
		if d.termsWith(j) == 1 && slices.ContainsFunc(d.Terms, func(t Term) bool { return slices.Equal(t.Factors, []Factor{{j, 1}}) }) {
			m.spread *= 1e6 // the equation gives it as it stands
		}
		if dates || f.columns[j].Kind == table.Number {
			members = append(members, m)
		}
	}
	unlike := func(m member) float64 { return math.Abs(math.Log(m.step / (d.noise * math.Sqrt(12)))) }
	if exact {
		unlike = func(m member) float64 { return -m.spread }
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(unlike(a), unlike(b)) })
	if members = members[:min(len(members), few)]; !exact {
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.step, b.step) })
	}
	var targets []int
	for _, m := range members {
		targets = append(targets, m.column)
	}
	return targets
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
func (f *finder) fitWeights(r *Rule, rows []int, units []span, sds float64) version {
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
		margin, near := sds*first.noise*at.standardError(k), usual
		if len(left[k].Factors) == 0 {
			if near = nil; r.Rounding != Nearest {
				margin += first.noise // what is cut off need not average half a step
			}
		} else {
			margin += math.Abs(at.weights[k]) * shrunk * sds / 4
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
	if r.roundWeights = round; len(r.Sources) == 0 || r.termsWith(r.Target) == 0 {
		return version{}
	}
	return f.try(r, rows)
}

// sharpen tries the weights that make the largest miss smallest: a constant alone, and then all.
// That can mend only small misses.
func (f *finder) sharpen(best version, rows []int) version {
	r := best.Rule
	flawless := best.hits == len(rows) && (best.ties == 0 || r.Part != Anniversary)
	if flawless || r.Rounding != Nearest || best.worst > 0.25 {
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
		other.roundWeights = false
		if v := f.try(other, rows); v.merit() > best.merit() && len(f.tally(other, rows).broken) == 0 {
			return v
		}
	}
	return best
}

// like returns r with other terms.
func (f *finder) like(r *Rule, terms []Term) *Rule {
	other := f.newEquation(r.Target, terms)
	other.Part, other.Rounding, other.blankIsZero = r.Part, r.Rounding, r.blankIsZero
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
func simplest(estimate, margin float64, usual []float64) (v float64, round bool) {
	const unlikely = 0.25
	size := math.Abs(estimate)
	if margin += 1e-14 * size; size <= margin {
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
			if near := raise(spelling.RoundTo(raise(size, power), decimals), power); math.Abs(near-size) <= margin && (power == 1 || size < 1) {
				spacing := math.Pow10(spelling.Magnitude(raise(near, power))-digits) / raise(near, power)
				return math.Copysign(near, estimate), 2*margin/size < unlikely*spacing
			}
		}
	}
	return estimate, false
}
