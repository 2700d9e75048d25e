package conditional_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
)

func is(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// coins returns 0s and 1s.
func coins(r *rand.Rand, n int) (values []float64) {
	for range n {
		values = append(values, float64(r.IntN(2)))
	}
	return values
}

// Each effect is weak, about six standard errors, and lies among stronger ones and noise.
// Its size is the covariance of a term with a trait of the last column.
func TestWeakEffectsKeepTheirSize(t *testing.T) {
	const tables, rows, copies = 8, 2000, 4
	r := newRandom()
	itself := func(y float64) float64 { return y }
	for _, c := range []struct {
		name, kinds string
		row         func() []float64
		term        func(x []float64) float64
		trait       func(y float64) float64
	}{
		{"two labels with no effect alone", strings.Repeat("l", 12) + "n", func() []float64 {
			x := coins(r, 12)
			return append(x, 0.3*(x[2]+x[3]+x[4]+x[5]+x[6])+0.28*is(x[0] == x[1])+r.NormFloat64())
		}, func(x []float64) float64 { return is(x[0] == x[1]) }, itself},
		{"one class has a slope", "l" + strings.Repeat("n", 9), func() []float64 {
			x := append([]float64{float64(r.IntN(5))}, normals(r, 8)...)
			return append(x, 0.4*x[2]+0.33*(is(x[0] == 2)-0.2)*x[1]+r.NormFloat64())
		}, func(x []float64) float64 { return (is(x[0] == 2) - 0.2) * x[1] }, itself},
		{"on one of three classes", strings.Repeat("l", 21), func() []float64 {
			x := coins(r, 20)
			if r.Float64() < 0.15+0.13*(x[0]+x[1]+x[2]) {
				return append(x, 1)
			}
			return append(x, 2*is(r.Float64() < 0.3+0.4*x[3]))
		}, func(x []float64) float64 { return x[0] }, func(y float64) float64 { return is(y == 1) }},
		{"on the spread", "l" + strings.Repeat("n", 9), func() []float64 {
			x := append(coins(r, 1), normals(r, 8)...)
			return append(x, 0.3*(x[1]+x[2])+(1+0.28*x[0])*r.NormFloat64())
		}, func(x []float64) float64 { return x[0] }, math.Abs},
	} {
		var real, drawn float64
		size := func(rows [][]float64, cells []float64) float64 {
			var terms, traits []float64
			for i, row := range rows {
				terms, traits = append(terms, c.term(row)), append(traits, c.trait(cells[i]))
			}
			return stat.Covariance(terms, traits, nil)
		}
		for stream := range uint64(tables) {
			// New rows, or trees that knew the training rows by heart would pass.
			training, fresh := rowsOf(rows, c.row), rowsOf(copies*rows, c.row)
			tab := tableOf(c.kinds, training)
			real += size(training, lastOf(training))
			drawn += size(fresh, redrawn(tab, conditional.Dealt{Donors: fitDonors(t, tab, fine)}, fresh, stream))
		}
		if kept := drawn / real; !(math.Abs(kept-1) < 0.17) {
			t.Errorf("%s: the effect keeps %.2f of its size", c.name, kept)
		}
	}
}

// One person alone has both of two rare labels, and a far value.
func TestTrendHasNoTermForOnePerson(t *testing.T) {
	const each = 15
	r := newRandom()
	rows := rowsOf(2000, func() []float64 { return []float64{0, 0, r.NormFloat64()} })
	for k := range each {
		rows[1+k][0], rows[1+each+k][1] = 1, 1
	}
	rows[0] = []float64{1, 1, 3.5}
	tab := tableOf("lln", rows)
	if mean := stat.Mean(redrawn(tab, fitDonors(t, tab, stump), slices.Repeat(rows[:1], 500), 0), nil); mean > 1.75 {
		t.Errorf("draws for that person's labels have the mean %.2f", mean)
	}
}
