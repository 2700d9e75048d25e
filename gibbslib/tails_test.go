package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// claimTotals returns the total of a lognormal column, that of as many synthetic rows, and the latter's standard error.
func claimTotals(t *testing.T, r *rand.Rand) (real, made, se float64) {
	const rows, times = 1000, 40
	text := madeUp("age,claim", rows, func(*rand.Rand) string {
		z := r.NormFloat64()
		return fmt.Sprintf("%.0f,%.2f", 45+6*z+6*r.NormFloat64(), 1000*math.Exp(2*z))
	})
	claims := numbersIn(cellsOf(text), 1)
	made = floats.Sum(numbersIn(imitated(t, text, rows*times, populationSeed), 1)) / times
	return floats.Sum(claims), made, stat.StdDev(claims, nil) * math.Sqrt(rows/times)
}

func TestHeavyTailKeepsItsTotal(t *testing.T) {
	if real, made, se := claimTotals(t, rand.New(rand.NewPCG(populationSeed, 0))); math.Abs(made-real) > 4*se {
		t.Errorf("the total is %.3f of the table's", made/real)
	}
}

func TestLoneCodeIsNotSmeared(t *testing.T) {
	r := rand.New(rand.NewPCG(populationSeed, 0))
	for name, value := range map[string]func() float64{
		"positive":  func() float64 { return 70 + 9*r.NormFloat64() },
		"both ways": func() float64 { return 10 * r.NormFloat64() },
		"skewed":    func() float64 { return 100 * math.Exp(r.NormFloat64()) },
	} {
		text := madeUp("age,reading", 500, func(*rand.Rand) string { return fmt.Sprintf("%d,%.1f", 20+r.IntN(50), value()) })
		least := slices.Min(numbersIn(cellsOf(text), 1))
		if got := slices.Min(numbersIn(imitated(t, text+"40,-999\n", 10_000, populationSeed), 1)); got < least {
			t.Errorf("%s: %v came out, and the least real reading is %v", name, got, least)
		}
	}
}

func TestHeavyTailsLoseNothingOnAverage(t *testing.T) {
	const tables = 16
	r, errs, ratio := rand.New(rand.NewPCG(populationSeed, 1)), 0.0, 0.0
	for range tables {
		real, made, se := claimTotals(t, r)
		errs, ratio = errs+(made-real)/se, ratio+made/real/tables
	}
	if math.Abs(errs) > 4*math.Sqrt(tables) {
		t.Errorf("totals are %.3f of the tables' on average", ratio)
	}
}
