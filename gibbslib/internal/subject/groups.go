package subject

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// subjectsBy groups the rows that agree in some columns. It returns nil if no two do.
func subjectsBy(columns []table.Column, by []int) *table.Subjects {
	keys := keysOf(columns, by)
	if len(by) > 1 {
		rejoin(keys, columns, by)
	} else if slices.ContainsFunc(columns[by[0]].Values, math.IsNaN) {
		joinUnnamed(keys, columns, by[0])
	}
	subjects := table.NewSubjects(keys, nil)
	for _, j := range by {
		subjects.By = append(subjects.By, columns[j].Name)
	}
	if subjects.Count == len(keys) {
		return nil
	}
	return subjects
}

// keysOf hashes each row's values in some columns. A row gets a key of its own if it lacks
// the first of them, and has only labels in the others.
func keysOf(columns []table.Column, by []int) []uint64 {
	keys := make([]uint64, len(columns[0].Values))
	for i := range keys {
		blank := true
		for _, j := range by {
			c := &columns[j]
			keys[i], blank = rowhash.Add(keys[i], c.Values[i]), blank && (math.IsNaN(c.Values[i]) || j != by[0] && c.Kind == table.Category)
		}
		if blank {
			keys[i] = rowhash.Add(keys[i], float64(i))
		}
	}
	return keys
}

// rejoin gives rows with gaps, or a lone row with one slip, the key of the subject whose other values they have.
func rejoin(keys []uint64, columns []table.Column, by []int) {
	var parts []part
	var doubts [][]int // the sets of columns to do without
	for _, j := range by {
		doubts = append(doubts, []int{j})
	}
	for _, rows := range table.NewSubjects(keys, nil).Rows() {
		gaps := slices.DeleteFunc(slices.Clone(by), func(j int) bool { return !math.IsNaN(columns[j].Values[rows[0]]) })
		parts = append(parts, part{rows: rows, gaps: gaps, owner: rows[0]})
		if len(gaps) > 1 && len(doubts) < mostTried && !slices.ContainsFunc(doubts, func(d []int) bool { return slices.Equal(d, gaps) }) {
			doubts = append(doubts, gaps)
		}
	}
	// The most complete and largest come first, and own those that follow.
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Or(len(a.gaps)-len(b.gaps), len(b.rows)-len(a.rows)) })
	for _, doubted := range doubts {
		rest := slices.DeleteFunc(slices.Clone(by), func(j int) bool { return slices.Contains(doubted, j) })
		findOwners(parts, doubted, keysOf(columns, rest))
	}
	for _, p := range parts {
		for _, i := range p.rows {
			keys[i] = keys[p.owner]
		}
	}
}

// A part is some of a subject's rows, which agree in all the columns that tell subjects apart.
type part struct {
	rows  []int32
	gaps  []int // those of the columns that they lack
	owner int32 // a row of the subject
}

// findOwners matches stray parts to others by the rest of their values, if they match far more often than whole subjects do.
func findOwners(parts []part, doubted []int, rest []uint64) {
	const whole, gap, slip = 0, 1, 2
	var tried [3]float64
	var matches [3][]*part
	firsts := map[uint64]*part{}
	for g := range parts {
		p, kind := &parts[g], whole
		first := cmp.Or(firsts[rest[p.rows[0]]], p)
		firsts[rest[p.rows[0]]] = first
		if slices.Equal(p.gaps, doubted) {
			kind = gap
		} else if len(p.gaps) > 0 {
			continue
		} else if len(p.rows) == 1 && len(doubted) == 1 {
			kind = slip
		}
		if tried[kind]++; first != p && (kind != slip || len(first.rows) > 1) {
			matches[kind] = append(matches[kind], p)
		}
	}
	// A whole subject met half of the others, whereas a stray may meet all parts.
	risk := 2 * float64(len(matches[whole])+1) * float64(len(parts)) / (tried[whole] + 1) / (tried[whole] + 1)
	for _, kind := range []int{gap, slip} {
		if float64(len(matches[kind])-2*count(kind == slip)) > 3*risk*tried[kind] {
			for _, p := range matches[kind] {
				p.owner = firsts[rest[p.rows[0]]].rows[0]
			}
		}
	}
}

// joinUnnamed has the rows that lack a key go together by its fixed columns, if those tell people apart. Otherwise
// one person could count as many. They stay apart from the rows that have a key, which thus remains fixed.
func joinUnnamed(keys []uint64, columns []table.Column, j int) {
	s := newSearch(columns)
	if c := s.examineColumn(j); s.collisions(c, c.fixed) < 0.05 && len(c.fixed) > 0 {
		for i, byFixed := range keysOf(columns, s.finestFirst(c.fixed)) {
			if math.IsNaN(columns[j].Values[i]) {
				keys[i] = ^byFixed
			}
		}
	}
}
