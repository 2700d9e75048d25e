package generator

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

func TestGuardSortsRows(t *testing.T) {
	r := newRandom()
	// Most rows have no measurements to speak of, and a few have two.
	rows := rowsOf(2000, func() []float64 {
		measured := float64(r.IntN(2))
		return []float64{float64(r.IntN(2)), measured * r.Float64(), measured * r.Float64()}
	})
	cases := map[string]struct {
		row   []float64
		times int
		want  rowSort
	}{
		"two measurements":               {[]float64{0, 2.5, 3.5}, 1, record},
		"two measurements entered often": {[]float64{0, 4.5, 5.5}, 9, record},
		"one measurement":                {[]float64{0, 6.5, 0}, 1, unusual},
		"one measurement of a crowd":     {[]float64{2, 7.5, 0}, 9, common},
		"one that chance would make":     {[]float64{3, 0, 0}, 4, common},
		"one that is not in the table":   {[]float64{0, 2.5, 5.5}, 0, common},
	}
	for _, c := range cases {
		rows = append(rows, slices.Repeat([][]float64{c.row}, c.times)...)
	}
	columns := columnsOf("lnn", rows)
	scales, err := newScales(t.Context(), columns)
	if err != nil {
		t.Fatal(err)
	}
	g := newGuard(recode.NewStructure(columns, rankedOf(scales), nil, 1), scales, &lawful{})
	for name, c := range cases {
		if got := g.match(c.row); got != c.want {
			t.Errorf("%s: the sort is %d, want %d", name, got, c.want)
		}
	}
	if len(g.repeats) != 8 {
		t.Errorf("%d rows repeat a record, want 8", len(g.repeats))
	}

	const tries = 4000
	g.tolerance = 0.3
	var chain sweep.Chains
	chain.Resize(1, len(columns))
	for name, c := range cases {
		copy(chain.Row(0), c.row)
		got := shareOf(make([][]float64, tries), func([]float64) bool { return g.stops(&chain, 0) })
		if want := map[rowSort]float64{common: 0, unusual: 0.7, record: 1}[c.want]; math.Abs(got-want) > 4*standardError(want, tries) {
			t.Errorf("%s: %.3f of matches are stopped, want %v", name, got, want)
		}
	}
}

// More copies than fresh rows have would show who is there, and so would fewer.
func TestCopiesComeAtTheirNaturalRate(t *testing.T) {
	const rows, many = 3000, 20_000
	r := newRandom()
	row := func() []float64 { return []float64{float64(r.IntN(30)), float64(r.IntN(30)), float64(r.IntN(30))} }
	real := rowsOf(rows, row)
	got, natural := shareOf(sampled(t, fitted(t, "lll", real), many, Request{}), among(real)), shareOf(rowsOf(many, row), among(real))
	// The guard learns the rate from the table's twins, which come in pairs.
	if math.Abs(got-natural) > 5*math.Sqrt2*standardError(natural, rows) {
		t.Errorf("%.3f of rows are copies, and %.3f of fresh real ones", got, natural)
	}
}

// Rows at a cap or a floor differ in one column less, and so match training rows most.
func TestGuardDoesNotThinACapOrAFloor(t *testing.T) {
	const rows, many = 1500, 60_000
	r := newRandom()
	for name, c := range map[string]struct {
		kinds string
		row   func() []float64 // the first cell is 0 at the cap or floor
	}{
		"a floor alone":      {"n", func() []float64 { return []float64{max(r.NormFloat64()-0.5, 0)} }},
		"a floor and an age": {"nw", func() []float64 { return []float64{max(r.NormFloat64()-0.5, 0), 45 + 12*r.NormFloat64()} }},
		"a cap and a price":  {"nw", func() []float64 { return []float64{min(r.NormFloat64()-0.8, 0), 3000 + 500*r.NormFloat64()} }},
		"a cap and a label":  {"wl", func() []float64 { return []float64{min(100*r.NormFloat64()-50, 0), float64(r.IntN(6))} }},
		"a cap and two ages": {"www", func() []float64 {
			return []float64{min(100*r.NormFloat64()-50, 0), 45 + 12*r.NormFloat64(), 45 + 12*r.NormFloat64()}
		}},
	} {
		real, there := rowsOf(rows, c.row), func(row []float64) bool { return row[0] == 0 }
		got := shareOf(sampled(t, fitted(t, c.kinds, real), many, Request{}), there)
		want := shareOf(real, there)
		if math.Abs(got-want) > standardError(want, rows)+4*standardError(want, many) {
			t.Errorf("%s: it holds %.3f of the rows, and %.3f in the table", name, got, want)
		}
	}
}

func TestRowOfGapsIsNoRecord(t *testing.T) {
	r := newRandom()
	rows := rowsOf(1000, func() []float64 { return []float64{r.Float64(), r.Float64(), r.Float64()} })
	for i := range 20 {
		rows[i] = []float64{math.NaN(), math.NaN(), math.NaN()}
	}
	if sort := fitted(t, "nnn", rows).guard.match(rows[0]); sort != common {
		t.Errorf("the sort is %d", sort)
	}
}

// A total says no more than its parts, so rows with one free amount meet by chance.
func TestDerivedColumnMakesNoRecord(t *testing.T) {
	r := newRandom()
	rows := rowsOf(2000, func() []float64 {
		net, tax := float64(r.IntN(5000)), float64(r.IntN(2)*r.IntN(900))
		return []float64{net, tax, net + tax}
	})
	g := fitted(t, "www", rows).guard
	if records := shareOf(rows, func(row []float64) bool { return row[1] == 0 && g.match(row) == record }); records > 0 {
		t.Errorf("%.3f of rows are records of one amount", records)
	}
}

// Each setting of an experiment occurs once, and most settings fix the outcome.
func TestDesignedExperimentKeepsItsShares(t *testing.T) {
	var rows [][]float64
	for k := range 256 {
		outcome := min(k%4, 2) * (k / 4 % 2)
		rows = append(rows, []float64{float64(k % 4), float64(k / 4 % 2), float64(k / 8 % 8), float64(k / 64), float64(outcome)})
	}
	made := sampled(t, fitted(t, "lllll", rows), 8000, Request{})
	for outcome := range 3 {
		has := func(row []float64) bool { return row[4] == float64(outcome) }
		if got, want := shareOf(made, has), shareOf(rows, has); math.Abs(got-want) > 2*standardError(want, len(rows)) {
			t.Errorf("outcome %d has the share %.3f, and %.3f in the table", outcome, got, want)
		}
	}
}

func TestAmountPaidInFullIsNoRecord(t *testing.T) {
	r := newRandom()
	real := rowsOf(2000, func() []float64 {
		due := float64(100 + r.IntN(3000))
		return []float64{due, due * []float64{1, r.Float64()}[r.IntN(2)]}
	})
	inFull := func(row []float64) bool { return row[0] == row[1] }
	if got, want := shareOf(sampled(t, fitted(t, "ww", real), 8000, Request{}), inFull), shareOf(real, inFull); math.Abs(got-want) > 3*standardError(want, len(real)) {
		t.Errorf("%.3f are paid in full, and %.3f in the table", got, want)
	}
}
