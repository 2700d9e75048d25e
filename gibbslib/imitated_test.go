package gibbslib_test

import (
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

var populationSeed uint64 = 1 // of the tables that are imitated, and of their fits

// imitated fits a table and returns synthetic rows.
func imitated(t *testing.T, text string, rows int, seed uint64) [][]string {
	t.Helper()
	df, format := frameOf(text)
	model, err := gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return cellsOf(csvOf(t, model, rows, gibbslib.SampleOptions{Seed: seed}))
}

func numbersIn(rows [][]string, j int) (numbers []float64) {
	for _, row := range rows {
		numbers = append(numbers, numberOf(row[j]))
	}
	return numbers
}
