package forest_test

import (
	"math"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
)

// Given |x|, x lies in two tight clusters. Only ranks show what varies within them.
func TestDistributionSeesIntoTightClusters(t *testing.T) {
	x, y := friedman(4000, 9)
	for i := range y {
		y[i] = math.Copysign(1+x[0][i]/1000, x[8][i]-0.5)
	}
	gains := fit(t, x[:8], y, forest.Options{Task: forest.Distribution, Trees: 4, MinLeaf: 500}).Importance()
	others := 0.0
	for _, gain := range gains[1:] {
		others += gain
	}
	if gains[0] <= others {
		t.Errorf("importance %v misses the column that gives the target's size", gains)
	}
}

// A few rows lie beyond a wide gap. By rank they are hardly apart from the rest.
func TestDistributionSeesTheGapsBetweenClusters(t *testing.T) {
	x, y := friedman(4000, 10)
	for i := range y {
		if y[i] = x[8][i] + x[1][i]/4; x[0][i] > 0.98 {
			y[i] += 1000
		}
	}
	gains := fit(t, x[:8], y, forest.Options{Task: forest.Distribution, Trees: 4, MinLeaf: 40}).Importance()
	if gains[0] <= gains[1] {
		t.Errorf("importance %v misses the column that tells the clusters apart", gains)
	}
}
