package gibbslib_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

func TestDrawsFrameHasARowForEachDraw(t *testing.T) {
	draws := &mcmc.Draws{Names: []string{"mu"}, Values: [][][]float64{{{1e-9, 2, 3}, {4, 5, 1.0 / 3}}}}
	df, err := gibbslib.DrawsFrame(draws)
	if err != nil {
		t.Fatal(err)
	}
	var csv strings.Builder
	if err := draws.WriteCSV(&csv); err != nil || !strings.HasPrefix(csv.String(), strings.Join(df.Names(), ",")+"\n") {
		t.Fatalf("the columns %v differ from the CSV's (%v):\n%s", df.Names(), err, &csv)
	}
	for name, want := range map[string][]float64{
		".chain": {1, 1, 1, 2, 2, 2}, ".iteration": {1, 2, 3, 1, 2, 3}, ".draw": {1, 2, 3, 4, 5, 6},
		"mu": {1e-9, 2, 3, 4, 5, 1.0 / 3},
	} {
		if got := df.Col(name).Float(); !slices.Equal(got, want) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
	if _, err := gibbslib.DrawsFrame(nil); err == nil {
		t.Error("no draws gave no error")
	}
}

func TestSummaryFrameLabelsEveryNumber(t *testing.T) {
	df := gibbslib.SummaryFrame(mcmc.Summary{
		{Name: "a", Mean: 1, SD: 2, Q5: 3, Median: 4, Q95: 5, MCSEMean: 6, ESSBulk: 7, ESSTail: 8, RHat: 9},
		{Name: "b", RHat: math.NaN(), Warning: "stuck"},
	})
	for i, name := range strings.Fields("mean sd q5 median q95 mcse_mean ess_bulk ess_tail rhat") {
		if got := df.Col(name).Float()[0]; got != float64(i+1) {
			t.Errorf("%s = %v, want %d", name, got, i+1)
		}
	}
	words := slices.Concat(df.Col("quantity").Records(), df.Col("verdict").Records())
	if !slices.Equal(words, []string{"a", "b", "ok", "stuck"}) || !df.Col("rhat").Elem(1).IsNA() {
		t.Errorf("got %v", df)
	}
	if empty := gibbslib.SummaryFrame(nil); empty.Err != nil || empty.Nrow() != 0 {
		t.Errorf("an empty summary gave %v", empty)
	}
}
