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

// A Blank says that a column has no value by design wherever one gate is closed, or
// two at once: a non-smoker has no cigarettes a day, and a woman over 50 no pregnancy test.
type Blank []Gate

// Applies reports whether a row's cell is blank.
func (b Blank) Applies(row []float64) bool {
	return !slices.ContainsFunc(b, func(g Gate) bool { return !g.isMet(row[g.Column]) })
}

// Reads reports whether column j is one of the gates.
func (b Blank) Reads(j int) bool {
	return slices.ContainsFunc(b, func(g Gate) bool { return g.Column == j })
}

// Describe says where the column is blank, in the table's own names.
func (b Blank) Describe(columns []table.Column) string {
	var parts []string
	for _, g := range b {
		parts = append(parts, g.describe(&columns[g.Column]))
	}
	return strings.Join(parts, " and ")
}

// A Gate is another column, with the values that close it. A missing one does not.
type Gate struct{ Condition }

func gateOfClass(classes Classes, class int) Gate {
	g := Gate{Condition{Classes: classes, met: make([]bool, classes.Count())}}
	g.met[class] = true
	return g
}

func (g Gate) describe(column *table.Column) string {
	const mostListed = 5
	switch {
	case g.met == nil && g.below:
		return column.Name + " < " + column.Text(g.cut)
	case g.met == nil:
		return column.Name + " >= " + column.Text(g.cut)
	}
	verb, listed := " is ", []string{}
	if g.met[Rest] {
		verb = " is not "
	}
	for k, v := range g.Values {
		if g.met[FirstValue+k] != g.met[Rest] {
			listed = append(listed, column.Text(v))
		}
	}
	if len(listed) > mostListed {
		listed = append(listed[:mostListed-1], strconv.Itoa(len(listed)-mostListed+1)+" others")
	}
	return column.Name + verb + strings.Join(listed, " or ")
}

// FindBlanks returns, by column, where it is blank by design. ranked holds the
// same columns, ranked.
func FindBlanks(ctx context.Context, columns []table.Column, ranked []forest.Column) ([][]Blank, error) {
	var searches []*blankSearch
	for j, c := range ranked {
		if len(c.Levels) > 1 && math.IsNaN(c.Levels[0]) {
			searches = append(searches, &blankSearch{columns: columns, target: j, values: columns[j].Values, weights: gapWeights(&columns[j])})
		}
	}
	var gates []gateColumn
	for j, c := range ranked {
		if len(searches) > 0 && len(c.Levels) > 1 && columns[j].Kind != table.Identifier {
			gates = append(gates, newGateColumn(j, &columns[j], c))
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
		searches[k].share(proven)
		blanks[searches[k].target] = searches[k].found
		return nil
	})
}

// A gateColumn is one that may decide where others are blank.
type gateColumn struct {
	*table.Column
	classes Classes
	class   []int32 // by row
	rising  []int32 // the rows with a value, in its order; nil for labels
}

func newGateColumn(j int, c *table.Column, ranked forest.Column) gateColumn {
	g := gateColumn{Column: c, classes: NewClasses(j, c, ranked), class: make([]int32, len(c.Values))}
	for i, v := range c.Values {
		if g.class[i] = int32(g.classes.Of(v)); c.Ordered() && !math.IsNaN(v) {
			g.rising = append(g.rising, int32(i))
		}
	}
	slices.SortFunc(g.rising, func(a, b int32) int { return cmp.Compare(ranked.Ranks[a], ranked.Ranks[b]) })
	return g
}

// A gapCount counts some rows by whether the target has a value in them.
type gapCount struct {
	gaps, values float64
	accidents    float64 // how many it would take to make the gaps
}

// gapWeights says, by row, how much of an accident a gap is. All those of a subject that has no value may be one.
func gapWeights(c *table.Column) []float64 {
	weights := slices.Repeat([]float64{1}, len(c.Values))
	if c.Subjects == nil {
		return weights
	}
	for _, rows := range c.Subjects.Rows() {
		if !slices.ContainsFunc(rows, func(i int32) bool { return !math.IsNaN(c.Values[i]) }) {
			for _, i := range rows {
				weights[i] /= float64(len(rows))
			}
		}
	}
	return weights
}

func (s *blankSearch) add(c *gapCount, row int) {
	if math.IsNaN(s.values[row]) {
		c.gaps, c.accidents = c.gaps+1, c.accidents+s.weights[row]
	} else {
		c.values++
	}
}

func (c gapCount) plus(d gapCount) gapCount {
	return gapCount{c.gaps + d.gaps, c.values + d.values, c.accidents + d.accidents}
}

// empty reports whether the rows have no values, apart from slips.
func (c gapCount) empty() bool { return c.gaps > 0 && c.gaps >= rowsPerSlip*c.values }

// excess returns by how many standard errors the rows have more than their share of all gaps.
func (c gapCount) excess(all gapCount) float64 {
	rows, allRows := c.gaps+c.values, all.gaps+all.values
	rate := all.gaps / allRows
	return (c.gaps - float64(rows*rate)) / math.Sqrt(rows*rate*(1-rate)*(1-rows/allRows))
}

// surprise returns minus the log of the chance that these rows would get so few of
// the values that they and the others have, if their odds of a gap were `times` as
// high. It is Fisher's exact test, against those odds in place of even ones.
func (c gapCount) surprise(others gapCount, times float64) float64 {
	const enough = 1000 // terms; leaving the rest out only understates the surprise
	rows, values := math.Round(c.accidents)+c.values, c.values+others.values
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
	columns   []table.Column
	target    int
	values    []float64
	weights   []float64
	found     []Blank
	explained []bool // by row: a Blank applies, so its gap is no evidence of another
}

