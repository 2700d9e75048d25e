// Package subject finds out whether a table has several rows for each person,
// and which rows belong together.
//
// A subject is a group of rows that holds other columns still, or whose rows are alike.
// The groups are those of a key, or else of fine values that recur together.
package subject

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Choice is what is settled about a table's subjects. The zero value leaves them to be found.
type Choice struct {
	By   []string // as in table.Subjects
	None bool
}

// Choose returns the Choice that a user's options make.
func Choose(column string, none bool) Choice {
	if column == "" {
		return Choice{None: none}
	}
	return Choice{By: []string{column}, None: none}
}

// Find returns a table's subjects, or nil if each row is its own. Identifiers may still hold their real values.
func Find(columns []table.Column, choice Choice) (*table.Subjects, error) {
	switch {
	case choice.None && choice.By != nil:
		return nil, errors.New("a subject is named, and also said not to exist")
	case choice.None:
		return nil, nil
	case choice.By == nil:
		return Search(columns), nil
	}
	var by []int
	for _, name := range choice.By {
		j := slices.Index(table.Names(columns), name)
		if j < 0 {
			return nil, fmt.Errorf("the subject: %w", table.NoColumn(name, table.Names(columns)))
		}
		by = append(by, j)
	}
	if key := newColumn(&columns[by[0]]); len(by) == 1 && len(key.ranks) > 1 && len(key.levels) < 2 {
		return nil, fmt.Errorf("column %q cannot name the subjects, since it has fewer than two values", choice.By[0])
	}
	return subjectsBy(columns, by), nil
}

// Search returns the subjects that a table shows, or nil.
func Search(columns []table.Column) *table.Subjects {
	s := newSearch(columns)
	best := s.bestKey()
	if best == nil || best.basis != clientID {
		if other := s.bestCombination(); other != nil && s.outranks(other, best) {
			best = other
		}
	}
	if best == nil {
		return nil
	}
	return subjectsBy(columns, best.by)
}

// Notes tells the user whose the rows are, in one line, or in none if each is its own.
func Notes(s *table.Subjects) []string {
	if s == nil {
		return nil
	}
	how := fmt.Sprintf("named by column %q", s.By[0])
	if len(s.By) > 1 {
		how = "known by the values that recur together in columns " + strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", s.By), `" "`, `", "`), "[]")
	}
	return []string{fmt.Sprintf("the %d rows belong to %d subjects, %s (see the options Subject and NoSubject)", len(s.Of), s.Count, how)}
}
