package rules_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// found describes the rules of a numeric table whose columns are a, b, c and so on.
func found(t *testing.T, rows int, row func() []float64) (described []string) {
	var columns []table.Column
	for range rows {
		for j, v := range row() {
			if j == len(columns) {
				columns = append(columns, table.Column{Name: string(rune('a' + j)), Kind: table.Number})
			}
			columns[j].Values = append(columns[j].Values, v)
		}
	}
	var ranked []forest.Column
	for _, c := range columns {
		ranked = append(ranked, forest.NewColumn(c.Values))
	}
	all, err := rules.Find(t.Context(), columns, ranked)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range all {
		described = append(described, rule.Describe(columns))
	}
	return described
}

func TestFindsEachKind(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	cents := func() float64 { return float64(r.IntN(10000) - 5000) }
	gappy := func(v float64, share float64) float64 {
		if r.Float64() < share {
			return math.NaN()
		}
		return v
	}
	for want, row := range map[string]func() []float64{
		"a determines b":               func() []float64 { a := r.IntN(12); return []float64{float64(a), gappy(float64(a*a%7), 0.2)} },
		"a and b are missing together": func() []float64 { a := gappy(cents(), 0.04); return []float64{a, 0*a + cents()} },
		"b >= a":                       func() []float64 { a := cents(); return []float64{a, a + float64(r.IntN(9))} },
		"d = a + b - c": func() []float64 {
			a, b, c := cents(), 2*cents(), 3*cents()
			return []float64{a / 100, b / 100, c / 100, (a + b - c) / 100}
		},
		"c = b × a":        func() []float64 { a, b := float64(1+r.IntN(6)), cents(); return []float64{a, b / 100, a * b / 100} },
		"b = -2 × a + 100": func() []float64 { a := cents(); return []float64{a, 100 - 2*a} },
		"c = a + b": func() []float64 {
			a, b := cents(), 2*cents()
			return []float64{gappy(a, 0.6), gappy(b, 0.6), gappy(a+b, 0.6), gappy(cents(), 0.5)}
		},
	} {
		if got := found(t, 400, row); !slices.Equal(got, []string{want}) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestIndependentColumnsYieldNoRule(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		got := found(t, 3+r.IntN(80), func() []float64 {
			return []float64{r.Float64(), 0.9 + r.Float64(), float64(r.IntN(2)), float64(r.IntN(20) / 19), float64(r.IntN(20) / 19), float64(r.IntN(25)), 7}
		})
		if len(got) > 0 {
			t.Errorf("seed %d: found %q", seed, got)
		}
	}
}

func TestRepeatedRecordsAreNoEvidence(t *testing.T) {
	for _, repeats := range []int{3, 8} {
		r, n := rand.New(rand.NewPCG(1, 0)), 0
		var record []float64
		got := found(t, 600, func() []float64 {
			if n++; n%repeats == 1 {
				record = []float64{r.Float64(), r.Float64(), float64(r.IntN(3))}
			}
			return record
		})
		if len(got) > 0 {
			t.Errorf("with each record %d times, found %q", repeats, got)
		}
	}
}

func TestASmallGapShowsAnOrderInFewRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	got := found(t, 12, func() []float64 { a := r.IntN(900); return []float64{float64(a), float64(a + 1 + r.IntN(5))} })
	if !slices.Equal(got, []string{"b > a"}) {
		t.Errorf("found %q", got)
	}
}

func TestADateTakesItsNeighboursAlong(t *testing.T) {
	const day = 86400
	date := table.Column{Kind: table.Date}
	keeper := rules.NewKeeper([]rules.Rule{
		{Kind: rules.Order, Target: 1, Sources: []int{0}, Offset: 3 * day},
		{Kind: rules.Order, Target: 2, Sources: []int{1}, Offset: 3 * day},
	}, []table.Column{date, date, date}, false)
	row := []float64{50 * day, 1 * day, 3 * day}
	if !keeper.Move(row, make([]bool, 3), 0, 0) || !slices.Equal(row, []float64{50 * day, 51 * day, 53 * day}) {
		t.Errorf("the row became %v", row)
	}
	if keeper.Move([]float64{50 * day, 1 * day, 3 * day}, []bool{false, false, true}, 0, 0) {
		t.Error("a date moved away from a fixed one")
	}
}
