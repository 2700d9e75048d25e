package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
)

func TestGivenMatchesTheGaussianConditional(t *testing.T) {
	model := modelOf(t, madeUp("x,y", 10000, func(r *rand.Rand) string {
		x := r.NormFloat64()
		return fmt.Sprintf("%.4f,%.4f", x, 0.8*x+0.6*r.NormFloat64())
	}))
	// Past 1, x has the mean φ(1)/(1-Φ(1)) = 1.525 and the variance 0.199.
	for given, want := range map[string]struct{ mean, sd, rows float64 }{
		"x=1":    {0.8, 0.6, 130},
		"x=-1.5": {-1.2, 0.6, 130},
		"x=2.8":  {2.24, 0.6, 130},
		"x>=1":   {0.8 * 1.525, math.Sqrt(0.36 + 0.64*0.199), 1590},
	} {
		out := ok(model.Sample(t.Context(), 4000, gibbslib.SampleOptions{Given: []string{given}}))
		mean, sd := stat.MeanStdDev(out.Col("y").Float(), nil)
		if se := want.sd / math.Sqrt(want.rows); math.Abs(mean-want.mean) > 3*se || math.Abs(sd-want.sd) > 3*se/math.Sqrt2 {
			t.Errorf("given %s, y has the mean %.3f and sd %.3f, want %+v", given, mean, sd, want)
		}
	}
}

func TestGivenKeepsAWeakDependence(t *testing.T) {
	real := madeUp("group,flag,a,b", 8000, func(r *rand.Rand) string {
		group, chance := "common", 0.1
		if r.IntN(20) == 0 {
			group, chance = "rare", 0.2
		}
		return fmt.Sprintf("%s,%t,%.3f,%.3f", group, r.Float64() < chance, r.Float64(), r.Float64())
	})
	flagged := func(row []string) bool { return row[0] == "rare" && row[1] == "true" }
	want := shareOf(cellsOf(real), flagged) / shareOf(cellsOf(real), func(row []string) bool { return row[0] == "rare" })
	got := shareOf(cellsOf(csvOf(t, modelOf(t, real), 8000, gibbslib.SampleOptions{Given: []string{"group=rare"}})), flagged)
	if math.Abs(got-want) > 0.02 {
		t.Errorf("%.3f of the rare group is flagged, and %.3f in the table", got, want)
	}
}

func TestEveryRowMeetsItsConditionsAndTheRules(t *testing.T) {
	real := madeUp(shopHeader, 1000, shop)
	model := modelOf(t, real)
	for given, meets := range map[string]func(row []string) bool{
		"plan=max&net<40":   func(r []string) bool { return r[0] == "max" && numberOf(r[5]) < 40 },
		"fee = 5":           func(r []string) bool { return r[1] == "5" },
		"plan!=free":        func(r []string) bool { return r[0] != "free" },
		"total=61.17":       func(r []string) bool { return r[7] == "61.17" },
		"total>125":         func(r []string) bool { return numberOf(r[7]) > 125 },
		"tax>=2&tax<=2.1":   func(r []string) bool { return numberOf(r[6]) >= 2 && numberOf(r[6]) <= 2.1 },
		"end=2021-03-04":    func(r []string) bool { return r[3] == "2021-03-04" },
		"day=Monday&tax=1":  func(r []string) bool { return r[4] == "Monday" && r[6] == "1.00" },
		"discount=":         func(r []string) bool { return r[8] == "" },
		"discount!=&net<20": func(r []string) bool { return r[8] != "" && numberOf(r[5]) < 20 },
	} {
		rows := cellsOf(csvOf(t, model, 500, gibbslib.SampleOptions{Given: strings.Split(given, "&")}))
		if len(rows) != 500 || shareOf(rows, meets) != 1 {
			t.Errorf("given %s: %d rows, of which %.3f meet it", given, len(rows), shareOf(rows, meets))
		}
		if shareOf(rows, func(row []string) bool { return strings.Contains(real, strings.Join(row, ",")+"\n") }) > 0 {
			t.Errorf("given %s: a real row came out", given)
		}
		checkShopRules(t, rows)
	}
}

func TestImpossibleConditionsAreNamed(t *testing.T) {
	model := modelOf(t, madeUp(shopHeader, 300, shop))
	for given, want := range map[string]string{
		"colour=red":      `no column "colour"`,
		"plan=gold":       `no label "gold"`,
		"plan>free":       "no order",
		"plan":            "write a column",
		"net>1000":        `"net>1000"`,
		"net=1000":        `"net=1000"`,
		"net>50&net<40":   `"net>50" and "net<40"`,
		"net=50.123":      "finer than",
		"net=":            `"net="`,
		"net=cheap":       "holds numbers",
		"plan=max&fee=5":  "keep the table's rules",
		"net=90&total=20": "keep the table's rules",
	} {
		if _, err := model.Sample(t.Context(), 100, gibbslib.SampleOptions{Given: strings.Split(given, "&")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("given %s: got %v, want an error with %s", given, err, want)
		}
	}
}

func TestRangeOfDatesKeepsTheirWeekdays(t *testing.T) {
	model := modelOf(t, madeUp("day,amount", 800, func(r *rand.Rand) string {
		return fmt.Sprintf("%s,%.2f", time.Date(2021, 1, 4+7*r.IntN(80)+r.IntN(5), 0, 0, 0, 0, time.UTC).Format(time.DateOnly), 90*r.Float64())
	}))
	for _, row := range cellsOf(csvOf(t, model, 1000, gibbslib.SampleOptions{Given: []string{"day>=2021-09-01"}})) {
		if day := ok(time.Parse(time.DateOnly, row[0])).Weekday(); row[0] < "2021-09-01" || day == time.Saturday || day == time.Sunday {
			t.Fatalf("%s came out, a %s", row[0], day)
		}
	}
}
