// Package recode rewrites a table so that any draw of its cells keeps its rules.
//
// The columns are put in an order, and each becomes a formula of earlier ones
// and a remainder. Only the remainder is modelled. Decoding adds the formula
// back, so a row is right by construction. Where rules interlock, or a result is
// pinned, some rows can still break one, and [Structure.Holds] tells.
//
//	In the table                 The formula        The remainder
//	nothing special              none               the column itself
//	a sum, a product, a lookup   that               always zero
//	an end soon after a start    the start          the time between
//	dates on some weekdays       weekday and hour   the week
//
// Orders leave a cell a window, and a value outside is folded back in. A cell
// whose column is missing together with an earlier one follows that one.
package recode

import (
	"math"
	"slices"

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
	leader    int     // the column that it is missing together with, or none
	formula   formula // or nil
	remainder int     // the column that is added to the formula, or none if that is always 0
	side      int     // the column that says which end of its window the cell lies on, or none
	hidden    []int   // the columns that only this step uses
}

const none = -1

// A Draw is a cell that a step takes from a model.
type Draw struct {
	Column int
	// Wanted reports whether a row needs the cell. It is nil if all do.
	Wanted func(row []float64) bool
	// Rows are the training rows that would have needed it, and so the ones to learn from.
	Rows []int32
}

// The values of a side column.
const (
	inside = iota
	onLow
	onHigh
)

// Writes lists the columns that the step fills.
func (s *Step) Writes() []int { return append(slices.Clip(s.hidden), s.Column) }

// Plain reports whether the step's one draw is its cell, with nothing to decode.
func (s *Step) Plain() bool {
	return s.leader == none && s.formula == nil && !s.narrows()
}

// Decode turns the step's draws into its cell, and blanks the draws that went unused.
func (s *Step) Decode(row []float64, r *random.Stream) {
	j := s.Column
	if s.blank(row) {
		for _, f := range s.hidden {
			row[f] = math.NaN()
		}
		row[j] = math.NaN()
		return
	}
	base, applies := s.base(row)
	switch {
	case applies && s.remainder != none:
		row[j] = s.Columns[j].Round(base + row[s.remainder])
	case applies:
		row[j] = s.Columns[j].Round(base)
	case s.remainder != none:
		row[s.remainder] = math.NaN()
	case s.side != none:
		if end, ok := s.end(row); ok {
			row[j] = s.Columns[j].Round(end)
		}
	}
	if !applies || !s.formula.exact() {
		s.settle(row, r)
	}
}

func (s *Step) blank(row []float64) bool { return s.leader != none && math.IsNaN(row[s.leader]) }

// base returns the formula's value, and whether the row has all that it takes.
func (s *Step) base(row []float64) (float64, bool) {
	if s.formula == nil {
		return 0, false
	}
	v := s.formula.at(row)
	return v, !math.IsNaN(v) && !math.IsInf(v, 0)
}

// end returns the end of its window that the cell is to lie on, if any. An end
// that no rule has moved will not do, since it is someone's extreme.
func (s *Step) end(row []float64) (float64, bool) {
	if row[s.side] == inside {
		return 0, false
	}
	least, most := s.grids[s.Column].Range()
	low, high := s.window(row)
	if row[s.side] == onLow {
		return low, low > least
	}
	return high, high < most
}
