package panel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func columnOf(t *testing.T, r *Recoding, role table.Role, of int) []float64 {
	t.Helper()
	return r.Rows[slices.IndexFunc(r.Rows, func(c table.Column) bool { return c.Role == role && c.Of == of })].Values
}

func TestARowsContextHoldsItsPastAndLeavesRoomForTheRest(t *testing.T) {
	columns, _ := panelOf([]string{"day", "end", "x"}, true, func(_ *rand.Rand, s, n int) []float64 {
		return []float64{float64(s + 3*n), float64(s + 20), []float64{1, math.NaN(), 5, 6, 9}[n] + float64(s)}
	})
	r := Recode(columns)
	s := r.Rows[0].Values[0]
	if got, want := columnOf(t, r, table.Previous, 2)[:5], []float64{math.NaN(), s + 1, s + 1, s + 5, s + 6}; !slices.EqualFunc(got, want, same) {
		t.Errorf("the previous values are %v, not %v", got, want)
	}
	for i, deadline := range columnOf(t, r, table.Deadline, 0) {
		if want := min(r.Rows[1].Values[i], 70) - float64(3*(4-i%5)); deadline != want {
			t.Fatalf("row %d has the deadline %v, not %v", i, deadline, want)
		}
	}
}

func TestNoSubjectGivesMoreRowsThanACrowdDo(t *testing.T) {
	var owners []int
	day := table.Column{Name: "day", Kind: table.Number}
	for subject, length := range []int{5000, 900, 40, 35, 30, 2, 1} {
		for n := range length {
			owners, day.Values = append(owners, subject), append(day.Values, float64(n))
		}
	}
	day.Subjects = table.NewSubjects(owners, nil)
	r := Recode([]table.Column{day})
	var lengths []int
	for _, rows := range r.Rows[0].Subjects.Rows() {
		lengths = append(lengths, len(rows))
	}
	if !slices.Equal(lengths, []int{30, 30, 30, 30, 30, 2, 1}) || r.Rows[0].Values[29] != 4999 || columnOf(t, r, table.Previous, 0)[29] != 4998 {
		t.Errorf("the subjects give %v rows, and the longest ends at %v", lengths, r.Rows[0].Values[29])
	}
}
