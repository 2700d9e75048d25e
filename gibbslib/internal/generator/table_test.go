package generator

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var testSeed uint64 = 1 // of the tables, the fits and the samples

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(testSeed, 0)) }

func rowsOf(n int, row func() []float64) (rows [][]float64) {
	for range n {
		rows = append(rows, row())
	}
	return rows
}

// columnsOf names the columns a, b, c and so on. It takes a letter for each: l
// for labels, w for whole numbers, and n for fine ones. It rounds the rows to match.
func columnsOf(kinds string, rows [][]float64) (columns []table.Column) {
	for j, kind := range kinds {
		c := table.Column{Name: string(rune('a' + j)), Kind: table.Number}
		switch kind {
		case 'l':
			c.Kind = table.Category
		case 'n':
			c.Decimals = 6
		}
		for _, row := range rows {
			row[j] = c.Round(row[j])
			c.Values = append(c.Values, row[j])
			for c.Kind == table.Category && len(c.Labels) <= int(row[j]) {
				c.Labels = append(c.Labels, strconv.Itoa(len(c.Labels)))
			}
		}
		columns = append(columns, c)
	}
	return columns
}

func fitted(t *testing.T, kinds string, rows [][]float64) *Default {
	t.Helper()
	d, err := FitDefault(t.Context(), Job{Columns: columnsOf(kinds, rows), Seed: testSeed})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// forbid makes the guard take a row for someone's record.
func forbid(d *Default, row ...float64) {
	hash := uint64(0)
	for _, v := range row {
		hash = rowhash.Add(hash, v)
	}
	d.guard.sorts[hash] = record
}

func sampled(t *testing.T, g Generator, n int, r Request) (rows [][]float64) {
	t.Helper()
	r.Seed = testSeed
	err := Sample(t.Context(), g, r, 0, int64(n), func(_ [][]float64, b table.Block) [][]float64 {
		return slices.Collect(slices.Chunk(slices.Clone(b.Values), len(b.Values)/b.Rows))
	}, func(block [][]float64, _ int64) error {
		rows = append(rows, block...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func shareOf(rows [][]float64, match func(row []float64) bool) float64 {
	matches := 0.0
	for _, row := range rows {
		if match(row) {
			matches++
		}
	}
	return matches / float64(len(rows))
}

// standardError is that of a share p among n independent rows.
func standardError(p float64, n int) float64 { return math.Sqrt(p * (1 - p) / float64(n)) }

// among returns a test for being one of some rows of at most four cells.
func among(rows [][]float64) func(row []float64) bool {
	key := func(row []float64) (k [4]float64) {
		copy(k[:], row)
		return k
	}
	set := map[[4]float64]bool{}
	for _, row := range rows {
		set[key(row)] = true
	}
	return func(row []float64) bool { return set[key(row)] }
}
