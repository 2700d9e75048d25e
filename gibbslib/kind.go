package gibbslib

import "github.com/gibbs/gibbs/gibbslib/internal/table"

// Kind says what a column holds, and so how it is modelled. Its String method
// gives the name that ParseKind reads.
type Kind = table.Kind

// The kinds of column.
const (
	Auto       = table.Auto       // decided from the values and the name
	Number     = table.Number     // an amount or a count
	Category   = table.Category   // one of a set of labels: booleans and codes too
	Date       = table.Date       // a date, a time of day or both
	Identifier = table.Identifier // IDs, names, contact details and free text: replaced by stand-ins
)

// ParseKind reads "auto", "number", "category", "date" or "identifier", and
// "id" and "text" as Identifier.
func ParseKind(name string) (Kind, error) { return table.ParseKind(name) }
