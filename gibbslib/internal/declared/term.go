package declared

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A kind is the type of a term.
type kind string

const (
	truth      kind = "true or false" // 1 or 0
	number     kind = "a number"      // a length of time is one too, in days
	date       kind = "a date"        // in seconds, as in table.Column
	text       kind = "a label"
	identifier kind = "an identifier"
	null       kind = "nil"
)

const (
	secondsInDay = 86400
	lastDate     = 1e11 // in seconds, either side of 1970
)

// A value is what a term comes to in one row.
type value struct {
	v     float64 // NaN if it is missing or unknown
	noise float64 // a bound on the error of floating point in v
	text  string
}

var unknown = value{v: math.NaN()}

// someValue is the bits of a NaN that stands for a cell which is there, but could be anything.
const someValue = 0x7ff8_0000_0000_5eed

func (x value) missing() bool { return math.IsNaN(x.v) && math.Float64bits(x.v) != someValue }

// rounded returns a result with the noise of its operands and of its own last digit.
func rounded(v, noise float64) value {
	if math.IsInf(v, 0) {
		return value{v: v}
	}
	return value{v: v, noise: noise + float64(0x1p-52*math.Abs(v))}
}

func truthOf(b bool) value {
	if b {
		return value{v: 1}
	}
	return value{}
}

// A term is a part of a rule, ready to run.
type term struct {
	kind     kind
	at       func(row []float64) value
	reads    []int // columns, in rising order; none in a constant
	nilTests []int // those of them that it tests for being missing
	steps    int   // how many terms are run for it

	column    *table.Column  // the one that it is, or whose dates it is like; or nil
	zone      *time.Location // of that column, if it holds dates
	bare      bool           // it is that column's cell and no more
	span      bool           // it is a length of time
	equations []equation     // in a truth: those that may make it true
}

func constant(k kind, v value) term { return term{kind: k, at: func([]float64) value { return v }} }

func (t term) constant() bool { return len(t.reads) == 0 }

// derived returns a term that is worked out from others.
func derived(k kind, at func(row []float64) value, from ...term) term {
	t := term{kind: k, at: at}
	for _, operand := range from {
		t.reads, t.steps = append(t.reads, operand.reads...), t.steps+operand.steps+1
		t.nilTests = append(t.nilTests, operand.nilTests...)
		if k == date && operand.kind == date && t.column == nil {
			t.column, t.zone = operand.column, operand.zone
		}
	}
	slices.Sort(t.reads)
	t.reads = slices.Compact(t.reads)
	return t
}

// cell returns the term for column j.
func cell(c *table.Column, j int) term {
	t := term{kind: number, reads: []int{j}, column: c, bare: true, at: func(row []float64) value { return rounded(row[j], 0) }}
	switch c.Kind {
	case table.Date:
		t.kind, t.zone = date, zoneOf(c)
	case table.Identifier:
		t.kind = identifier
	case table.Category:
		labels := make([]value, len(c.Labels))
		for k, label := range c.Labels {
			labels[k].text = label
		}
		t.kind, t.at = text, byLabel(j, labels, value{})
	}
	return t
}

// byLabel looks cell j up. A row from another table may hold a label that is not listed.
func byLabel(j int, values []value, unlisted value) func(row []float64) value {
	return func(row []float64) value {
		switch {
		case math.IsNaN(row[j]):
			return value{v: row[j]}
		case int(row[j]) >= len(values):
			return unlisted
		}
		return values[int(row[j])]
	}
}

var truthWords = map[string]float64{"true": 1, "t": 1, "yes": 1, "y": 1, "false": 0, "f": 0, "no": 0, "n": 0}

// as returns the term as one of another kind, where that leaves no doubt: labels that
// are all numbers or all yes and no, a column of 0 and 1, and a truth as 0 or 1.
func (t term) as(k kind) (term, error) {
	notBinary := func(v float64) bool { return v != 0 && v != 1 && !math.IsNaN(v) }
	switch {
	case t.kind == k:
		return t, nil
	case t.kind == null:
		return constant(k, unknown), nil
	case t.kind == identifier:
		return t, fmt.Errorf("column %q is taken for an identifier, whose values are not kept: give it another kind", t.column.Name)
	case t.kind == truth && k == number, t.kind == number && k == truth && t.bare && !slices.ContainsFunc(t.column.Values, notBinary):
		return derived(k, t.at, t), nil
	case t.kind == text && t.bare && (k == number || k == truth):
		values := make([]value, len(t.column.Labels))
		for i, label := range t.column.Labels {
			v, err := strconv.ParseFloat(label, 64)
			if word, known := truthWords[strings.ToLower(label)]; known {
				v, err = word, nil
			}
			if values[i] = rounded(v, 0); err != nil || k == truth && notBinary(v) {
				return t, fmt.Errorf("column %q holds labels such as %s, where %s is needed", t.column.Name, spelling.Quote(label), k)
			}
		}
		return derived(k, byLabel(t.reads[0], values, unknown), t), nil
	case t.bare:
		return t, fmt.Errorf("column %q is %s, where %s is needed", t.column.Name, t.kind, k)
	case t.kind == text && t.constant():
		return t, fmt.Errorf("%s is a label, where %s is needed; a column's name goes bare or in `backticks`", spelling.Quote(t.at(nil).text), k)
	}
	return t, fmt.Errorf("it has %s where %s is needed", t.kind, k)
}
