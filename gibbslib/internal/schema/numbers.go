package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// numberKind tells amounts from the codes, dates and identifiers that are
// written as whole numbers. exact has the digits of those too long for a float64.
func numberKind(c *table.Column, exact []string) table.Kind {
	least, most := spelling.Bounds(c.Values)
	style, name := &c.Look.Number, lexicon.SignalOf(c.Name)
	if least > most || slices.ContainsFunc(c.Values, isFraction) || style.Prefix+style.Suffix != "" || least < 0 && name != lexicon.PrivateID {
		return table.Number
	}
	if name != lexicon.PrivateID && name != lexicon.Contact {
		if layout, _ := compactDates(c.Values); layout.Layout != "" {
			return table.Date
		}
	}
	if name == lexicon.Measure {
		return table.Number
	}
	distinct := spelling.SortedPresent(c.Values)
	rows := len(distinct)
	distinct = slices.Compact(distinct)
	count := len(distinct)
	if exact != nil {
		labels, _ := spelling.Encode(exact)
		count, exact = len(labels), spelling.Sample(labels, 200)
	} else if least >= 1e12 {
		for i := 0; i < count; i += 1 + count/200 {
			exact = append(exact, strconv.FormatFloat(distinct[i], 'f', 0, 64))
		}
	}
	switch {
	case name == lexicon.PrivateID && (count > 2 || count == rows || most > 1),
		c.Look.Unnamed && count == rows,
		name == lexicon.Contact && distinct[len(distinct)/2] >= 1e5,
		name == lexicon.Person && (count > 10 || least >= 1000),
		(name == lexicon.AnyID || name == lexicon.AnyName || name == lexicon.Personal) && rows < 10*count && most > 1,
		name == lexicon.Numbered && count >= 10 && 10*count >= 9*rows,
		(name == lexicon.Numbered || name == lexicon.AnyID) && count > 2 && (least >= 1000 || most >= 1e4),
		name == lexicon.Silent && least >= spelling.ExactBelow && count > 2 && rows >= 2*count && !isEpoch(least, most),
		name == lexicon.Code && count >= 10 && 4*count > 3*rows,
		len(exact) >= 5 && spelling.Share(exact, isCardNumber) > 0.9:
		return table.Identifier
	case (name == lexicon.Code || name == lexicon.AnyID) && most > 1, most >= spelling.ExactBelow && rows >= 10*count:
		return table.Category
	case isEpoch(least, most) || isRound(c.Values) || style.Group == ",":
		return table.Number
	case count == rows && isSerial(c.Values, distinct):
		return table.Identifier
	case isIssued(distinct) && name == lexicon.Thing:
		return table.Category
	case isIssued(distinct):
		return table.Identifier
	}
	return table.Number
}

func isFraction(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) }

// isRound reports whether whole numbers were rounded to tens or more.
func isRound(values []float64) bool {
	inTens := !slices.ContainsFunc(values, func(v float64) bool { return isFraction(v / 10) })
	return inTens && spelling.NumberPrecision(values, false).Decimals < 0
}

// isEpoch reports whether the range is that of recent Unix times, in seconds or finer.
func isEpoch(least, most float64) bool {
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if least >= 3e8*unit && most > 1.01e9*unit && most < 2.1e9*unit {
			return true
		}
	}
	return false
}

// isSerial reports whether numbers without repeats were counted out: measured
// ones lying so close together would have repeated by chance.
func isSerial(values, sorted []float64) bool {
	n, least, most := float64(len(sorted)), sorted[0], sorted[len(sorted)-1]
	if least >= 1500 && most <= 2200 || most >= spelling.ExactBelow { // years
		return false
	}
	if n >= 10 && most-least+1 == n && slices.IsSorted(values) {
		return true
	}
	neighbours := false // a grid such as 0, 10, 20 is a measurement
	for i := 1; i < len(sorted); i++ {
		neighbours = neighbours || sorted[i]-sorted[i-1] == 1
	}
	expectedRepeats := n * (n - 1) / 2 / (most - least + 1)
	return neighbours && expectedRepeats > 12
}

// isIssued reports whether numbers have the fixed length of phone and account
// numbers. Amounts spread over several lengths, or are round.
func isIssued(sorted []float64) bool {
	n := len(sorted)
	least, most := sorted[n/20], sorted[n-1-n/20]
	round := 0
	for _, v := range sorted {
		if math.Mod(v, 100) == 0 {
			round++
		}
	}
	shortest, longest := spelling.Magnitude(least), spelling.Magnitude(most)
	switch unit := math.Pow10(shortest - 1); {
	case n < 3 || 2*round > n || least >= spelling.ExactBelow || longest > 16:
		return false
	case shortest >= 8:
		return longest == shortest || shortest >= 9 && longest == shortest+1 && n >= spelling.Evidence
	default: // shorter ones must also fill their range evenly, which amounts do not
		return shortest >= 6 && n >= 30 && spelling.Magnitude(sorted[0]) == spelling.Magnitude(sorted[n-1]) &&
			least < 2*unit && most > 9*unit && sorted[n/2] > 4.5*unit
	}
}

// isCardNumber checks the length and the Luhn digit.
func isCardNumber(text string) bool {
	sum := 0
	for i := range len(text) {
		digit := int(text[len(text)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return len(text) >= 13 && len(text) <= 19 && sum%10 == 0
}

// compactDates reads numbers such as 20240131. The style is zero unless all are dates.
func compactDates(values []float64) (spelling.DateStyle, []float64) {
	least, most := spelling.Bounds(values)
	style := spelling.DateStyle{Layout: "20060102"}
	if least > 1e13 {
		style.Layout, least, most = "20060102150405", least/1e6, most/1e6
	}
	if least < 1900_00_00 || most > 2100_00_00 {
		return spelling.DateStyle{}, nil
	}
	dates := slices.Clone(values)
	for i, v := range values {
		if !math.IsNaN(v) {
			var ok bool
			if dates[i], ok = style.Parse(strconv.FormatInt(int64(v), 10)); !ok {
				return spelling.DateStyle{}, nil
			}
		}
	}
	return style, dates
}
