package population

import (
	"math"
	"slices"
)

// A Grid is the values that a column can hold.
type Grid struct {
	// Step is the greatest common divisor of the gaps between values, such as 25
	// for weights given to the nearest 25 g, or 0 if there is none to see.
	Step float64

	low, high float64
	precision func(float64) float64
}

// NewGrid finds the grid of distinct values in rising order. precision rounds
// to the digits that they are written with. The odd values, also in rising order,
// have more digits than the rest, and would hide the grid.
func NewGrid(levels []float64, precision func(float64) float64, odd ...float64) Grid {
	if len(odd) > 0 {
		isOdd := func(v float64) bool {
			_, found := slices.BinarySearch(odd, v)
			return found
		}
		if usual := slices.DeleteFunc(slices.Clone(levels), isOdd); len(usual) > 0 {
			levels = usual
		}
	}
	g := Grid{low: levels[0], high: levels[len(levels)-1], precision: precision}
	slack := 1e-9*g.high - 1e-9*g.low
	for i := 1; i < len(levels) && len(levels) > 2; i++ {
		for gap := levels[i] - levels[i-1]; gap > slack; {
			g.Step, gap = gap, math.Abs(math.Remainder(g.Step, gap))
		}
		if !(g.Step >= 100*slack) || math.IsInf(g.high-g.low, 0) {
			g.Step = 0
			break
		}
	}
	if g.Step > 0 { // the error in a small step would add up over the range
		g.Step = (g.high - g.low) / math.Round((g.high-g.low)/g.Step)
	}
	return g
}

// Range returns the lowest and the highest value.
func (g Grid) Range() (low, high float64) { return g.low, g.high }

// Within returns the part of the grid between two values.
func (g Grid) Within(low, high float64) Grid {
	g.low, g.high = g.Round(low), g.Round(high)
	return g
}

// Round returns the nearest value on the grid and within its range.
func (g Grid) Round(v float64) float64 {
	if g.Step > 0 {
		v = g.low + float64(math.Round((v-g.low)/g.Step)*g.Step)
	}
	return min(max(g.precision(v), g.low), g.high)
}
