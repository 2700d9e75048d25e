package rules_test

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const day = 86400

var round = spelling.RoundTo

// A source is the randomness of a table.
type source struct{ *rand.Rand }

func (r source) whole(from, to int) float64 { return float64(from + r.IntN(to-from+1)) }
func (r source) amount() float64            { return round(40*math.Exp(0.7*r.NormFloat64()), 2) }

func (r source) either(chance, a, b float64) float64 {
	if r.Float64() < chance {
		return a
	}
	return b
}

type recipe struct {
	row   func(r source) []float64
	kinds []table.Kind
}

func (c recipe) find(t *testing.T) ([]table.Column, []*rules.Rule) {
	r := source{rand.New(rand.NewPCG(seed, 0))}
	return find(t, 1500, func() []float64 { return c.row(r) }, c.kinds...)
}

var (
	twoDates = []table.Kind{table.Date, table.Date}
	label    = []table.Kind{table.Category}
)

func age(born, seen float64) float64 {
	from, to := time.Unix(int64(born), 0).UTC(), time.Unix(int64(seen), 0).UTC()
	years := to.Year() - from.Year()
	if to.Format("0102") < from.Format("0102") {
		years--
	}
	return float64(years)
}

// formulas are keyed by a pattern for the first rule that is found.
var formulas = map[string]recipe{
	`c = 10000 × a / b\^2, rounded`: {row: func(r source) []float64 {
		a, b := r.whole(500, 1100)/10, r.whole(150, 200)
		return []float64{a, b, round(a/b/b*1e4, 1)}
	}},
	`d = a × b - a × b × c, rounded`: {row: func(r source) []float64 {
		a, b, c := r.whole(1, 9), r.amount(), r.whole(0, 6)*5/100
		return []float64{a, b, c, round(a*b*(1-c), 2)}
	}},
	`d = a × b \+ c`: {row: func(r source) []float64 {
		a, b, c := r.whole(1, 9), r.amount(), r.whole(0, 2)*5
		return []float64{a, b, c, round(a*b+c, 2)}
	}},
	`c = 100 × a / \(a \+ b\), rounded`: {row: func(r source) []float64 {
		a, b := r.whole(1, 90), r.whole(1, 60)
		return []float64{a, b, round(100*a/(a+b), 1)}
	}},
	`c = \(a\^2 \+ b\^2\)\^0.5, rounded`: {row: func(r source) []float64 {
		a, b := r.amount(), r.amount()
		return []float64{a, b, round(math.Sqrt(a*a+b*b), 2)}
	}},
	`b = 0.45359\d* × a, rounded`: {row: func(r source) []float64 {
		a := r.whole(900, 2900) / 10
		return []float64{a, round(a*0.45359237, 1)}
	}},
	`b = a / 12, rounded down`: {row: func(r source) []float64 { a := r.whole(0, 5000); return []float64{a, math.Floor(a / 12)} }},
	`. = 100 - . - . - ., to within rounding`: {row: func(r source) []float64 {
		a, b, c, d := r.amount(), r.amount(), r.amount(), r.amount()
		all := (a + b + c + d) / 100
		return []float64{round(a/all, 1), round(b/all, 1), round(c/all, 1), round(d/all, 1)}
	}},
	`c = years from a to b, by the calendar, rounded down`: {kinds: twoDates, row: func(r source) []float64 {
		born, seen := day*r.whole(-9000, 9000), day*r.whole(16000, 19000)
		return []float64{born, seen, age(born, seen)}
	}},
	`c = days from a to b, by their dates`: {kinds: twoDates, row: func(r source) []float64 {
		first, nights := r.whole(18000, 19000), r.whole(1, 14)
		return []float64{day*first + 60*r.whole(0, 1439), day*(first+nights) + 60*r.whole(0, 1439), nights}
	}},
	`d = a \+ b \+ c, in (8[6-9]|9[0-3])% of rows`: {row: func(r source) []float64 {
		a, b, c := r.amount(), r.amount(), r.amount()
		return []float64{a, b, c, r.either(0.1, 3*r.amount(), round(a+b+c, 2))}
	}},
	`b = a, in [12]\d% of rows`: {row: func(r source) []float64 { a := r.amount(); return []float64{a, r.either(0.2, a, r.amount())} }},
	`c = 0.029 × b \+ 0.3, rounded, in \d+% of rows, and in all with a "1"`: {kinds: label, row: func(r source) []float64 {
		a, b := r.whole(0, 2), 9*r.amount()
		if a == 1 {
			return []float64{a, b, round(0.029*b+0.3, 2)}
		}
		return []float64{a, b, r.amount()}
	}},
	`d = c, in \d+% of rows, and in all with (a "0" and b "0"|b "0" and a "0")`: {kinds: []table.Kind{table.Category, table.Category}, row: func(r source) []float64 {
		a, b, c := r.whole(0, 1), r.whole(0, 1), r.amount()
		return []float64{a, b, c, r.either(1-0.8*max(a, b), c, r.amount())}
	}},
}

