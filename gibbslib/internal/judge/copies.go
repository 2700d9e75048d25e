package judge

import (
	"maps"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Rows is a table as far as the equality of its rows goes.
type Rows struct {
	hashes []uint64
	counts map[uint64]int32
}

// NewRows hashes a table's rows.
func NewRows(columns []table.Column) Rows {
	hashes := rowhash.All(columns)
	return Rows{hashes, rowhash.Count(hashes)}
}

// In returns the share of the rows that equal a row of other.
func (r Rows) In(other Rows) Share { return r.held(other, 1) }

// Repeats returns the share of the rows that equal another of them, which is
// about the share of fresh rows that would be In them.
func (r Rows) Repeats() Share { return r.held(r, 2) }

func (r Rows) held(by Rows, times int32) Share {
	held := 0
	for _, hash := range r.hashes {
		if by.counts[hash] >= times {
			held++
		}
	}
	return Share{float64(held) / float64(len(r.hashes)), len(r.hashes)}
}

// Identical reports whether two tables hold the same varied rows in the same order.
func (r Rows) Identical(other Rows) bool {
	return len(r.counts) > 1 && slices.Equal(r.hashes, other.hashes)
}

// Reordered reports whether two tables hold the same rows equally often, and
// too many distinct ones for that to be chance.
func (r Rows) Reordered(other Rows) bool {
	const many = 8
	return len(r.counts) >= many && maps.Equal(r.counts, other.counts)
}

// Overlap estimates the share of either real table that was taken from the
// other. Rows that are equal because the columns have few values do not count.
func Overlap(a, b Rows) float64 {
	if a.Identical(b) || a.Reordered(b) {
		return 1
	}
	taken := func(found, natural Share) float64 {
		if !found.Exceeds(natural, 0.1) {
			return 0
		}
		return (found.Value - natural.Value) / (1 - natural.Value)
	}
	return max(taken(a.In(b), b.Repeats()), taken(b.In(a), a.Repeats()))
}
