// Package panel recodes a table that has several rows for each subject as two
// tables whose rows can be drawn one at a time.
//
// One has a row for each subject: what never changes, and its number of rows. The
// other has the rows, each with its context: the subject's fixed cells, its place
// among the subject's rows, and what the rows before it held.
package panel

import (
	"math"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// None stands for no column.
const None = -1

// A Shape is how a table's subjects are laid out.
type Shape struct {
	Rows  [][]int32 // by subject: its rows, in order of time
	Fixed []bool    // by column: it is the same in all of a subject's rows, gaps included, but for a few slips
	Clock int       // the column that tells the time, or None if only the table's order does
}

// ShapeOf takes a table that has subjects.
func ShapeOf(columns []table.Column) *Shape {
	s := &Shape{Rows: columns[0].Subjects.Rows()}
	for j := range columns {
		s.Fixed = append(s.Fixed, s.holdsStill(&columns[j]))
	}
	s.putInOrder(columns)
	return s
}

// holdsStill excuses fewer than a crowd of subjects, if chance would have had far more change.
// Otherwise a rare event would pass for a slip.
func (s *Shape) holdsStill(c *table.Column) bool {
	const times = 20
	if c.Kind == table.Identifier && !c.StandIn.Numbered {
		return false
	}
	changed, byChance := 0, 0
	for subject, rows := range s.Rows {
		for _, i := range rows[1:] {
			if !same(c.Values[i], c.Values[rows[0]]) {
				changed++
				break
			}
		}
		if changed == population.Crowd {
			return false
		}
		if other := s.Rows[(subject+len(s.Rows)/2)%len(s.Rows)][0]; len(rows) > 1 && !same(c.Values[other], c.Values[rows[0]]) {
			byChance++
		}
	}
	return times*changed <= byChance
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// IsNested reports whether column j names groups of a subject's rows, as the orders of a customer are.
func (s *Shape) IsNested(columns []table.Column, j int) bool {
	return columns[j].Kind == table.Identifier && columns[j].StandIn.Numbered && !s.Fixed[j]
}