func TestFindsFormulas(t *testing.T) {
	for want, c := range formulas {
		columns, all := c.find(t)
		if lines := rules.Summarise(all, columns); len(lines) == 0 || !regexp.MustCompile("^"+want+"$").MatchString(lines[0]) {
			t.Errorf("found %q, want %s", lines, want)
		}
	}
}

func TestAResultBalancesAndAStepOffItDoesNot(t *testing.T) {
	for name, c := range formulas {
		_, all := c.find(t)
		rule, r := all[0], source{rand.New(rand.NewPCG(seed, 1))}
		for range 200 {
			row := c.row(r)
			if row[rule.Target] = rule.Result(row, rule.Target); !rule.Balances(row) {
				t.Fatalf("%s: %v does not balance", name, row)
			}
			if row[rule.Target] += 2; rule.Balances(row) {
				t.Fatalf("%s: %v balances", name, row)
			}
			if row[rule.Sources[0]] = math.NaN(); !rule.Balances(row) || !math.IsNaN(rule.Solve(row, rule.Target)) {
				t.Fatalf("%s: %v was judged, though it lacks a cell", name, row)
			}
		}
	}
}

func TestSolveGivesEachCellFromTheOthers(t *testing.T) {
	_, all := formulas[`d = a × b \+ c`].find(t)
	row := []float64{4, 2.5, 5, 15}
	for j, want := range row {
		if got := all[0].Solve(row, j); got != want {
			t.Errorf("cell %d: got %v, want %v", j, got, want)
		}
	}
	if got := all[0].Solve([]float64{0, 1, 5, 15}, 1); !math.IsInf(got, 0) {
		t.Errorf("10 / 0 = %v", got)
	}
}

func TestAFewSlipsAreNotImitated(t *testing.T) {
	n := 0
	_, all := recipe{row: func(r source) []float64 {
		a, b := r.amount(), r.amount()
		if n++; n <= 2 {
			return []float64{a, b, 999}
		}
		return []float64{a, b, round(a+b, 2)}
	}}.find(t)
	if r := all[0]; r.Kind != rules.Equation || !r.Always() || r.Strays != 2 {
		t.Errorf("found %+v", r)
	}
}

func TestACloseRegressionIsNoFormula(t *testing.T) {
	for _, noise := range []float64{0.4, 1, 5} {
		_, all := recipe{row: func(r source) []float64 {
			a, b := r.whole(0, 200), r.whole(0, 200)
			return []float64{a, b, math.Round(0.5*a + 0.25*b + noise*r.NormFloat64())}
		}}.find(t)
		if k := slices.IndexFunc(all, func(r *rules.Rule) bool { return r.Kind == rules.Equation && r.Rounding != rules.Loose }); k >= 0 {
			t.Errorf("with noise of %v, found %+v", noise, all[k])
		}
	}
}
