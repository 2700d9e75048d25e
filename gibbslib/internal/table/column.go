// Package table holds a table as the stages hand it on: columns of numbers,
// each of a kind and with what it takes to write it back.
package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// The largest table that is accepted.
const (
	MaxColumns = 4_000
	MaxRows    = 8_000_000
)

// Column is one column as numbers, with what it takes to write them back.
type Column struct {
	Name string
	Kind Kind

	// Values has NaN for a missing value. A Date is seconds since the epoch, or
	// since midnight for a time of day. A Category is an index into Labels. An
	// Identifier is 0, or the number of its stand-in if that is Numbered: past
	// package disguise, no real one is kept anywhere in a Column.
	Values []float64
	Labels []string
	Note   string // what was done to the column, in plain words; may be empty

	Subjects *Subjects // nil if each row is its own
	Context

	Look    spelling.Look
	StandIn StandIn
	spelling.Precision

	// Least and Most are the exact ends of a column of whole numbers too long
	// for a float64, which could round them out of range.
	Least, Most string
}

// Block is a run of rows.
type Block struct {
	Values []float64 // row after row, one value for each column
	Rows   int
	First  int64 // the index of its first row in the whole output
	Seed   uint64
}

// Round returns the value nearest to v at the column's precision. It leaves
// every observed value as it is.
func (c *Column) Round(v float64) float64 {
	switch c.Kind {
	case Number:
		return c.RoundNumber(v)
	case Date:
		return c.RoundDate(v, c.Look.Date.Offset)
	}
	return math.Round(v)
}

// Ordered reports whether values between two of the column's make sense.
func (c *Column) Ordered() bool { return c.Kind == Number || c.Kind == Date }

// WithoutMissing takes distinct values in rising order, of which a missing one is the first.
func WithoutMissing(levels []float64) []float64 {
	if math.IsNaN(levels[0]) {
		return levels[1:]
	}
	return levels
}

// Text returns v as the file would spell it. It is not for identifiers.
func (c *Column) Text(v float64) string { return string(c.AppendText(nil, v, 0, 0)) }

// AppendText appends v as the file would spell it. The row and the seed choose an identifier's stand-in.
func (c *Column) AppendText(dst []byte, v float64, row int64, seed uint64) []byte {
	switch {
	case math.IsNaN(v):
		return append(dst, c.Look.Missing...)
	case c.Kind == Category:
		return append(dst, c.Labels[int(v)]...)
	case c.Kind == Date:
		return c.Look.Date.Append(dst, v)
	case c.Kind == Identifier && c.StandIn.Numbered:
		return c.StandIn.Append(dst, int64(v), seed)
	case c.Kind == Identifier:
		return c.StandIn.Append(dst, row, seed)
	case c.Most != "":
		return c.Look.Number.AppendDigits(dst, []byte(c.longDigits(v)))
	}
	return c.Look.Number.Append(dst, v, c.DecimalsOf(v))
}

// Parse reads a user's text as a value of the column. It takes the column's
// own spelling, plain numbers and ISO dates. A missing value gives NaN.
func (c *Column) Parse(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if c.Kind == Category {
		if i := spelling.NewLabelIndex(c.Labels).Find(text); i >= 0 {
			return float64(i), nil
		}
	}
	if spelling.IsMissing(text) || text == c.Look.Missing {
		return math.NaN(), nil
	}
	switch c.Kind {
	case Number:
		if v, ok := c.Look.Number.Parse(text); ok {
			return v, nil
		}
		return 0, fmt.Errorf("column %q holds numbers, and %s is not one", c.Name, spelling.Quote(text))
	case Date:
		if v, ok := c.Look.Date.ParseAny(text); ok {
			return v, nil
		}
		const example = 1_706_711_400 // 31 January, so the order shows
		return 0, fmt.Errorf("column %q holds dates or times like %s, and %s is not one", c.Name, c.Text(example), spelling.Quote(text))
	case Category:
		return 0, fmt.Errorf("column %q has no label %s%s", c.Name, spelling.Quote(text), c.labelHint(text))
	}
	return 0, fmt.Errorf("column %q is an identifier, whose real values are not kept", c.Name)
}

func (c *Column) labelHint(typed string) string {
	if len(c.Labels) == 0 || len(c.Labels) > 12 {
		return Nearest(typed, c.Labels)
	}
	return fmt.Sprintf("; its labels are %q", c.Labels)
}

// Validate checks a Column from an untrusted source. If it passes, every
// method is safe for NaN and for any value within the range of Values.
func (c *Column) Validate() error {
	err := errors.Join(c.Look.Validate(), c.Precision.Validate(), c.StandIn.validate(), c.validateValues())
	if err != nil {
		return fmt.Errorf("column %q: %w", c.Name, err)
	}
	return nil
}

func (c *Column) validateValues() error {
	switch {
	case c.Kind == Auto || c.Kind > Identifier:
		return errors.New("its kind is unknown")
	case !slices.Contains([]series.Type{"", series.String, series.Int, series.Float, series.Bool}, c.Look.Type):
		return errors.New("its type is unknown")
	case slices.ContainsFunc(c.Labels, func(label string) bool { return len(label) > spelling.MaxCellBytes }):
		return errors.New("a label is too long")
	case c.Most != "" && (!spelling.IsLongWhole(c.Least) || !spelling.IsLongWhole(c.Most)):
		return errors.New("its range is not made of whole numbers")
	}
	for _, v := range c.Values {
		valid := !math.IsInf(v, 0)
		switch c.Kind {
		case Category:
			valid = v >= 0 && v < float64(len(c.Labels)) && v == math.Trunc(v)
		case Date:
			valid = math.Abs(v) < 1e12
		}
		if !valid && !math.IsNaN(v) {
			return fmt.Errorf("%v is not a possible value", v)
		}
	}
	return nil
}

// AddNote adds to what the user is told about the column.
func (c *Column) AddNote(note string) {
	if c.Note != "" {
		c.Note += "; "
	}
	c.Note += note
}

// longDigits spells v as a whole number from c.Least to c.Most.
func (c *Column) longDigits(v float64) string {
	if least, _ := strconv.ParseFloat(c.Least, 64); v <= least {
		return c.Least
	}
	if most, _ := strconv.ParseFloat(c.Most, 64); v >= most {
		return c.Most
	}
	return strconv.FormatFloat(math.Round(v), 'f', 0, 64)
}
