package mcmc_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
)

// tolerance, in Monte Carlo standard errors, fails a right estimate once in 150,000.
const tolerance = 4.5

// errorOfMean is how many standard errors the mean of f(chain, draw) is from want.
func errorOfMean(d *mcmc.Draws, want float64, f func(c, i int) float64) float64 {
	var chains [][]float64
	sum := 0.0
	for c, chain := range d.Values[0] {
		values := make([]float64, len(chain))
		for i := range values {
			values[i] = f(c, i)
		}
		chains, sum = append(chains, values), sum+stat.Mean(values, nil)
	}
	return math.Abs(sum/float64(len(chains))-want) / mcmc.MCSEMean(chains)
}

type target struct {
	mean       []float64
	covariance *mat.SymDense
}

var (
	equalVariances   = target{[]float64{5, 5}, mat.NewSymDense(2, []float64{1, 0.9, 0.9, 1})}
	unequalVariances = target{[]float64{-1, 3}, mat.NewSymDense(2, []float64{4, 1.2, 1.2, 1})}
	fiveDimensions   = target{[]float64{1, -2, 0, 30, 5}, mat.NewSymDense(5, []float64{
		4, 1, -0.4, 2, 0,
		1, 1, 0.1, 0.5, -0.3,
		-0.4, 0.1, 0.25, -0.3, 0,
		2, 0.5, -0.3, 9, 2,
		0, -0.3, 0, 2, 2,
	})}
)

func (g target) gaussian(t *testing.T) *mcmc.Gaussian {
	t.Helper()
	gaussian, err := mcmc.NewGaussian(g.mean, g.covariance)
	if err != nil {
		t.Fatal(err)
	}
	return gaussian
}

// worstMoment is the largest error of a mean or a covariance, in standard errors.
// Any updates replace the Gaussian's own.
func (g target) worstMoment(t *testing.T, updates ...mcmc.Update[[]float64]) (worst float64) {
	t.Helper()
	s := g.gaussian(t).Sampler()
	if s.Draws = 20_000; updates != nil {
		s.Updates = updates
	}
	d := run(t, s)
	for p, x := range d.Values {
		worst = max(worst, errorOfMean(d, g.mean[p], func(c, i int) float64 { return x[c][i] }))
		for q, y := range d.Values[:p+1] {
			worst = max(worst, errorOfMean(d, g.covariance.At(p, q), func(c, i int) float64 {
				return (x[c][i] - g.mean[p]) * (y[c][i] - g.mean[q])
			}))
		}
	}
	return worst
}

func TestGaussianMoments(t *testing.T) {
	for _, g := range []target{equalVariances, unequalVariances, fiveDimensions} {
		if worst := g.worstMoment(t); !(worst < tolerance) {
			t.Errorf("mean %v: a moment is %.1f standard errors off", g.mean, worst)
		}
	}
}

func TestBlockMoments(t *testing.T) {
	for _, blocks := range [][][]int{{{3, 0, 2}, {1, 4}}, {{0, 1, 2, 3, 4}}, {{0}, {4, 1}, {1, 2, 3}}} {
		var updates []mcmc.Update[[]float64]
		for _, block := range blocks {
			update, err := fiveDimensions.gaussian(t).Block(block...)
			if err != nil {
				t.Fatal(err)
			}
			updates = append(updates, update)
		}
		if worst := fiveDimensions.worstMoment(t, updates...); !(worst < tolerance) {
			t.Errorf("blocks %v: a moment is %.1f standard errors off", blocks, worst)
		}
	}
}

