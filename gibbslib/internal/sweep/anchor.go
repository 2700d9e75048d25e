package sweep

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// An Anchor is a column that another follows so closely that no leaf is narrow
// enough, as an end date follows a start date. A donor then lends its distance
// from the anchor, not its value. A Slope of 0 means that there is none.
type Anchor struct {
	Column int
	Slope  float64
}

// findAnchor returns the partner that best explains the differences between
// donors of one leaf, if it explains enough of them.
func (m *Model) findAnchor(c *conditional, j int) (best Anchor) {
	own := &m.scales[j]
	least := 0.9 // of the differences may remain
	for _, f := range c.trend.Partners[:min(len(c.trend.Partners), 3)] {
		other := &m.scales[f]
		if !own.ordered() || !other.ordered() {
			continue
		}
		var dx, dy []float64
		for leaf := 0; leaf < len(c.donors.from); leaf += 1 + len(c.donors.from)/1000 {
			pool := c.donors.of(int32(leaf))
			for n := 1; n < min(len(pool), 8); n++ {
				x, y := other.Values[pool[n]]-other.Values[pool[n-1]], own.Values[pool[n]]-own.Values[pool[n-1]]
				if !math.IsNaN(x + y) {
					dx, dy = append(dx, x), append(dy, y)
				}
			}
		}
		if len(dx) < 20 {
			continue
		}
		_, fitted := stat.LinearRegression(dx, dy, nil, true)
		for _, slope := range []float64{fitted, 1} {
			var before, after float64
			for n := range dx {
				before += math.Abs(dy[n])
				after += math.Abs(dy[n] - slope*dx[n])
			}
			if after < least*before {
				best, least = Anchor{f, slope}, after/before
			}
		}
	}
	return best
}