// run takes the most surprising Blank, and looks again among the other rows.
func (s *blankSearch) run(gates []gateColumn) {
	s.explained = make([]bool, len(s.values))
	for {
		b := s.bestGate(gates, 1)
		if b == nil {
			b = s.twoGates(gates)
		}
		if b == nil {
			return
		}
		s.accept(b)
	}
}

// bestGate returns the most surprising Blank of one gate, if it is beyond chance in so many searches.
func (s *blankSearch) bestGate(gates []gateColumn, searches float64) (best Blank) {
	const triesPerGate = 3
	most := math.Log(searches * triesPerGate * float64(len(gates)) / blankAlarms)
	consider := func(g Gate, surprise float64) {
		if surprise > most {
			best, most = Blank{g}, surprise
		}
	}
	for _, g := range gates {
		if g.classes.Column != s.target {
			consider(s.byClass(g))
			consider(s.byCut(g, true))
			consider(s.byCut(g, false))
		}
	}
	return best
}

// twoGates looks for a second gate within each of the few classes that have the greatest excess of gaps.
func (s *blankSearch) twoGates(gates []gateColumn) Blank {
	const mostTried, standardErrors = 3, 3
	type lead struct {
		Gate
		excess float64
	}
	var leads []lead
	classes := 0.0
	for _, g := range gates {
		counts, all := s.countByClass(g), gapCount{}
		for _, count := range counts {
			all = all.plus(count)
		}
		for class := FirstValue; class < len(counts); class++ {
			if excess := counts[class].excess(all); excess > standardErrors {
				leads = append(leads, lead{gateOfClass(g.classes, class), excess})
			}
			classes++
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.excess, a.excess) })
	for _, first := range leads[:min(len(leads), mostTried)] {
		within := blankSearch{target: s.target, values: s.values, weights: s.weights, explained: slices.Clone(s.explained)}
		for i, v := range s.columns[first.Column].Values {
			within.explained[i] = within.explained[i] || !first.isMet(v)
		}
		if second := within.bestGate(gates, classes); second != nil {
			return append(Blank{first.Gate}, second...)
		}
	}
	return nil
}

// eachRow hands over the rows that are not yet explained and that have a Blank's gates, and whether it applies.
func (s *blankSearch) eachRow(b Blank, use func(i int, applies bool)) {
	row := make([]float64, len(s.columns))
	for i, explained := range s.explained {
		known := true
		for _, g := range b {
			row[g.Column] = s.columns[g.Column].Values[i]
			known = known && !math.IsNaN(row[g.Column])
		}
		if known && !explained {
			use(i, b.Applies(row))
		}
	}
}

func (s *blankSearch) accept(b Blank) {
	s.found = append(s.found, b)
	s.eachRow(b, func(i int, applies bool) { s.explained[i] = applies })
}

// share tries the Blanks of other columns. Those rows are known to skip
// questions, so it is enough that an even rate of gaps cannot explain them.
func (s *blankSearch) share(proven []Blank) {
	for _, b := range proven {
		var closed, open gapCount
		s.eachRow(b, func(i int, applies bool) {
			if applies {
				s.add(&closed, i)
			} else {
				s.add(&open, i)
			}
		})
		if closed.empty() && closed.surprise(open, 1) > math.Log(float64(len(proven))/blankAlarms) {
			s.accept(b)
		}
	}
}

// countByClass counts the rows that are not yet explained.
func (s *blankSearch) countByClass(g gateColumn) []gapCount {
	counts := make([]gapCount, g.classes.Count())
	for i, class := range g.class {
		if !s.explained[i] {
			s.add(&counts[class], i)
		}
	}
	counts[Missing] = gapCount{} // gaps come together by accident too, as when someone drops out
	return counts
}

// byClass proposes the gate's classes in which the target is empty.
func (s *blankSearch) byClass(g gateColumn) (b Gate, surprise float64) {
	if len(g.classes.Values) == 0 {
		return b, 0
	}
	counts := s.countByClass(g)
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
	b = Gate{Condition{Classes: g.classes, met: make([]bool, len(counts))}}
	for class, count := range counts {
		if count.empty() && open.values > 0 {
			// Each class pays for having been picked. Once the gate is proven, a small class needs less.
			surprise += max(count.surprise(open, unevenOdds)-math.Log(classes), 0)
			b.met[class] = count.surprise(open, 1) > math.Log(classes)
		}
	}
	return b, surprise
}

// byCut proposes the gate's lowest or highest values. Gaps that only grow likelier
// towards an end can empty it too, so the rows just beyond the cut are compared
// with those just within.
func (s *blankSearch) byCut(g gateColumn, below bool) (b Gate, surprise float64) {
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
			s.add(&seen, int(row(k)))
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
			s.add(&within, int(row(k)))
		}
	}
	if within.values == 0 {
		return b, 0
	}
	surprise = gapCount{accidents: min(beyond.accidents, rowsBeyond)}.surprise(within, unevenOdds)
	if class := g.class[row(0)]; class >= FirstValue && value(0) == value(end-1) { // one value is best named
		return gateOfClass(g.classes, int(class)), surprise
	}
	return Gate{Condition{Classes: g.classes, below: below, cut: roundest(g.Column, min(value(end-1), value(end)), max(value(end-1), value(end)))}}, surprise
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
