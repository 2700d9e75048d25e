package rules

import (
	"math"
	"slices"
)

// isPowerLaw reports whether an equation says that one product is a multiple of another.
func (r *Rule) isPowerLaw() bool { return len(r.Terms) == 2 && !r.Linear() }

// hasOddPower reports whether a power is neither a whole number nor a half.
func (r *Rule) hasOddPower() bool {
	return slices.ContainsFunc(r.Terms, func(t Term) bool {
		return slices.ContainsFunc(t.Factors, func(f Factor) bool { return math.Mod(f.Power, 0.5) != 0 })
	})
}

// explicit returns a power law with its target to the power 1. Odd powers are fitted again on the given rows.
func (f *finder) explicit(r *Rule, rows []int) *Rule {
	net := func(j int) float64 { return r.Terms[0].power(j) - r.Terms[1].power(j) }
	powers := make([]float64, len(r.Sources))
	for k, j := range r.Sources {
		powers[k] = -net(j) / net(r.Target)
		if powers[k] != math.Trunc(powers[k]) && f.scales[j].origin < 0 {
			return r
		}
	}
	if r.hasOddPower() {
		logs := func(j int) []float64 {
			values := f.gather(j, rows)
			for n, v := range values {
				values[n] = math.Log(v)
			}
			return values
		}
		y, trust, xs := logs(r.Target), f.gather(r.Target, rows), [][]float64{slices.Repeat([]float64{1}, len(rows))}
		for _, j := range r.Sources {
			xs = append(xs, logs(j))
		}
		at, ok := regress(y, xs, trust)
		for k := 0; ok && k < len(powers); k++ {
			powers[k], _ = simplest(at.weights[k+1], 2*at.noise*at.standardError(k+1), nil)
		}
	}
	product := Term{Weight: 1}
	for k, j := range r.Sources {
		product = product.times(j, powers[k])
	}
	return f.newEquation(r.Target, []Term{plain(-1, r.Target), product})
}

// products turns a tight path in logarithms into terms: with its powers as whole
// numbers or halves, and as they are if those do not fit.
func (at *path) products() (starts []Term) {
	var rough, fine Term
	for _, t := range at.terms[1:] {
		j := t.Factors[0].Column
		rough, fine = rough.times(j, math.Round(2*t.Weight)/2), fine.times(j, t.Weight)
	}
	return slices.DeleteFunc([]Term{rough, fine}, func(t Term) bool { return len(t.Factors) == 0 || len(t.Factors) > mostFactors })
}
