package generator

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// habits is what a teacher's table shows of how a subject's rows hang together.
type habits struct {
	fixed    []bool    // by column: a subject's values agree, whatever its gaps
	clock    int       // the column that tells the time, or panel.None
	courses  []*course // by column; nil where a subject's other values say nothing, or all
	changing []int     // the columns that are neither fixed nor identifiers
	linked   int       // where a chain has their cells in the row before, and then in the next. It is 0 if no rule reads them
	unique   [][2]int  // a column and itself, or the clock and a column: no subject has the same values there twice
}

// A course is how a changing column runs through a subject's rows.
type course struct {
	*conditional.Scale
	slot, slots int // where its context starts in a chain, and how much of it there is

	perRow  float64 // its usual change
	perTime float64 // the same, if it goes by the clock and not by the row
	mean    float64
	prior   float64 // how many of a subject's values the mean is worth, in a level
	steady  bool    // nine times in ten it stays as it was
	repeats bool    // it mostly keeps its very value, even a rare one
	rises   bool    // it never falls
	least   float64 // the least that it rises by, or 0 if it may stay
	isClock bool
}

// A step joins two of a subject's values that have no other between them.
type step struct {
	from, to   float64
	rows, time float64 // how far apart they are
}

func oneIf(so bool) int {
	if so {
		return 1
	}
	return 0
}

// newCourse returns nil if a column's next value is no nearer or further than a stranger's.
func newCourse(s *conditional.Scale, steps []step, isClock bool) *course {
	const standardErrors, beyondChance = 3, 20
	if len(steps) < 2 {
		return nil
	}
	c, strangers, r := &course{Scale: s, isClock: isClock}, rowsWithValues(s), random.Stream(0)
	c.mean = stat.Mean(table.Gather(s.Values, strangers), nil)
	gains, far, ups, downs := make([]float64, len(steps)), 0.0, 0, 0
	for k, st := range steps {
		to := s.Ranked.Rank(st.to)
		stranger := levelsApart(s, s.Ranked.Ranks[strangers[r.Below(len(strangers))]], to)
		gains[k], far = stranger-levelsApart(s, s.Ranked.Rank(st.from), to), far+stranger/float64(len(steps))
		ups, downs = ups+oneIf(st.to > st.from), downs+oneIf(st.to < st.from)
	}
	c.steady = 10*(ups+downs) <= len(steps)
	c.rises = s.Ordered() && (isClock || downs == 0 && ups >= beyondChance)
	if c.rises && ups+downs == len(steps) {
		c.least = population.NewGrid(s.Ranked.Levels[s.First:], s.Round, s.Odd...).Step
	}
	gain, spread := stat.MeanStdDev(gains, nil)
	if math.Abs(gain) <= standardErrors*stat.StdErr(spread, float64(len(steps))) && !c.rises {
		return nil
	}
	// The ratio of the two distances, squared, is about the share of the variance that lies within subjects.
	ratio := 1 - gain/far
	within := min(ratio*ratio, 0.9)
	c.prior = within / (1 - within)
	if s.Ordered() {
		c.fitSlope(steps)
	}
	c.repeats = c.keepsRareValues(steps)
	return c
}

// fitSlope takes the median change for a row, and for a unit of time if that fits better.
func (c *course) fitSlope(steps []step) {
	var perRow, perTime []float64
	for _, st := range steps {
		if perRow = append(perRow, (st.to-st.from)/st.rows); st.time > 0 {
			perTime = append(perTime, (st.to-st.from)/st.time)
		}
	}
	if c.perRow = typical(perRow, true); c.isClock || len(perTime) == 0 {
		return
	}
	timed, gain := *c, 0.0
	timed.perTime = typical(perTime, true)
	for _, st := range steps {
		gain += math.Abs(st.to-c.carry(st)) - math.Abs(st.to-timed.carry(st))
	}
	if gain > 0 {
		c.perTime = timed.perTime
	}
}

// carry returns what a value has usually become by the end of a step, as an age does in two years.
func (c *course) carry(st step) float64 {
	change := float64(c.perRow * st.rows)
	if c.perTime != 0 && !math.IsNaN(st.time) {
		change = float64(c.perTime * st.time)
	}
	if change == 0 {
		return st.from
	}
	return c.Round(st.from + change)
}

// keepsRareValues looks only at rare values, since trees learn by themselves that a common one stays.
func (c *course) keepsRareValues(steps []step) bool {
	const rare, fewest = 10, 10
	all, kept := 0, 0
	for _, st := range steps {
		if rare*int(c.Count[c.Ranked.Rank(st.to)]) < c.Present() {
			all, kept = all+1, kept+oneIf(c.carry(st) == st.to)
		}
	}
	return kept >= fewest && 2*kept >= all
}
