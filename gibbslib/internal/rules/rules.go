// Package rules finds exact relations that hold in every row of a table.
// Package recode keeps them.
package rules

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Kind is the form of a rule.
type Kind uint8

// The forms. Each but Together binds only where all of the rule's cells are present.
const (
	Order    Kind = iota // target - source is from Least to Most, and never negative
	Lookup               // the source's value determines the target's
	Sum                  // target = Offset + the sources times their Weights
	Product              // target = one source times the other
	Together             // target is missing exactly where each source is
)

// A Rule ties a target column to its sources.
type Rule struct {
	Kind    Kind
	Target  int
	Sources []int

	Part        Part      // of a Lookup
	Least, Most float64   // of an Order
	Weights     []float64 // of a Sum
	Offset      float64
}

// Columns returns the sources and then the target.
func (r Rule) Columns() []int { return append(r.Sources[:len(r.Sources):len(r.Sources)], r.Target) }

// A Part is what a Lookup reads of its source: all of it, or a piece of a date.
type Part uint8

// The parts.
const (
	Whole Part = iota
	Year
	Month
	DayOfMonth
	Weekday
	Hour
)

var partNames = [...]string{"", "the year of ", "the month of ", "the day of ", "the weekday of ", "the hour of "}

// Of returns this part of a value of c.
func (p Part) Of(c *table.Column, v float64) float64 {
	if p == Whole || math.IsNaN(v) {
		return v
	}
	t := time.Unix(int64(math.Floor(v))+int64(c.Look.Date.Offset), 0).UTC()
	y, m, d := t.Date()
	return float64([...]int{Year: y, Month: int(m), DayOfMonth: d, Weekday: int(t.Weekday()), Hour: t.Hour()}[p])
}

func (p Part) ofAll(c *table.Column) []float64 {
	values := make([]float64, len(c.Values))
	for i, v := range c.Values {
		values[i] = p.Of(c, v)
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
		for _, j := range r.Sources[1:] {
			source += ", " + columns[j].Name
		}
		return source + " and " + target + " are missing together"
	case r.Kind == Product:
		return target + " = " + source + " × " + columns[r.Sources[1]].Name
	case r.Kind == Order && r.Least > 0:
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

// Balances reports whether a row meets a Sum or a Product, or lacks a cell of it.
func (r Rule) Balances(row []float64) bool {
	sum, slack := r.sum(row)
	return !(math.Abs(sum-row[r.Target]) > slack)
}

// Solve returns the value of column j that meets a Sum or a Product, given the
// rest of the row. It is not finite if a cell is missing or a divisor is 0.
func (r Rule) Solve(row []float64, j int) float64 {
	switch {
	case j == r.Target:
		sum, _ := r.sum(row)
		return sum
	case r.Kind == Product:
		return row[r.Target] / row[r.Sources[0]+r.Sources[1]-j]
	}
	rest, weight := row[r.Target]-r.Offset, 0.0
	for k, f := range r.Sources {
		if f == j {
			weight = r.Weights[k]
		} else {
			rest -= float64(r.Weights[k] * row[f])
		}
	}
	return rest / weight
}

// sum returns the right side of a Sum or a Product, and the error that floating point may add.
func (r Rule) sum(row []float64) (value, slack float64) {
	if r.Kind == Product {
		value = float64(row[r.Sources[0]] * row[r.Sources[1]])
		return value, 1e-13 * math.Abs(value)
	}
	value = r.Offset
	for k, j := range r.Sources {
		term := float64(r.Weights[k] * row[j]) // the conversion forbids a fused multiply-add
		value += term
		slack += math.Abs(term)
	}
	return value, 1e-13 * (slack + math.Abs(r.Offset))
}
