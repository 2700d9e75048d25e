package generator

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/panel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A timeline puts each subject's rows in order of time.
type timeline struct {
	*table.Subjects
	rows   [][]int32 // by subject
	placed []int32   // by subject: how many of its rows have a place. The rest come last, and may belong anywhere
	place  []int32   // by row: where it is among its subject's
	times  []float64 // by row
}

// newTimeline trusts the table's order for a row without a time, if the other rows are in order.
func (h *habits) newTimeline(columns []table.Column) *timeline {
	const perSlip = 50
	n := len(columns[0].Values)
	t := &timeline{Subjects: columns[0].Subjects, rows: columns[0].Subjects.Rows(), place: make([]int32, n), times: make([]float64, n)}
	rises, falls := 0, 0
	if h.clock != panel.None {
		copy(t.times, columns[h.clock].Values)
	}
	for _, rows := range t.rows {
		times := slices.DeleteFunc(table.Gather(t.times, rows), math.IsNaN)
		for k := 1; k < len(times); k++ {
			rises, falls = rises+oneIf(times[k] > times[k-1]), falls+oneIf(times[k] < times[k-1])
		}
	}
	shuffled := perSlip*min(rises, falls) > rises+falls
	if shuffled {
		t.rows = panel.ShapeOf(columns).Histories // which settles ties, as between the months of a year
	}
	for _, rows := range t.rows {
		placed := len(rows)
		if shuffled {
			slices.SortStableFunc(rows, func(a, b int32) int {
				return cmp.Or(oneIf(math.IsNaN(t.times[a]))-oneIf(math.IsNaN(t.times[b])), cmp.Compare(t.times[a], t.times[b]))
			})
			placed = len(slices.DeleteFunc(table.Gather(t.times, rows), math.IsNaN))
		} else if falls > rises {
			slices.Reverse(rows)
		}
		t.placed = append(t.placed, int32(placed))
		for k, row := range rows {
			t.place[row] = int32(k)
		}
	}
	return t
}

// ends returns two columns that may gate others, as when height is only taken at the first visit.
// They say whether a row is its subject's first, and its last, for the subjects that sure picks.
func (t *timeline) ends(sure func(rows, placed int) bool) (ends []table.Column) {
	for end, name := range []string{"first", "last"} {
		c := table.Column{Name: "the row", Kind: table.Category, Subjects: t.Subjects, Labels: []string{"not a subject's " + name, "a subject's " + name}}
		for row, subject := range t.Of {
			placed, v := t.placed[subject], math.NaN()
			if sure(len(t.rows[subject]), int(placed)) {
				v = float64(oneIf(t.place[row] == int32(end)*(placed-1)))
			}
			c.Values = append(c.Values, v)
		}
		ends = append(ends, c)
	}
	return ends
}

// waves cuts some rows into the first of each subject, the second, and so on.
func (t *timeline) waves(rows []int32) (waves [][]int32) {
	depths := make([]int, len(t.rows))
	for _, row := range slices.SortedStableFunc(slices.Values(rows), func(a, b int32) int { return cmp.Compare(t.place[a], t.place[b]) }) {
		depth := depths[t.Of[row]]
		if depths[t.Of[row]]++; depth == len(waves) {
			waves = append(waves, nil)
		}
		waves[depth] = append(waves[depth], row)
	}
	return waves
}

func (t *timeline) hasPlace(row int32) bool { return t.place[row] < t.placed[t.Of[row]] }

func (t *timeline) step(from point, to int32) step {
	return step{from: from.value, rows: float64(t.place[to] - t.place[from.row]), time: t.times[to] - t.times[from.row]}
}
