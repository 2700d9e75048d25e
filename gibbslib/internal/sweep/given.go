package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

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
			ok = same(v, c.value)
		}
		if !ok {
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
		texts[k] = fmt.Sprintf("%q", c.text)
	}
	return strings.Join(texts, " and ")
}

// parseLimits reads conditions such as "sex=Female", "age>=65" and "income=".
func (m *Model) parseLimits(conditions []string) ([]limit, error) {
	limits := make([]limit, len(m.scales))
	for _, text := range conditions {
		j, c, err := m.parseCondition(text)
		if err != nil {
			return nil, fmt.Errorf("condition %q: %w", text, err)
		}
		limits[j] = append(limits[j], c)
	}
	for j, l := range limits {
		s := &m.scales[j]
		v, pinned := l.pinned()
		switch {
		case len(l) == 0 || slices.ContainsFunc(s.ranked.Levels, l.allows):
		case !pinned || math.IsNaN(v) || !l.allows(v) || !s.inRange(v) || m.keeper.Keyed(j):
			return nil, fmt.Errorf("no value of column %q in the training table meets %s", s.Name, l)
		case s.Round(v) != v:
			return nil, fmt.Errorf("%s is finer than the precision of column %q: the nearest value is %s", l, s.Name, s.Text(s.Round(v)))
		}
	}
	return limits, nil
}

// parseCondition looks for a column's name first, since both names and labels
// may hold operators, as in "income=>50K".
func (m *Model) parseCondition(text string) (j int, c comparison, err error) {
	j, c.text = -1, text
	var value string
	for f, column := range m.Columns {
		rest, named := strings.CutPrefix(strings.TrimSpace(text), strings.TrimSpace(column.Name))
		rest = strings.TrimSpace(rest)
		k := slices.IndexFunc(operators, func(operator string) bool { return strings.HasPrefix(rest, operator) })
		if named && k >= 0 && (j < 0 || len(column.Name) > len(m.Columns[j].Name)) {
			j, c.operator, value = f, operators[k], rest[len(operators[k]):]
		}
	}
	if j < 0 {
		end := strings.IndexAny(text, "!=<>")
		if end < 0 {
			return j, c, fmt.Errorf("write a column, one of = != < <= > >=, and a value")
		}
		return j, c, fmt.Errorf("there is no column %q", strings.TrimSpace(text[:end]))
	}
	s := &m.scales[j]
	if c.value, err = s.Parse(value); err != nil {
		return j, c, err
	}
	if strings.ContainsAny(c.operator, "<>") && (s.Kind == table.Category || math.IsNaN(c.value)) {
		err = fmt.Errorf("labels and missing values have no order: use = or != on column %q", s.Name)
	}
	return j, c, err
}

// choosePeers returns the training rows that stand for the conditions, and
// whether they all meet them. If few do, the nearest others join them, so that
// the output does not hang on a handful of people.
func (m *Model) choosePeers(limits []limit) (peers []int32, allMeet bool) {
	distance := make([]float64, m.rows)
	for j, l := range limits {
		if len(l) > 0 {
			s := &m.scales[j]
			gaps := s.distancesTo(l)
			for i, level := range s.ranked.Ranks {
				distance[i] += gaps[level]
			}
		}
	}
	peers = slices.DeleteFunc(sequence(m.rows), func(i int32) bool { return distance[i] > 0 })
	const fewest = 30
	if len(peers) >= min(fewest, m.rows) {
		return peers, true
	}
	peers = sequence(m.rows)
	slices.SortFunc(peers, func(a, b int32) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(hash(uint64(a)), hash(uint64(b))))
	})
	return peers[:min(m.rows, fewest+int(math.Sqrt(float64(m.rows))))], false
}

// distancesTo returns, by level, how far it is from meeting a limit: 0 if it
// does, the gap in normal scores for a number, and a wide gap otherwise.
func (s *scale) distancesTo(l limit) []float64 {
	const far = 3
	gaps := make([]float64, len(s.score))
	for level, v := range s.ranked.Levels {
		for k, c := range l {
			switch {
			case l[k : k+1].allows(v):
			case !s.ordered() || math.IsNaN(v+c.value) || c.operator == "!=":
				gaps[level] += far
			default:
				gaps[level] += 1e-9 + math.Abs(float64(s.score[level]-s.score[s.ranked.Rank(c.value)]))
			}
		}
	}
	return gaps
}
