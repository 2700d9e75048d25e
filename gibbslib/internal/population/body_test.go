package population_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
)

func TestTheBodyKeepsTheMeanAndTheShape(t *testing.T) {
	const n = 1000
	r := newRand()
	for name, values := range map[string][]float64{
		"normal":         column(n, r.NormFloat64),
		"lognormal":      column(n, func() float64 { return math.Exp(1.5 * r.NormFloat64()) }),
		"Pareto":         column(n, func() float64 { return math.Exp(r.ExpFloat64() / 1.2) }),
		"debts":          column(n, func() float64 { return -math.Exp(1.5 * r.NormFloat64()) }),
		"one top salary": column(n, func() float64 { return 5e4 * math.Exp(0.6*r.NormFloat64()) }, 2e7),
	} {
		out := imitate(tally(values, unrounded))
		// Only the spacing of imitate's quantiles parts the two means.
		if want, deviation := stat.MeanStdDev(values, nil); !(math.Abs(stat.Mean(out, nil)-want) < deviation/n) {
			t.Errorf("%s: the mean is %v, want %v", name, stat.Mean(out, nil), want)
		}
		slices.Sort(values)
		for _, want := range []float64{0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98} {
			if got := share(out, math.Inf(-1), values[int(want*n)]); !near(got, want, n) {
				t.Errorf("%s: %.3f lies below the %v quantile", name, got, want)
			}
		}
	}
}

// The empirical distribution itself would be no further from the rows than one rank.
func TestTheBodyDoesNotFollowAccidents(t *testing.T) {
	const n = 2000
	values := slices.Sorted(slices.Values(column(n, newRand().Float64)))
	p, furthest := population.Fit(tally(values, unrounded)), 0.0
	for rank, v := range values {
		below, _ := p.Shares(v)
		furthest = max(furthest, math.Abs(n*below-float64(rank)))
	}
	if furthest < math.Sqrt(n)/4 {
		t.Errorf("the curve stays within %.1f ranks of the rows", furthest)
	}
}

func TestALoneExtremeIsNotApproached(t *testing.T) {
	const top = 2e7
	r := newRand()
	for _, sign := range []float64{1, -1} {
		for _, repeats := range []int32{1, 2, 4, 12} {
			counts := tally(column(500, func() float64 { return sign * 5e4 * math.Exp(r.NormFloat64()) }, sign*top), math.Round)
			counts.Rows[slices.Index(counts.Levels, sign*top)] = repeats
			p := population.Fit(counts)
			if furthest := max(p.Quantile(1), -p.Quantile(0)); furthest > top/2 {
				t.Errorf("one person in %d rows has %v, and the body reaches %v", repeats, sign*top, sign*furthest)
			}
		}
	}
}

func TestGapsStayEmpty(t *testing.T) {
	r := newRand()
	uniform := func(n int, low, high float64) []float64 {
		return column(n, func() float64 { return low + (high-low)*r.Float64() })
	}
	for name, c := range map[string]struct {
		below, above []float64
		round        func(float64) float64
	}{
		"two modes":         {uniform(300, 1, 2), uniform(700, 3, 4), unrounded},
		"whole numbers":     {uniform(300, 100, 200), uniform(300, 230, 330), math.Round},
		"a small far crowd": {uniform(500, 1, 2), uniform(6, 9, 9.1), unrounded},
		"the two signs":     {uniform(20, -2, -0.1), uniform(20, 0.1, 2), unrounded},
	} {
		out := imitate(tally(slices.Concat(c.below, c.above), c.round))
		want := float64(len(c.below)) / float64(len(c.below)+len(c.above))
		below, above := share(out, math.Inf(-1), c.round(slices.Max(c.below))), share(out, c.round(slices.Min(c.above)), math.Inf(1))
		if math.Abs(below-want)+math.Abs(above-(1-want)) > 1e-12 {
			t.Errorf("%s: %v lies below the gap and %v above, want %v and the rest", name, below, above, want)
		}
	}
}

func TestStraysAreNotSmeared(t *testing.T) {
	r := newRand()
	height := func() float64 { return 170 + 10*r.NormFloat64() }
	amount := func() float64 { return 100 * math.Exp(0.6*r.NormFloat64()) }
	for name, c := range map[string]struct{ usual, strays []float64 }{
		"none":                        {column(500, height), nil},
		"only a little way out":       {column(500, func() float64 { return 1000 * r.Float64() }, 1200), nil},
		"a code":                      {column(500, height), []float64{-999}},
		"a code in four rows":         {column(500, height), times(4, -999)},
		"both ends":                   {column(500, height), []float64{-999, 9999}},
		"a typo":                      {column(500, height), []float64{1750}},
		"a wrong sign":                {column(500, amount), []float64{-60}},
		"nines past a long tail":      {column(500, amount), []float64{99999}},
		"nines past a tail and heaps": {column(500, amount, times(40, 100)...), []float64{99999}},
		"a wrong sign beside codes":   {column(500, func() float64 { return 1 + amount()*r.Float64() }, slices.Concat(times(40, -2), times(40, -1), times(40, 0))...), []float64{-30}},
	} {
		counts := tally(slices.Concat(c.usual, c.strays), math.Round)
		out := imitate(counts)
		if got := population.Fit(counts).Strays; got != len(c.strays) || share(out, slices.Min(c.usual)-1, slices.Max(c.usual)+1) < 1 {
			t.Errorf("%s: %d strays, and values from %v to %v", name, got, out[0], out[len(out)-1])
		}
	}
}

func TestSharesAreThoseOfTheQuantiles(t *testing.T) {
	const n = 2000
	r := newRand()
	counts := tally(column(n, func() float64 { return 100 + 40*r.NormFloat64() }, times(150, 90)...), math.Round)
	p := population.Fit(counts)
	for _, v := range []float64{40, 89, 91, 100, 160} {
		below, upTo := p.Shares(v)
		if from, to := p.Quantile(below+1e-9), p.Quantile(upTo-1e-9); from != v || to != v || p.Quantile(upTo+1e-9) == v {
			t.Errorf("%v has the shares %v to %v, which give %v to %v", v, below, upTo, from, to)
		}
	}
}

// Whole numbers that are equally common stay so, up to the outermost.
func TestTheOutermostValuesGetTheirWholeShare(t *testing.T) {
	var values []float64
	for v := range 30 {
		values = append(values, times(10, float64(v))...)
	}
	out := imitate(tally(values, math.Round))
	for _, v := range []float64{0, 15, 29} {
		if got := share(out, v, v); math.Abs(30*got-1) > 0.02 {
			t.Errorf("%v has a share of %v, want 1/30", v, got)
		}
	}
}

func TestTheUnitDoesNotMatter(t *testing.T) {
	r := newRand()
	for name, values := range map[string][]float64{
		"unrounded":     column(200, func() float64 { return 2*r.Float64() - 1 }),
		"on a grid":     floats.Span(make([]float64, 129), -1, 1),
		"two lone rows": {-1, 1},
	} {
		want := imitate(tally(values, unrounded))
		for _, unit := range []float64{1e-300, 1e300, 1e308} {
			scaled := slices.Clone(values)
			for i := range scaled {
				scaled[i] *= unit
			}
			got := imitate(tally(scaled, unrounded))
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/unit-b) < 0.02 }) {
				t.Errorf("%s in units of %v: values from %v to %v", name, unit, got[0], got[len(got)-1])
			}
		}
	}
}
