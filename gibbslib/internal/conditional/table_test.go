package conditional_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var seed uint64 = 1 // of the tables, the fits and the chains

var (
	fine = conditional.Shape{Trees: 8, MinLeaf: 5, Evidence: 4, Share: 0.5}
	// stump never splits, so a draw depends on the other columns through the shift alone.
	stump = conditional.Shape{Trees: 1, MinLeaf: 1 << 20, Share: 1}
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func rowsOf(n int, row func() []float64) (rows [][]float64) {
	for range n {
		rows = append(rows, row())
	}
	return rows
}

func normals(r *rand.Rand, n int) (values []float64) {
	for range n {
		values = append(values, r.NormFloat64())
	}
	return values
}

func lastOf(rows [][]float64) (cells []float64) {
	for _, row := range rows {
		cells = append(cells, row[len(row)-1])
	}
	return cells
}

// tableOf takes a letter for each column: l for labels, w for whole numbers, and n for fine ones.
func tableOf(kinds string, rows [][]float64) *conditional.Table {
	var scales []*conditional.Scale
	for j, kind := range kinds {
		c := &table.Column{Name: fmt.Sprint(j), Kind: table.Number}
		switch kind {
		case 'l':
			c.Kind = table.Category
		case 'n':
			c.Decimals = 9
		}
		for _, row := range rows {
			c.Values = append(c.Values, c.Round(row[j]))
		}
		s := conditional.NewScale(c, forest.NewColumn(c.Values))
		s.Smooth(nil, 0)
		scales = append(scales, s)
	}
	return conditional.NewTable(scales)
}

// lastGivenOthers asks for the conditional of a table's last column.
func lastGivenOthers(tab *conditional.Table) conditional.Task {
	task := conditional.Task{Column: len(tab.Scales) - 1, Predictors: []int{}, Rows: random.Sequence(tab.Rows()), Seed: seed}
	for j := range task.Column {
		task.Predictors = append(task.Predictors, j)
	}
	return task
}

func fitDonors(t *testing.T, tab *conditional.Table, shape conditional.Shape) *conditional.Donors {
	t.Helper()
	d, err := conditional.FitDonors(t.Context(), tab, lastGivenOthers(tab), shape)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// swept starts a chain at each row, and draws once. Each stream gives other draws.
func swept(tab *conditional.Table, from sweep.Conditional, rows [][]float64, stream uint64) *sweep.Chains {
	c := &sweep.Chains{}
	c.Resize(len(rows), len(tab.Scales))
	for i, row := range rows {
		c.Streams[i] = random.Stream(random.Hash(seed, stream, uint64(i)))
		for j, v := range row {
			tab.Set(c, int32(i), j, v)
		}
	}
	from.Draw(c, random.Sequence(len(rows)))
	return c
}

// redrawn returns a new last cell for each row.
func redrawn(tab *conditional.Table, from sweep.Conditional, rows [][]float64, stream uint64) (cells []float64) {
	c := swept(tab, from, rows, stream)
	for i := range int32(len(rows)) {
		cells = append(cells, c.Row(i)[c.Width-1])
	}
	return cells
}

func rootMeanSquare(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return math.Sqrt(sum / float64(len(a)))
}
