package conditional_test

import (
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
)

func TestUnreadLeavesWhatTreesSeeAsPredictionDoes(t *testing.T) {
	r := newRandom()
	row := func() []float64 { return []float64{r.NormFloat64(), float64(r.IntN(3)), float64(r.IntN(9))} }
	for _, kinds := range []string{"nlw", "nll"} {
		tab, rows := tableOf(kinds, rowsOf(200, row)), rowsOf(500, row)
		p, err := conditional.FitPrediction(t.Context(), tab, lastGivenOthers(tab))
		if err != nil {
			t.Fatal(err)
		}
		if slices.Equal(redrawn(tab, p, rows, 0), lastOf(rows)) {
			t.Fatalf("%s: no cell moved", kinds)
		}
		read, unread := swept(tab, p, rows, 0), swept(tab, conditional.Unread{Prediction: p}, rows, 0)
		if !slices.Equal(read.Levels, unread.Levels) || !slices.Equal(read.Streams, unread.Streams) {
			t.Errorf("%s: the chains' levels or random streams differ", kinds)
		}
	}
}
