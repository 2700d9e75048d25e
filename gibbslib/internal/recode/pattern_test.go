package recode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const patternSeed = 1

// patternOf returns a column of the candidates that fit, and its pattern.
func patternOf(kind table.Kind, rows int, candidate func() float64, fits func(float64) bool) (*table.Column, *pattern) {
	c := &table.Column{Kind: kind}
	for len(c.Values) < rows {
		if v := candidate(); fits(v) {
			c.Values = append(c.Values, v)
		}
	}
	if c.Precision = spelling.NumberPrecision(c.Values, false); kind == table.Date {
		c.Precision = spelling.DatePrecision(c.Values, c.Look.Date)
	}
	return c, newPattern(c, slices.Compact(slices.Sorted(slices.Values(c.Values))))
}

func TestAMovedValueReturnsToItsColumnsPattern(t *testing.T) {
	r, stream := rand.New(rand.NewPCG(patternSeed, 0)), random.Stream(patternSeed)
	at := func(v float64) time.Time { return time.Unix(int64(v), 0).UTC() }
	date := func() float64 { return day * float64(9000+r.IntN(9000)) }
	stamp := func() float64 { return date() + 60*float64(r.IntN(24*60)) }
	workday := func(v float64) bool { return at(v).Weekday()%6 != 0 }
	monthEnd := func(v float64) bool { return at(v+day).Day() == 1 }
	for name, c := range map[string]struct {
		kind      table.Kind
		candidate func() float64
		fits      func(float64) bool
		reach     float64
	}{
		"prices": {table.Number, func() float64 { return float64(r.IntN(50000)) / 100 }, func(v float64) bool {
			return slices.Contains([]int{99, 50}, int(math.Round(100*v))%100)
		}, 2},
		"working days":          {table.Date, date, workday, 3 * day},
		"month ends":            {table.Date, date, monthEnd, 32 * day},
		"month ends with times": {table.Date, stamp, monthEnd, 32 * day},
		"slots in office hours": {table.Date, stamp, func(v float64) bool {
			return workday(v) && at(v).Hour() >= 9 && at(v).Hour() < 17 && slices.Contains([]int{0, 20, 45}, at(v).Minute())
		}, 5 * day},
	} {
		column, p := patternOf(c.kind, 400, c.candidate, c.fits)
		for range 500 {
			v := c.candidate()
			if v < slices.Min(column.Values) || v+c.reach > slices.Max(column.Values) {
				continue
			}
			near := p.nearest(v, v, v+c.reach, &stream)
			if p.allows(v) != c.fits(v) || !c.fits(near) || near < v || near > v+c.reach || c.fits(v) && near != v {
				t.Fatalf("%s: %s is allowed: %v, and moves to %s", name, at(v), p.allows(v), at(near))
			}
		}
	}
}

// Up to four tests each err once in a hundred columns.
func TestColumnsWithoutAPatternGetNone(t *testing.T) {
	const columns = 100
	r, found := rand.New(rand.NewPCG(patternSeed, 0)), 0
	for k := range columns {
		kind, unit := []table.Kind{table.Number, table.Date, table.Date}[k%3], []float64{1, day, 3607}[k%3]
		if _, p := patternOf(kind, 20+5*k, func() float64 { return unit * float64(r.IntN(20000)) }, func(float64) bool { return true }); p != nil {
			found++
		}
	}
	if found > 6 {
		t.Errorf("%d of %d columns have a pattern", found, columns)
	}
}
