// Package schema decides what each column is: an amount, a date, a category or
// an identifier. It goes by the column's values and its name.
package schema

import (
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Settle returns a column's kind: the given one if its values allow that, and
// otherwise the one that they and its name point to.
func Settle(name string, d spelling.Decoded, given table.Kind) table.Kind {
	c := &table.Column{Name: name, Look: d.Look, Values: d.Values, Labels: d.Labels}
	switch {
	case allows(d, given):
		return given
	case d.As == spelling.Dates:
		return table.Date
	case d.As == spelling.Numbers:
		return numberKind(c, d.Cells)
	case d.IsEmpty():
		return table.Number
	}
	if _, private := FormOf(name, c.Labels, c.LabelCounts()); private {
		return table.Identifier
	}
	return table.Category
}

// allows reports whether d can be a column of the kind.
func allows(d spelling.Decoded, kind table.Kind) bool {
	as := kind.Reading()
	return as != spelling.Any && (as == spelling.Text || as == d.As || d.IsEmpty())
}

// asDates reads d as dates if it holds numbers such as 20240131.
func asDates(d spelling.Decoded) spelling.Decoded {
	if d.As == spelling.Numbers && !slices.ContainsFunc(d.Values, isFraction) {
		if style, dates := compactDates(d.Values); style.Layout != "" {
			d.As, d.Look.Date, d.Values = spelling.Dates, style, dates
		}
	}
	return d
}

// BareColumn is NewColumn without what it takes to write values back.
func BareColumn(name string, d spelling.Decoded, given table.Kind) table.Column {
	if given == table.Date {
		d = asDates(d)
	}
	c := table.Column{Name: name, Kind: Settle(name, d, given), Look: d.Look, Note: d.Look.Note, Values: d.Values, Labels: d.Labels}
	switch {
	case d.As == spelling.Text, c.Kind == table.Number:
	case c.Kind == table.Date:
		d = asDates(d)
		c.Look, c.Values = d.Look, d.Values
	case c.Kind == table.Category || !canCountAbove(d):
		c.Labels, c.Values = d.AsLabels(c.Look.Number)
	}
	return c
}

// NewColumn settles d and makes it a column of that kind. An Identifier still
// holds its real values, as labels or as numbers, for package disguise to take out.
func NewColumn(name string, d spelling.Decoded, given table.Kind) table.Column {
	c := BareColumn(name, d, given)
	switch {
	case d.As == spelling.Text:
	case c.Kind == table.Number:
		c.Precision = spelling.NumberPrecision(c.Values, c.Look.Number.Exponent != "")
		c.Least, c.Most = spelling.ExactBounds(d.Cells)
	case c.Kind == table.Date:
		c.Precision = spelling.DatePrecision(c.Values, c.Look.Date)
	}
	return c
}

// IsPrivateAmong reports whether a column is an identifier once each subject counts once for each of its values.
// With ten rows each, a surname looks like a common label.
func IsPrivateAmong(subjects *table.Subjects, name string, d spelling.Decoded) bool {
	if d.As == spelling.Dates {
		return false
	}
	kept := table.FirstRows(d.Values, subjects)
	if d.Values = table.Gather(d.Values, kept); d.Cells != nil {
		d.Cells = table.Gather(d.Cells, kept)
	}
	return Settle(name, d, table.Auto) == table.Identifier
}

// canCountAbove reports whether d holds numbers that leave a float64 room for as many larger ones.
func canCountAbove(d spelling.Decoded) bool {
	_, most := spelling.Bounds(d.Values)
	return d.Cells == nil && most < spelling.ExactBelow/2
}
