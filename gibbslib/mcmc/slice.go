package mcmc

import (
	"math"
	"math/rand/v2"
)

// maxSliceWidths bounds stepping out. The bound shortens moves but keeps them exact.
const maxSliceWidths = 1000

// Slice moves x by one step of Neal's slice sampler, for use in an [Update]
// whose conditional is known only up to a constant. It picks a level under the
// density at x, and returns a uniform point among those whose density is above it.
//
// logDensity returns -Inf or NaN outside the support. width is a guess at the
// conditional's spread: a poor one costs time, not correctness, as long as it
// does not depend on x.
//
// Slice returns NaN, which [Sampler.Run] reports, if width is not positive or if
// any of x, width and logDensity(x) is not finite.
func Slice(x, width float64, logDensity func(float64) float64, rng *rand.Rand) float64 {
	level := logDensity(x) - rng.ExpFloat64()
	if !finite(x) || !finite(level) || !finite(width) || width <= 0 {
		return math.NaN()
	}
	left := x - width*rng.Float64()
	right := max(left+width, x)

	// Sharing the steps out at random makes the move reversible.
	leftSteps := rng.IntN(maxSliceWidths)
	for steps := leftSteps; steps > 0 && logDensity(left) >= level; steps-- {
		left -= width
	}
	for steps := maxSliceWidths - 1 - leftSteps; steps > 0 && logDensity(right) >= level; steps-- {
		right += width
	}

	for finite(right - left) {
		next := left + (right-left)*rng.Float64()
		switch {
		case next == x || logDensity(next) >= level:
			return next
		case next < x:
			left = next
		default:
			right = next
		}
	}
	return math.NaN()
}
