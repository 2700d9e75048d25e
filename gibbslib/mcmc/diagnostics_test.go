package mcmc_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

var (
	diagnostics     = [4]func([][]float64) float64{mcmc.RHat, mcmc.ESSBulk, mcmc.ESSTail, mcmc.MCSEMean}
	diagnosticNames = [4]string{"RHat", "ESSBulk", "ESSTail", "MCSEMean"}
	nan             = math.NaN()
)

// autoregressive returns standard normal chains whose autocorrelation is rho^lag.
func autoregressive(seed uint64, chains, draws int, rho float64) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 1))
	out := make([][]float64, chains)
	for c := range out {
		x := rng.NormFloat64()
		for range draws {
			x = rho*x + math.Sqrt(1-rho*rho)*rng.NormFloat64()
			out[c] = append(out[c], x)
		}
	}
	return out
}

// mapped replaces each draw x of chain c with f(c, x).
func mapped(chains [][]float64, f func(c int, x float64) float64) [][]float64 {
	for c, chain := range chains {
		for i, x := range chain {
			chain[i] = f(c, x)
		}
	}
	return chains
}

func near(got, want, relative float64) bool {
	return math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= relative*math.Abs(want)
}

// references holds rhat, ess_bulk, ess_tail and mcse_mean from R's posterior 1.4.0.
var references = []struct {
	name   string
	chains [][]float64
	want   [4]float64
}{
	{"independent", autoregressive(1, 4, 1000, 0),
		[4]float64{1.000016459, 4038.244001, 3826.448116, 0.01565792725}},
	{"slow", autoregressive(2, 4, 1000, 0.99),
		[4]float64{1.388967049, 9.100823068, 49.19757523, 0.302655899}},
	{"antithetic", autoregressive(3, 4, 500, -0.9),
		[4]float64{1.017179171, 6602.059991, 516.1910747, 0.01160743944}},
	{"odd length", autoregressive(4, 3, 101, 0.5),
		[4]float64{1.023381961, 102.51903, 68.72727273, 0.1030068401}},
	{"one chain", autoregressive(5, 1, 300, 0.7),
		[4]float64{0.9991864967, 75.73900485, 99.07783087, 0.115304272}},
	{"short", autoregressive(6, 4, 9, 0.3),
		[4]float64{1.068873753, 16, 16, 0.2777955535}},
	{"shifted", mapped(autoregressive(7, 4, 400, 0.2), func(c int, x float64) float64 { return x + float64(c) }),
		[4]float64{1.533048879, 7.287118711, 57.8789325, 0.5662589171}},
	{"stretched", mapped(autoregressive(8, 4, 400, 0.2), func(c int, x float64) float64 { return x * float64(c+1) }),
		[4]float64{1.133881389, 1045.096581, 153.4875657, 0.08679703523}},
	{"heavy tails", mapped(autoregressive(9, 4, 400, 0.6), func(_ int, x float64) float64 { return 1 / x }),
		[4]float64{0.9999862451, 1197.238555, 1496.488755, 0.7468904346}},
	{"ties", mapped(autoregressive(10, 4, 401, 0.8), func(_ int, x float64) float64 { return math.Round(x) }),
		[4]float64{1.038593019, 140.0913952, 367.8549148, 0.0876180971}},
	{"two values", mapped(autoregressive(11, 4, 400, 0.5), func(_ int, x float64) float64 { return math.Copysign(1, x-0.5) }),
		[4]float64{1.00264159, 818.7780602, nan, 0.0323896762}},
}

func TestDiagnosticsMatchPosterior(t *testing.T) {
	for _, r := range references {
		for i, diagnostic := range diagnostics {
			if got := diagnostic(r.chains); !near(got, r.want[i], 1e-6) {
				t.Errorf("%s: %s = %.10g, want %.10g", r.name, diagnosticNames[i], got, r.want[i])
			}
		}
	}
}

func TestUndefinedDiagnosticsAreNaN(t *testing.T) {
	good := autoregressive(1, 2, 50, 0)
	spoilt := func(v float64) [][]float64 {
		return [][]float64{slices.Insert(slices.Clone(good[0]), 25, v), slices.Insert(slices.Clone(good[1]), 0, 1)}
	}
	for name, chains := range map[string][][]float64{
		"no chains":   nil,
		"no draws":    {{}, {}},
		"one draw":    {{1}, {2}},
		"three draws": {{1, 2, 3}, {3, 5, 4}},
		"ragged":      {good[0], good[1][1:]},
		"constant":    {slices.Repeat([]float64{0.1}, 50), slices.Repeat([]float64{0.1}, 50)},
		"NaN":         spoilt(nan),
		"+Inf":        spoilt(math.Inf(1)),
		"-Inf":        spoilt(math.Inf(-1)),
	} {
		for i, diagnostic := range diagnostics {
			if got := diagnostic(chains); !math.IsNaN(got) {
				t.Errorf("%s: %s = %v, want NaN", name, diagnosticNames[i], got)
			}
		}
	}
}

func TestDiagnosticsIgnoreUnits(t *testing.T) {
	plain := autoregressive(1, 4, 200, 0.5)
	for _, unit := range []float64{0x1p-700, 0x1p700} {
		scaled := mapped(autoregressive(1, 4, 200, 0.5), func(_ int, x float64) float64 { return x * unit })
		for i, factor := range []float64{1, 1, 1, unit} {
			if got, want := diagnostics[i](scaled), factor*diagnostics[i](plain); !near(got, want, 1e-9) {
				t.Errorf("unit %g: %s = %v, want %v", unit, diagnosticNames[i], got, want)
			}
		}
	}
}

func TestAutocorrelationMatchesItsDefinition(t *testing.T) {
	for _, n := range []int{2, 3, 64, 65, 500} {
		chain := autoregressive(1, 1, n, 0.8)[0]
		mean := 0.0
		for _, x := range chain {
			mean += x / float64(n)
		}
		covariance := func(lag int) (sum float64) {
			for i, x := range chain[lag:] {
				sum += (x - mean) * (chain[i] - mean)
			}
			return sum
		}
		rho := mcmc.Autocorrelation(chain)
		for lag := range n {
			if want := covariance(lag) / covariance(0); !(math.Abs(rho[lag]-want) < 1e-10) {
				t.Fatalf("%d draws, lag %d: got %v, want %v", n, lag, rho[lag], want)
			}
		}
	}
	for _, chain := range [][]float64{{1}, {0.1, 0.1, 0.1}, {1, nan, 2}, {1, math.Inf(1), 2}} {
		if rho := mcmc.Autocorrelation(chain); len(rho) != len(chain) || !math.IsNaN(rho[0]) {
			t.Errorf("Autocorrelation(%v) = %v, want NaNs", chain, rho)
		}
	}
}
