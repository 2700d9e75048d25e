package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A formula gives a column, or all of it but a remainder, from other columns.
type formula interface {
	sources() []int
	// at is not finite if the row lacks a cell that the formula reads.
	at(row []float64) float64
	// exact reports whether it is a rule, whose result may not be moved.
	exact() bool
}

// A solution is a sum or a product, solved for one of its columns.
type solution struct {
	rules.Rule
	column int
}

func (s solution) sources() []int {
	return slices.DeleteFunc(s.Columns(), func(f int) bool { return f == s.column })
}
func (s solution) at(row []float64) float64 { return s.Solve(row, s.column) }
func (s solution) exact() bool              { return true }

// An offset is the sum of some columns, which another stays near.
type offset []int

func (o offset) sources() []int { return o }
func (o offset) exact() bool    { return false }

func (o offset) at(row []float64) (sum float64) {
	for _, f := range o {
		sum += row[f]
	}
	return sum
}

// A lookup gives the target that goes with a key.
type lookup struct {
	rules.Rule
	source        *table.Column
	keys, targets []float64 // in rising order of key
	covered       float64   // the share of rows whose key it lists
}

// newLookup lists the keys whose target at least `fewest` rows share, since it
// hands targets out exactly as they are.
func newLookup(rule rules.Rule, columns []table.Column, fewest int) *lookup {
	l := &lookup{Rule: rule, source: &columns[rule.Sources[0]]}
	targetOf, rows, all := map[float64]float64{}, map[float64]int{}, 0
	for i, target := range columns[rule.Target].Values {
		if key := l.Part.Of(l.source, l.source.Values[i]); !math.IsNaN(key + target) {
			targetOf[key] = target
			rows[target]++
			all++
		}
	}
	for key, target := range targetOf {
		if rows[target] >= fewest {
			l.keys = append(l.keys, key)
		}
	}
	slices.Sort(l.keys)
	for _, key := range l.keys {
		l.targets = append(l.targets, targetOf[key])
	}
	listed := 0
	for _, count := range rows {
		if count >= fewest {
			listed += count
		}
	}
	l.covered = float64(listed) / float64(all)
	return l
}

func (l *lookup) sources() []int { return l.Sources }
func (l *lookup) exact() bool    { return true }

// at gives a number or a date that it does not list the target of the nearest one.
func (l *lookup) at(row []float64) float64 {
	key := l.Part.Of(l.source, row[l.Sources[0]])
	k, listed := slices.BinarySearch(l.keys, key)
	switch {
	case listed:
	case math.IsNaN(key) || l.source.Kind == table.Category:
		return math.NaN()
	case k == len(l.keys) || k > 0 && key-l.keys[k-1] < l.keys[k]-key:
		k--
	}
	return l.targets[k]
}

// holds is true as well if the row lacks the key or the target.
func (l *lookup) holds(row []float64) bool {
	want := l.at(row)
	return want == row[l.Target] || math.IsNaN(want+row[l.Target])
}
