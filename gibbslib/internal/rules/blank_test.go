package rules_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// blanksOfLast describes where the last of some made-up columns is blank by design.
func blanksOfLast(t *testing.T, names []string, rows int, row func() []float64) (wheres []string) {
	t.Helper()
	columns, ranked := make([]table.Column, len(names)), make([]forest.Column, len(names))
	for range rows {
		for j, v := range row() {
			columns[j].Values = append(columns[j].Values, v)
		}
	}
	for j, name := range names {
		columns[j].Name, columns[j].Kind, ranked[j] = name, table.Number, forest.NewColumn(columns[j].Values)
		columns[j].Precision = spelling.NumberPrecision(columns[j].Values, false)
	}
	blanks, err := rules.FindBlanks(t.Context(), columns, ranked)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range blanks[len(names)-1] {
		wheres = append(wheres, b.Describe(columns))
	}
	slices.Sort(wheres)
	return wheres
}

func unless(blank bool, v float64) float64 {
	if blank {
		return math.NaN()
	}
	return v
}

func TestBlanksByDesignAreFound(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	lost := func(share float64) bool { return r.Float64() < share }
	for name, c := range map[string]struct {
		rows int
		row  func(a, b int) (gate, other float64, blank bool) // a and b are from 0 to 59
		want []string
	}{
		"a short table": {100, func(a, b int) (float64, float64, bool) { return float64(a % 2), float64(b), a%2 == 0 || lost(0.03) }, []string{"gate is 0"}},
		"some codes":    {600, func(a, b int) (float64, float64, bool) { return float64(a % 6), float64(b), a%3 == 1 || lost(0.2) }, []string{"gate is 1 or 4"}},
		"children":      {900, func(a, b int) (float64, float64, bool) { return float64(a), float64(b), a < 18 || lost(0.2) }, []string{"gate < 18"}},
		"the retired":   {900, func(a, b int) (float64, float64, bool) { return float64(a), float64(b), a >= 45 || lost(0.2) }, []string{"gate >= 45"}},
		"a gappy gate":  {600, func(a, b int) (float64, float64, bool) { return unless(lost(0.3), float64(a%2)), float64(b), a%2 == 0 }, []string{"gate is 0"}},
		"a few slips":   {9000, func(a, b int) (float64, float64, bool) { return float64(a % 2), float64(b), a%2 == 0 && !lost(0.001) }, []string{"gate is 0"}},
		"a question after a question": {900, func(a, b int) (float64, float64, bool) {
			return float64(a % 2), unless(a%2 == 0, float64(b%2)), a%2 == 0 || b%2 == 1 || lost(0.1)
		}, []string{"gate is 0", "other is 1"}},
		"a seldom answered question": {400, func(a, b int) (float64, float64, bool) {
			return float64(a % 2), unless(a%2 == 0, float64(b)), a%2 == 0 || lost(0.85)
		}, []string{"gate is 0"}},
		"two codes at once": {900, func(a, b int) (float64, float64, bool) {
			return float64(a % 2), float64(b % 3), a%2 == 0 && b%3 == 1 || lost(0.1)
		}, []string{"other is 1 and gate is 0"}},
		"a code and a cut at once": {2000, func(a, b int) (float64, float64, bool) {
			return float64(a % 2), float64(b), a%2 == 0 && b >= 40 || lost(0.1)
		}, []string{"gate is 0 and other >= 40"}},
		"gaps that come together": {900, func(a, b int) (float64, float64, bool) { return unless(a < 20, float64(b%2)), float64(b), a < 20 }, nil},
	} {
		got := blanksOfLast(t, []string{"gate", "other", "answer"}, c.rows, func() []float64 {
			gate, other, blank := c.row(r.IntN(60), r.IntN(60))
			return []float64{gate, other, unless(blank, r.NormFloat64())}
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUnevenGapsAreNoDesign(t *testing.T) {
	const tables, mostAlarms = 100, 4 // which a rate of 1 in 100 passes once in 300 runs
	r := rand.New(rand.NewPCG(3, 4))
	for name, chance := range map[string]func(x float64, group int) float64{
		"a slope":             func(x float64, _ int) float64 { return 1 / (1 + math.Exp(1-2*x)) },
		"a steep slope":       func(x float64, _ int) float64 { return 1 / (1 + math.Exp(2-4*x)) },
		"one lax group":       func(_ float64, group int) float64 { return []float64{0.85, 0.05}[min(group, 1)] },
		"a slope and a group": func(x float64, group int) float64 { return 1 / (1 + math.Exp(2*float64(min(group, 1))-1-2*x)) },
		"lax groups":          func(_ float64, group int) float64 { return 0.5 + 0.1*float64(group) },
	} {
		for _, rows := range []int{200, 2000} {
			alarms := 0
			for range tables {
				alarms += len(blanksOfLast(t, []string{"x", "group", "answer"}, rows, func() []float64 {
					x, group := r.NormFloat64(), r.IntN(5)
					return []float64{x, float64(group), unless(r.Float64() < chance(x, group), x)}
				}))
			}
			t.Log(name, rows, alarms)
			if alarms > mostAlarms {
				t.Errorf("%s in %d rows: %d false alarms in %d tables", name, rows, alarms, tables)
			}
		}
	}
}
