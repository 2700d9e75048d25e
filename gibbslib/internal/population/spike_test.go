package population_test

import (
	"math"
	"slices"
	"testing"
)

func TestSpikesKeepTheirShare(t *testing.T) {
	r := newRand()
	normal := func() float64 { return 5000 + 1000*r.NormFloat64() }
	for name, c := range map[string]struct {
		values []float64
		round  func(float64) float64
		spikes []float64
	}{
		"a cap":                   {column(2000, func() float64 { return min(normal(), 7000) }), math.Round, []float64{7000}},
		"a floor under most rows": {column(2000, func() float64 { return max(normal(), 6000) }), math.Round, []float64{6000}},
		"heaps within the body":   {column(2000, normal, slices.Concat(times(20, 4500), times(20, 5000))...), math.Round, []float64{4500, 5000}},
		"a crowd, unrounded":      {column(2000, normal, times(10, 5000)...), unrounded, []float64{5000}},
		"a common code":           {column(2000, normal, times(8, -999)...), math.Round, []float64{-999}},
		"a heap on a coarse grid": {column(2000, func() float64 { return 100 * r.Float64() }, times(60, 50)...), math.Round, []float64{50}},
	} {
		counts := tally(c.values, c.round)
		out := imitate(counts)
		for _, v := range c.spikes {
			want := float64(counts.Rows[slices.Index(counts.Levels, v)]) / float64(len(c.values))
			if got := share(out, v, v); math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: %v has a share of %v, want %v", name, v, got, want)
			}
		}
	}
}

// A column has a false spike with a chance of at most 5%.
func TestChanceTiesAreNoSpikes(t *testing.T) {
	const columns, rate = 100, 0.05
	r, alarms := newRand(), 0.0
	for range columns {
		if len(spikes(tally(column(1000, func() float64 { return 30 * r.NormFloat64() }), math.Round))) > 0 {
			alarms++
		}
	}
	if alarms > columns*rate+4*math.Sqrt(columns*rate) {
		t.Errorf("%v of %d columns have a spike", alarms, columns)
	}
}

func TestWhatCountsAsEvidence(t *testing.T) {
	const v = 500_000
	for name, c := range map[string]struct {
		rows, people int32
		known, want  bool
	}{
		"a crowd":           {rows: 5, people: 5, want: true},
		"less than a crowd": {rows: 4, people: 4},
		"a repeated record": {rows: 40, people: 1},
		"a known key":       {rows: 1, people: 1, known: true, want: true},
	} {
		r := newRand()
		counts := tally(column(500, func() float64 { return 1e6 * r.Float64() }, v), math.Round)
		level := slices.Index(counts.Levels, v)
		counts.Known = make([]bool, len(counts.Levels))
		counts.Rows[level], counts.People[level], counts.Known[level] = c.rows, c.people, c.known
		if got := slices.Contains(spikes(counts), v); got != c.want {
			t.Errorf("%s: exact is %v", name, got)
		}
	}
}

func TestFewValuesAreCodes(t *testing.T) {
	for name, c := range map[string]struct{ values, want []float64 }{
		"one row":    {values: []float64{7}},
		"one level":  {values: times(50, 7)},
		"two levels": {values: slices.Concat(times(40, 0), times(3, 1))},
		"a scale":    {values: slices.Concat(slices.Repeat([]float64{1, 2, 3, 4, 5, 6, 7, 8}, 20), []float64{2, 2, 5, 7})},
		"odd values go to the nearest code": {
			slices.Concat(times(50, 10), times(50, 20), times(3, 40), []float64{2, 12, 37}),
			slices.Concat(times(52, 10), times(50, 20), times(4, 40)),
		},
	} {
		if c.want == nil {
			c.want = c.values
		}
		if out := imitate(tally(c.values, math.Round)); !slices.Equal(out, slices.Sorted(slices.Values(slices.Repeat(c.want, copies)))) {
			t.Errorf("%s: got %v", name, tally(out, math.Round))
		}
	}
}
