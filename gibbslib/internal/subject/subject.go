// Package subject finds out whether a table has several rows for each person,
// and which rows belong together.
package subject

import (
	"errors"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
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

// Find returns a table's subjects, or nil if each row is its own. Identifiers still hold their real values.
func Find(columns []table.Column, choice Choice) (*table.Subjects, error) {
	if choice.None && choice.By != nil {
		return nil, errors.New("a subject is named, and also said not to exist")
	}
	if choice.By == nil {
		return nil, nil
	}
	keys := make([]uint64, len(columns[0].Values))
	for _, name := range choice.By {
		j := slices.Index(table.Names(columns), name)
		if j < 0 {
			return nil, table.NoColumn(name, table.Names(columns))
		}
		for i, v := range columns[j].Values {
			if keys[i] = rowhash.Add(keys[i], v); math.IsNaN(v) {
				keys[i] = rowhash.Add(keys[i], float64(i))
			}
		}
	}
	return table.NewSubjects(keys, choice.By), nil
}
