package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// Kind says what a column holds, and so how it is modelled.
type Kind uint8

// The kinds of column.
const (
	Auto       Kind = iota // decided from the values and the name
	Number                 // an amount or a count
	Category               // one of a set of labels
	Date                   // a date, a time of day or both
	Identifier             // singles out a person or a record; replaced by stand-ins
)

var kindNames = []string{"auto", "number", "category", "date", "identifier"}

// String returns the name that ParseKind reads.
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return kindNames[k]
}

// ParseKind reads the name of a kind. Free text is an Identifier.
func ParseKind(name string) (Kind, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if lower == "text" || lower == "id" {
		return Identifier, nil
	}
	if i := slices.Index(kindNames, lower); i >= 0 {
		return Kind(i), nil
	}
	return Auto, fmt.Errorf("unknown column kind %q: use number, category, date, identifier or text", name)
}

// Reading returns what the text of a column of this kind must be read as.
func (k Kind) Reading() spelling.Reading {
	switch k {
	case Auto:
		return spelling.Any
	case Number:
		return spelling.Numbers
	case Date:
		return spelling.Dates
	}
	return spelling.Text
}
