package table

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// exactBelow is where a float64 stops holding every whole number.
const exactBelow = 1 << 53

func isDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLongWhole(text string) bool {
	return len(text) <= maxDecimals && isDigits(strings.TrimPrefix(text, "-"))
}

func hasLong(values []float64) bool {
	least, most := bounds(values)
	return max(-least, most) >= exactBelow
}

// bounds skips missing values. With none present, least is above most.
func bounds(values []float64) (least, most float64) {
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

// exactBounds returns the ends of a column of plain whole numbers.
func exactBounds(cells []string) (least, most string) {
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

// longDigits spells v as a whole number from c.Least to c.Most.
func (c *Column) longDigits(v float64) string {
	if least, _ := strconv.ParseFloat(c.Least, 64); v <= least {
		return c.Least
	}
	if most, _ := strconv.ParseFloat(c.Most, 64); v >= most {
		return c.Most
	}
	return strconv.FormatFloat(math.Round(v), 'f', 0, 64)
}
