package spelling

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-gota/gota/series"
)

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

// Bounds that no real column reaches, for checking loaded ones.
const (
	MaxDecimals   = 400
	MaxStyleBytes = 200
)

// Validate checks a Look from an untrusted source.
func (l *Look) Validate() error {
	n, d := &l.Number, &l.Date
	for _, text := range []string{l.Missing, l.True, l.False, n.Group, n.Prefix, n.Suffix, n.Minus, n.Exponent, d.Layout, d.Zone} {
		if len(text) > MaxStyleBytes {
			return errors.New("its spelling is too long")
		}
	}
	if n.MinDecimals < 0 || n.MinDecimals > MaxDecimals {
		return errors.New("its number of decimals is out of range")
	}
	if d.Offset < -5*day || d.Offset > 5*day {
		return errors.New("its time zone is out of range")
	}
	if d.Place != "" && !slices.Contains(placeNames, d.Place) {
		return errors.New("its time zone is unknown")
	}
	return nil
}

// Spell returns how the column writes a boolean.
func (l *Look) Spell(b bool) string {
	if b {
		return cmp.Or(l.True, "true")
	}
	return cmp.Or(l.False, "false")
}

// HoldsNumbers reports whether the column was read as a series of numbers.
func (l *Look) HoldsNumbers() bool { return l.Type == series.Int || l.Type == series.Float }

// IsMissing reports whether a cell, as the file spells it, has no value.
func (l *Look) IsMissing(cell string) bool {
	cell = strings.TrimSpace(cell)
	if l.HoldsNumbers() || l.Date.Layout != "" {
		return IsPlaceholder(cell)
	}
	return IsMissing(cell) && (cell != "NA" || !l.NAIsLabel)
}
