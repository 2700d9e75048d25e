package population

import (
	"math"
	"strconv"
	"strings"
)

// dropStrays takes the strays out, and returns how many there were.
//
// A stray is one of less than a crowd, far beyond all the rest, such as a -999
// or a height typed in millimetres. Keeping the total would smear it over its
// neighbours, and make many impossible values out of one.
func (b *body) dropStrays() int {
	n := b.rows()
	low := b.strays(func(k int) float64 { return b.at(k) })
	high := b.strays(func(k int) float64 { return b.at(n - 1 - k) })
	if low+high >= n {
		return 0
	}
	all, least, most := *b, b.at(low), b.at(n-1-high)
	b.levels, b.upTo = nil, nil
	for level, v := range all.levels {
		if v >= least && v <= most {
			b.add(v, int32(all.upTo[level]-all.below(level)))
		}
	}
	return low + high
}

// strays counts them at one end of the body, where inward(k) is the kth value from that end.
func (b *body) strays(inward func(k int) float64) int {
	const neighbours, falseAlarm, falseSignAlarm = 20, 1e-4, 0.05
	n := b.rows()
	// In an exponential tail, the kth gap from the end times k has one mean for all k.
	gap := func(k int) float64 { return float64(k) * math.Abs(inward(k-1)-inward(k)) }
	for k := min(Crowd-1, n/2-1); k > 0; k-- {
		usual, others := b.step, min(neighbours, n-1-k)
		for next := k + 1; next <= k+others; next++ {
			usual += gap(next) / float64(others)
		}
		outer, inner := inward(k-1), inward(k)
		chance := wideByChance(gap(k)-float64(k)*b.step, usual, others)
		switch {
		case (b.value(outer) < 0) != (b.value(inner) < 0) && chance < falseSignAlarm:
			return k
		case chance < falseAlarm && math.Abs(outer-inner) > math.Abs(inner-inward(n/2)) && (allNines(b.value(outer)) || !b.tailIsLong(inward, k)):
			return k
		}
	}
	return 0
}

// tailIsLong reports whether the values past the outer k still reach much
// further from the median on this side than on the other. Amounts such as
// salaries do, and there a far value is real and belongs in the total.
func (b *body) tailIsLong(inward func(k int) float64, k int) bool {
	const skew = 1.6
	n := b.rows()
	trim, median := max(k, n/50), inward(n/2)
	return math.Abs(inward(trim)-median) > skew*math.Abs(inward(n-1-trim)-median)
}

// allNines reports whether v is written as codes for "unknown" are: 99, 999.9, -9999.
func allNines(v float64) bool {
	digits := strconv.FormatFloat(math.Abs(v), 'f', -1, 64)
	return len(digits) > 1 && strings.Trim(digits, "9.") == ""
}
