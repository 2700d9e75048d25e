package panel

import (
	"math"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Stillness is how far a column stays the same within subjects. Each step implies those before it.
type Stillness uint8

// The steps. Slips count only where chance would have had far more change, or a rare event would pass for one.
const (
	Changing Stillness = iota
	Usual              // nearly all values are their subject's own
	Steady             // all are, but in fewer than a crowd of subjects
	Fixed              // and a subject has it in every row or in none
)

// StillnessOf takes a column, and each subject's rows.
func StillnessOf(c *table.Column, subjects [][]int32) Stillness {
	const times = 20
	if c.Kind == table.Identifier && !c.StandIn.Numbered {
		return Changing
	}
	own := OwnValues(c, subjects)
	var offRows, offByChance, changed, gappy, changedByChance int
	for subject, rows := range subjects {
		off, gaps := 0, 0
		for _, i := range rows {
			if v := c.Values[i]; math.IsNaN(v) {
				gaps++
			} else if v != own[subject] {
				off++
			}
		}
		offRows, changed = offRows+off, changed+min(off, 1)
		if off == 0 && gaps > 0 && gaps < len(rows) {
			gappy++
		}
		if len(rows) > 1 && !same(own[subject], own[(subject+len(own)/2)%len(own)]) {
			offByChance, changedByChance = offByChance+max(len(rows)-gaps-1, 0), changedByChance+1
		}
	}
	excused := func(slips int) bool { return slips < population.Crowd && times*slips <= changedByChance }
	switch {
	case excused(changed + gappy):
		return Fixed
	case excused(changed):
		return Steady
	case times*offRows <= offByChance:
		return Usual
	}
	return Changing
}

// OwnValues returns, by subject, the value that most of its filled rows hold, or NaN if it has none.
// It is Boyer and Moore's vote, which gives one of them if there is no majority.
func OwnValues(c *table.Column, subjects [][]int32) []float64 {
	own := make([]float64, len(subjects))
	for subject, rows := range subjects {
		leader, lead := math.NaN(), 0
		for _, i := range rows {
			switch v := c.Values[i]; {
			case math.IsNaN(v):
			case lead == 0:
				leader, lead = v, 1
			case v == leader:
				lead++
			default:
				lead--
			}
		}
		own[subject] = leader
	}
	return own
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
