package rules_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

var seed uint64 = 1

// find makes a table whose columns are a, b, c and so on, and returns it with its
// rules. The columns are numbers, but for the first ones if kinds are given.
func find(t *testing.T, rows int, row func() []float64, kinds ...table.Kind) (columns []table.Column, all []*rules.Rule) {
	columns, ranked := tabletest.Numbers(rows, row, kinds...)
	for j, c := range columns {
		if columns[j].Precision = spelling.NumberPrecision(c.Values, false); c.Kind == table.Date {
			columns[j].Precision = spelling.DatePrecision(c.Values, c.Look.Date)
		}
		for k := 0; c.Kind == table.Category && k <= int(slices.Max(c.Values)); k++ {
			columns[j].Labels = append(columns[j].Labels, strconv.Itoa(k))
		}
	}
	all, err := rules.Find(t.Context(), columns, ranked)
	if err != nil {
		t.Fatal(err)
	}
	return columns, all
}

// found describes the rules that find returns.
func found(t *testing.T, rows int, row func() []float64, kinds ...table.Kind) (described []string) {
	columns, all := find(t, rows, row, kinds...)
	for _, rule := range all {
		described = append(described, rule.Describe(columns))
	}
	return described
}

func TestFindsEachKind(t *testing.T) {
	var r *rand.Rand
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
		"a, c and d are missing together": func() []float64 {
			a := gappy(cents(), 0.04)
			return []float64{a, gappy(cents(), 0.04), 0*a + cents(), 0*a + cents()}
		},
		"b >= a": func() []float64 { a := cents(); return []float64{a, a + float64(r.IntN(9))} },
		"d = a + b - c": func() []float64 {
			a, b, c := cents(), 2*cents(), 3*cents()
			return []float64{a / 100, b / 100, c / 100, (a + b - c) / 100}
		},
		"c = a × b":       func() []float64 { a, b := float64(1+r.IntN(6)), cents(); return []float64{a, b / 100, a * b / 100} },
		"b = 100 - 2 × a": func() []float64 { a := cents(); return []float64{a, 100 - 2*a} },
	} {
		r = rand.New(rand.NewPCG(seed, 0))
		if got := found(t, 2000, row); !slices.Equal(got, []string{want}) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestIndependentColumnsYieldNoRule(t *testing.T) {
	for trial := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, trial))
		got := found(t, 3+r.IntN(80), func() []float64 {
			return []float64{r.Float64(), 0.9 + r.Float64(), float64(r.IntN(2)), float64(r.IntN(20) / 19), float64(r.IntN(20) / 19), float64(r.IntN(25)), 7}
		})
		if len(got) > 0 {
			t.Errorf("trial %d: found %q", trial, got)
		}
	}
}

func TestRepeatedRecordsAreNoEvidence(t *testing.T) {
	for _, repeats := range []int{3, 8} {
		r, n := rand.New(rand.NewPCG(seed, 0)), 0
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
	r := rand.New(rand.NewPCG(seed, 0))
	got := found(t, 12, func() []float64 { a := r.IntN(900); return []float64{float64(a), float64(a + 1 + r.IntN(5))} })
	if !slices.Equal(got, []string{"b > a"}) {
		t.Errorf("found %q", got)
	}
}

func TestAnOrderKnowsItsGaps(t *testing.T) {
	r := rand.New(rand.NewPCG(seed, 0))
	for _, c := range []struct{ least, widest, most float64 }{{0, 8, 8}, {2, 5, 5}, {3, 903, math.Inf(1)}} {
		_, got := find(t, 400, func() []float64 {
			a := float64(r.IntN(1000))
			return []float64{a, a + c.least + (c.widest-c.least)*float64(r.IntN(5))/4}
		})
		got = slices.DeleteFunc(got, func(r *rules.Rule) bool { return r.Kind != rules.Order })
		if len(got) != 1 || got[0].Least != c.least || got[0].Most != c.most {
			t.Errorf("gaps of %v to %v: found %+v", c.least, c.widest, got)
		}
	}
}

func TestAPartOfADateCanBeAKey(t *testing.T) {
	for want, part := range map[string]func(time.Time) int{
		"the year of a determines b":    time.Time.Year,
		"the month of a determines b":   func(d time.Time) int { return int(d.Month()) },
		"the day of a determines b":     time.Time.Day,
		"the weekday of a determines b": func(d time.Time) int { return int(d.Weekday()) },
		"the hour of a determines b":    time.Time.Hour,
	} {
		r := rand.New(rand.NewPCG(seed, 0))
		got := found(t, 400, func() []float64 {
			date := r.Int64N(2e8)
			return []float64{float64(date), float64(part(time.Unix(date, 0).UTC()) % 3)}
		}, table.Date)
		if !slices.Equal(got, []string{want}) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestRowsThatACrowdSharesAreEvidence(t *testing.T) {
	r := rand.New(rand.NewPCG(seed, 0))
	got := found(t, 200, func() []float64 { a := r.IntN(4); return []float64{float64(a), float64(10 + a%2)} })
	if !slices.Equal(got, []string{"a determines b"}) {
		t.Errorf("found %q", got)
	}
}

func TestOneRecordsGapsAreNoRule(t *testing.T) {
	r, n := rand.New(rand.NewPCG(seed, 0)), 0
	got := found(t, 50, func() []float64 {
		if n++; n <= 4 {
			return []float64{math.NaN(), math.NaN(), 0.5}
		}
		return []float64{r.Float64(), r.Float64(), r.Float64()}
	})
	if len(got) > 0 {
		t.Errorf("found %q", got)
	}
}

func TestASumShowsInAFewCompleteRows(t *testing.T) {
	r, n := rand.New(rand.NewPCG(seed, 0)), 0
	got := found(t, 1000, func() []float64 {
		a, b := float64(r.IntN(2000)-1000), float64(r.IntN(3000)-1500)
		row := []float64{a, b, a + b}
		if n++; n > 15 {
			row[r.IntN(3)] = math.NaN()
		}
		return row
	})
	if !slices.Contains(got, "c = a + b") {
		t.Errorf("found %q", got)
	}
}
