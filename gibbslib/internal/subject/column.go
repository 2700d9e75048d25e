package subject

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// fineLevels is how many values a column needs to be fine, and not coarse.
const fineLevels = 20

// A column is one of the table's, with what the tests ask of it.
type column struct {
	*table.Column
	referent lexicon.Referent
	ranks    []int32   // by row: its index into levels, or -1 where it is missing
	levels   []float64 // the distinct values, in rising order
	repeated int       // how many levels several rows hold
	chance   float64   // that two rows agree
	filled   float64   // the share of the grid between its ends that the levels take
	heaped   bool      // rows agree over twice as often as the next values on the grid would lead one to expect
	precise  bool      // it has numbers of five digits or more, or scattered dates
}

func newColumn(of *table.Column) column {
	ranked := forest.NewColumn(of.Values)
	c := column{Column: of, referent: lexicon.ReferentOf(of.Name), ranks: ranked.Ranks, levels: table.WithoutMissing(ranked.Levels)}
	counts, equal, present := make([]int32, len(c.levels)), 0.0, 0
	for i := range c.ranks {
		if c.ranks[i] -= int32(len(ranked.Levels) - len(c.levels)); c.ranks[i] >= 0 {
			equal, present = equal+float64(counts[c.ranks[i]]), present+1
			counts[c.ranks[i]]++
			c.repeated += count(counts[c.ranks[i]] == 2)
		}
	}
	last := len(c.levels) - 1
	if last < 1 {
		return c
	}
	step, adjacent := math.Inf(1), 0.0 // by chance there are two adjacent pairs of rows for each equal one
	for k := range last {
		step = min(step, c.levels[k+1]-c.levels[k])
	}
	for k := range last {
		if c.levels[k+1]-c.levels[k] < 1.5*step {
			adjacent += float64(counts[k]) * float64(counts[k+1])
		}
	}
	c.chance, c.heaped = equal/pairsOf(present), equal > adjacent
	c.filled = step * float64(last) / (c.levels[last] - c.levels[0])
	c.precise = 2*len(c.levels) >= fineLevels && (c.Kind == table.Date && c.filled < 0.5 || c.Kind == table.Number && hasFiveDigits(c.levels))
	return c
}

// hasFiveDigits reports whether it takes over 20,000 steps of their last decimal place to reach the largest of some sorted numbers.
func hasFiveDigits(levels []float64) bool {
	unit := math.Pow(10, math.Ceil(math.Log10(max(-levels[0], levels[len(levels)-1])/2e4)))
	return slices.ContainsFunc(levels, func(v float64) bool { return math.Abs(math.Remainder(v/unit, 1)) > 1e-6 })
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }

func (c *column) isFine() bool { return len(c.levels) >= fineLevels || c.precise }

// isValue reports whether a column has many numbers or dates.
func (c *column) isValue() bool { return c.Ordered() && c.isFine() }

// isSize reports whether a column's values are several times one another, as prices and weights of goods are.
func (c *column) isSize() bool {
	low, high := c.levels[len(c.levels)/4], c.levels[3*len(c.levels)/4]
	return c.Kind == table.Number && low > 0 && high > 2*low
}

func (c *column) isTime() bool { return c.Kind == table.Date || c.referent == lexicon.Time }

// isInnate reports whether a column holds what a person is born with: by its name, or as dates scattered over decades.
func (c *column) isInnate() bool {
	const decades = 20 * 365 * 86400
	return c.referent == lexicon.Innate || c.Kind == table.Date && c.precise && c.levels[len(c.levels)-1]-c.levels[0] > decades
}

func (c *column) isTrait() bool { return c.referent == lexicon.Trait || c.isInnate() }

// promise is high for a column with many repeated values that lie too far apart to repeat by chance.
func (c *column) promise() float64 {
	if c.Kind == table.Identifier || c.referent == lexicon.Client || c.isTrait() {
		return float64(len(c.ranks) + c.repeated)
	}
	return float64(c.repeated) * float64(c.repeated) / float64(len(c.levels)) * max(1-c.filled, 0.1, float64(count(c.isCounted())))
}

// isCounted reports whether a column has nearly every number from 0 or 1 on, or each new value is the largest so far.
func (c *column) isCounted() bool {
	latest := int32(-1)
	for _, rank := range c.ranks {
		if rank > latest+1 {
			return c.filled > still && math.Abs(c.levels[0]-0.5) < 1
		}
		latest = max(latest, rank)
	}
	return true
}

func (c *column) distance(a, b int32) int32 {
	if d := c.ranks[a] - c.ranks[b]; c.Ordered() {
		return max(d, -d)
	}
	return int32(count(c.ranks[a] != c.ranks[b]))
}

func count(event bool) int {
	if event {
		return 1
	}
	return 0
}
