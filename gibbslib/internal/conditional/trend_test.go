package conditional_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
)

// In each table the other columns give the last one. Trees that cut one column at a time would blur it.
func TestDrawsFollowTheTrend(t *testing.T) {
	r := newRandom()
	for name, c := range map[string]struct {
		kinds string
		shape conditional.Shape
		row   func() []float64
		miss  float64 // allowed, as a share of what an independent draw misses by
	}{
		"trees split on it": {"nnnnnnl", fine, func() []float64 {
			x := normals(r, 6)
			return append(x, max(math.Copysign(1, floats.Sum(x)), 0))
		}, 0.45},
		"numbers shift along it": {"nnnn", stump, func() []float64 {
			x := normals(r, 3)
			return append(x, floats.Sum(x))
		}, 0.2},
		"it has squares and products": {"nnnnn", fine, func() []float64 {
			x := normals(r, 4)
			return append(x, x[0]*x[1]+x[2]*x[2]/2-x[3]*x[3]/2)
		}, 0.25},
		"labels have effects in any order": {"lllln", stump, func() []float64 {
			row := make([]float64, 5)
			for j := range 4 {
				label := r.IntN(11)
				row[j], row[4] = float64(label), row[4]+float64(label*label*label%11)+r.Float64()
			}
			return row
		}, 0.45},
	} {
		tab, fresh := tableOf(c.kinds, rowsOf(2000, c.row)), rowsOf(2000, c.row)
		want := lastOf(fresh)
		miss := rootMeanSquare(redrawn(tab, fitDonors(t, tab, c.shape), fresh, 0), want) / (math.Sqrt2 * stat.StdDev(want, nil))
		if !(miss < c.miss) {
			t.Errorf("%s: draws miss by %.2f of what independent ones would", name, miss)
		}
	}
}

// Two draws for the same row agree as far as the row moves them. A regression on
// noise explains its terms' share of the rows, and draws should follow little of that.
func TestDrawsIgnoreATrendThatIsNoise(t *testing.T) {
	const tables, rows, terms = 48, 160, 16
	r, agreement := newRandom(), 0.0
	row := func() []float64 { return normals(r, terms+1) }
	fresh := rowsOf(1000, row)
	for range tables {
		tab := tableOf(strings.Repeat("n", terms+1), rowsOf(rows, row))
		d := fitDonors(t, tab, stump)
		agreement += stat.Correlation(redrawn(tab, d, fresh, 0), redrawn(tab, d, fresh, 1), nil) / tables
	}
	if byChance := float64(terms) / rows; agreement > byChance/2 {
		t.Errorf("unrelated columns explain %.3f of the draws", agreement)
	}
}
