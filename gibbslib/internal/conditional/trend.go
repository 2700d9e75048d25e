package conditional

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	trendLevels = 4096 // trees see the trend on a grid this fine
	trendReach  = 4.5  // of normal scores this far from 0
)

// trendGrid stands for the trend's levels, of which a forest needs only the number.
var trendGrid [trendLevels]float64

// A trend is a smooth guess at a column's normal score from the other columns: a
// regression on factors, and on products of two. Trees cut along one column at a
// time, so they blur a relation that runs diagonally, and miss a weak interaction.
// They split on the trend too, which follows both.
type trend struct {
	factors   []factor
	intercept float32
	terms     []term
}

// A term is a weight times two factors, counted from 1. Factor 0 is the number 1.
type term struct {
	a, b   uint8
	weight float32
}

// value returns the trend for a row of levels. The conversions forbid
// fused multiply-adds, which would make it differ between processors.
func (t *trend) value(levels []int32) float32 {
	scores := [1 + mostFactors]float32{1}
	for k := range t.factors {
		f := &t.factors[k]
		scores[1+k] = f.of(levels[f.column])
	}
	sum := t.intercept
	for _, term := range t.terms {
		sum += float32(term.weight * scores[term.a] * scores[term.b])
	}
	return sum
}

// at returns the trend's level for a row of levels.
func (t *trend) at(levels []int32) int32 {
	return max(0, min(trendLevels-1, int32(float32(t.value(levels)*(trendLevels/(2*trendReach)))+trendLevels/2)))
}

// partners lists the columns that the trend reads, in the order that it chose them.
func (t *trend) partners() (columns []int) {
	for _, f := range t.factors {
		if !slices.Contains(columns, f.column) {
			columns = append(columns, f.column)
		}
	}
	return columns
}

// fitTrend regresses a target on the terms that there is evidence for. A term
// that gets in keeps its whole weight: an analyst would see any shrinking.
func (d *design) fitTrend(target trait) trend {
	if len(d.factors) == 0 {
		return trend{}
	}
	model, offered := d.regress(target, d.evidenceNeeded(d.tried))
	needed := d.evidenceNeeded(len(d.x) * (len(d.x) + 1) / 2)
	for _, p := range d.promisingProducts(model.residuals(), needed) {
		model.offer(floats.MulTo(make([]float64, len(d.rows)), d.x[p.a-1], d.x[p.b-1]), needed)
		offered = append(offered, p)
	}
	model.grow()
	return d.trendOf(model, offered)
}

// regress fits a target on the factors alone, and returns the terms that it offered too.
func (d *design) regress(target trait, needed float64) (model *stepwise, offered []term) {
	model = newStepwise(valuesOf(target, d.rows))
	for k, x := range d.x {
		model.offer(x, needed)
		offered = append(offered, term{a: uint8(1 + k)})
	}
	model.grow()
	return model, offered
}

// trendOf solves a model of the offered terms.
func (d *design) trendOf(model *stepwise, offered []term) trend {
	intercept, weights := model.solve()
	fitted, places := trend{intercept: float32(intercept)}, map[uint8]uint8{0: 0}
	place := func(k uint8) uint8 { // among the factors that are used
		if _, ok := places[k]; !ok {
			fitted.factors = append(fitted.factors, d.factors[k-1])
			places[k] = uint8(len(fitted.factors))
		}
		return places[k]
	}
	for n, c := range model.chosen {
		fitted.terms = append(fitted.terms, term{place(offered[c.offer].a), place(offered[c.offer].b), float32(weights[n])})
	}
	return fitted
}

// evidenceNeeded returns the F statistic that a term needs, as one of so many candidates.
//
// A term that gets in by chance hands the training rows' noise on to the output, and
// one that stays out is an effect lost. So chance has a budget: on average, it may
// explain a hundredth of the variance, and one row's worth. A useless term explains
// z² rows' worth, and the mean of z² where it exceeds a bar is P(χ²₃ > bar).
func (d *design) evidenceNeeded(candidates int) float64 {
	const least = 0.01 // keeps out a factor that the chosen ones add up to
	budget := 1 + float64(len(d.rows))/100
	if d.wary {
		budget /= 1000
	}
	return distuv.ChiSquared{K: 3}.Quantile(max(1-budget/float64(candidates), least))
}

// promisingProducts returns the products of two factors that go best with the residuals.
// Their evidence is a score test with a robust variance, to which one row can add little.
func (d *design) promisingProducts(residuals []float64, needed float64) (products []term) {
	const most = 24
	const slack = 0.3 // the test understates a product that the chosen terms partly explain
	// Single precision is enough to rank them, and twice as quick.
	n := len(residuals)
	x, squares := make([]float32, len(d.x)*n), make([]float32, len(d.x)*n)
	weighted, weightedSquares := make([]float32, n), make([]float32, n)
	dot := func(a, b []float32) float64 { return float64(blas32.Implementation().Sdot(n, a, 1, b, 1)) }
	for a := range d.x {
		for i, v := range d.x[a] {
			w := float32(v * residuals[i])
			x[a*n+i], squares[a*n+i], weighted[i], weightedSquares[i] = float32(v), float32(v*v), w, w*w
		}
		for b := range a + 1 {
			sum := dot(weighted, x[b*n:])
			if evidence := sum * sum / dot(weightedSquares, squares[b*n:]); evidence > slack*needed {
				products = append(products, term{uint8(1 + a), uint8(1 + b), float32(evidence)})
			}
		}
	}
	slices.SortStableFunc(products, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	return products[:min(len(products), most)]
}
