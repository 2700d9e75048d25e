package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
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

func TestStraysDoNotExposeTheNextExtreme(t *testing.T) {
	r := rand.New(rand.NewPCG(populationSeed, 0))
	text := madeUp("age,height", 400, func(*rand.Rand) string { return fmt.Sprintf("%d,%.2f", 20+r.IntN(50), 170+5*r.NormFloat64()) })
	if got := slices.Max(numbersIn(imitated(t, text+"30,195.55\n40,1720\n50,1810\n", 20_000, populationSeed), 1)); got > 194 {
		t.Errorf("%v came out, and one person is 195.55 tall", got)
	}
}

func TestFewValuesAreKeptUnseenOrNoted(t *testing.T) {
	r := rand.New(rand.NewPCG(populationSeed, 0))
	text := madeUp("age,claim,code,award", 40, func(*rand.Rand) string { return fmt.Sprintf("%d,0,%d.5,", 20+r.IntN(50), r.IntN(2)) })
	text += "30,410,0.5,777\n31,650,1.5,\n32,1220,7.5,\n33,905,1.5,\n"
	rows := imitated(t, text, 4400, populationSeed)
	if mean := stat.Mean(numbersIn(rows, 1), nil); math.Abs(mean/(3185.0/44)-1) > 0.15 {
		t.Errorf("the mean claim is %.1f", mean)
	}
	if shareOf(rows, func(row []string) bool { return row[2] == "7.5" || row[3] != "" }) > 0 {
		t.Error("one row's code or award came out")
	}
	if notes := strings.Join(modelOf(t, text).Notes(), "\n"); !strings.Contains(notes, `"code": 1 value`) || !strings.Contains(notes, `"award": left empty`) {
		t.Errorf("the notes are %q", notes)
	}
}
