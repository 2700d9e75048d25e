package table

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-gota/gota/series"
)

// The largest table that is accepted.
const (
	MaxColumns   = 4_000
	MaxRows      = 8_000_000
	MaxCellBytes = 1 << 20
	MaxRowBytes  = 32 << 20
)

// Format is how a file is written. The zero value is plain CSV.
type Format struct {
	Separator         rune // 0 means a comma
	NoHeader          bool
	CRLF              bool // lines end as on Windows
	BOM               bool // the file starts with a byte-order mark
	TrailingSeparator bool // every line ends with a separator

	// These settle columns that can be read both ways, such as 01/02/2024 and 1.234.
	DayFirst, MonthFirst       bool
	DecimalComma, DecimalPoint bool

	Looks map[string]Look // by column name
}

// Look is how one column is spelled. It holds none of the column's values.
type Look struct {
	Type        series.Type // of the series that holds the column
	Unnamed     bool        // its header cell is empty
	Missing     string      // the commonest spelling of a missing value
	NAIsLabel   bool        // NA is a place, not a missing value
	True, False string
	Number      NumberStyle
	Date        DateStyle
	Note        string // what reading it assumed or changed
}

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
		if err := look.validate(); err != nil {
			return fmt.Errorf("column %q: %w", name, err)
		}
	}
	return nil
}

func (f Format) separator() rune { return cmp.Or(f.Separator, ',') }

// Bounds that no real column reaches, for checking loaded ones.
const (
	maxDecimals   = 400
	maxStyleBytes = 200
)

func (l *Look) validate() error {
	n, d := &l.Number, &l.Date
	for _, text := range []string{l.Missing, l.True, l.False, n.Group, n.Prefix, n.Suffix, n.Minus, n.Exponent, d.Layout, d.Zone} {
		if len(text) > maxStyleBytes {
			return errors.New("its spelling is too long")
		}
	}
	if n.MinDecimals < 0 || n.MinDecimals > maxDecimals {
		return errors.New("its number of decimals is out of range")
	}
	if d.Offset < -5*day || d.Offset > 5*day {
		return errors.New("its time zone is out of range")
	}
	return nil
}

// spell returns how the column writes a boolean.
func (l *Look) spell(b bool) string {
	if b {
		return cmp.Or(l.True, "true")
	}
	return cmp.Or(l.False, "false")
}
