package rules_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

var (
	sum     = rules.Rule{Kind: rules.Sum, Target: 1, Sources: []int{0, 2}, Weights: []float64{2, -0.5}, Offset: 10}
	product = rules.Rule{Kind: rules.Product, Target: 0, Sources: []int{1, 2}}
)

func TestSolveGivesEachCellFromTheOthers(t *testing.T) {
	for _, c := range []struct {
		rule rules.Rule
		row  []float64
	}{{sum, []float64{3, 12, 8}}, {product, []float64{-10, 2.5, -4}}} {
		for j, want := range c.row {
			row := slices.Clone(c.row)
			row[j] = math.NaN()
			if got := c.rule.Solve(row, j); got != want {
				t.Errorf("%v: got %v, want %v", row, got, want)
			}
			if other := (j + 1) % len(row); !math.IsNaN(c.rule.Solve(row, other)) {
				t.Errorf("%v: cell %d was solved from a missing one", row, other)
			}
		}
	}
	if got := product.Solve([]float64{6, 0, 1}, 2); !math.IsInf(got, 0) {
		t.Errorf("6 / 0 = %v", got)
	}
}

func TestBalances(t *testing.T) {
	for name, c := range map[string]struct {
		rule rules.Rule
		row  []float64
		want bool
	}{
		"a sum with rounding error":     {sum, []float64{0.1, 0.2, 20}, true},
		"a large sum off by a cent":     {sum, []float64{1e9, 2e9 + 10.01, 0}, false},
		"a sum that lacks a source":     {sum, []float64{math.NaN(), 1, 1}, true},
		"a product with rounding error": {product, []float64{0.3, 0.1, 3}, true},
		"a tiny product that is wrong":  {product, []float64{2e-20, 1e-10, 1e-10}, false},
		"a product that is missing":     {product, []float64{math.NaN(), 1, 1}, true},
	} {
		if got := c.rule.Balances(c.row); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
