package schema

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// SetOddValuesApart keeps a few long values from setting their column's precision.
func SetOddValuesApart(columns []table.Column) {
	for j := range columns {
		c := &columns[j]
		if c.Kind != table.Number || c.Decimals < 6 || c.Look.Number.Exponent != "" {
			continue
		}
		const usual = 4 // decimals
		var plain, odd []float64
		alone := false // were the column part of a sum, another would be as long in the same rows
		for row, v := range c.Values {
			if spelling.RoundTo(v, usual) == v {
				plain = append(plain, v)
			} else if !math.IsNaN(v) {
				if odd = append(odd, v); len(odd) > len(c.Values)/20 {
					break
				}
				alone = alone || !slices.ContainsFunc(columns, func(other table.Column) bool {
					return other.Name != c.Name && math.Abs(spelling.RoundTo(other.Values[row], min(c.Decimals-2, 7))-other.Values[row]) > 1e-10
				})
			}
		}
		least, most := spelling.Bounds(c.Values)
		p := spelling.NumberPrecision(plain, false)
		// Rounding must not leave the observed range.
		if alone && len(odd) <= len(plain)/20 && c.Decimals >= p.Decimals+4 && p.RoundNumber(least) >= least && p.RoundNumber(most) <= most {
			p.Odd = slices.Compact(spelling.SortedPresent(odd))
			c.Precision = p
		}
	}
}
