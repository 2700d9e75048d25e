package generator

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A cell's context is some more columns, which tell of its subject's other values in its own column.
const (
	level   = iota // their mean, or their commonest label
	past           // the same of those before it
	future         // and of those after it
	before         // the nearest, carried on to its time
	after          // the next, carried back
	between        // the line from one to the other. For values that repeat, how far along it, or 0 if they agree
	slots
)

// A view says which of its context a cell has. Each view has its own conditional,
// learned from every row that could be seen that way. One for all would learn what
// it says about a value that no other follows it, and hand that on to those who dropped out.
type view int

const (
	alone  view = iota // none
	around             // other rows, but in no order
	onward
	backward
	amid
	views
)

// sights lists, by view, the context that a cell's conditional reads. Of other columns it reads only the first.
var sights = [views][]int{around: {level}, onward: {past, before}, backward: {future, after}, amid: {level, before, after, between}}

// A surround is what a subject's other rows say about a cell.
type surround struct {
	view      view
	context   [slots]float64
	settled   bool    // it is in a fixed column, and must be the subject's own value
	own       float64 // which is NaN if none was found that keeps the rules
	low, high float64 // what its neighbours allow, if it rises
}

// A history holds subjects' values, as they are known at some point of one filling.
type history struct {
	*habits
	*timeline
	known, drawn [][][]point            // by column and subject, in order. A fixed column has one at most
	cells        []float64              // row after row: those that are known, worked out or filled
	taken        []map[[3]float64]int32 // by subject: the row that has each of its keys
}

type point struct {
	row   int32
	value float64
}

// newHistory holds no drawn values, and takes none.
func newHistory(h *habits, t *timeline, cell func(row int32, j int) float64) *history {
	hi := &history{habits: h, timeline: t, known: make([][][]point, len(h.fixed)), cells: make([]float64, len(t.Of)*len(h.fixed))}
	for j := range hi.known {
		hi.known[j] = make([][]point, len(t.rows))
		for subject, rows := range t.rows {
			var points []point
			var values []float64
			for _, row := range rows {
				v := cell(row, j)
				if hi.cellsOf(row)[j] = v; !math.IsNaN(v) {
					points, values = append(points, point{row, v}), append(values, v)
				}
			}
			if h.fixed[j] && len(points) > 0 {
				points = []point{{points[len(points)/2].row, typical(values, false)}}
				for _, row := range rows {
					hi.cellsOf(row)[j] = points[0].value
				}
			}
			hi.known[j][subject] = points
		}
	}
	return hi
}

// opened returns a history that takes drawn values. A subject's rows must come one at a time, and in order.
func (h *history) opened() *history {
	open := *h
	open.drawn, open.cells, open.taken = make([][][]point, len(h.known)), slices.Clone(h.cells), make([]map[[3]float64]int32, len(h.rows))
	for j := range open.drawn {
		open.drawn[j] = make([][]point, len(h.rows))
	}
	for subject, rows := range h.rows {
		open.taken[subject] = map[[3]float64]int32{}
		for _, row := range rows {
			open.take(row)
		}
	}
	return &open
}

func (h *history) cellsOf(row int32) []float64 { return h.cells[int(row)*len(h.fixed):][:len(h.fixed)] }

// keyOf returns a row's cells in a unique set. With a gap among them, it equals no key.
func keyOf(cells []float64, set [2]int) [3]float64 {
	return [3]float64{float64(set[1]), cells[set[0]], cells[set[1]]}
}

// take keeps a row's unique values from its subject's other rows.
func (h *history) take(row int32) {
	for _, set := range h.unique {
		h.taken[h.Of[row]][keyOf(h.cellsOf(row), set)] = row
	}
}

func (h *history) steps(j int) (steps []step) {
	for _, points := range h.known[j] {
		for k := 1; k < len(points) && h.hasPlace(points[k].row); k++ {
			st := h.step(points[k-1], points[k].row)
			st.to = points[k].value
			steps = append(steps, st)
		}
	}
	return steps
}

