package table

import (
	"errors"
	"strconv"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// StandIn is a recipe for fresh identifiers: a counter between a prefix and a
// suffix. None equals a real value, either because no real value has the
// prefix or because the counter starts above them all.
type StandIn struct {
	Prefix, Suffix string
	// Pattern spells the counter: # is a digit, A and a are letters, and the rest
	// stands for itself. What does not fit follows in plain digits.
	Pattern string
	Start   uint64
	Repeats float64 // the share of rows that repeat the row before
	// Numbered is set where an identifier goes with the subjects: each has one, as with a
	// name, or several that no other has, as with a customer's orders. A cell then holds
	// a number, which stands in for the row's.
	Numbered bool
}

// MaxStart leaves any counter room in an int64.
const MaxStart = 9e18

func (s *StandIn) validate() error {
	if len(s.Prefix)+len(s.Suffix)+len(s.Pattern) > 4*spelling.MaxDecimals || s.Start > MaxStart || !(s.Repeats >= 0 && s.Repeats < 1) {
		return errors.New("its stand-ins are out of range")
	}
	return nil
}

// Append appends the stand-in for a row of the output.
func (s *StandIn) Append(dst []byte, row int64, seed uint64) []byte {
	n := uint64(row)
	if s.Repeats > 0 {
		n = uint64(float64(n+seed%16) * (1 - s.Repeats))
	}
	dst, rest := Fill(append(dst, s.Prefix...), s.Pattern, n+s.Start)
	if rest > 0 || s.Pattern == "" {
		dst = strconv.AppendUint(dst, rest, 10)
	}
	return append(dst, s.Suffix...)
}

// Fill appends n spelled in a pattern, and returns what did not fit.
func Fill(dst []byte, pattern string, n uint64) (_ []byte, rest uint64) {
	dst = append(dst, pattern...)
	for i := len(dst) - 1; i >= len(dst)-len(pattern); i-- {
		switch dst[i] {
		case '#':
			dst[i], n = '0'+byte(n%10), n/10
		case 'A', 'a':
			dst[i], n = dst[i]+byte(n%26), n/26
		}
	}
	return dst, n
}
