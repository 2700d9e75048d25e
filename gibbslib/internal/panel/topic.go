package panel

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A topic is a label that says what a row's numbers are of, as the name of a test does. Their
// past is then that of the subject's rows on the same topic. So that it can be part of
// the context, each row draws the next one's topic, and the head draws the first.
type topic struct {
	column  int   // or None
	next    int   // the column of the next row's
	numbers []int // the columns that depend on it
}

// findTopic picks the label that most numbers depend on.
func (r *Recoding) findTopic() topic {
	const mostLabels = 64
	best := topic{column: None}
	ranks := map[int][]int32{}
	for f, label := range r.own {
		if r.IsFixed(f) || label.Kind != table.Category || len(label.Labels) > mostLabels || slices.ContainsFunc(label.Values, math.IsNaN) {
			continue
		}
		t := topic{column: f}
		for j, c := range r.own {
			if c.Kind != table.Number || r.IsFixed(j) || j == r.Clock {
				continue
			}
			if ranks[j] == nil {
				ranks[j] = forest.NewColumn(c.Values).Ranks
			}
			if r.goesByTopic(ranks[j], &label) {
				t.numbers = append(t.numbers, j)
			}
		}
		if len(t.numbers) > len(best.numbers) {
			best = t
		}
	}
	return best
}

// goesByTopic reports whether a row's rank lies far nearer to its subject's last on the same
// topic than to that of the row before, or to another subject's on the topic.
func (r *Recoding) goesByTopic(ranks []int32, label *table.Column) bool {
	const nearer, fewestRows, enough = 0.7, 100, 5000
	var toOwn, toPrevious, toOthers, rows float64
	own, others := make([]int32, len(label.Labels)), slices.Repeat([]int32{None}, len(label.Labels))
	gap := func(a, b int32) float64 { return math.Abs(float64(ranks[a] - ranks[b])) }
	for subject := 0; subject < len(r.Histories) && rows < enough; subject++ {
		for k := range own {
			own[k] = None
		}
		for n, i := range r.Histories[subject] {
			k := int(label.Values[i])
			if own[k] != None && others[k] != None {
				toOwn, toOthers = toOwn+gap(i, own[k]), toOthers+gap(i, others[k])
				toPrevious, rows = toPrevious+gap(i, r.Histories[subject][n-1]), rows+1
			}
			own[k] = i
		}
		for k, i := range own {
			if i != None {
				others[k] = i
			}
		}
	}
	return rows >= fewestRows && toOwn < nearer*min(toPrevious, toOthers)
}

// addTopic has the heads draw the first topic, and the rows the next.
func (r *Recoding) addTopic() {
	t := &r.topic
	label := r.own[t.column]
	next, first := label, &r.Heads[t.column]
	next.Name, next.Values = "the next "+label.Name, slices.Repeat([]float64{math.NaN()}, len(label.Values))
	first.Context, first.Values = table.Context{}, make([]float64, len(r.Histories))
	for subject, rows := range r.Histories {
		first.Values[subject] = label.Values[rows[0]]
		for n, i := range rows[1:] {
			next.Values[rows[n]] = label.Values[i]
		}
	}
	r.Rows[t.column].Role, t.next = table.Given, r.add(next, table.Drawn, 0)
}
