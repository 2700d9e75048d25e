package rules

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	// A column whose gaps are accidents is given a Blank less often than
	// blankAlarms, even if the odds of a gap are unevenOdds times as high in some
	// rows as in those that they are compared with.
	blankAlarms = 0.01
	unevenOdds  = 10

	rowsPerSlip = 200 // one row in so many may have a value where none belongs
)

// A Blank says that a column has no value by design wherever another, its gate,
// holds certain values: a non-smoker has no cigarettes a day.
type Blank struct {
	Gate int

	// Either some of the gate's classes close it, or the values on one side of a cut.
	classes Classes
	closed  []bool // by class
	cut     float64
	below   bool
}

// Applies reports whether a value of the gate leaves the column blank. A missing one does not.
func (b Blank) Applies(gate float64) bool {
	switch {
	case b.closed != nil:
		return b.closed[b.classes.Of(gate)]
	case b.below:
		return gate < b.cut
	}
	return gate >= b.cut
}

// Describe says where the column is blank, in the table's own names.
func (b Blank) Describe(columns []table.Column) string {
	const mostListed = 5
	gate := &columns[b.Gate]
	switch {
	case b.closed == nil && b.below:
		return gate.Name + " < " + gate.Text(b.cut)
	case b.closed == nil:
		return gate.Name + " >= " + gate.Text(b.cut)
	}
	verb, listed := " is ", []string{}
	if b.closed[Rest] {
		verb = " is not "
	}
	for k, v := range b.classes.Values {
		if b.closed[FirstValue+k] != b.closed[Rest] {
			listed = append(listed, gate.Text(v))
		}
	}
	if len(listed) > mostListed {
		listed = append(listed[:mostListed-1], strconv.Itoa(len(listed)-mostListed+1)+" others")
	}
	return gate.Name + verb + strings.Join(listed, " or ")
}

