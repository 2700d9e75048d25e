package recode_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func order(c *recode.Recoding) (columns []int) {
	for _, step := range c.Steps {
		columns = append(columns, step.Column)
	}
	return columns
}

func TestIndependentColumnsStayPlainAndGoCoarseToFine(t *testing.T) {
	c := structure(t, func(r source) []float64 {
		return []float64{monday + day*r.whole(90), r.whole(3), r.NormFloat64(), r.whole(400), r.either(0.3, missing, r.whole(20))}
	}, table.Date, table.Category).Recode(nil)
	if got := order(c); !slices.Equal(got, []int{1, 4, 0, 3, 2}) {
		t.Errorf("the order is %v", got)
	}
	for _, step := range c.Steps {
		if !step.Plain() || !slices.Equal(step.Writes(), []int{step.Column}) {
			t.Errorf("column %d has sources %v, and writes %v", step.Column, step.Sources, step.Writes())
		}
	}
}

func TestFirstColumnsComeFirstAsTheyAre(t *testing.T) {
	s := structure(t, func(r source) []float64 {
		start, a, b, key := monday+week*r.whole(200)+day*r.whole(5), r.whole(900), r.whole(500), r.whole(12)
		return []float64{start, start + day*r.whole(4), a, b, a + b, key, math.Mod(key, 3)}
	}, table.Date, table.Date)
	for _, first := range [][]int{{0}, {1}, {4}, {6}, {4, 1, 0, 6}} {
		c := s.Recode(first, first...)
		if got := order(c); !slices.Equal(got[:len(first)], first) {
			t.Errorf("with %v first, the order is %v", first, got)
		}
		for _, step := range c.Steps[:len(first)] {
			if step.Sources != nil {
				t.Errorf("with %v first, column %d has sources %v", first, step.Column, step.Sources)
			}
		}
	}
}

func TestADerivedColumnComesAsSoonAsItCan(t *testing.T) {
	c := structure(t, func(r source) []float64 {
		a, b := r.whole(20), r.whole(30)
		return []float64{a, b, a + 4*b, r.whole(60), math.Mod(a, 3)}
	}).Recode(nil)
	if got := order(c); !slices.Equal(got, []int{0, 4, 1, 2, 3}) {
		t.Errorf("the order is %v", got)
	}
}

func TestALoosePairGetsNoFormula(t *testing.T) {
	c := structure(t, func(r source) []float64 { a := r.NormFloat64(); return []float64{a, a + 0.35*r.NormFloat64()} }).Recode(nil)
	if !c.Steps[0].Plain() || !c.Steps[1].Plain() {
		t.Errorf("the steps have the sources %v and %v", c.Steps[0].Sources, c.Steps[1].Sources)
	}
}

func TestARemainderIsExact(t *testing.T) {
	c := structure(t, func(r source) []float64 { a := r.whole(3000); return []float64{a / 10, (a + 1 + r.whole(3)) / 10} }).Recode([]int{0})
	remainder := c.Columns[c.Steps[1].Draws[0].Column]
	got := slices.Compact(slices.Sorted(slices.Values(remainder.Values)))
	if !slices.Equal(got, []float64{0.1, 0.2, 0.3}) || remainder.Round(0.1) != 0.1 {
		t.Errorf("the remainders are %v, and 0.1 rounds to %v", got, remainder.Round(0.1))
	}
}

func TestAnEndStaysSoonAfterItsStart(t *testing.T) {
	for name, gap := range map[string]func(source) float64{
		"always after":   func(r source) float64 { return r.either(0.7, 1, 2+r.whole(30)) },
		"with no rule":   func(r source) float64 { return r.either(0.7, 1, -1-r.whole(30)*float64(1-2*r.IntN(2))) },
		"some have none": func(r source) float64 { return r.either(0.7, 1, r.either(0.5, missing, 9)) },
	} {
		s := structure(t, func(r source) []float64 { a := r.whole(3000); return []float64{a / 10, (a + gap(r)) / 10} })
		checkShare(t, name, sample(s.Recode(nil), false), 0.7, func(v []float64) bool { return math.Abs(v[1]-v[0]-0.1) < 1e-9 })
	}
}

