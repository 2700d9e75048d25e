package recode_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

const (
	seed = 1
	rows = 1000 // of each table, and of each sample

	hour   = 3600
	day    = 24 * hour
	week   = 7 * day
	monday = 2700*week + 4*day
)

var missing = math.NaN()

// A source is the randomness of a table.
type source struct{ *rand.Rand }

// whole returns a whole number in [0, n).
func (r source) whole(n int) float64 { return float64(r.IntN(n)) }

// either returns a with the given chance, and otherwise b.
func (r source) either(chance, a, b float64) float64 {
	if r.Float64() < chance {
		return a
	}
	return b
}

// structure makes a table and finds its rules. The columns are numbers, but for
// the first ones if kinds are given.
func structure(t *testing.T, row func(source) []float64, kinds ...table.Kind) *recode.Structure {
	t.Helper()
	r := source{rand.New(rand.NewPCG(seed, 0))}
	columns, ranked := tabletest.Numbers(rows, func() []float64 { return row(r) }, kinds...)
	for j, c := range columns {
		columns[j].Precision = spelling.NumberPrecision(c.Values, false)
		if c.Kind == table.Date {
			columns[j].Precision = spelling.DatePrecision(c.Values, c.Look.Date)
		}
	}
	found, err := rules.Find(t.Context(), columns, ranked)
	if err != nil {
		t.Fatal(err)
	}
	return recode.NewStructure(columns, ranked, found, population.FewestCodeRows)
}

func rowOf(columns []table.Column, i int) (row []float64) {
	for _, c := range columns {
		row = append(row, c.Values[i])
	}
	return row
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// decode makes a row from the given draws.
func decode(c *recode.Recoding, r *random.Stream, draw func(recode.Draw) float64) []float64 {
	row := make([]float64, len(c.Columns))
	for _, step := range c.Steps {
		for _, d := range step.Draws {
			if d.Wanted == nil || d.Wanted(row) {
				row[d.Column] = draw(d)
			}
		}
		if !step.Plain() {
			step.Decode(row, r)
		}
	}
	return row
}

// sample decodes draws that know nothing of each other, so all that ties a row's
// cells together comes from the recoding. Each is a random training row's cell.
// With blur, a number or a date then moves along its grid, as smoothing moves it.
func sample(c *recode.Recoding, blur bool) (out [][]float64) {
	r := random.Stream(seed)
	grids := make([]population.Grid, len(c.Columns))
	for j, column := range c.Columns {
		if levels := slices.DeleteFunc(forest.NewColumn(column.Values).Levels, math.IsNaN); len(levels) > 0 {
			grids[j] = population.NewGrid(levels, column.Round)
		}
	}
	for range rows {
		out = append(out, decode(c, &r, func(d recode.Draw) float64 {
			column, i := c.Columns[d.Column], r.Below(rows)
			if len(d.Rows) > 0 {
				i = int(d.Rows[r.Below(len(d.Rows))])
			}
			if !blur || column.Kind == table.Category {
				return column.Values[i]
			}
			low, high := grids[d.Column].Range()
			return grids[d.Column].Round(column.Values[i] + (high-low)*(r.Uniform()-0.5)/5)
		}))
	}
	return out
}

// checkShare fails unless the rows that are so make up the wanted share, within
// four standard errors of the table and the sample together.
func checkShare(t *testing.T, what string, out [][]float64, want float64, so func(row []float64) bool) {
	t.Helper()
	got := 0.0
	for _, row := range out {
		if so(row) {
			got++
		}
	}
	if got /= float64(len(out)); math.Abs(got-want) > 4*math.Sqrt(2*want*(1-want)/rows) {
		t.Errorf("%s: a share of %.3f, want %.3f", what, got, want)
	}
}