// reach is how many values on each side make a level. The mean of all but one of
// a long run would give that one away, and a level may wander.
const reach = 10

// neighbours returns the values of column j on each side of a row, and never its own. The first are appended to earlier.
func (h *history) neighbours(earlier []point, row int32, j int) (_, later []point) {
	byPlace := func(a, b point) int { return cmp.Compare(h.place[a.row], h.place[b.row]) }
	last := func(points []point) []point { return points[max(len(points)-reach, 0):] }
	known := h.known[j][h.Of[row]]
	k, own := slices.BinarySearchFunc(known, point{row: row}, byPlace)
	earlier, later = append(earlier, last(known[:k])...), known[k+oneIf(own):]
	if h.drawn != nil {
		earlier = append(earlier, last(h.drawn[j][h.Of[row]])...)
		slices.SortFunc(earlier, byPlace)
	}
	return last(earlier), later[:min(len(later), reach)]
}

// surround works out what a row's subject says about its cell j.
func (h *history) surround(row int32, j int) surround {
	s, c, subject := surround{low: math.Inf(-1), high: math.Inf(1)}, h.courses[j], h.Of[row]
	if h.fixed[j] {
		own := h.known[j][subject]
		if own == nil && h.drawn != nil {
			own = h.drawn[j][subject]
		}
		if s.settled, s.view = own != nil, view(oneIf(len(h.rows[subject]) > 1)); s.settled {
			s.own = own[0].value
		}
	}
	if c == nil {
		return s
	}
	earlier, later := h.neighbours(make([]point, 0, 2*reach), row, j)
	nan := math.NaN()
	s.context = [slots]float64{c.level(earlier, later), c.level(earlier, nil), c.level(nil, later), nan, nan, nan}
	s.view = view(oneIf(len(earlier)+len(later) > 0))
	var from, to step
	if len(earlier) > 0 && h.hasPlace(row) {
		from = h.step(earlier[len(earlier)-1], row)
		s.view, s.context[before], s.low = onward, c.carry(from), from.from+float64(c.least*(from.rows-0.5))
	}
	if len(later) > 0 && h.hasPlace(later[0].row) {
		to = h.step(later[0], row)
		s.view, s.context[after], s.high = backward, c.carry(to), to.from+float64(c.least*(to.rows+0.5))
	}
	if from.rows > 0 && to.rows < 0 {
		s.view, s.context[between] = amid, c.between(from, to)
	}
	if !c.rises || s.low > s.high {
		s.low, s.high = math.Inf(-1), math.Inf(1)
	}
	return s
}

// level is drawn towards the column's mean where the subject has few values.
func (c *course) level(earlier, later []point) float64 {
	values, sum := make([]float64, 0, 2*reach), 0.0
	for _, side := range [][]point{earlier, later} {
		for _, p := range side {
			values, sum = append(values, p.value), sum+p.value-c.mean
		}
	}
	switch {
	case c.averages():
		return c.mean + sum/max(float64(len(values))+c.prior, 1)
	case len(values) == 0:
		return math.NaN()
	}
	return typical(values, false)
}

// averages reports whether the column's level is a number, as the share of one of two labels is.
func (c *course) averages() bool { return c.Ordered() || len(c.Labels) <= 2 }

func (c *course) between(from, to step) float64 {
	share := from.time / (from.time - to.time)
	if math.IsNaN(share) || share <= 0 || share >= 1 || c.isClock {
		share = from.rows / (from.rows - to.rows)
	}
	if c.repeats || !c.Ordered() { // it can only be one or the other
		return share * float64(oneIf(c.carry(from) != c.carry(to)))
	}
	return from.from + float64(share*(to.from-from.from))
}

// kindOf returns the kind of one of the columns of its context.
func (c *course) kindOf(slot int) table.Kind {
	if c.Ordered() || slot == between || slot < before && c.averages() {
		return table.Number
	}
	return table.Category
}
