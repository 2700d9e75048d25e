// Package conditional learns how one column of a table depends on the others.
//
// [Prediction] is the article's conditional, and [Donors] the default method's.
// Both are a forest, and both are a sweep.Conditional.
package conditional

import (
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A Table is the training table that conditionals learn from.
type Table struct {
	Scales   []*Scale
	features []forest.Column // what trees split on
	levels   []int32         // the features, row by row
}

// NewTable joins scales of equal length.
func NewTable(scales []*Scale) *Table {
	t := &Table{Scales: scales, levels: make([]int32, len(scales)*len(scales[0].Values))}
	for _, s := range scales {
		t.features = append(t.features, s.Ranked)
	}
	for i := range t.Rows() {
		for j, f := range t.features {
			t.levels[i*len(scales)+j] = f.Ranks[i]
		}
	}
	return t
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return len(t.Scales[0].Values) }

// Levels returns a row's levels, as trees see them.
func (t *Table) Levels(row int32) []int32 {
	return t.levels[int(row)*len(t.Scales):][:len(t.Scales)]
}

// Clone returns a table whose features in the given columns can be changed with Fill.
func (t *Table) Clone(columns []int) *Table {
	clone := &Table{t.Scales, slices.Clone(t.features), slices.Clone(t.levels)}
	for _, j := range columns {
		clone.features[j].Ranks = slices.Clone(t.features[j].Ranks)
	}
	return clone
}

// Fill changes the level that trees see in one cell. The column's own conditional still learns the real one.
func (t *Table) Fill(row int32, j int, level int32) {
	t.Levels(row)[j], t.features[j].Ranks[row] = level, level
}

// Set writes a value to a chain's cell, with its level.
func (t *Table) Set(c *sweep.Chains, i int32, j int, v float64) {
	c.Set(i, j, v, t.Scales[j].Ranked.Rank(v))
}
