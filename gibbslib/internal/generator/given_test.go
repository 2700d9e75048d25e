package generator

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// The oldest person has the top salary, and is the only one in the last department.
func TestConditionThatOnePersonMeetsDoesNotGiveThemAway(t *testing.T) {
	const many, top = 2000, 400_000
	r := newRandom()
	rows := rowsOf(1000, func() []float64 {
		return []float64{float64(r.IntN(3)), float64(20 + r.IntN(45)), 50_000 * math.Exp(0.4*r.NormFloat64()), r.Float64()}
	})
	rows[0] = []float64{3, 66, top, 0.5}
	d := fitted(t, "lwwn", rows)
	for _, given := range []string{"a=3", "b=66"} {
		made := sampled(t, d, many, Request{Given: []string{given}})
		if near := shareOf(made, func(row []float64) bool { return math.Abs(row[2]/top-1) < 0.05 }); near > 0 {
			t.Errorf("given %s, %.3f of salaries are within 5%% of the top one", given, near)
		}
		// The last column is uniform, so a tenth of the population is this near.
		near := shareOf(made, func(row []float64) bool { return math.Abs(row[3]-0.5) < 0.05 })
		if near > 0.1+5*standardError(0.1, 100) {
			t.Errorf("given %s, %.2f of rows have about the person's last cell", given, near)
		}
	}
	if _, err := d.source(t.Context(), Request{Given: []string{"c>390000"}}); err == nil || !strings.Contains(err.Error(), "too few rows") {
		t.Errorf("a range that holds only the top salary gave %v", err)
	}
}

func TestRangeOnAProductLeavesItsFactorsAlone(t *testing.T) {
	const rows, many = 1000, 4000
	r := newRandom()
	real := rowsOf(rows, func() []float64 {
		price, count := float64(100+r.IntN(5000)), float64(1+r.IntN(9))
		return []float64{price, count, price * count}
	})
	made := sampled(t, fitted(t, "www", real), many, Request{Given: []string{"c<=20000"}})
	real = slices.DeleteFunc(real, func(row []float64) bool { return row[2] > 20000 })
	single := func(row []float64) bool { return row[1] == 1 }
	if got, want := shareOf(made, single), shareOf(real, single); math.Abs(got-want) > 3*standardError(want, len(real)) {
		t.Errorf("%.3f of the counts are 1, and %.3f among the real rows in range", got, want)
	}
}

func TestPinnedTotalDoesNotGiveAwayItsParts(t *testing.T) {
	r := newRandom()
	real := rowsOf(500, func() []float64 {
		pay, bonus := math.Round(40_000*math.Exp(r.NormFloat64()/2)), math.Round(3000*math.Exp(r.NormFloat64()/2))
		return []float64{pay, bonus, pay + bonus}
	})
	d := fitted(t, "www", append(real, []float64{945_678, 50_001, 995_679}))
	err := Sample(t.Context(), d, Request{Given: []string{"c=990000"}}, 0, 10,
		func(struct{}, table.Block) struct{} { return struct{}{} }, func(struct{}, int64) error { return nil })
	if err == nil {
		t.Error("rows came out, which only the top earner's own pay allows")
	}
}
