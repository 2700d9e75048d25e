package recode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// shortStep is the longest step, in seconds, that is taken to stay within one sitting.
const shortStep = 3 * hour

// An onward is the formula of a clock, which steps on from an earlier time.
//
// A date whose hours or weekdays matter gets those as hidden parts, and its remainder is the whole days
// or weeks that have passed. The parts are missing for a short step, which is its own remainder.
//
// Otherwise, where a subject's rows fill a period, however many they are, a step is counted in
// paces: the time that is left, shared out among the rows that are.
type onward struct {
	column   *table.Column
	previous int
	parts    offset
	cycle    cycle   // the longest of the parts'
	earliest float64 // stands in for the previous time of a first row, if there are parts
	pace     int     // or none
	grid     float64
}

func (o *onward) exact() bool { return false }

func (o *onward) sources() []int {
	return slices.DeleteFunc(append(slices.Clone(o.parts), o.previous, o.pace), func(f int) bool { return f == none })
}

func (o *onward) hasParts(row []float64) bool { return o.parts != nil && !math.IsNaN(row[o.parts[0]]) }

func (o *onward) at(row []float64) float64 {
	from := row[o.previous]
	if !o.hasParts(row) {
		return from
	}
	if math.IsNaN(from) {
		from = o.earliest
	}
	return from - o.cycle.phase(o.column, from) + o.parts.at(row)
}

// unit returns what a remainder of 1 stands for. A pace far below a whole step would make one step look like many.
func (o *onward) unit(row []float64) float64 {
	if o.pace == none || math.IsNaN(row[o.pace]) {
		return 1
	}
	return max(row[o.pace], o.grid/2, 1e-9)
}

func (o *onward) remainder(row []float64, v float64) float64 {
	return table.Distance(v, o.at(row)) / o.unit(row)
}

// step turns a drawn remainder into a whole number of periods, or of the grid's steps. Paces
// are rounded at random, so that a pace of half a day moves on every other time.
func (o *onward) step(row []float64, remainder float64, r *random.Stream) float64 {
	step, whole, slack := remainder*o.unit(row), o.grid, 0.5
	if o.hasParts(row) {
		whole = o.cycle.period
	}
	if o.pace != none {
		slack = r.Uniform()
	}
	if whole == 0 {
		return step
	}
	return math.Floor(step/whole+slack) * whole
}

// stepOn gives column j, the clock, its onward formula.
func (e *encoder) stepOn(j, previous int) {
	c := &e.structure.Columns[j]
	o := &onward{column: c, previous: previous, earliest: e.structure.levels(j)[0], pace: none, grid: e.structure.grids[j].Step}
	pace := slices.IndexFunc(e.Columns, func(c table.Column) bool { return c.Role == table.Pace })
	var steps, logSteps, logPaces []float64
	isShort := func(i int) bool {
		return c.Kind == table.Date && c.Values[i]-e.Columns[previous].Values[i] <= shortStep
	}
	for i, v := range c.Values {
		if step, room := v-e.Columns[previous].Values[i], e.Columns[pace].Values[i]; step > 0 && room > 0 && !isShort(i) {
			steps, logSteps, logPaces = append(steps, step), append(logSteps, math.Log(step)), append(logPaces, math.Log(step/room))
		}
	}
	// Steps that mostly stay within a week would be blurred by a weekday drawn afresh.
	slices.Sort(steps)
	cycles := slices.DeleteFunc(e.structure.cyclesOf(j), func(y cycle) bool { return len(steps) == 0 || y == weekly && 2*steps[len(steps)/2] < week })
	o.parts = e.hideParts(j, cycles)
	for k, part := range o.parts {
		o.cycle, e.gapGroup[part] = cycles[k], o.parts[0]
		for i := range c.Values {
			if isShort(i) {
				e.Columns[part].Values[i] = math.NaN()
			}
		}
	}
	const clearly = 0.8
	if o.parts == nil && stat.Variance(logPaces, nil) < clearly*stat.Variance(logSteps, nil) {
		o.pace = pace
	}
	if o.parts != nil || o.pace != none {
		e.formulas[j] = o
	}
}
