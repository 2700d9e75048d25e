package mcmc_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
	"gonum.org/v1/gonum/mat"
)

// The mean and spread of eight measurements, with flat priors on mu and log sigma.
func ExampleSampler() {
	y := []float64{9.8, 10.4, 10.1, 9.5, 10.6, 9.9, 10.2, 9.5}
	n, mean := 8.0, 10.0

	type state struct{ mu, sigma float64 }
	drawMu := func(s *state, rng *rand.Rand) {
		s.mu = mean + s.sigma/math.Sqrt(n)*rng.NormFloat64()
	}
	drawSigma := func(s *state, rng *rand.Rand) {
		squares := 0.0
		for _, v := range y {
			squares += (v - s.mu) * (v - s.mu)
		}
		s.sigma = mcmc.Slice(s.sigma, 1, func(sigma float64) float64 {
			return -(n+1)*math.Log(sigma) - squares/(2*sigma*sigma)
		}, rng)
	}

	ctx := context.Background()
	draws, err := mcmc.Sampler[state]{
		Init:    func(_ int, rng *rand.Rand) state { return state{sigma: 5 * rng.ExpFloat64()} },
		Updates: []mcmc.Update[state]{drawMu, drawSigma},
		Names:   []string{"mu", "sigma"},
		Record:  func(s *state, values []float64) { values[0], values[1] = s.mu, s.sigma },
	}.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	summary, err := draws.Summary(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range summary {
		fmt.Printf("%s: %.1f to %.1f\n", e.Name, e.Q5, e.Q95)
	}
	fmt.Println(summary.Verdict())
	// Output:
	// mu: 9.7 to 10.3
	// sigma: 0.3 to 0.7
	// No sign of trouble: the chains agree, and there are enough effective draws.
}

// Coordinates that are almost the same mix slowly one at a time, and at once as a block.
func ExampleGaussian_Block() {
	g, err := mcmc.NewGaussian([]float64{5, 5}, mat.NewSymDense(2, []float64{1, 0.999, 0.999, 1}))
	if err != nil {
		log.Fatal(err)
	}
	both, err := g.Block(0, 1)
	if err != nil {
		log.Fatal(err)
	}
	single, blocked := g.Sampler(), g.Sampler()
	blocked.Updates = []mcmc.Update[[]float64]{both}
	for _, s := range []mcmc.Sampler[[]float64]{single, blocked} {
		draws, err := s.Run(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("mixed:", mcmc.RHat(draws.Chains("x1")) < 1.01)
	}
	// Output:
	// mixed: false
	// mixed: true
}

// The diagnostics take draws from anywhere, chain by chain.
func ExampleRHat() {
	rng := rand.New(rand.NewPCG(1, 2))
	chain := func(mean float64) []float64 {
		draws := make([]float64, 1000)
		for i := range draws {
			draws[i] = mean + rng.NormFloat64()
		}
		return draws
	}
	fmt.Printf("same mean: %.1f\n", mcmc.RHat([][]float64{chain(0), chain(0)}))
	fmt.Printf("far apart: %.1f\n", mcmc.RHat([][]float64{chain(0), chain(10)}))
	// Output:
	// same mean: 1.0
	// far apart: 1.8
}
