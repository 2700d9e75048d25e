// Package panel recodes a table that has several rows for each subject as two
// tables whose rows can be drawn one at a time.
//
// One has a row for each subject: what never changes, and its number of rows. The
// other has the rows, each with its context: the subject's fixed cells, its place
// among the subject's rows, and what the rows before it held.
package panel

import "github.com/gibbs/gibbs/gibbslib/internal/table"

// None stands for no column.
const None = -1

// A Shape is how a table's subjects are laid out.
type Shape struct {
	Histories [][]int32   // by subject: its rows, in order of time
	Stillness []Stillness // by column
	Clock     int         // the column that tells the time, or None
	OrderedBy int         // the first that the rows were sorted by, or None if they keep the table's order
}

// ShapeOf takes a table that has subjects.
func ShapeOf(columns []table.Column) *Shape {
	s := &Shape{Histories: columns[0].Subjects.Rows()}
	for j := range columns {
		s.Stillness = append(s.Stillness, StillnessOf(&columns[j], s.Histories))
	}
	s.putInOrder(columns)
	return s
}

// IsFixed reports whether column j is the same in all of a subject's rows.
func (s *Shape) IsFixed(j int) bool { return s.Stillness[j] == Fixed }

// isNested reports whether column j names groups of a subject's rows, as the orders of a customer are.
func (s *Shape) isNested(columns []table.Column, j int) bool {
	return columns[j].StandIn.Numbered && s.Stillness[j] < Steady
}
