package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Format is how a file is written, and what its columns are. The zero value is plain CSV.
type Format struct {
	Separator         rune // 0 means a comma
	NoHeader          bool
	CRLF              bool // lines end as on Windows
	BOM               bool // the file starts with a byte-order mark
	TrailingSeparator bool // every line ends with a separator

	// These settle columns that can be read both ways, such as 01/02/2024 and 1.234.
	DayFirst, MonthFirst       bool
	DecimalComma, DecimalPoint bool

	// Both are by column name, and may name columns that a table no longer has.
	Looks map[string]spelling.Look
	Kinds map[string]table.Kind // as settled on the whole file

	// Subject has the column that says whose each row is, or the columns whose values recur together. They are
	// looked for afresh if it is empty, or if a table no longer has them all.
	Subject []string

	recognised map[string]table.Kind // the Kinds that the user did not choose
	searched   uint64                // a hash of the table in which Subject was looked for
}

// Recognised returns f, with the note that its kinds are guesses, but for those that the user gave,
// and that its Subject is what a search of these columns found.
func Recognised(f Format, given map[string]table.Kind, columns []table.Column) Format {
	f.recognised, f.searched = maps.Clone(f.Kinds), hashOf(columns)
	maps.DeleteFunc(f.recognised, func(name string, _ table.Kind) bool { return given[name] != table.Auto })
	return f
}

// WasSearched reports whether f has the outcome of a search for subjects in just these columns.
func WasSearched(f Format, columns []table.Column) bool { return f.searched == hashOf(columns) }

func hashOf(columns []table.Column) (hash uint64) {
	for _, c := range columns {
		for _, b := range []byte(c.Name + c.Kind.String()) {
			hash = rowhash.Add(hash, float64(b))
		}
		for _, v := range c.Values {
			hash = rowhash.Add(hash, v)
		}
	}
	return hash
}

// IsChosen reports whether the user chose the kind that f has for a column.
func IsChosen(f Format, name string) bool { return f.Kinds[name] != f.recognised[name] }

// Validate reports whether f can be written. Call it on a Format from an untrusted source.
func (f Format) Validate() error {
	switch {
	case strings.ContainsRune("\"\r\n\uFFFD", f.Separator) || !utf8.ValidRune(f.Separator):
		return fmt.Errorf("%q cannot be a separator", f.Separator)
	case f.DayFirst && f.MonthFirst:
		return errors.New("dates cannot be both day first and month first")
	case f.DecimalComma && f.DecimalPoint:
		return errors.New("the decimal mark cannot be both a comma and a point")
	}
	for name, look := range f.Looks {
		if err := look.Validate(); err != nil {
			return fmt.Errorf("column %q: %w", name, err)
		}
	}
	return validateKinds(f.Kinds)
}

func validateKinds(kinds map[string]table.Kind) error {
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if kinds[name] > table.Identifier {
			return fmt.Errorf("column %q: unknown kind %d", name, kinds[name])
		}
	}
	return nil
}

// IsMissing reports whether a cell of the named column, as the file spells it, has no value.
func (f Format) IsMissing(column, cell string) bool {
	look := f.Looks[column]
	return look.IsMissing(cell)
}

// Hints returns what f says of a table's spelling.
func Hints(f Format) spelling.Hints {
	return spelling.Hints{
		Separator: f.Separator, Looks: f.Looks,
		DayFirst: f.DayFirst, MonthFirst: f.MonthFirst,
		DecimalComma: f.DecimalComma, DecimalPoint: f.DecimalPoint,
	}
}

// KindIn returns the kind that f has for a column that is now a series of type t, or Auto.
// Any values can pass for labels, so only the type shows that a category has become something else.
func KindIn(f Format, name string, t series.Type) table.Kind {
	look, known := f.Looks[name]
	retyped := known && t != look.Type && t != series.String // a table read verbatim is all strings
	if retyped && f.Kinds[name] == table.Category {
		return table.Auto
	}
	return f.Kinds[name]
}

// CheckKinds reports a user's kinds that do not fit a table with these columns.
func CheckKinds(kinds map[string]table.Kind, names []string) error {
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("a kind is set for column %q, which the table does not have%s", name, table.Nearest(name, names))
		}
	}
	return validateKinds(kinds)
}
