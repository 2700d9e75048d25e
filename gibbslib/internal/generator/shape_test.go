package generator

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// The columns are independent, so whatever a member's other cells tell about the last is memory.
func TestEachLimitOnTreesMakesThemRememberLess(t *testing.T) {
	const rows, width, times = 2000, 3, 100
	r := newRandom()
	scales, err := newScales(t.Context(), columnsOf("nnl", rowsOf(rows, func() []float64 {
		return []float64{r.Float64(), r.Float64(), float64(r.IntN(2))}
	})))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scales {
		s.Smooth(nil, 0)
	}
	tab, every := conditional.NewTable(scales), random.Sequence(rows)
	memory := func(shape conditional.Shape) (correlation float64) {
		d, err := conditional.FitDonors(t.Context(), tab, conditional.Task{Column: 2, Predictors: []int{0, 1}, Rows: every, Seed: testSeed}, shape)
		if err != nil {
			t.Fatal(err)
		}
		c, drawn := &sweep.Chains{}, make([]float64, rows)
		(&plan{width: width}).seed(c, 0, rows)
		for range times {
			for _, i := range every {
				copy(c.RowLevels(i), tab.Levels(i))
			}
			d.Draw(c, every)
			for _, i := range every {
				drawn[i] = c.Row(i)[2]
			}
			correlation += stat.Correlation(drawn, scales[2].Values, nil) / times
		}
		return correlation
	}
	usual := memory(shapeFor(rows, width))
	for name, lift := range map[string]func(*conditional.Shape){
		"the share of rows": func(s *conditional.Shape) { s.Share = 1 },
		"evidence":          func(s *conditional.Shape) { s.Evidence = 0 },
		"the least leaf":    func(s *conditional.Shape) { s.MinLeaf = 1 },
	} {
		shape := shapeFor(rows, width)
		lift(&shape)
		without := memory(shape)
		if without < usual+2/math.Sqrt(rows*times) {
			t.Errorf("draws correlate with members' own cells by %.3f, and by %.3f without %s", usual, without, name)
		}
	}
}
