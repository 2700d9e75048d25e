package generator

import (
	"math"
	"slices"
	"strings"
	"testing"
)

const rareLabel = 0 // of column b, in a tenth of the rows

// bent returns a generator whose guard stops the rare label beside the first few of column a's twenty.
func bent(t *testing.T, few int) *Default {
	r := newRandom()
	d := fitted(t, "ll", rowsOf(10_000, func() []float64 {
		return []float64{float64(r.IntN(20)), float64(min(r.IntN(10), 1) * (1 + r.IntN(25)))}
	}))
	if first := d.Work().First; len(first) > 0 {
		t.Fatalf("columns %v were moved, though nothing had drifted", first)
	}
	for a := range few {
		forbid(d, float64(a), rareLabel)
	}
	return d
}

func TestPilotRepairsAColumnByDrawingItFirst(t *testing.T) {
	const many = 10_000
	d := bent(t, 10)
	rare := func() float64 {
		return shareOf(sampled(t, d, many, Request{}), func(row []float64) bool { return row[1] == rareLabel })
	}
	before := rare()
	if err := d.fitUntilTrue(t.Context(), nil, nil); err != nil {
		t.Fatal(err)
	}
	if after, first := rare(), d.Work().First; !slices.Equal(first, []int{1}) || math.Abs(after-0.1) > math.Abs(before-0.1)/2 {
		t.Errorf("with columns %v first, a share of 0.1 went from %.3f to %.3f", first, before, after)
	}
}

func TestPilotNamesAColumnThatItCannotRepair(t *testing.T) {
	err := bent(t, 20).fitUntilTrue(t.Context(), nil, nil)
	if err == nil || !strings.Contains(err.Error(), `column "b"`) {
		t.Errorf("got %v, want an error that names column b", err)
	}
}

func TestPilotFindsEachKindOfDrift(t *testing.T) {
	r := newRandom()
	d := fitted(t, "nn", rowsOf(2000, func() []float64 {
		return []float64{r.NormFloat64(), []float64{math.NaN(), 0, 1 + r.Float64(), 1 + r.Float64()}[r.IntN(4)]}
	}))
	seen := 0
	for want, bend := range map[string]func(v float64) float64{
		"missing":  func(v float64) float64 { return []float64{v, math.NaN()}[r.IntN(4)/3] },
		`are "0`:   func(v float64) float64 { return max(v, 1e-6) }, // as near to the spike as can be
		"its mean": func(v float64) float64 { seen++; return []float64{v, 100}[seen%200/199] },
		"at most":  func(v float64) float64 { return min(v*v, 2) },
	} {
		pilot, err := d.pilot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for i := range int32(len(pilot.Streams)) {
			d.whole.table.Set(pilot, i, 1, bend(pilot.Row(i)[1]))
		}
		if found := d.drifts(pilot); len(found) != 1 || found[0].name != "b" || !strings.Contains(found[0].Error(), want) {
			t.Errorf("found %v, want a drift of column b with %q", found, want)
		}
	}
}