func TestMomentsExposeSlips(t *testing.T) {
	for _, c := range []struct {
		name                        string
		g                           target
		varianceAsSD, wrongDiagonal bool
	}{
		{"no slip", unequalVariances, false, false},
		{"variance as standard deviation", equalVariances, true, false},
		{"wrong diagonal entry", target{[]float64{-1, 3}, mat.NewSymDense(2, []float64{2, 0.8, 0.8, 1})}, false, true},
	} {
		mean, cov := c.g.mean, c.g.covariance
		worst := c.g.worstMoment(t, func(x *[]float64, rng *rand.Rand) {
			for i, j := range []int{1, 0} {
				slope := cov.At(i, j) / cov.At(j, j)
				sd := math.Sqrt(cov.At(i, i) - slope*cov.At(i, j))
				if c.varianceAsSD {
					sd *= sd
				}
				if c.wrongDiagonal {
					slope = cov.At(i, j) / cov.At(i, i)
				}
				(*x)[i] = mean[i] + slope*((*x)[j]-mean[j]) + sd*rng.NormFloat64()
			}
		})
		if (worst > tolerance) != (c.varianceAsSD || c.wrongDiagonal) {
			t.Errorf("%s: the worst moment is %.1f standard errors off", c.name, worst)
		}
	}
}

func TestConditionalMatchesGonum(t *testing.T) {
	g, x := fiveDimensions.gaussian(t), []float64{2, 0, -1, 25, 7}
	joint, _ := distmv.NewNormal(fiveDimensions.mean, fiveDimensions.covariance, nil)
	for i := range x {
		var others []int
		var values []float64
		for j, v := range x {
			if j != i {
				others, values = append(others, j), append(values, v)
			}
		}
		want, _ := joint.ConditionNormal(others, values, nil)
		var variance mat.SymDense
		want.CovarianceMatrix(&variance)
		if mean, sd := g.Conditional(i, x); !near(mean, want.Mean(nil)[0], 1e-10) || !near(sd*sd, variance.At(0, 0), 1e-10) {
			t.Errorf("coordinate %d: mean %v and variance %v, want %v and %v", i, mean, sd*sd, want.Mean(nil), variance.At(0, 0))
		}
	}
	if mean, _ := g.Conditional(5, x); !math.IsNaN(mean) {
		t.Errorf("an absent coordinate has the mean %v", mean)
	}
}

func TestGaussianAcceptsFarApartUnits(t *testing.T) {
	g := target{[]float64{0, 0}, mat.NewSymDense(2, []float64{1e-20, 0.6, 0.6, 1e20})}.gaussian(t)
	if mean, sd := g.Conditional(0, []float64{0, 1e10}); !near(mean, 0.6e-10, 1e-12) || !near(sd, 0.8e-10, 1e-12) {
		t.Errorf("got the mean %v and sd %v, want 6e-11 and 8e-11", mean, sd)
	}
}

func TestBadGaussiansAreRefused(t *testing.T) {
	for _, c := range []struct {
		want        string
		mean, cells []float64
	}{
		{"not positive definite", []float64{0, 0}, []float64{1, 1.1, 1.1, 1}},
		{"not positive definite", []float64{0, 0}, []float64{1, 1, 1, 1}},
		{"not positive definite", []float64{0, 0}, []float64{2, 6, 6, 18}},
		{"not positive definite", []float64{0, 0}, []float64{1, 0, 0, -1}},
		{"not symmetric", []float64{0, 0}, []float64{1, 0.5, 0.2, 1}},
		{"not finite", []float64{0, 0}, []float64{1, nan, 0, 1}},
		{"mean[1] is NaN", []float64{0, nan}, []float64{1, 0, 0, 1}},
		{"2×2 but the mean has 3", []float64{0, 0, 0}, []float64{1, 0, 0, 1}},
		{"needs a mean", nil, []float64{1, 0, 0, 1}},
	} {
		_, err := mcmc.NewGaussian(c.mean, mat.NewDense(2, 2, c.cells))
		wantError(t, err, c.want)
	}
	for want, block := range map[string][]int{"needs a coordinate": nil, "2 is outside": {0, 2}, "twice": {1, 1}} {
		_, err := equalVariances.gaussian(t).Block(block...)
		wantError(t, err, want)
	}
}
