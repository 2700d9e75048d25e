package spelling

import (
	"errors"
	"fmt"
)

// Errors that an option settles. Each is wrapped with the cell that raised it.
var (
	ErrDateOrder   = errors.New("say whether the day or the month comes first")
	ErrDecimalMark = errors.New("say whether the decimal mark is a comma or a point")
	ErrMixedColumn = errors.New("correct the cell or set the column's kind")
)

// ErrInfinite is wrapped with a cell that holds an infinite number.
var ErrInfinite = errors.New("an infinite number cannot be modelled: correct the cell or empty it")

// CellError is a fault in one cell.
type CellError struct {
	Line   int // of the file, from 1; 0 if the table is a dataframe
	Row    int // of the table, from 0
	Column string
	Err    error
}

// Error names the place and the cause.
func (e *CellError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("line %d, column %q: %v", e.Line, e.Column, e.Err)
	}
	return fmt.Sprintf("row %d, column %q: %v", e.Row+1, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *CellError) Unwrap() error { return e.Err }

// Quote shortens a cell for a message.
func Quote(text string) string {
	if len(text) > 60 {
		return fmt.Sprintf("%.50q…", text)
	}
	return fmt.Sprintf("%q", text)
}
