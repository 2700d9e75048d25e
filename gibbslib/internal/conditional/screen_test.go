package conditional_test

import (
	"math"
	"strings"
	"testing"
)

func TestWideTableIsScreenedToTheColumnsThatMatter(t *testing.T) {
	const columns, straight, folded = 150, 70, 140
	r := newRandom()
	tab := tableOf(strings.Repeat("n", columns+1), rowsOf(800, func() []float64 {
		x := normals(r, columns)
		return append(x, x[straight]+3*math.Abs(x[folded])) // no correlation shows the second
	}))
	gains, used := fitDonors(t, tab, fine).Forest.Importance(), 0
	for _, gain := range gains {
		if gain > 0 {
			used++
		}
	}
	if used > columns/3 || gains[straight] == 0 || gains[folded] == 0 {
		t.Errorf("trees split on %d of %d columns, and gain %v and %v from the two that matter", used, columns, gains[straight], gains[folded])
	}
}
