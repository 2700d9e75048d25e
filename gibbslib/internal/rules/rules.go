// Package rules finds the relations between a table's columns that chance cannot
// explain, and that its owner would expect of any new row. Package recode keeps them.
package rules

import "math"

// Kind is the form of a rule.
type Kind uint8

// The forms. The first three bind only where all of the rule's cells are present.
const (
	Order    Kind = iota // target - source is from Least to Most
	Lookup               // the values of one or two sources determine the target's
	Equation             // the Terms add up to zero
	Together             // target is missing exactly where each source is
	Apart                // some classes of the source never meet some of the target
)

// A Rule ties a target column to its sources.
type Rule struct {
	Kind    Kind
	Target  int
	Sources []int
	// Part is what the rule reads of a date: of every date in an Equation, and
	// otherwise of the first source.
	Part Part

	// Broken is the share of rows that break an Order or an Equation, of those that
	// have its cells. It is 0 if they are too few to imitate, and Strays counts them.
	Broken float64
	Strays int

	// Past is set if the rule ties a column to its own earlier value alone. An Equation then says that it stays the same.
	Past bool
	// Opening is set for an Equation that binds just subjects' first rows.
	Opening bool

	Least, Most float64 // of an Order
	Telling     bool    // rows lie close to it all along, so it is no accident of two scales

	Edges []float64 // of a Lookup by ranges of its source: where each but the first begins

	Terms    []Term // of an Equation
	Rounding Rounding
	When     []Condition // if there are any, the rows that meet them all never break it

	blankIsZero  bool    // a missing source counts as 0, as a tip that was not given does
	roundWeights bool    // they are rounder numbers than chance would give
	rightShare   float64 // of the rows that a Loose one gets right to the last digit, roughly

	Classes [2]Classes // of an Apart: its source's and its target's
	meeting []Meeting  // by the source's class, and then the target's
	example [2]int     // the pair of classes whose absence is most striking

	scales []scale // by column of the table
}

// Columns returns the sources and then the target.
func (r *Rule) Columns() []int { return append(r.Sources[:len(r.Sources):len(r.Sources)], r.Target) }

// Always reports whether every new row must keep the rule.
func (r *Rule) Always() bool { return r.Broken == 0 }

// Mostly reports whether at least nine rows in ten keep the rule.
func (r *Rule) Mostly() bool { return r.Broken <= 0.1 }

// Binds reports whether this row must keep the rule.
func (r *Rule) Binds(row []float64) bool {
	for _, c := range r.When {
		if !c.isMet(row[c.Column]) {
			return false
		}
	}
	return r.Always() || len(r.When) > 0
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
