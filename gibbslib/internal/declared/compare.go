package declared

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// outcomes holds what each comparison gives for less, equal and greater.
var outcomes = map[string][3]float64{
	"<": {1, 0, 0}, "<=": {1, 1, 0}, "==": {0, 1, 0}, "!=": {1, 0, 1}, ">=": {0, 1, 1}, ">": {0, 0, 1},
}

func (c *compiler) compare(operator string, a, b term) (t term, err error) {
	equality := operator == "==" || operator == "!="
	if equality {
		if a.constant() || b.bare && !a.bare {
			a, b = b, a
		}
		if a.kind == text && a.bare && b.kind == number && b.constant() {
			b = spelled(b) // a code
		}
		if b, err = c.literalFor(a, b); err != nil {
			return t, err
		}
		if b.kind == null {
			return isMissing(a, b, operator == "=="), nil
		}
	} else if a.kind == null || b.kind == null {
		return t, fmt.Errorf("nil has no order: use == or !=")
	}
	if a, b, err = c.alike(a, b); err != nil {
		return t, err
	}
	if a.kind == text && !equality { // by the alphabet, "high" would be less than "low"
		if a, b, err = both(number, a, b); err != nil {
			return t, fmt.Errorf("labels have no order, so use ==, != or in: %w", err)
		}
	}
	// A column holds a formula's result only to its own precision.
	rounds := equality && a.bare && a.column.Ordered() && !b.bare && !b.constant()
	outcome, isText := outcomes[operator], a.kind == text
	t = derived(truth, func(row []float64) value {
		x, y := a.at(row), b.at(row)
		slack := x.noise + y.noise
		switch {
		case math.IsNaN(x.v) || math.IsNaN(y.v):
			return unknown
		case isText:
			return value{v: outcome[1+strings.Compare(x.text, y.text)]}
		case rounds && x.v != y.v && !math.IsInf(y.v, 0):
			slack += slack + math.Abs(a.column.Round(y.v)-y.v)
		}
		if math.Abs(x.v-y.v) <= slack {
			return value{v: outcome[1]}
		}
		return value{v: outcome[1+cmp.Compare(x.v, y.v)]}
	}, a, b)
	if operator == "==" && (a.kind == number || a.kind == date) {
		t.equations = []equation{c.newEquation(a, b, t)}
	}
	return t, nil
}

func isMissing(a, null term, wanted bool) term {
	t := derived(truth, func(row []float64) value { return truthOf(a.at(row).missing() == wanted) }, a)
	if t.nilTests = a.reads; wanted && a.bare {
		t.equations = []equation{{left: a, right: null, test: t}}
	}
	return t
}

// alike brings two terms to one kind.
func (c *compiler) alike(a, b term) (_, _ term, err error) {
	if b, err = c.literalFor(a, b); err != nil {
		return a, b, err
	}
	if a, err = c.literalFor(b, a); err != nil {
		return a, b, err
	}
	for _, k := range []kind{date, number, truth} {
		if a.kind == k || b.kind == k {
			return both(k, a, b)
		}
	}
	return both(text, a, b)
}

func both(k kind, a, b term) (_, _ term, err error) {
	if a, err = a.as(k); err == nil {
		b, err = b.as(k)
	}
	return a, b, err
}

// literalFor reads a literal as a value of the column that it is set against: '2024-01-31'
// as a date, 'Yes' as one of its labels, and an empty text as nil. Other terms stay as they are.
func (c *compiler) literalFor(other, t term) (term, error) {
	column := other.column
	if !t.constant() || column == nil || column.Kind == table.Identifier {
		return t, nil
	}
	like := func(x value) term {
		t := constant(other.kind, x)
		t.column, t.zone = column, other.zone
		return t
	}
	switch {
	case t.kind == number && other.kind == date:
		t = spelled(t) // as in 20240131
	case t.kind == date && other.kind == date && t.column == nil:
		return like(other.onClock(t.at(nil))), nil
	case t.kind != text:
		return t, nil
	}
	literal := t.at(nil)
	v, err := column.Parse(literal.text)
	if k := slices.Index(column.Labels, literal.text); k >= 0 {
		v, err = float64(k), nil
	}
	switch {
	case err != nil && other.kind == text && c.anyLabel:
		return t, nil
	case err != nil:
		return t, err
	case math.IsNaN(v):
		return constant(null, unknown), nil
	case other.kind == text:
		return constant(text, value{text: column.Labels[int(v)]}), nil
	}
	return like(rounded(v, 0)), nil
}

func spelled(number term) term {
	return constant(text, value{text: strconv.FormatFloat(number.at(nil).v, 'f', -1, 64)})
}
