package generator

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A limit is all that the conditions ask of one column.
type limit []comparison

type comparison struct {
	operator string
	value    float64
	text     string // the condition as the user wrote it
}

var operators = []string{"!=", ">=", "<=", "==", "=", ">", "<"}

// allows treats a missing value as equal to another, and comparable to nothing.
func (l limit) allows(v float64) bool {
	for _, c := range l {
		var ok bool
		switch c.operator {
		case "!=":
			ok = !math.IsNaN(v) && v != c.value
		case ">=":
			ok = v >= c.value
		case "<=":
			ok = v <= c.value
		case ">":
			ok = v > c.value
		case "<":
			ok = v < c.value
		default:
			ok = v == c.value || math.IsNaN(v) && math.IsNaN(c.value)
		}
		if !ok {
			return false
		}
	}
	return true
}

// meets reports whether a row is within the limits, which are by column.
func meets(limits []limit, row []float64) bool {
	for j, l := range limits {
		if !l.allows(row[j]) {
			return false
		}
	}
	return true
}

// pinned returns the value that the column must equal, if there is one.
func (l limit) pinned() (float64, bool) {
	for _, c := range l {
		if c.operator[0] == '=' {
			return c.value, true
		}
	}
	return 0, false
}

func (l limit) String() string {
	texts := make([]string, len(l))
	for k, c := range l {
		texts[k] = c.text
	}
	return quoteAll(texts)
}

func quoteAll(conditions []string) string {
	quoted := make([]string, len(conditions))
	for k, text := range conditions {
		quoted[k] = fmt.Sprintf("%q", text)
	}
	return strings.Join(quoted, " and ")
}

// parseLimits reads conditions such as "sex=Female", "age>=65" and "income=".
func parseLimits(scales []*conditional.Scale, conditions []string) ([]limit, error) {
	limits := make([]limit, len(scales))
	for _, text := range conditions {
		j, c, err := parseCondition(scales, text)
		if err != nil {
			return nil, fmt.Errorf("condition %q: %w", text, err)
		}
		limits[j] = append(limits[j], c)
	}
	for j, l := range limits {
		s := scales[j]
		v, pinned := l.pinned()
		switch {
		case len(l) == 0 || slices.ContainsFunc(s.Ranked.Levels, l.allows):
		case !pinned || math.IsNaN(v) || !l.allows(v) || !inRange(s, v):
			return nil, fmt.Errorf("no value of column %q in the training table meets %s", s.Name, l)
		case s.Round(v) != v:
			return nil, fmt.Errorf("%s is finer than the precision of column %q: the nearest value is %s", l, s.Name, s.Text(s.Round(v)))
		}
	}
	return limits, nil
}

// parseCondition looks for a column's name first, since both names and labels
// may hold operators, as in "income=>50K".
func parseCondition(scales []*conditional.Scale, text string) (j int, c comparison, err error) {
	j, c.text = -1, text
	var value string
	for f, column := range scales {
		rest, named := strings.CutPrefix(strings.TrimSpace(text), strings.TrimSpace(column.Name))
		rest = strings.TrimSpace(rest)
		k := slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(rest, operator) })
		if named && k >= 0 && (j < 0 || len(column.Name) > len(scales[j].Name)) {
			j, c.operator, value = f, operators[k], rest[len(operators[k]):]
		}
	}
	if j < 0 {
		end := strings.IndexAny(text, "!=<>")
		if end < 0 {
			return j, c, fmt.Errorf("write a column, one of = != < <= > >=, and a value")
		}
		names := make([]string, len(scales))
		for f, s := range scales {
			names[f] = s.Name
		}
		return j, c, table.NoColumn(strings.TrimSpace(text[:end]), names)
	}
	s := scales[j]
	if c.value, err = s.Parse(value); err != nil {
		return j, c, err
	}
	if strings.ContainsAny(c.operator, "<>") && (s.Kind == table.Category || math.IsNaN(c.value)) {
		err = fmt.Errorf("labels and missing values have no order: use = or != on column %q", s.Name)
	}
	return j, c, err
}

// inRange reports whether v lies between two of the column's values.
func inRange(s *conditional.Scale, v float64) bool {
	levels := s.Ranked.Levels[s.First:]
	return len(levels) > 0 && v >= levels[0] && v <= levels[len(levels)-1]
}

// restrict returns the conditional of column j within the limit. A chain whose
// draws keep falling outside takes one of the allowed values.
func (l limit) restrict(t *conditional.Table, j int, free sweep.Conditional, allowed []float64) sweep.Conditional {
	const tries = 8
	if len(l) == 0 {
		return free
	}
	if v, pinned := l.pinned(); pinned {
		return sweep.Each(func(c *sweep.Chains, i int32) { t.Set(c, i, j, v) })
	}
	outside := func(c *sweep.Chains, i int32) bool { return !l.allows(c.Row(i)[j]) }
	attempts := append(sweep.Sweep{free}, slices.Repeat(sweep.Sweep{sweep.Where{Wanted: outside, Conditional: free}}, tries-1)...)
	return append(attempts, sweep.Where{Wanted: outside, Conditional: sweep.Each(func(c *sweep.Chains, i int32) {
		t.Set(c, i, j, allowed[c.Streams[i].Below(len(allowed))])
	})})
}
