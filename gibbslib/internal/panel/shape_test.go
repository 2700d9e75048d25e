package panel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var seed uint64 = 1

// panelOf gives each of 60 subjects five rows. The first column counts them, and is kept out of the table.
func panelOf(names []string, shuffled bool, row func(r *rand.Rand, subject, n int) []float64) (columns []table.Column, places []int) {
	r := rand.New(rand.NewPCG(seed, 0))
	order := r.Perm(300)
	if !shuffled {
		slices.Sort(order)
	}
	var owners []int
	columns = make([]table.Column, len(names))
	for _, i := range order {
		owners, places = append(owners, i/5), append(places, i%5)
		for j, v := range row(r, i/5, i%5) {
			columns[j].Values = append(columns[j].Values, v)
		}
	}
	subjects := table.NewSubjects(owners, nil)
	for j, name := range names {
		columns[j].Name, columns[j].Kind, columns[j].Subjects = name, table.Number, subjects
	}
	return columns, places
}

func TestRowsArePutInOrderOfTime(t *testing.T) {
	type row = func(r *rand.Rand, subject, n int) []float64
	noisy := func(time func(subject, n int) int) row {
		return func(r *rand.Rand, subject, n int) []float64 { return []float64{r.Float64(), float64(time(subject, n))} }
	}
	for name, c := range map[string]struct {
		names    []string
		shuffled bool
		row      row
		clock    int
	}{
		"a column that rises in the table's order": {[]string{"x", "t"}, false, noisy(func(s, n int) int { return 37*s + n*n }), 1},
		"a shuffled count that never repeats":      {[]string{"x", "t"}, true, noisy(func(_, n int) int { return n }), 1},
		"a shuffled time, known by its name":       {[]string{"x", "study_day"}, true, noisy(func(s, n int) int { return 37*s + n*n }), 1},
		"no time":                                  {[]string{"x", "y"}, false, noisy(func(s, n int) int { return (s + n*n) % 3 }), None},
		"codes in an order of their own":           {[]string{"x", "y"}, false, noisy(func(_, n int) int { return []int{9, 7, 8, 2, 1}[n] }), None},
		"a year and a month": {[]string{"month", "year"}, true, func(_ *rand.Rand, s, n int) []float64 {
			return []float64{float64((s + 4*n) % 12), float64((s + 4*n) / 12)}
		}, 1},
		"spells that start as the last one ends": {[]string{"start", "stop"}, true, func(_ *rand.Rand, s, n int) []float64 {
			return []float64{float64(n * (s + 1)), float64((n + 1) * (s + 1))}
		}, 1},
	} {
		columns, places := panelOf(c.names, c.shuffled, c.row)
		shape := ShapeOf(columns)
		if got := table.Gather(places, slices.Concat(shape.Histories...)); shape.Clock != c.clock || !slices.Equal(got, slices.Repeat([]int{0, 1, 2, 3, 4}, 60)) {
			t.Errorf("%s: the clock is column %d, and the first rows come as %v", name, shape.Clock, got[:10])
		}
	}
}

func TestATableWithTheNewestFirstIsTurnedRound(t *testing.T) {
	columns, _ := panelOf([]string{"year"}, false, func(_ *rand.Rand, _, n int) []float64 { return []float64{float64(2020 - n/2)} })
	if rows := ShapeOf(columns).Histories[0]; !slices.Equal(rows, []int32{4, 3, 2, 1, 0}) {
		t.Errorf("the rows come as %v", rows)
	}
}

func TestASlipIsExcusedAndARareEventIsNot(t *testing.T) {
	columns, _ := panelOf([]string{"fixed", "slip", "event", "gaps", "slips"}, false, func(_ *rand.Rand, s, n int) []float64 {
		odd := indicator(s == 7 && n == 0)
		return []float64{float64(s), float64(s) + 1000*odd, odd, []float64{float64(s), math.NaN()}[n%2], float64(s) + indicator(s < 8 && n == 2)}
	})
	r := Recode(columns)
	if !slices.Equal(r.Stillness, []Stillness{Fixed, Fixed, Changing, Steady, Usual}) || r.Heads[1].Values[7] != 7 {
		t.Errorf("the columns are %v, and the head with a slip holds %v", r.Stillness, r.Heads[1].Values[7])
	}
}

func TestALogWhoseSubjectsTakeTurnsKeepsItsOrder(t *testing.T) {
	step := table.Column{Name: "step", Kind: table.Category, Labels: []string{"close", "open", "review", "work"}}
	var owners []int
	for _, label := range []float64{1, 3, 2, 3, 2, 0} {
		for subject := range 60 {
			owners, step.Values = append(owners, subject), append(step.Values, label)
		}
	}
	step.Subjects = table.NewSubjects(owners, nil)
	if shape := ShapeOf([]table.Column{step}); shape.OrderedBy != None || !slices.IsSorted(shape.Histories[0]) {
		t.Errorf("the rows come as %v", shape.Histories[0])
	}
}
