package rules_test

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func TestSummarise(t *testing.T) {
	labels := []table.Kind{table.Category, table.Category, table.Category}
	for want, c := range map[string]recipe{
		`b >= the date of a`: {kinds: twoDates, row: func(r source) []float64 {
			due := day * r.whole(18000, 18700)
			return []float64{due + day - r.whole(1, 5*day), due}
		}},
		`b >= a, in 9[6-9]% of rows`: {kinds: twoDates, row: func(r source) []float64 {
			a := r.whole(0, 1000)
			return []float64{day * a, day * (a + r.either(0.025, -r.whole(1, 300), r.whole(0, 600)))}
		}},
		`no row has a "0" and b "1"`: {kinds: labels[:2], row: func(r source) []float64 {
			a := r.whole(0, 1)
			return []float64{a, r.either(0.2, a, 0), r.amount()}
		}},
		`no row has a "0" and b present \(one of 2 such pairs\)`: {kinds: label, row: func(r source) []float64 {
			a := r.whole(0, 1)
			return []float64{a, r.either(a, r.amount(), math.NaN())}
		}},
		`a and b determine c(; .*no row has.*)?`: {kinds: labels, row: func(r source) []float64 {
			a, b := r.whole(0, 6), r.either(0.1, 1, 0)
			return []float64{a, b, r.either(max(b, a-4), 0, 1), r.amount()}
		}},
		`the range of b determines a`: {kinds: label, row: func(r source) []float64 {
			b := r.amount()
			return []float64{min(math.Floor(b/30), 3), b}
		}},
		// Three columns that stand for each other take one line, and not six.
		`a determines b and c`: {kinds: labels, row: func(r source) []float64 { a := r.whole(0, 5); return []float64{a, 5 - a, a, r.amount()} }},
		// The order of the outer two goes without saying.
		`. >= .; . >= .`: {row: func(r source) []float64 {
			a := r.whole(0, 3000)
			b := a + r.whole(0, 90)
			return []float64{a, b, b + r.whole(0, 90)}
		}},
		// A month is at least its quarter, by an accident of the numbering.
		``: {row: func(r source) []float64 {
			a := r.whole(1, 12)
			return []float64{a, max(math.Ceil(a/3)-r.whole(0, 1), 1), r.amount()}
		}},
	} {
		columns, all := c.find(t)
		if got := strings.Join(rules.Summarise(all, columns), "; "); !regexp.MustCompile("^" + want + "$").MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestTheTailOfACorrelationIsNoOrder(t *testing.T) {
	_, all := recipe{row: func(r source) []float64 {
		a := 50 + 10*r.NormFloat64()
		return []float64{round(a, 2), round(a+2+r.NormFloat64(), 2)}
	}}.find(t)
	if len(all) > 0 {
		t.Errorf("found %+v", all[0])
	}
}

func TestManyIndependentColumnsYieldNoRule(t *testing.T) {
	columns, all := recipe{kinds: []table.Kind{table.Date, table.Date, table.Category, table.Category}, row: func(r source) []float64 {
		row := []float64{day * r.whole(0, 900), r.whole(0, 900*day), math.Floor(30 * r.Float64() * r.Float64()), r.whole(0, 40)}
		for range 4 {
			row = append(row, r.amount(), r.whole(0, 100), r.whole(1, 5), r.either(0.9, 0, r.amount()), r.either(0.3, math.NaN(), r.NormFloat64()))
		}
		return row
	}}.find(t)
	for _, rule := range all {
		if rule.Kind != rules.Order || rule.Telling {
			t.Errorf("found %q", rule.Describe(columns))
		}
	}
}
