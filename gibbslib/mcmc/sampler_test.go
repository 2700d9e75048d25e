package mcmc_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

type walker struct {
	chain, sweep int
	x            float64
}

// walk is a random walk that also records its sweep's number.
func walk() mcmc.Sampler[walker] {
	return mcmc.Sampler[walker]{
		Init: func(chain int, rng *rand.Rand) walker { return walker{chain: chain, x: rng.Float64()} },
		Updates: []mcmc.Update[walker]{
			func(w *walker, _ *rand.Rand) { w.sweep++ },
			func(w *walker, rng *rand.Rand) { w.x += rng.NormFloat64() },
		},
		Names:  []string{"sweep", "x"},
		Record: func(w *walker, values []float64) { values[0], values[1] = float64(w.sweep), w.x },
	}
}

func run[S any](t *testing.T, s mcmc.Sampler[S]) *mcmc.Draws {
	t.Helper()
	draws, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return draws
}

func TestDefaults(t *testing.T) {
	sweeps := run(t, walk()).Chains("sweep")
	if len(sweeps) != 4 || len(sweeps[3]) != 1000 || sweeps[3][0] != 1001 || sweeps[3][999] != 2000 {
		t.Errorf("got %d chains of the sweeps %v", len(sweeps), sweeps[0])
	}
}

func TestThinnedChainIsPartOfTheWholeChain(t *testing.T) {
	s := walk()
	s.BurnIn, s.Draws = mcmc.NoBurnIn, 700
	whole := run(t, s).Chains("x")
	s.BurnIn, s.Draws, s.Thin = 17, 95, 7
	for c, chain := range run(t, s).Chains("x") {
		for i, x := range chain {
			if want := whole[c][17+7*(i+1)-1]; x != want {
				t.Fatalf("draw %d of chain %d = %v, want %v", i, c, x, want)
			}
		}
	}
}

func TestDrawsDependOnSeedAndChainAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := walk()
	oneCore := run(t, s).Chains("x")
	runtime.GOMAXPROCS(2)
	s.Chains = 6
	if twoCores := run(t, s).Chains("x"); !reflect.DeepEqual(oneCore, twoCores[:4]) {
		t.Error("more cores and more chains changed the draws")
	}
	s.Seed = 1
	all := slices.Concat(slices.Concat(oneCore...), run(t, s).Pooled("x"))
	slices.Sort(all)
	if len(slices.Compact(all)) != 10*1000 {
		t.Error("different seeds or chains share draws")
	}
}

func TestSeededDrawsAreFrozen(t *testing.T) {
	s := walk()
	s.Seed, s.Chains, s.Draws, s.BurnIn = 1, 2, 2, mcmc.NoBurnIn
	want := []float64{0.10886312978339907, 0.10252465965986504, -1.038000041692369, -0.7912810220758879}
	if got := run(t, s).Pooled("x"); !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-12) }) {
		t.Errorf("got %#v, want %v", got, want)
	}
}

func TestBadDrawNamesQuantityAndSweep(t *testing.T) {
	for want, bad := range map[string]float64{"NaN": nan, "+Inf": math.Inf(1), "-Inf": math.Inf(-1)} {
		s := walk()
		s.Updates = append(s.Updates, func(w *walker, _ *rand.Rand) {
			// Later chains fail sooner, and all fail within the burn-in.
			if w.x = 0; w.chain > 0 && w.sweep == 900/w.chain {
				w.x = bad
			}
		})
		_, err := s.Run(t.Context())
		wantError(t, err, `quantity "x" is `+want+" after sweep 900 of chain 2")
	}
}

func TestBadSamplersAreRefused(t *testing.T) {
	type sampler = mcmc.Sampler[walker]
	for want, spoil := range map[string]func(*sampler){
		"no Init":           func(s *sampler) { s.Init = nil },
		"no Updates":        func(s *sampler) { s.Updates = nil },
		"Updates[1] is nil": func(s *sampler) { s.Updates[1] = nil },
		"no Record":         func(s *sampler) { s.Record = nil },
		"no quantity":       func(s *sampler) { s.Names = nil },
		"blank":             func(s *sampler) { s.Names[1] = " " },
		`named "x"`:         func(s *sampler) { s.Names[0] = "x" },
		"reserved":          func(s *sampler) { s.Names[0] = ".chain" },
		`"unset" is NaN`:    func(s *sampler) { s.Names = append(s.Names, "unset") },
		"Chains -1":         func(s *sampler) { s.Chains = -1 },
		"Draws -1":          func(s *sampler) { s.Draws = -1 },
		"BurnIn -2":         func(s *sampler) { s.BurnIn = -2 },
		"Thin -1":           func(s *sampler) { s.Thin = -1 },
		"over the limit":    func(s *sampler) { s.Draws = math.MaxInt },
		"too many sweeps":   func(s *sampler) { s.Thin = math.MaxInt },
	} {
		s := walk()
		spoil(&s)
		_, err := s.Run(t.Context())
		wantError(t, err, want)
	}
}

func TestRunStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := walk()
	s.BurnIn = math.MaxInt / 16
	s.Updates = append(s.Updates, func(*walker, *rand.Rand) { cancel() })
	if _, err := s.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancelled context", err)
	}
}

func TestProgressRisesToItsTotal(t *testing.T) {
	s, last := walk(), 0
	s.Thin = 3
	s.Progress = func(done, total int) {
		if done <= last || total != 16000 {
			t.Errorf("%d of %d after %d", done, total, last)
		}
		last = done
	}
	if run(t, s); last != 16000 {
		t.Errorf("ended at %d, want 16000", last)
	}
}

func TestSweepsDoNotAllocate(t *testing.T) {
	allocations := func(sweeps int) float64 {
		s := walk()
		s.Chains, s.BurnIn = 1, sweeps
		return testing.AllocsPerRun(3, func() { run(t, s) })
	}
	if few, many := allocations(1), allocations(100_000); many > few+20 {
		t.Errorf("%v allocations grew to %v with more sweeps", few, many)
	}
}
