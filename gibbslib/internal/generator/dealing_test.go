package generator

import (
	"math"
	"testing"
)

func TestSharesStayNearerThanIndependentDrawsWould(t *testing.T) {
	const rows, labels = 5000, 50
	r := newRandom()
	real := rowsOf(rows, func() []float64 { return []float64{float64(r.IntN(labels)), r.Float64()} })
	made, squares := sampled(t, fitted(t, "ln", real), rows, Request{}), 0.0
	for label := range labels {
		has := func(row []float64) bool { return row[0] == float64(label) }
		squares += math.Pow((shareOf(made, has)-shareOf(real, has))/standardError(1.0/labels, rows), 2)
	}
	if miss := math.Sqrt(squares / labels); miss > 0.5 {
		t.Errorf("shares miss by %.2f standard errors", miss)
	}
}
