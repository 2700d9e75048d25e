package mcmc

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A Gaussian is a multivariate normal distribution, seen through its conditionals.
//
// With mean μ and precision Λ, the inverse of the covariance, coordinate i given
// the others is normal with variance 1/Λᵢᵢ and mean μᵢ − Σⱼ Λᵢⱼ(xⱼ − μⱼ)/Λᵢᵢ,
// summed over j ≠ i.
type Gaussian struct {
	mean, sd     []float64
	precision    mat.SymDense // of the standardised coordinates, so units do not matter
	conditionals []regression
}

// A regression is the normal distribution of x[target] given other coordinates.
type regression struct {
	target        int
	intercept, sd float64
	terms         []term
}

type term struct {
	coordinate int
	slope      float64
}

func (r *regression) mean(x []float64) float64 {
	sum := r.intercept
	for _, t := range r.terms {
		sum += t.slope * x[t.coordinate]
	}
	return sum
}

// NewGaussian returns the Gaussian with the given mean and covariance.
// A covariance that is not symmetric and positive definite is an error.
func NewGaussian(mean []float64, covariance mat.Matrix) (*Gaussian, error) {
	if len(mean) == 0 || covariance == nil {
		return nil, errors.New("mcmc: a Gaussian needs a mean and a covariance")
	}
	if i := slices.IndexFunc(mean, func(m float64) bool { return !finite(m) }); i >= 0 {
		return nil, fmt.Errorf("mcmc: mean[%d] is %v", i, mean[i])
	}
	if rows, cols := covariance.Dims(); rows != len(mean) || cols != len(mean) {
		return nil, fmt.Errorf("mcmc: the covariance is %d×%d but the mean has %d entries", rows, cols, len(mean))
	}
	sd, correlation, err := standardise(covariance)
	if err != nil {
		return nil, err
	}
	g := &Gaussian{mean: slices.Clone(mean), sd: sd}
	var factor mat.Cholesky
	// Rounding lets some singular matrices factorise; their condition gives them away.
	if !factor.Factorize(correlation) || factor.Cond() > 1e14 || factor.InverseTo(&g.precision) != nil {
		return nil, errNotPositiveDefinite
	}
	for i := range mean {
		g.conditionals = append(g.conditionals, g.regress(i, mat.Row(nil, i, &g.precision), 1/math.Sqrt(g.precision.At(i, i))))
	}
	return g, nil
}

var errNotPositiveDefinite = errors.New("mcmc: the covariance is not positive definite")

// standardise splits a square covariance into standard deviations and correlations.
func standardise(covariance mat.Matrix) ([]float64, *mat.SymDense, error) {
	n, _ := covariance.Dims()
	sd, correlation := make([]float64, n), mat.NewSymDense(n, nil)
	for i := range n {
		if covariance.At(i, i) <= 0 {
			return nil, nil, fmt.Errorf("%w: entry (%d, %d) is %v", errNotPositiveDefinite, i, i, covariance.At(i, i))
		}
		sd[i] = math.Sqrt(covariance.At(i, i))
		for j := range i + 1 {
			lower, upper := covariance.At(i, j), covariance.At(j, i)
			if !finite(lower) || !finite(upper) {
				return nil, nil, fmt.Errorf("mcmc: the covariance of coordinates %d and %d is not finite", j, i)
			}
			if math.Abs(lower-upper) > 1e-8*sd[i]*sd[j] {
				return nil, nil, fmt.Errorf("mcmc: the covariance is not symmetric: entry (%d, %d) is %v but (%d, %d) is %v", i, j, lower, j, i, upper)
			}
			correlation.SetSym(i, j, lower/sd[i]/sd[j])
		}
	}
	return sd, correlation, nil
}

