package mcmc_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

func summarise(t *testing.T, quantities ...[][]float64) mcmc.Summary {
	t.Helper()
	names := strings.Split("abcdefghij", "")[:len(quantities)]
	summary, err := (&mcmc.Draws{Names: names, Values: quantities}).Summary(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// A summary reuses memory from one quantity to the next, which must not show.
func TestSummaryEqualsTheSingleDiagnostics(t *testing.T) {
	var quantities [][][]float64
	for i, rho := range []float64{0.99, 0, 0.999, -0.5} {
		quantities = append(quantities, autoregressive(uint64(i), 3, 401, rho),
			mapped(autoregressive(uint64(i), 3, 401, rho), func(_ int, x float64) float64 { return math.Round(3 * x) }))
	}
	for q, e := range summarise(t, quantities...) {
		for i, got := range []float64{e.RHat, e.ESSBulk, e.ESSTail, e.MCSEMean} {
			if want := diagnostics[i](quantities[q]); !near(got, want, 1e-12) {
				t.Errorf("quantity %d: %s = %v, want %v", q, diagnosticNames[i], got, want)
			}
		}
	}
}

func TestSummaryEstimates(t *testing.T) {
	e := summarise(t, [][]float64{{3, 1, 5, 2, 4}, {10, 6, 9, 7, 8}})[0]
	got, want := []float64{e.Mean, e.SD, e.Q5, e.Median, e.Q95}, []float64{5.5, math.Sqrt(55.0 / 6), 1.45, 5.5, 9.55}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-12) }) {
		t.Errorf("mean, sd and quantiles = %v, want %v", got, want)
	}
}

func TestSummaryWarns(t *testing.T) {
	noise := func(f func(int, float64) float64) [][]float64 { return mapped(autoregressive(1, 4, 1000, 0), f) }
	// Every half chain dips once, so only the lower tail mixes slowly.
	stickyTail := autoregressive(1, 4, 1000, 0)
	for _, chain := range stickyTail {
		for i := range 24 {
			chain[100+i], chain[600+i] = -5-float64(i), -5-float64(i)
		}
	}
	for _, c := range []struct {
		name, want string
		chains     [][]float64
	}{
		{"healthy", "", autoregressive(1, 4, 1000, 0.3)},
		{"healthy coin", "", noise(func(_ int, x float64) float64 { return math.Copysign(1, x) })},
		{"shifted", "not mixed", noise(func(c int, x float64) float64 { return x + float64(c) })},
		{"stretched", "not mixed", noise(func(c int, x float64) float64 { return x * float64(c+1) })},
		{"stuck apart", "not mixed", noise(func(c int, _ float64) float64 { return float64(c % 2) })},
		{"brief", "bulk ESS under 400", autoregressive(2, 2, 150, 0)},
		{"sticky tail", "tail ESS under 400", stickyTail},
		{"alone", "one chain", autoregressive(1, 1, 4000, 0)},
		{"constant", "never changes", noise(func(int, float64) float64 { return 0.1 })},
		{"one draw", "too few draws", [][]float64{{1}}},
		{"five draws", "too few draws", autoregressive(1, 4, 5, 0)},
		{"infinite", "NaN or infinite", [][]float64{{1, math.Inf(1)}}},
	} {
		s := summarise(t, c.chains)
		healthy := c.want == ""
		if s.Trusted() != healthy || strings.HasPrefix(s.Verdict(), "Do not trust") == healthy || !strings.Contains(s.Verdict(), c.want) {
			t.Errorf("%s: want %q, got %+v with the verdict %q", c.name, c.want, s[0], s.Verdict())
		}
	}
}

func TestVerdictGroupsQuantities(t *testing.T) {
	quantities := slices.Repeat([][][]float64{autoregressive(1, 4, 1000, 0.999)}, 7)
	got := summarise(t, append(quantities, autoregressive(1, 4, 1000, 0))...).Verdict()
	if want := "Do not trust this run.\n  a, b, c, d, e and 2 more: chains have not mixed (R-hat over 1.01)."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSummaryStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	draws := mcmc.Draws{Names: []string{"a"}, Values: [][][]float64{{{1, 2}}}}
	if _, err := draws.Summary(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancelled context", err)
	}
}
