package generator

import (
	"math"
	"strings"
	"testing"
)

// coins returns a generator of three tosses of a coin, whose guard stops some outcomes.
func coins(t *testing.T, stopped func(row []float64) bool) *Default {
	var rows [][]float64
	for k := range 800 {
		rows = append(rows, []float64{float64(k % 2), float64(k / 2 % 2), float64(k / 4 % 2)})
	}
	d := fitted(t, "lll", rows)
	for _, row := range rows {
		if stopped(row) {
			forbid(d, row...)
		}
	}
	return d
}

// The first cell is 1 in half of the chains, and would be in a third if stopped ones started again.
func TestStoppedRowsChangeTheirLastCellsFirst(t *testing.T) {
	for name, stopped := range map[string]func(row []float64) bool{
		"the last cell will do": func(row []float64) bool { return row[0] == 1 && row[2] == 1 },
		"it takes the last two": func(row []float64) bool { return row[0] == 1 && row[1] == 1 },
	} {
		rows := sampled(t, coins(t, stopped), 8000, Request{})
		if shareOf(rows, stopped) > 0 {
			t.Errorf("%s: a stopped row came out", name)
		}
		if kept := shareOf(rows, func(row []float64) bool { return row[0] == 1 }); math.Abs(kept-0.5) > math.Abs(kept-1.0/3) {
			t.Errorf("%s: the first cell is 1 in %.3f of the rows", name, kept)
		}
	}
}

func TestStoppingEveryRowIsAnError(t *testing.T) {
	_, err := coins(t, func([]float64) bool { return true }).pilot(t.Context())
	if err == nil || !strings.Contains(err.Error(), "copies") {
		t.Errorf("got %v, want an error about copies", err)
	}
}

// Three in four chains that start with a 1 are stopped, so a few tries would often reach back to that cell.
func TestStoppedRowsKeepTheColumnsThatWereMovedFirst(t *testing.T) {
	d := coins(t, func(row []float64) bool { return row[0] == 1 && row[1]+row[2] > 0 })
	var err error
	if d.whole, err = d.newSampler(t.Context(), lesson{first: []int{0}}); err != nil {
		t.Fatal(err)
	}
	if kept := shareOf(sampled(t, d, 8000, Request{}), func(row []float64) bool { return row[0] == 1 }); kept < 0.44 {
		t.Errorf("the first cell is 1 in %.3f of the rows", kept)
	}
}
