package generator

import (
	"math"
	"strings"
	"testing"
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
	if _, err := d.plan(t.Context(), Request{Given: []string{"c>390000"}}); err == nil || !strings.Contains(err.Error(), "too few rows") {
		t.Errorf("a range that holds only the top salary gave %v", err)
	}
}