// FindBlanks returns, by column, where it is blank by design. ranked holds the
// same columns, ranked.
func FindBlanks(ctx context.Context, columns []table.Column, ranked []forest.Column) ([][]Blank, error) {
	var searches []*blankSearch
	for j, c := range ranked {
		if len(c.Levels) > 1 && math.IsNaN(c.Levels[0]) {
			searches = append(searches, &blankSearch{target: j, values: columns[j].Values})
		}
	}
	var gates []gate
	for j, c := range ranked {
		if len(searches) > 0 && len(c.Levels) > 1 && columns[j].Kind != table.Identifier {
			gates = append(gates, newGate(j, &columns[j], c))
		}
	}
	err := parallel.Each(ctx, len(searches), func(k int) error {
		searches[k].run(gates)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var proven []Blank
	for _, s := range searches {
		proven = append(proven, s.found...)
	}
	blanks := make([][]Blank, len(columns))
	return blanks, parallel.Each(ctx, len(searches), func(k int) error {
		searches[k].share(proven, columns)
		blanks[searches[k].target] = searches[k].found
		return nil
	})
}

// A gate is a column that may decide where others are blank.
type gate struct {
	*table.Column
	classes Classes
	class   []int32 // by row
	rising  []int32 // the rows with a value, in its order; nil for labels
}

func newGate(j int, c *table.Column, ranked forest.Column) gate {
	g := gate{Column: c, classes: NewClasses(j, c, ranked), class: make([]int32, len(c.Values))}
	for i, v := range c.Values {
		if g.class[i] = int32(g.classes.Of(v)); c.Ordered() && !math.IsNaN(v) {
			g.rising = append(g.rising, int32(i))
		}
	}
	slices.SortFunc(g.rising, func(a, b int32) int { return cmp.Compare(ranked.Ranks[a], ranked.Ranks[b]) })
	return g
}

// A gapCount counts some rows by whether the target has a value in them.
type gapCount struct{ gaps, values float64 }

func (c *gapCount) add(v float64) {
	if math.IsNaN(v) {
		c.gaps++
	} else {
		c.values++
	}
}

func (c gapCount) plus(d gapCount) gapCount { return gapCount{c.gaps + d.gaps, c.values + d.values} }

// empty reports whether the rows have no values, apart from slips.
func (c gapCount) empty() bool { return c.gaps > 0 && c.gaps >= rowsPerSlip*c.values }

// surprise returns minus the log of the chance that these rows would get so few of
// the values that they and the others have, if their odds of a gap were `times` as
// high. It is Fisher's exact test, against those odds in place of even ones.
func (c gapCount) surprise(others gapCount, times float64) float64 {
	const enough = 1000 // terms; leaving the rest out only understates the surprise
	rows, values := c.gaps+c.values, c.values+others.values
	// Log weights, for each number x of values that the rows could have got.
	weights := []float64{0}
	first := max(values-others.values-others.gaps, 0)
	for x := first; x < min(rows, values, c.values+enough); x++ {
		ratio := (rows - x) * (values - x) / ((x + 1) * (others.gaps - c.values + x + 1) * times)
		weights = append(weights, weights[len(weights)-1]+math.Log(ratio))
	}
	return floats.LogSumExp(weights) - floats.LogSumExp(weights[:int(c.values-first)+1])
}

// A blankSearch finds the Blanks of one column.
type blankSearch struct {
	target    int
	values    []float64
	found     []Blank
	explained []bool // by row: a Blank applies, so its gap is no evidence of another
}

// run takes the most surprising Blank, and looks again among the other rows.
func (s *blankSearch) run(gates []gate) {
	const triesPerGate = 3
	s.explained = make([]bool, len(s.values))
	for {
		var best Blank
		var bestGate *table.Column
		most := math.Log(triesPerGate * float64(len(gates)) / blankAlarms)
		for _, g := range gates {
			consider := func(b Blank, surprise float64) {
				if surprise > most {
					best, bestGate, most = b, g.Column, surprise
				}
			}
			if g.classes.Column != s.target {
				consider(s.byClass(g))
				consider(s.byCut(g, true))
				consider(s.byCut(g, false))
			}
		}
		if bestGate == nil {
			return
		}
		s.accept(best, bestGate)
	}
}

func (s *blankSearch) accept(b Blank, gate *table.Column) {
	s.found = append(s.found, b)
	for i, v := range gate.Values {
		s.explained[i] = s.explained[i] || b.Applies(v)
	}
}

// share tries the Blanks of other columns. Those rows are known to skip
// questions, so it is enough that an even rate of gaps cannot explain them.
func (s *blankSearch) share(proven []Blank, columns []table.Column) {
	for _, b := range proven {
		var closed, open gapCount
		for i, v := range columns[b.Gate].Values {
			switch {
			case s.explained[i] || math.IsNaN(v):
			case b.Applies(v):
				closed.add(s.values[i])
			default:
				open.add(s.values[i])
			}
		}
		if closed.empty() && closed.surprise(open, 1) > math.Log(float64(len(proven))/blankAlarms) {
			s.accept(b, &columns[b.Gate])
		}
	}
}

// byClass proposes the gate's classes in which the target is empty.
func (s *blankSearch) byClass(g gate) (b Blank, surprise float64) {
	if len(g.classes.Values) == 0 {
		return b, 0
	}
	counts := make([]gapCount, g.classes.Count())
	for i, class := range g.class {
		if !s.explained[i] {
			counts[class].add(s.values[i])
		}
	}
	counts[Missing] = gapCount{} // gaps come together by accident too, as when someone drops out
	var open gapCount
	classes := 0.0
	for _, count := range counts {
		if count != (gapCount{}) {
			classes++
		}
		if !count.empty() {
			open = open.plus(count)
		}
	}
	b = Blank{Gate: g.classes.Column, classes: g.classes, closed: make([]bool, len(counts))}
	for class, count := range counts {
		if count.empty() && open.values > 0 {
			// Each class pays for having been picked. Once the gate is proven, a small class needs less.
			surprise += max(count.surprise(open, unevenOdds)-math.Log(classes), 0)
			b.closed[class] = count.surprise(open, 1) > math.Log(classes)
		}
	}
	return b, surprise
}

// byCut proposes the gate's lowest or highest values. Gaps that only grow likelier
// towards an end can empty it too, so the rows just beyond the cut are compared
// with those just within.
func (s *blankSearch) byCut(g gate, below bool) (b Blank, surprise float64) {
	const rowsBeyond, rowsWithin = 200, 30
	const slipCost = 20 // in gaps, for placing the cut
	row := func(k int) int32 {
		if below {
			return g.rising[k]
		}
		return g.rising[len(g.rising)-1-k]
	}
	value := func(k int) float64 { return g.Values[row(k)] }
	worth := func(c gapCount) float64 { return c.gaps - slipCost*c.values }
	var seen, beyond, within gapCount
	end := 0
	for k := 0; k < len(g.rising)-1 && seen.values*rowsPerSlip <= float64(len(g.rising)); k++ {
		if !s.explained[row(k)] {
			seen.add(s.values[row(k)])
		}
		if value(k) != value(k+1) && worth(seen) > worth(beyond) {
			beyond, end = seen, k+1
		}
	}
	if !beyond.empty() {
		return b, 0
	}
	for k := end; k < len(g.rising) && (within.gaps+within.values < rowsWithin || value(k) == value(k-1)); k++ {
		if !s.explained[row(k)] {
			within.add(s.values[row(k)])
		}
	}
	if within.values == 0 {
		return b, 0
	}
	surprise = gapCount{gaps: min(beyond.gaps, rowsBeyond)}.surprise(within, unevenOdds)
	if class := g.class[row(0)]; class >= FirstValue && value(0) == value(end-1) { // one value is best named
		b = Blank{Gate: g.classes.Column, classes: g.classes, closed: make([]bool, g.classes.Count())}
		b.closed[class] = true
		return b, surprise
	}
	return Blank{Gate: g.classes.Column, below: below, cut: roundest(g.Column, min(value(end-1), value(end)), max(value(end-1), value(end)))}, surprise
}

// roundest returns the value with the fewest digits above low and up to high.
func roundest(c *table.Column, low, high float64) float64 {
	for digits := 0; digits < 15 && c.Kind == table.Number; digits++ {
		v, _ := strconv.ParseFloat(strconv.FormatFloat(low/2+high/2, 'e', digits, 64), 64) // it was just formatted
		if v = c.Round(v); low < v && v <= high {
			return v
		}
	}
	return high
}
