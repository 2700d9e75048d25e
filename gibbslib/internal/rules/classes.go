package rules

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Classes sorts a column's values into a few kinds. Each label is a class, as is
// each step of a short scale. Of a measurement, only a value that many rows hold
// is one, such as a zero. Being missing is a class, and so is all the rest.
type Classes struct {
	Column int
	Values []float64 // by class from FirstValue on, in rising order
}

// shortScale is the most values that count as steps of a scale.
const shortScale = 20

// The classes that stand for no one value, and the first that does.
const (
	Missing = iota
	Rest
	FirstValue
)

// NewClasses finds the classes of column j, which ranked holds too.
func NewClasses(j int, c *table.Column, ranked forest.Column) Classes {
	const major = 0.05 // of the rows
	counts := make([]float64, len(ranked.Levels))
	for _, level := range ranked.Ranks {
		counts[level]++
	}
	classes, all := Classes{Column: j}, !c.Ordered() || len(counts) <= shortScale
	for level, v := range ranked.Levels {
		if !math.IsNaN(v) && (all || counts[level] >= max(major*float64(len(c.Values)), shortScale)) {
			classes.Values = append(classes.Values, v)
		}
	}
	return classes
}

// Count returns how many classes there are, empty ones included.
func (c Classes) Count() int { return FirstValue + len(c.Values) }

// Of returns the class of a value.
func (c Classes) Of(v float64) int {
	if math.IsNaN(v) {
		return Missing
	}
	if k := int(v); k >= 0 && k < len(c.Values) && c.Values[k] == v { // as a label is
		return FirstValue + k
	}
	if k, found := slices.BinarySearch(c.Values, v); found {
		return FirstValue + k
	}
	return Rest
}
