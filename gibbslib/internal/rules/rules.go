// Package rules finds exact relations that hold in every row of a table, and
// keeps them true while a row changes.
package rules

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Kind is the form of a rule.
type Kind uint8

// The forms. Each but Together binds only where all of the rule's cells are present.
const (
	Order    Kind = iota // target >= source, or > if Strict; by at most Offset, unless that is 0
	Lookup               // the source's value determines the target's
	Sum                  // target = Offset + the sources times their Weights
	Product              // target = one source times the other
	Together             // target is missing exactly where source is
)

// A Rule ties a target column to its sources. It is plain data, to be saved.
type Rule struct {
	Kind    Kind
	Target  int
	Sources []int
	Part    Part      `cbor:",omitempty"`
	Strict  bool      `cbor:",omitempty"`
	Weights []float64 `cbor:",omitempty"`
	Offset  float64   `cbor:",omitempty"`
}

// A Part is what a Lookup reads of its source: all of it, or a piece of a date.
type Part uint8

const (
	whole Part = iota
	year
	month
	dayOfMonth
	weekday
	hour
)

var partNames = [...]string{"", "the year of ", "the month of ", "the day of ", "the weekday of ", "the hour of "}

func (p Part) of(c *table.Column, v float64) float64 {
	if p == whole || math.IsNaN(v) {
		return v
	}
	t := time.Unix(int64(math.Floor(v))+int64(c.Look.Date.Offset), 0).UTC()
	y, m, d := t.Date()
	return float64([...]int{year: y, month: int(m), dayOfMonth: d, weekday: int(t.Weekday()), hour: t.Hour()}[p])
}

func (p Part) ofAll(c *table.Column) []float64 {
	values := make([]float64, len(c.Values))
	for i, v := range c.Values {
		values[i] = p.of(c, v)
	}
	return values
}

// Describe states the rule in the table's own names.
func (r Rule) Describe(columns []table.Column) string {
	target, source := columns[r.Target].Name, columns[r.Sources[0]].Name
	switch {
	case r.Kind == Lookup:
		return partNames[r.Part] + source + " determines " + target
	case r.Kind == Together:
		return source + " and " + target + " are missing together"
	case r.Kind == Product:
		return target + " = " + source + " × " + columns[r.Sources[1]].Name
	case r.Kind == Order && r.Strict:
		return target + " > " + source
	case r.Kind == Order:
		return target + " >= " + source
	}
	var terms []string
	for k, j := range r.Sources {
		switch name := columns[j].Name; r.Weights[k] {
		case 1:
			terms = append(terms, name)
		case -1:
			terms = append(terms, "-"+name)
		default:
			terms = append(terms, fmt.Sprintf("%g × %s", r.Weights[k], name))
		}
	}
	if r.Offset != 0 {
		terms = append(terms, fmt.Sprintf("%g", r.Offset))
	}
	return target + " = " + strings.ReplaceAll(strings.Join(terms, " + "), " + -", " - ")
}

// Validate checks a rule from an untrusted file against its table.
func (r Rule) Validate(columns []table.Column) error {
	outside := func(j int) bool {
		return j < 0 || j >= len(columns) || (r.Kind == Sum || r.Kind == Product) && columns[j].Kind == table.Category
	}
	if r.Kind > Together || r.Part > hour || outside(r.Target) || len(r.Sources) == 0 || slices.ContainsFunc(r.Sources, outside) ||
		r.Kind == Sum && len(r.Weights) != len(r.Sources) || r.Kind == Product && len(r.Sources) != 2 {
		return errors.New("a rule is malformed")
	}
	return nil
}

// sum returns the right side of a Sum or a Product, and the error that floating point may add.
func (r Rule) sum(row []float64) (value, slack float64) {
	if r.Kind == Product {
		value = float64(row[r.Sources[0]] * row[r.Sources[1]])
		return value, 1e-14 * math.Abs(value)
	}
	value = r.Offset
	for k, j := range r.Sources {
		term := float64(r.Weights[k] * row[j]) // the conversion forbids a fused multiply-add
		value += term
		slack += math.Abs(term)
	}
	return value, 1e-14 * (slack + math.Abs(r.Offset))
}
