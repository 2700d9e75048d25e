package conditional_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// All values are equally likely, so the table's counts of them are accidents that show who is in it.
func TestChanceCountsDoNotComeBack(t *testing.T) {
	const levels, rows, times = 500, 4000, 20
	r, stream := newRandom(), random.Stream(seed)
	s := tableOf("w", rowsOf(rows, func() []float64 { return []float64{float64(r.IntN(levels))} })).Scales[0]
	real, made := make([]float64, levels), make([]float64, levels)
	for row, v := range s.Values {
		real[int(v)]++
		for range times {
			made[int(s.Fresh(int32(row), &stream))] += 1.0 / times
		}
	}
	_, kept := stat.LinearRegression(real, made, nil, false)
	if kept > 0.3 {
		t.Errorf("%.2f of a value's chance excess of rows comes back", kept)
	}
}

// Ranks alone would move a row by the sample's distance from its population, which is about √n ranks.
func TestFreshValueStaysNearItsRow(t *testing.T) {
	const rows = 20_000
	r, stream := newRandom(), random.Stream(seed)
	s := tableOf("n", rowsOf(rows, func() []float64 { return []float64{r.Float64()} })).Scales[0]
	var made []float64
	for row := range int32(rows) {
		made = append(made, s.Fresh(row, &stream))
	}
	ranks := rootMeanSquare(made, s.Values) * rows
	if ranks > math.Sqrt(rows)/10 {
		t.Errorf("rows move by %.0f ranks", ranks)
	}
}

func TestOneRowGivesValuesAcrossSeveralRanks(t *testing.T) {
	const rows = 1000
	r, stream := newRandom(), random.Stream(seed)
	s := tableOf("n", rowsOf(rows, func() []float64 { return []float64{r.Float64()} })).Scales[0]
	for row := range int32(50) {
		var made []float64
		for range 100 {
			made = append(made, s.Fresh(row, &stream))
		}
		if ranks := (slices.Max(made) - slices.Min(made)) * rows; ranks < 1.5 {
			t.Fatalf("the values for row %d span %.1f ranks", row, ranks)
		}
	}
}
