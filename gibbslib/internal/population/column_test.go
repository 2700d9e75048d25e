package population_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
)

const seed = 1

func newRand() *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func unrounded(v float64) float64 { return v }

// column returns n draws, and then the extra values.
func column(n int, draw func() float64, extra ...float64) (values []float64) {
	for range n {
		values = append(values, draw())
	}
	return append(values, extra...)
}

func times(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }

// tally rounds the values and counts them, each as a person of its own.
func tally(values []float64, round func(float64) float64) population.Tally {
	t := population.Tally{Round: round}
	for _, v := range slices.Sorted(slices.Values(values)) {
		if v = round(v); len(t.Levels) == 0 || v != t.Levels[len(t.Levels)-1] {
			t.Levels, t.Rows = append(t.Levels, v), append(t.Rows, 0)
		}
		t.Rows[len(t.Rows)-1]++
	}
	t.People = slices.Clone(t.Rows)
	return t
}

// copies is how many values imitate returns for each row.
const copies = 20

// imitate returns what the population puts out, in rising order. It takes evenly
// spaced quantiles of the body, so there is no Monte Carlo error.
func imitate(t population.Tally) (out []float64) {
	p, inBody := population.Fit(t), 0
	for level, exact := range p.Exact {
		if n := copies * int(t.Rows[level]); exact == population.InBody {
			inBody += n
		} else {
			out = append(out, times(n, t.Levels[exact])...)
		}
	}
	for k := range inBody {
		out = append(out, p.Quantile((float64(k)+0.5)/float64(inBody)))
	}
	slices.Sort(out)
	return out
}

// spikes returns the values that stay exact.
func spikes(t population.Tally) (values []float64) {
	for level, exact := range population.Fit(t).Exact {
		if int(exact) == level {
			values = append(values, t.Levels[level])
		}
	}
	return values
}

// share returns the share of the values from low to high.
func share(values []float64, low, high float64) float64 {
	within := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v < low || v > high })
	return float64(len(within)) / float64(len(values))
}

// near reports whether two shares are within four standard errors for n rows.
func near(got, want float64, n int) bool {
	return math.Abs(got-want) <= 4*math.Sqrt(want*(1-want)/float64(n))
}
