package panel

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
)

// A Walk goes through one subject's rows, and keeps the context of the row that it is at.
// The same walk makes the table to learn from and the output.
type Walk struct {
	*Recoding
	row     []float64
	byTopic map[int]*shelf     // by label
	held    map[uint64]float64 // how many rows have had each value that is remembered, by a hash
}

// A shelf holds the memories of a topic while rows are on others.
type shelf struct {
	rows  float64
	cells []float64
}

// Begin gives a row that holds a head's cells the context of a subject's first row.
func (r *Recoding) Begin(row []float64, length int) Walk {
	for j := len(r.own); j < len(r.Rows); j++ {
		row[j] = math.NaN()
	}
	row[r.position], row[r.left], row[r.length] = 0, float64(length-1), float64(length)
	r.clock.plan(row, math.NaN(), row[r.left])
	w := Walk{Recoding: r, row: row}
	if r.topic.column != None {
		w.byTopic = map[int]*shelf{}
	}
	return w
}

// Refuses reports whether the row repeats what no subject does, or leaves the next without a topic.
func (w *Walk) Refuses() bool {
	if w.topic.column != None && w.row[w.left] > 0 && math.IsNaN(w.row[w.topic.next]) {
		return true
	}
	return slices.ContainsFunc(w.unique, func(set []int) bool { return w.held[w.hash(set)] > 0 })
}

func (w *Walk) hash(set []int) (hash uint64) {
	for _, j := range set {
		hash = rowhash.Add(hash+uint64(j), w.row[j])
	}
	return hash
}

func (w *Walk) hold(hash uint64) float64 {
	if w.held == nil {
		w.held = map[uint64]float64{}
	}
	w.held[hash]++
	return w.held[hash]
}

// counter counts a column's values on a topic.
func (w *Walk) counter(topic int) func(j int, v float64) float64 {
	return func(j int, v float64) float64 { return w.hold(rowhash.Add(random.Hash(uint64(topic), uint64(j)), v)) }
}

// Advance turns a finished row's context into that of the subject's next row.
func (w *Walk) Advance() {
	row, time := w.row, math.NaN()
	for _, set := range w.unique {
		if !slices.ContainsFunc(set, func(j int) bool { return math.IsNaN(row[j]) }) {
			w.hold(w.hash(set))
		}
	}
	for k := range w.memories {
		m := &w.memories[k]
		if m.note(row, row[w.position], m.priors[0], w.counter(None)); m.column == w.clock.column {
			time = row[m.previous]
		}
	}
	if w.topic.column != None && row[w.left] > 0 {
		w.changeTopic()
	}
	row[w.position]++
	row[w.left]--
	w.clock.plan(row, time, row[w.left])
}

// changeTopic notes the row on its topic's shelf, and takes down the next topic's.
func (w *Walk) changeTopic() {
	row, from, to := w.row, len(w.Rows)-w.topicCells, len(w.Rows)
	label := int(row[w.topic.column])
	s := w.shelfOf(label)
	for k := range w.topicMemories {
		m := &w.topicMemories[k]
		m.note(row, s.rows, m.priors[label], w.counter(label))
	}
	s.rows++
	copy(s.cells, row[from:to])
	row[w.topic.column] = row[w.topic.next]
	copy(row[from:to], w.shelfOf(int(row[w.topic.column])).cells)
}

func (w *Walk) shelfOf(label int) *shelf {
	if w.byTopic[label] == nil {
		w.byTopic[label] = &shelf{cells: slices.Repeat([]float64{math.NaN()}, w.topicCells)}
	}
	return w.byTopic[label]
}