// regress solves row·z = 0 for z[target], adds noise of the given standard
// deviation, and turns standardised coordinates z back into the user's.
func (g *Gaussian) regress(target int, row []float64, sd float64) regression {
	r := regression{target: target, intercept: g.mean[target], sd: sd * g.sd[target]}
	for j, weight := range row {
		if j != target && weight != 0 {
			slope := -weight / row[target] * g.sd[target] / g.sd[j]
			r.intercept -= slope * g.mean[j]
			r.terms = append(r.terms, term{j, slope})
		}
	}
	return r
}

// Conditional returns the mean and the standard deviation (not the variance) of
// coordinate i given the other coordinates of x. Both are NaN if there is no
// coordinate i or x has the wrong length.
func (g *Gaussian) Conditional(i int, x []float64) (mean, sd float64) {
	if i < 0 || i >= len(g.mean) || len(x) != len(g.mean) {
		return math.NaN(), math.NaN()
	}
	return g.conditionals[i].mean(x), g.conditionals[i].sd
}

// Block returns the update that draws the given coordinates, counted from 0,
// jointly given the rest. Blocking the correlated ones makes a chain mix faster.
func (g *Gaussian) Block(coordinates ...int) (Update[[]float64], error) {
	n, size := len(g.mean), len(coordinates)
	if size == 0 {
		return nil, errors.New("mcmc: a block needs a coordinate")
	}
	rows, inner := mat.NewDense(size, n, nil), mat.NewSymDense(size, nil)
	for k, i := range coordinates {
		if i < 0 || i >= n {
			return nil, fmt.Errorf("mcmc: coordinate %d is outside 0 to %d", i, n-1)
		}
		if slices.Contains(coordinates[:k], i) {
			return nil, fmt.Errorf("mcmc: coordinate %d is in the block twice", i)
		}
		rows.SetRow(k, mat.Row(nil, i, &g.precision))
		for l, j := range coordinates[:k+1] {
			inner.SetSym(k, l, g.precision.At(i, j))
		}
	}

	// If LLᵀ is the block's own precision, then L⁻¹ times its rows of Λ maps the
	// state to independent standard normals. Row k involves no earlier member of
	// the block, so drawing the members from last to first needs no scratch space.
	var factor mat.Cholesky
	if !factor.Factorize(inner) {
		return nil, errNotPositiveDefinite
	}
	var whitened mat.Dense
	if err := whitened.Solve(factor.RawU().T(), rows); err != nil {
		return nil, errNotPositiveDefinite
	}
	steps := make([]regression, 0, size)
	for k, i := range slices.Backward(coordinates) {
		row := whitened.RawRowView(k)
		for _, earlier := range coordinates[:k] {
			row[earlier] = 0
		}
		steps = append(steps, g.regress(i, row, 1/row[i]))
	}
	return sequence(steps), nil
}

// sequence returns the update that draws from each regression in turn.
func sequence(steps []regression) Update[[]float64] {
	return func(state *[]float64, rng *rand.Rand) {
		x := *state
		for i := range steps {
			r := &steps[i]
			noise := r.sd * rng.NormFloat64()
			x[r.target] = r.mean(x) + noise
		}
	}
}

// Sampler returns a sampler that draws each coordinate in turn and names them
// x1, x2, and so on. Chains start up to four standard deviations from the mean.
// Change any of its fields before calling Run.
func (g *Gaussian) Sampler() Sampler[[]float64] {
	names := make([]string, len(g.mean))
	for i := range names {
		names[i] = fmt.Sprint("x", i+1)
	}
	return Sampler[[]float64]{
		Init: func(_ int, rng *rand.Rand) []float64 {
			x := make([]float64, len(g.mean))
			for i := range x {
				x[i] = g.mean[i] + g.sd[i]*(8*rng.Float64()-4)
			}
			return x
		},
		Updates: []Update[[]float64]{sequence(g.conditionals)},
		Names:   names,
		Record: func(x *[]float64, values []float64) {
			for i, v := range (*x)[:min(len(*x), len(values))] {
				values[i] = v
			}
		},
	}
}
