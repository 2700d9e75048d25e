package judge

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Rows is a table as far as the equality of its rows goes.
type Rows struct {
	hashes   []uint64
	counts   map[uint64]int32 // of subjects, who may repeat their own rows
	subjects *table.Subjects
}

// NewRows hashes a table's rows.
func NewRows(columns []table.Column) Rows {
	hashes, subjects := rowhash.All(columns), columns[0].Subjects
	return Rows{hashes, rowhash.Count(table.OncePerSubject(hashes, subjects)), subjects}
}

// Distinct returns the table with none of a subject's rows repeated, and every row taken for independent.
func (r Rows) Distinct() Rows { return Rows{table.OncePerSubject(r.hashes, r.subjects), r.counts, nil} }

// Len returns the number of rows.
func (r Rows) Len() int { return len(r.hashes) }

// In returns the share of the rows that equal a row of other.
func (r Rows) In(other Rows) Share { return r.held(other, 1) }

// Repeats returns the share of the rows that equal another subject's, which is
// about the share of fresh rows that would be In them.
func (r Rows) Repeats() Share { return r.held(r, 2) }

func (r Rows) held(by Rows, times int32) Share {
	return ShareOf(len(r.hashes), r.subjects, func(i int) bool { return by.counts[r.hashes[i]] >= times })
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

// ChanceOfCopies returns the chance of so many synthetic rows in train, where real rows seldom
// match, and whether none do. Chance would spread matches evenly over all pairs of rows, with a
// synthetic row or without. The holdout may be empty.
func ChanceOfCopies(synthetic, train, holdout Rows) (chance float64, unheardOf bool) {
	count := func(s Share) float64 { return max(math.Round(s.Value*float64(s.Rows)), math.Ceil(s.Value)) }
	realMatches := count(holdout.In(train)) + (count(train.Repeats())+count(holdout.Repeats()))/2
	if realMatches == 0 { // then one match does not explain a subject's next
		synthetic = synthetic.Distinct()
	}
	matches := count(synthetic.In(train))
	if matches == 0 {
		return 1, realMatches == 0
	}
	pairs, real := float64(synthetic.Len())*float64(train.Len()), float64(train.Len()+holdout.Len())
	return mathext.RegIncBeta(matches, realMatches+1, pairs/(pairs+real*(real-1)/2)), realMatches == 0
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
