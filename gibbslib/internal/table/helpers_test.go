package table

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func generate(n int, cell func(i int) string) []string {
	cells := make([]string, n)
	for i := range cells {
		cells[i] = cell(i)
	}
	return cells
}

func cellsOf(list string) []string { return strings.Split(list, "|") }

func textSeries(name string, cells []string) series.Series {
	return series.New(cells, series.String, name)
}

func mustColumns(t *testing.T, opts Options, all ...series.Series) []Column {
	t.Helper()
	columns, err := FromFrame(dataframe.New(all...), opts)
	if err != nil {
		t.Fatal(err)
	}
	for j := range columns {
		if err := columns[j].Validate(); err != nil {
			t.Fatal(err)
		}
	}
	return columns
}

func mustColumn(t *testing.T, name string, cells []string, opts Options) *Column {
	t.Helper()
	return &mustColumns(t, opts, textSeries(name, cells))[0]
}

// blockOf returns the columns' own rows.
func blockOf(columns []Column) Block {
	b := Block{Rows: len(columns[0].Values)}
	for i := range b.Rows {
		for j := range columns {
			b.Values = append(b.Values, columns[j].Values[i])
		}
	}
	return b
}
