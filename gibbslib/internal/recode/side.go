package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A side says where a cell lies in relation to other cells. Each is held by some rows
// only, so it takes a hidden column, which is drawn like a label. That column is
// missing where the cell is.
const (
	inside    = iota // its window, and otherwise free
	onLow            // an end of its window, as a last share does when nothing is left
	onHigh           //
	belowLow         // on the wrong side of an order that nearly always holds
	aboveHigh        //
	firstCase        // on the first of the equations that hold for some rows, and so on; then on each spike
)

// sideOf returns the side that was drawn for a row.
func (s *Step) sideOf(row []float64) int {
	if s.side == none || math.IsNaN(row[s.side]) {
		return inside
	}
	return int(row[s.side])
}

// given returns the cell if the row's side settles it, and then it needs no other draw.
func (s *Step) given(row []float64) (float64, bool) {
	if s.blank(row) {
		return math.NaN(), true
	}
	if s.side == none {
		return 0, false
	}
	side, bound := s.sideOf(row), s.boundCase(row)
	if math.IsNaN(row[s.side]) && (bound == none || s.boundHasGaps) {
		return math.NaN(), true
	}
	if bound != none {
		side = firstCase + bound
	}
	least, most := s.grids[s.Column].Range()
	switch {
	case side >= firstCase+len(s.cases):
		v := s.spikes[side-firstCase-len(s.cases)]
		low, high := s.window(row, inside)
		return v, v >= low && v <= high
	case side >= firstCase:
		c := s.cases[side-firstCase]
		v := c.at(row)
		if c.Binds(row) || c.Mostly() && !c.Past || !s.Columns[s.Column].Ordered() {
			return v, finite(v)
		}
		low, high := s.window(row, inside)
		return v, v >= low-noise(least, most) && v <= high+noise(least, most)
	case side != onLow && side != onHigh:
		return 0, false
	}
	// An end that no rule has moved will not do, since it is someone's extreme.
	low, high := s.window(row, inside)
	if side == onLow {
		return s.Columns[s.Column].Round(low), low > least
	}
	return s.Columns[s.Column].Round(high), high < most
}

// boundCase returns the first case that a row must keep, or none.
func (s *Step) boundCase(row []float64) int {
	return slices.IndexFunc(s.cases, func(c solution) bool { return c.Binds(row) })
}

// findSide returns the side of a training row whose cell is present.
func (s *Step) findSide(row []float64) int {
	v := row[s.Column]
	for k, c := range s.cases {
		if c.Binds(row) {
			return inside // it needs no draw to say so
		}
		if finite(c.at(row)) && c.Balances(row) {
			return firstCase + k
		}
	}
	if k, found := slices.BinarySearch(s.spikes, v); found {
		return firstCase + len(s.cases) + k
	}
	least, most := s.grids[s.Column].Range()
	slack := noise(least, most)
	for _, rule := range s.orders {
		if from, to := s.bounds(rule, row); !rule.Always() && v < from-slack {
			return belowLow
		} else if !rule.Always() && v > to+slack {
			return aboveHigh
		}
	}
	switch low, high := s.window(row, inside); {
	case v != most && math.Abs(v-high) <= slack:
		return onHigh
	case v != least && math.Abs(v-low) <= slack:
		return onLow
	}
	return inside
}

// addSide gives a step a side column, if many rows are anywhere but inside.
func (e *encoder) addSide(s *Step) {
	const common = 0.02 // of the rows
	d := e.draw(none, func(row []float64) bool { return !s.blank(row) }, []int{s.leader})
	sides, counts := slices.Repeat([]float64{math.NaN()}, len(e.every)), make([]int, firstCase+len(s.cases)+len(s.spikes))
	e.eachRow(d.Rows, s.reads(), func(i int32, row []float64) {
		if !math.IsNaN(row[s.Column]) {
			sides[i] = float64(s.findSide(row))
			counts[int(sides[i])]++
		} else if s.boundCase(row) != none {
			s.boundHasGaps = true
		}
	})
	// An end that few rows lie on is someone's extreme, such as the longest stay.
	for side, count := range counts {
		isEnd := side == onLow || side == onHigh
		if side == inside || count < population.Crowd || isEnd && float64(count) < common*float64(len(d.Rows)) {
			counts[side] = 0
		}
	}
	if slices.Max(counts) == 0 && len(s.cases) == 0 {
		return
	}
	for i, side := range sides {
		if !math.IsNaN(side) && counts[int(side)] == 0 {
			sides[i] = inside
		}
	}
	s.side = e.hide(s.Column, sides)
	e.Columns[s.side].Kind = table.Category
	d.Column = s.side
	s.hidden, s.Draws = append(s.hidden, s.side), append(s.Draws, d)
}
