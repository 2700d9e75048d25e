package recode

import (
	"math"
	"slices"
	"sort"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A formula gives a column, or all of it but a remainder, from other columns.
type formula interface {
	sources() []int
	// at is not finite if the row lacks a cell that the formula reads.
	at(row []float64) float64
	// remainder returns what must be added to give v, or NaN if v is missing.
	remainder(row []float64, v float64) float64
	// exact reports whether it is a rule, whose result may not be moved.
	exact() bool
}

// sourcesOf lists all that must be known before a column with a formula, which may be nil, and cases.
func sourcesOf(f formula, cases []solution) (sources []int) {
	if f != nil {
		sources = slices.Clone(f.sources())
	}
	for _, c := range cases {
		sources = append(sources, c.sources()...)
	}
	return sources
}

// A solution is an equation, solved for one of its columns.
type solution struct {
	*rules.Rule
	column int
}

func (s solution) sources() []int {
	sources := s.Columns()
	for _, c := range s.When {
		sources = append(sources, c.Column)
	}
	return slices.DeleteFunc(sources, func(f int) bool { return f == s.column })
}
func (s solution) at(row []float64) float64 { return s.Result(row, s.column) }
func (s solution) exact() bool              { return true }

// remainder is 0 for a stray, and for a result that was rounded the other way at a tie.
func (s solution) remainder(row []float64, v float64) float64 {
	loose := s.Rounding == rules.Loose || s.column != s.Target && (s.Rounding != rules.Exact || s.Part != rules.Whole)
	if loose && s.Balances(row) {
		return table.Distance(v, s.at(row))
	}
	return nothing(v)
}

// nothing is the remainder of a cell that has none: 0, or missing if the cell is.
func nothing(v float64) float64 { return 0 * v }

// An offset is the sum of some columns, which another stays near.
type offset []int

func (o offset) sources() []int { return o }
func (o offset) exact() bool    { return false }

func (o offset) remainder(row []float64, v float64) float64 { return table.Distance(v, o.at(row)) }

func (o offset) at(row []float64) (sum float64) {
	for _, f := range o {
		sum += row[f]
	}
	return sum
}

// A lookup gives the target that goes with a key.
type lookup struct {
	*rules.Rule
	source        *table.Column
	keys, targets []float64 // in rising order of key
	listedOnly    bool      // a near key says nothing of another's target
	covered       float64   // the share of rows whose key it lists
}

// newLookup lists the keys whose target at least `fewest` people share, since it
// hands targets out exactly as they are.
func newLookup(rule *rules.Rule, columns []table.Column, fewest int) *lookup {
	l := &lookup{Rule: rule, source: &columns[rule.Sources[0]]}
	l.listedOnly = l.source.Kind == table.Category || len(l.Sources) > 1 || l.Edges == nil && max(l.source.Role, columns[l.Target].Role) > table.Given
	type holding struct {
		subject int32
		target  float64
	}
	targetOf, rows, all, held := map[float64]float64{}, map[float64]int{}, 0, map[holding]bool{}
	row := make([]float64, len(columns))
	for i, target := range columns[rule.Target].Values {
		for _, f := range rule.Sources {
			row[f] = columns[f].Values[i]
		}
		if key := l.key(row); !math.IsNaN(key + target) {
			targetOf[key] = target
			if subjects := l.source.Subjects; subjects != nil {
				if held[holding{subjects.Of[i], target}] {
					continue
				}
				held[holding{subjects.Of[i], target}] = true
			}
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

func (l *lookup) remainder(_ []float64, v float64) float64 { return nothing(v) }

// key is the number of a range, a hash of two sources, or the source itself. It is NaN if one is missing.
func (l *lookup) key(row []float64) float64 {
	key := l.Part.Of(l.source, row[l.Sources[0]])
	switch last := row[l.Sources[len(l.Sources)-1]]; {
	case math.IsNaN(key + last):
		return math.NaN()
	case l.Edges != nil:
		return float64(sort.Search(len(l.Edges), func(k int) bool { return key < l.Edges[k] }))
	case len(l.Sources) > 1:
		return float64(rowhash.Add(rowhash.Add(0, key), last) >> 11)
	}
	return key
}

// band returns the values that the target leaves the source of a lookup by ranges.
func (l *lookup) band(target float64) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	k := slices.Index(l.targets, target)
	if k >= 0 && l.keys[k] > 0 {
		low = l.Edges[int(l.keys[k])-1]
	}
	if k >= 0 && int(l.keys[k]) < len(l.Edges) {
		high = l.Edges[int(l.keys[k])]
	}
	return low, high
}

// at gives a number or a date that it does not list the target of the nearest one.
func (l *lookup) at(row []float64) float64 {
	key := l.key(row)
	k, listed := slices.BinarySearch(l.keys, key)
	switch {
	case listed:
	case math.IsNaN(key) || l.listedOnly:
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