func TestDatesKeepTheirWeekdaysAndHours(t *testing.T) {
	// The dates begin on a Thursday and end on a Tuesday, so some draws fall outside.
	workday := func(r source) float64 {
		n := 3 + r.whole(59)
		return monday + week*math.Floor(n/5) + day*math.Mod(n, 5)
	}
	open := func(r source) float64 { return 9*hour + 60*r.whole(8*60) }
	onWorkday := func(v []float64) bool { return weekday(v[0]) < 5 }
	whileOpen := func(v []float64) bool { at := math.Mod(v[0], day); return at >= 9*hour && at < 17*hour }
	for name, c := range map[string]struct {
		date  func(source) float64
		holds func([]float64) bool
	}{
		"working days":              {workday, onWorkday},
		"working days, at any hour": {func(r source) float64 { return workday(r) + 60*r.whole(24*60) }, onWorkday},
		"opening hours":             {func(r source) float64 { return monday + day*r.whole(70) + open(r) }, whileOpen},
		"both":                      {func(r source) float64 { return workday(r) + open(r) }, func(v []float64) bool { return onWorkday(v) && whileOpen(v) }},
	} {
		s := structure(t, func(r source) []float64 { return []float64{c.date(r)} }, table.Date)
		dates := s.Columns[0].Values
		low, high := slices.Min(dates), slices.Max(dates)
		checkShare(t, name, sample(s.Recode(nil), true), 1, func(v []float64) bool { return c.holds(v) && v[0] >= low && v[0] <= high })
	}
}

func TestAWeekdayThatIsAKeyGetsAColumnInLocalTime(t *testing.T) {
	s := structure(t, func(r source) []float64 {
		date := monday + week + day*r.whole(70)
		return []float64{date, math.Floor(weekday(date) / 5)}
	}, table.Date)
	s.Columns[0].Look.Date.Offset = -5 * hour
	c := s.Recode(nil)
	if len(c.Columns) < 3 || !slices.EqualFunc(c.Columns[0].Values, c.Columns[2].Values, func(date, part float64) bool { return part == day*weekday(date-5*hour) }) {
		t.Errorf("the third of %d columns is not the local weekday", len(c.Columns))
	}
}

// The column that is worked out has no draw of its own to make it 0.
func TestSharesKeepTheirZeros(t *testing.T) {
	c := structure(t, shares).Recode(nil)
	last := c.Steps[len(c.Steps)-1].Column
	zeros := 0.0
	for _, v := range c.Columns[last].Values {
		if v == 0 {
			zeros++
		}
	}
	checkShare(t, fmt.Sprint("zeros in column ", last), sample(c, false), zeros/rows, func(v []float64) bool { return v[last] == 0 })
}

func TestAColumnWithASpikeIsNotTheOneWorkedOut(t *testing.T) {
	s := structure(t, func(r source) []float64 {
		total, a := r.either(0.5, 5000, 3000+r.whole(9000)), r.whole(3000)
		return []float64{a, total - a, total}
	})
	checkShare(t, "totals of 5000", sample(s.Recode(nil), false), 0.5, func(v []float64) bool { return v[2] == 5000 })
}

func TestValuesDoNotPileUpOnTheEndOfAWindow(t *testing.T) {
	s := structure(t, func(r source) []float64 { a, b := r.Float64(), r.Float64(); return []float64{min(a, b), max(a, b)} })
	checkShare(t, "gaps of nearly 0", sample(s.Recode(nil), false), 0.02, func(v []float64) bool { return v[1]-v[0] < 0.01 })
}

// Many rows lie on one end of the window, and one person on the other.
func TestALoneWidestGapIsNotRepeated(t *testing.T) {
	const widest = 200
	n := 0
	c := structure(t, func(r source) []float64 {
		a := r.whole(1000)
		if n++; n == 1 {
			return []float64{500, 500 + widest}
		}
		return []float64{a, a + r.either(0.3, 0, r.whole(100))}
	}).Recode([]int{0, 1})
	for _, step := range c.Steps {
		for _, j := range step.Writes() {
			values := c.Columns[j].Values
			if j >= 2 && !slices.Contains(values[1:], values[0]) {
				t.Errorf("hidden column %d marks the one row with the widest gap", j)
			}
		}
	}
	checkShare(t, "no gap", sample(c, false), 0.3, func(v []float64) bool { return v[0] == v[1] })
}

// Where no rule narrows the window, its end is the column's extreme.
func TestNoRowIsSentToAColumnsExtreme(t *testing.T) {
	s := structure(t, func(r source) []float64 { a := r.Float64(); return []float64{a, min(a, r.Float64()/2)} })
	most := slices.Max(s.Columns[1].Values)
	checkShare(t, "the highest value", sample(s.Recode([]int{0, 1}), false), 1.0/rows, func(v []float64) bool { return v[1] == most })
}

func TestAFactorThatMayBeZeroLeavesTheOtherFree(t *testing.T) {
	c := structure(t, func(r source) []float64 { a, b := 2*r.Float64()-1, 2*r.Float64()-1; return []float64{a, b, a * b} }).Recode([]int{2, 0})
	checkShare(t, "large factors", sample(c, false), 0.5, func(v []float64) bool { return math.Abs(v[0]) > 0.5 })
}

// No column can always balance it, so some rows break it, for Holds to see.
func TestAGivenProductStillGetsAFormula(t *testing.T) {
	c := structure(t, ruled["product"].row).Recode([]int{2})
	if last := c.Steps[2]; len(last.Sources) != 2 {
		t.Errorf("column %d has the sources %v", last.Column, last.Sources)
	}
}
