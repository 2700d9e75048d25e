package population_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
)

func TestGrid(t *testing.T) {
	cents := func(v float64) float64 { return math.Round(100*v) / 100 }
	for name, c := range map[string]struct {
		levels        []float64
		step, v, want float64
	}{
		"multiples of 25":     {[]float64{2700, 2750, 2825, 4000}, 25, 3015, 3025},
		"odd numbers":         {[]float64{-3, 1, 7}, 2, 4.2, 5},
		"a long way in steps": {[]float64{0.1, 0.15, 0.35, 9000.05}, 0.05, 8000.26, 8000.25},
		"above the range":     {[]float64{0, 5, 15}, 5, 99, 15},
		"below the range":     {[]float64{0, 5, 15}, 5, -99, 0},
		"no common step":      {[]float64{1, math.Sqrt2, math.E, math.Pi}, 0, 2.123, 2.12},
		"two levels":          {[]float64{0, 10}, 0, 4.2, 4.2},
		"one level":           {[]float64{7}, 0, 3, 7},
	} {
		g := population.NewGrid(c.levels, cents)
		if got := g.Round(c.v); !(math.Abs(g.Step-c.step) <= 1e-15*c.step) || got != c.want {
			t.Errorf("%s: the step is %v and %v rounds to %v, want %v and %v", name, g.Step, c.v, got, c.step, c.want)
		}
	}
}

func TestTheBodyStaysOnTheGrid(t *testing.T) {
	r := newRand()
	counts := tally(column(150, func() float64 { return 25 * math.Round(170+30*r.NormFloat64()) }), math.Round)
	out := slices.Compact(imitate(counts))
	if k := slices.IndexFunc(out, func(v float64) bool { return math.Mod(v, 25) != 0 }); k >= 0 {
		t.Errorf("%v is no multiple of 25", out[k])
	}
	if !slices.ContainsFunc(out, func(v float64) bool { return !slices.Contains(counts.Levels, v) }) {
		t.Error("every value is one of the column's")
	}
}
