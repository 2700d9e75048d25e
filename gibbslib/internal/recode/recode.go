// Package recode rewrites a table so that any draw of its cells keeps its rules.
//
// The columns are put in an order, and each becomes a formula of earlier ones
// and a remainder. Only the remainder is modelled. Decoding adds the formula
// back, so a row is right by construction. Where rules interlock, or a result is
// pinned, some rows can still break one, and [Structure.Holds] tells.
//
//	In the table                 The formula        The remainder
//	nothing special              none               the column itself
//	an equation, a lookup        that               zero, or within the rounding
//	an end soon after a start    the start          the time between
//	dates on some weekdays       weekday and hour   the week
//
// Orders leave a cell a window, and a value outside is folded back in. What holds
// for some rows only gets a hidden label, which says for which. A cell whose column
// is missing together with an earlier one follows that one.
package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Recoding is a recoded table with the way back.
type Recoding struct {
	// Columns holds the table's columns, and then hidden ones such as remainders.
	Columns []table.Column
	// Steps make a row, one column each.
	Steps []*Step
}

// A Step makes one cell from the cells of earlier steps and from its own draws.
type Step struct {
	Column int
	Draws  []Draw

	// Sources are the columns that the cell is worked out from.
	Sources []int

	binding
	leader    int        // the column that it is missing together with, or none
	formula   formula    // or nil
	cases     []solution // the equations that give it in some rows
	spikes    []float64  // the values that a side gives as they are
	remainder int        // the column that is added to the formula, or none if that is always 0
	side      int        // the column of its sides, or none
	hidden    []int      // the columns that only this step uses

	boundHasGaps bool // the cell is missing in some real rows that a case binds

	endings *population.Correction // of the formula plus the remainder
}

const none = -1

// A Draw is a cell that a step takes from a model.
type Draw struct {
	Column int
	// Wanted reports whether a row needs the cell. It is nil if all do.
	Wanted func(row []float64) bool
	// Again reports whether the cell came out as a side has ruled out. It is nil if none does.
	Again func(row []float64) bool
	// Rows are the training rows that would have needed it, and so the ones to learn from.
	Rows []int32
}

// Writes lists the columns that the step fills.
func (s *Step) Writes() []int { return append(slices.Clip(s.hidden), s.Column) }

// Plain reports whether the step's one draw is its cell, with nothing to decode.
func (s *Step) Plain() bool {
	return s.leader == none && s.formula == nil && s.side == none && !s.narrows()
}

// Decode turns the step's draws into its cell, and blanks the draws that went unused.
func (s *Step) Decode(row []float64, r *random.Stream) {
	j := s.Column
	if s.side != none && s.blank(row) {
		row[s.side] = math.NaN()
	}
	v, given := s.given(row)
	base, applies := s.base(row)
	if s.remainder != none && (given || !applies) {
		row[s.remainder] = math.NaN()
	}
	switch {
	case given:
		row[j] = v
		return
	case applies && s.remainder != none:
		remainder := row[s.remainder]
		if o, ok := s.formula.(*onward); ok {
			remainder = o.step(row, remainder, r)
		}
		row[j] = s.endings.Apply(s.Columns[j].Round(base+remainder), r)
		// The remainder of a larger result may be more than this one's rounding.
		if e, ok := s.formula.(solution); ok && !e.Balances(row) {
			row[j] = base
		}
	case applies:
		row[j] = s.Columns[j].Round(base)
	}
	if !applies || !s.formula.exact() {
		s.settle(row, s.sideOf(row), r)
	}
}

// Partners lists the earlier columns that have values which some of the cell's never meet.
func (s *Step) Partners() (columns []int) {
	for _, rule := range s.apart {
		columns = append(columns, slices.DeleteFunc(rule.Columns(), func(j int) bool { return j == s.Column })...)
	}
	return columns
}

// Clashes reports whether the cell has such a value, and must be drawn again.
func (s *Step) Clashes(row []float64) bool { return clashes(s.apart, row) }

func (s *Step) blank(row []float64) bool { return s.leader != none && math.IsNaN(row[s.leader]) }

// base returns the formula's value, and whether the row has all that it takes.
func (s *Step) base(row []float64) (float64, bool) {
	if s.formula == nil {
		return 0, false
	}
	v := s.formula.at(row)
	return v, finite(v)
}

// reads lists the columns that decoding looks at.
func (s *Step) reads() []int {
	return slices.Concat(s.binding.reads(), s.Sources, []int{s.Column, s.leader, s.side})
}
