package sweep

import (
	"math"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func TestSmoothingKeepsSpikesAndTheGrid(t *testing.T) {
	values := make([]float64, 20) // a spike at 0
	for k := range 40 {
		values = append(values, float64(3000+25*k*k))
	}
	s, moved := newScale(&table.Column{Kind: table.Number, Values: values}), 0
	for level, v := range s.ranked.Levels {
		for _, u := range []float64{0, 0.3, 0.999} {
			got := s.smooth(int32(level), u)
			if v == 0 && got != 0 || math.Mod(got, 25) != 0 || !s.inRange(got) {
				t.Errorf("%v became %v", v, got)
			}
			if got != v {
				moved++
			}
		}
	}
	if moved < 100 {
		t.Errorf("only %d of 120 draws moved", moved)
	}
}
