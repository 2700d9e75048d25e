package plots

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func TestNoSeriesIsOrange(t *testing.T) {
	for i := range maxChains {
		if seriesColor(i) == orange {
			t.Errorf("series %d has the colour of real data", i)
		}
	}
}

func TestBarLabelsShareTheirDecimals(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   []string
	}{
		{[]float64{0.9, 0.8761, 0.0412, -0.25}, []string{"0.900", "0.876", "0.041", "-0.250"}},
		{[]float64{45.31, 0.777, 0, 0.04}, []string{"45.3", "0.8", "0.0", "0.04"}},
		{[]float64{60, 7, math.NaN()}, []string{"60", "7", "no value"}},
		{[]float64{2e9, 1.234e8}, []string{"2.00e+09", "1.23e+08"}},
	} {
		if got := barLabels(c.values); !slices.Equal(got, c.want) {
			t.Errorf("%v are labelled %q, want %q", c.values, got, c.want)
		}
	}
}

func TestPairNamesEveryRowInOneSize(t *testing.T) {
	df := datasets.Concrete()
	cells := Pair(df).grid.layout().cells
	for row, name := range df.Names() {
		if got := cells[row*df.Ncol()].yLabel; got.text != name || got.size != cells[0].yLabel.size {
			t.Errorf("row %q is labelled %q in size %v, and the first in size %v", name, got.text, got.size, cells[0].yLabel.size)
		}
	}
}
