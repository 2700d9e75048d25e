package mcmc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
	"gonum.org/v1/gonum/mat"
)

func benchmarkSweeps[S any](b *testing.B, s mcmc.Sampler[S]) {
	s.Chains, s.Draws, s.BurnIn = 1, 1_000_000, mcmc.NoBurnIn
	for b.Loop() {
		if _, err := s.Run(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*s.Draws), "ns/sweep")
}

func BenchmarkBivariateGaussian(b *testing.B) {
	b.Run("Gaussian", func(b *testing.B) {
		g, err := mcmc.NewGaussian([]float64{5, 5}, mat.NewSymDense(2, []float64{1, 0.9, 0.9, 1}))
		if err != nil {
			b.Fatal(err)
		}
		benchmarkSweeps(b, g.Sampler())
	})
	b.Run("OwnUpdates", func(b *testing.B) {
		type point struct{ x, y float64 }
		sd := math.Sqrt(1 - 0.9*0.9)
		benchmarkSweeps(b, mcmc.Sampler[point]{
			Init: func(int, *rand.Rand) point { return point{} },
			Updates: []mcmc.Update[point]{
				func(p *point, rng *rand.Rand) { p.x = 5 + 0.9*(p.y-5) + sd*rng.NormFloat64() },
				func(p *point, rng *rand.Rand) { p.y = 5 + 0.9*(p.x-5) + sd*rng.NormFloat64() },
			},
			Names:  []string{"x", "y"},
			Record: func(p *point, values []float64) { values[0], values[1] = p.x, p.y },
		})
	})
}

// BenchmarkSummary diagnoses 1,000 quantities × 4 chains × 1,000 draws.
func BenchmarkSummary(b *testing.B) {
	for _, rho := range []float64{0, 0.8, 0.99} {
		b.Run(fmt.Sprint("autocorrelation=", rho), func(b *testing.B) {
			var draws mcmc.Draws
			for q := range 1000 {
				draws.Names = append(draws.Names, fmt.Sprint("x", q))
				draws.Values = append(draws.Values, autoregressive(uint64(q), 4, 1000, rho))
			}
			for b.Loop() {
				if _, err := draws.Summary(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkDiagnosticsOneByOne(b *testing.B) {
	chains := autoregressive(1, 4, 1000, 0.8)
	for b.Loop() {
		for _, diagnostic := range diagnostics {
			diagnostic(chains)
		}
	}
}
