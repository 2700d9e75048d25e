package generator

import (
	"math"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

func TestSweepsMoveCellsAndKeepTheDistributionAndTheRules(t *testing.T) {
	const rows, many = 1500, 4000
	r := newRandom()
	real := rowsOf(rows, func() []float64 {
		group, z := float64(r.IntN(3)/2), r.NormFloat64()
		net, tax := math.Round(5000+400*group+500*z), math.Round(900+100*z+100*r.NormFloat64())
		return []float64{group, net, tax, net + tax}
	})
	d := fitted(t, "lwww", real)
	opened := sampled(t, d, many, Request{})
	for _, sweeps := range []int{1, 8} {
		swept := sampled(t, d, many, Request{Sweeps: sweeps})
		moved := make([]float64, 4)
		for i, row := range swept {
			if row[1]+row[2] != row[3] {
				t.Fatalf("%d sweeps: %v breaks the sum", sweeps, row)
			}
			for j := range row {
				if math.Abs(row[j]-opened[i][j]) > []float64{0, 100, 30, 100}[j] {
					moved[j] += 1.0 / many
				}
			}
		}
		for j, share := range moved {
			if share < 0.2 {
				t.Errorf("%d sweeps: only %.2f of the cells of column %d have moved far", sweeps, share, j)
			}
		}
		if copies := shareOf(swept, among(real)); copies > 0.01 {
			t.Errorf("%d sweeps: %.3f of rows are copies", sweeps, copies)
		}
		for name, event := range map[string]func(row []float64) bool{
			"in the group":           func(row []float64) bool { return row[0] == 1 },
			"low in tax":             func(row []float64) bool { return row[2] < 750 },
			"high in total":          func(row []float64) bool { return row[3] > 6700 },
			"in the group, and high": func(row []float64) bool { return row[0] == 1 && row[1] > 5400 },
			"high in net and in tax": func(row []float64) bool { return row[1] > 5130 && row[2] > 900 },
		} {
			got, want := shareOf(swept, event), shareOf(real, event)
			if math.Abs(got-want) > 4*math.Hypot(standardError(want, rows), standardError(want, many)) {
				t.Errorf("%d sweeps: %.3f of rows are %s, and %.3f in the table", sweeps, got, name, want)
			}
		}
	}
}

func TestSweepsLeaveAloneAColumnThatTheyWouldBend(t *testing.T) {
	const rows, many = 1500, 6000
	r := newRandom()
	d := fitted(t, "nn", rowsOf(rows, func() []float64 { return []float64{r.NormFloat64(), r.NormFloat64()} }))
	full, err := d.whole.fullConditionals(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	j := d.whole.recoding.Steps[0].Column
	full[0] = sweep.Each(func(c *sweep.Chains, i int32) { d.whole.table.Set(c, i, j, c.Row(i)[j]+0.2) })
	above := shareOf(sampled(t, d, many, Request{Sweeps: 4}), func(row []float64) bool { return row[j] > 0 })
	if math.Abs(above-0.5) > 4*standardError(0.5, rows) {
		t.Errorf("%.3f of the column is above its mean", above)
	}
}
