package mcmc_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

func TestSliceMoments(t *testing.T) {
	gamma := func(x float64) float64 { return 2*math.Log(x) - x }
	twoHumps := func(x float64) float64 {
		return math.Log(math.Exp(-(x+2)*(x+2)/2) + 3*math.Exp(-(x-2)*(x-2)/2))
	}
	for _, c := range []struct {
		name                string
		logDensity          func(float64) float64
		width, mean, square float64
	}{
		{"gamma", gamma, 2, 3, 12},
		{"gamma, too narrow", gamma, 0.1, 3, 12},
		{"gamma, too wide", gamma, 1e4, 3, 12},
		{"two humps", twoHumps, 1, 1, 5},
	} {
		d := run(t, mcmc.Sampler[float64]{
			Init:    func(int, *rand.Rand) float64 { return 1 },
			Updates: []mcmc.Update[float64]{func(x *float64, rng *rand.Rand) { *x = mcmc.Slice(*x, c.width, c.logDensity, rng) }},
			Names:   []string{"x", "square"},
			Record:  func(x *float64, values []float64) { values[0], values[1] = *x, *x**x },
			Draws:   20_000,
		})
		for q, want := range []float64{c.mean, c.square} {
			if off := errorOfMean(d, want, func(c, i int) float64 { return d.Values[q][c][i] }); !(off < tolerance) {
				t.Errorf("%s: the mean of %s is %.1f standard errors off", c.name, d.Names[q], off)
			}
		}
	}
}

func TestSliceAlwaysEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	flat := func(float64) float64 { return 0 }
	spike := func(x float64) float64 { return -math.Abs(x-1) * 1e300 }
	if got := mcmc.Slice(1, 1, spike, rng); got != 1 {
		t.Errorf("left a spike for %v", got)
	}
	if got := mcmc.Slice(0, 1, flat, rng); !(math.Abs(got) <= 1000) {
		t.Errorf("a flat density moved to %v", got)
	}
	for name, got := range map[string]float64{
		"outside the support": mcmc.Slice(-1, 1, math.Log, rng),
		"zero density":        mcmc.Slice(0, 1, math.Log, rng),
		"NaN start":           mcmc.Slice(nan, 1, flat, rng),
		"zero width":          mcmc.Slice(0, 0, flat, rng),
		"overflowing width":   mcmc.Slice(0, 1e308, flat, rng),
	} {
		if !math.IsNaN(got) {
			t.Errorf("%s: got %v, want NaN", name, got)
		}
	}
}
