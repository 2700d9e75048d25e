package spelling

import (
	"math"
	"math/big"
	"slices"
	"strings"
)

// ExactBelow is where a float64 stops holding every whole number.
const ExactBelow = 1 << 53

// IsDigits reports whether text is one or more digits and nothing else.
func IsDigits(text string) bool {
	for i := range len(text) {
		if !IsDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// IsDigit reports whether b is from 0 to 9.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// IsLongWhole reports whether text is a plain whole number, which may be too long for an int.
func IsLongWhole(text string) bool {
	return len(text) <= MaxDecimals && IsDigits(strings.TrimPrefix(text, "-"))
}

// HasLong reports whether some value reaches ExactBelow.
func HasLong(values []float64) bool {
	least, most := Bounds(values)
	return max(-least, most) >= ExactBelow
}

// Bounds skips missing values. With none present, least is above most.
func Bounds(values []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	return least, most
}

// ExactBounds returns the ends of a column of plain whole numbers.
func ExactBounds(cells []string) (least, most string) {
	var low, high, n big.Int
	for _, cell := range cells {
		if _, ok := n.SetString(cell, 10); !ok {
			continue
		}
		if least == "" || n.Cmp(&low) < 0 {
			least = low.Set(&n).String()
		}
		if most == "" || n.Cmp(&high) > 0 {
			most = high.Set(&n).String()
		}
	}
	return least, most
}

// SortedPresent returns the values that are not missing, in order.
func SortedPresent(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	return sorted
}
