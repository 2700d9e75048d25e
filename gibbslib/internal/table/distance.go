package table

import "math"

// Distance returns a - b without the noise of floating point, so that equal
// distances compare equal.
func Distance(a, b float64) float64 {
	size := max(math.Abs(a), math.Abs(b))
	if !(size > 1e-200 && size < 1e200) {
		return a - b
	}
	digits := 13 - int(math.Log10(size))
	if digits < 0 {
		return a - b
	}
	return math.Round((a-b)*math.Pow10(digits)) / math.Pow10(digits)
}
