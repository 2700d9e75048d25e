package gibbslib

import (
	"fmt"
	"io"
	"os"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/csvfile"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// The largest table that is accepted. Reading stops as soon as a file passes a limit.
const (
	MaxColumns   = table.MaxColumns
	MaxRows      = table.MaxRows
	MaxCellBytes = spelling.MaxCellBytes
	MaxRowBytes  = csvfile.MaxRowBytes
)

// Errors that a field of ReadOptions settles. Test for them with errors.Is.
var (
	ErrHeader      = csvfile.ErrHeader       // set Header or NoHeader
	ErrDateOrder   = spelling.ErrDateOrder   // set DayFirst or MonthFirst
	ErrDecimalMark = spelling.ErrDecimalMark // set DecimalComma or DecimalPoint
	ErrMixedColumn = spelling.ErrMixedColumn // correct the cell, or set Kinds
)

// CellError is a fault in one cell, such as a word among numbers. Find it with
// errors.As. It has the Column's name, the Row from 0 and, if it comes from
// reading a file, the Line from 1. Its Err is the cause.
type CellError = spelling.CellError

// Format is what a dataframe cannot hold of a file: its Separator, whether it
// has NoHeader, its line ends, how each column spells numbers, dates and
// missing values, the Kinds of the columns, by name, and the Subject: the columns
// that say whose each row is, if people have several. ReadCSV returns it.
// Pass it on with the table, or with any part of it, so that every call takes
// the columns for the same kinds and writes them alike.
//
// The table may change meanwhile. A column that is new, renamed or no longer
// fits its kind is recognised afresh. An Identifier stays one as long as it
// keeps its name.
//
// The zero value is plain CSV. Its method IsMissing(column, cell) finds the
// gaps in a table that was read Verbatim.
type Format = schema.Format

// ReadOptions settle what a file leaves open. With the zero value everything
// is worked out from the file, and real doubt is an error.
type ReadOptions struct {
	// Separator is found among comma, semicolon, tab, bar and space if it is 0.
	Separator rune

	// Header and NoHeader say whether the first row names the columns.
	// Columns without names are called column1, column2 and so on.
	Header, NoHeader bool

	// DayFirst and MonthFirst say how to read a column of dates like 01/02/2024.
	DayFirst, MonthFirst bool

	// DecimalComma and DecimalPoint say how to read a column of numbers like 1.234.
	DecimalComma, DecimalPoint bool

	// Kinds overrides the kinds of columns, by name. The Format carries them on.
	Kinds map[string]Kind

	// Verbatim makes every column a string series that holds each cell exactly
	// as it was read, so that WriteCSV gives it back unchanged.
	Verbatim bool
}

// ReadCSV reads a table, and returns beside it how it was written and what
// kind each column is, going by the whole file.
//
// Numbers become Int and Float series, true and false a Bool series, and
// anything else, dates and codes such as 007 too, a String series. Missing
// values are NA. An error names its line, and one in a cell is a [CellError].
func ReadCSV(r io.Reader, opts ReadOptions) (dataframe.DataFrame, Format, error) {
	return csvfile.Read(r, csvfile.Options{
		Format: Format{
			Separator: opts.Separator, NoHeader: opts.NoHeader,
			DayFirst: opts.DayFirst, MonthFirst: opts.MonthFirst,
			DecimalComma: opts.DecimalComma, DecimalPoint: opts.DecimalPoint,
		},
		Kinds: opts.Kinds, Header: opts.Header, Verbatim: opts.Verbatim,
	})
}

// ReadFile is ReadCSV for the file at path, which its errors name.
func ReadFile(path string, opts ReadOptions) (dataframe.DataFrame, Format, error) {
	file, err := os.Open(path)
	if err != nil {
		return dataframe.DataFrame{Err: err}, Format{}, err
	}
	defer func() { _ = file.Close() }()
	df, format, err := ReadCSV(file, opts)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
		df.Err = err
	}
	return df, format, err
}

// WriteCSV writes a table in a format. Unlike gota's own writer it rounds no
// number, and it writes every label exactly as it is.
func WriteCSV(w io.Writer, df dataframe.DataFrame, format Format) error {
	return csvfile.Write(w, df, format)
}
