package population_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

const day = 24 * 3600

func toCents(v float64) float64 { return math.Round(100*v) / 100 }

func dateOf(v float64) time.Time { return time.Unix(int64(v), 0).UTC() }

// tallyOf takes values above a million for dates.
func tallyOf(values []float64, round func(float64) float64) population.Tally {
	t := tally(values, round)
	if t.Levels[0] > 1e6 {
		t.Calendar = &population.Calendar{}
	}
	return t
}

// redraw returns a new value for each row, from any place in the body.
func redraw(t population.Tally) (out []float64) {
	p, r := population.Fit(t), random.Stream(seed)
	for level, exact := range p.Exact {
		for range t.Rows[level] {
			if exact == population.InBody {
				out = append(out, p.EndLike(p.Quantile(r.Uniform()), t.Levels[level], t.Rows[level], &r))
			} else {
				out = append(out, t.Levels[exact])
			}
		}
	}
	return out
}

func shareSo(values []float64, so func(float64) bool) float64 {
	return 1 - float64(len(slices.DeleteFunc(slices.Clone(values), so)))/float64(len(values))
}

func TestEndingsKeepTheirRates(t *testing.T) {
	r := newRand()
	amount := func() float64 { return math.Exp(5 + r.NormFloat64()) }
	date := func() float64 { return day * float64(1000+r.IntN(15000)) }
	stamp := func() float64 { return date() + 60*float64(r.IntN(24*60)) }
	endsIn := func(cents ...float64) func(float64) bool {
		return func(v float64) bool { return slices.Contains(cents, math.Mod(math.Round(100*math.Abs(v)), 100)) }
	}
	workday := func(v float64) bool { return dateOf(v).Weekday()%6 != 0 }
	monthEnd := func(v float64) bool { return dateOf(v+day).Day() == 1 }
	for name, c := range map[string]struct {
		draw  func() float64
		round func(float64) float64
		heap  func(float64) bool
		rate  float64
	}{
		"prices":             {amount, toCents, endsIn(99, 95, 49), 1},
		"prices and refunds": {func() float64 { return amount() - 200 }, toCents, endsIn(99), 1},
		"a few in .99":       {amount, toCents, endsIn(99), 0.1},
		"mostly whole":       {amount, toCents, endsIn(0), 0.9},
		"one decimal":        {amount, toCents, endsIn(0, 10, 20, 30, 40, 50, 60, 70, 80, 90), 0.7},
		"fives":              {amount, math.Round, func(v float64) bool { return math.Mod(v, 5) == 0 }, 0.6},
		"quarter hours":      {stamp, math.Round, func(v float64) bool { return dateOf(v).Minute()%15 == 0 }, 0.8},
		"mostly midnight":    {stamp, math.Round, func(v float64) bool { return math.Mod(v, day) == 0 }, 0.7},
		"month ends":         {date, math.Round, monthEnd, 1},
		"some month ends":    {date, math.Round, monthEnd, 0.3},
		"quarter ends":       {date, math.Round, func(v float64) bool { return monthEnd(v) && dateOf(v).Month()%3 == 0 }, 1},
		"1 January":          {date, math.Round, func(v float64) bool { return dateOf(v).YearDay() == 1 }, 0.1},
		"last working days": {date, math.Round, func(v float64) bool {
			return workday(v) && (monthEnd(v) || dateOf(v).Weekday() == time.Friday && dateOf(v+3*day).Month() != dateOf(v).Month())
		}, 1},
		"a 1st, or a working day": {date, math.Round, func(v float64) bool { return dateOf(v).Day() == 1 || workday(v) && r.IntN(20) == 0 }, 1},
	} {
		r = newRand() // whatever the map's order
		values := column(400, func() float64 {
			for on := r.Float64() < c.rate; ; {
				if v := c.round(c.draw()); c.heap(v) == on {
					return v
				}
			}
		})
		if name == "a 1st, or a working day" {
			c.heap = func(v float64) bool { return dateOf(v).Day() == 1 || workday(v) }
		}
		out := redraw(tallyOf(values, c.round))
		if got, want := shareSo(out, c.heap), shareSo(values, c.heap); math.Abs(got-want) > 0.011*math.Ceil(1-c.rate) {
			t.Errorf("%s: a share of %.3f, want %.3f", name, got, want)
		}
		if slices.Min(out) < slices.Min(values) || slices.Max(out) > slices.Max(values) {
			t.Errorf("%s: values leave the range", name)
		}
	}
}

func TestColumnsWithoutAPatternHaveNoEndings(t *testing.T) {
	const columns, rate = 200, 0.01
	r := newRand()
	for name, draw := range map[string]func() float64{
		"normal":       func() float64 { return 40 * r.NormFloat64() },
		"a steep fall": func() float64 { return 6 * r.ExpFloat64() },
		"a long tail":  func() float64 { return math.Exp(12 * r.Float64()) },
		"even numbers": func() float64 { return 2 * float64(r.IntN(900)) },
		"a spike":      func() float64 { return max(0, 500*r.NormFloat64()) },
		"days":         func() float64 { return day * float64(1000+r.IntN(3000)) },
		"Mondays":      func() float64 { return day * float64(1005+7*r.IntN(900)) },
		"times":        func() float64 { return 1e9 + 1e8*r.Float64() },
	} {
		r = newRand()
		alarms := 0.0
		for k := range columns {
			// Each value is there once or several times, as in a table of visits.
			if population.FindEndings(tallyOf(slices.Repeat(column(20+3*k, draw), 1+k%4), math.Round)) != nil {
				alarms++
			}
		}
		if alarms > columns*rate+4*math.Sqrt(columns*rate) {
			t.Errorf("%s: %v of %d columns have endings", name, alarms, columns)
		}
	}
}

func TestTheFirstAndLastMonthEndsKeepTheirShares(t *testing.T) {
	const months, each = 30, 8
	var values []float64
	for month := range time.Month(months) {
		values = append(values, times(each, float64(time.Date(2020, month+2, 0, 0, 0, 0, 0, time.UTC).Unix()))...)
	}
	counts, r := tallyOf(values, math.Round), random.Stream(seed)
	p := population.Fit(counts)
	out := column(6000, func() float64 { return p.EndLike(p.Quantile(r.Uniform()), values[0], each, &r) })
	for _, v := range []float64{slices.Min(values), slices.Max(values)} {
		if got := share(out, v, v); !near(got, 1.0/months, len(out)) {
			t.Errorf("%s has a share of %.4f", dateOf(v), got)
		}
	}
}

func TestAnEndingThatFewHoldDoesNotComeBack(t *testing.T) {
	r := newRand()
	out := redraw(tally(column(300, func() float64 { return float64(r.IntN(900)) }, 412.37, 77.5), toCents))
	if whole := shareSo(out, func(v float64) bool { return v == math.Round(v) }); whole < 1 {
		t.Errorf("a share of %v is whole", whole)
	}
}

// Each round value is held by about six rows, and its neighbours by none.
func TestValuesOnAHeapAreNoSpikes(t *testing.T) {
	r := newRand()
	values := column(600, func() float64 { return 100 * float64(r.IntN(100)) }, column(100, func() float64 { return 1e4 * r.Float64() })...)
	if exact := spikes(tally(values, math.Round)); len(exact) > 2 {
		t.Errorf("%v stay exact", exact)
	}
}

func TestSumsGetTheirColumnsRatesBack(t *testing.T) {
	const rows, rate = 2000, 0.6
	r, stream := newRand(), random.Stream(seed)
	weight := func() float64 {
		if r.Float64() < rate {
			return float64(r.IntN(300))
		}
		return float64(r.IntN(300)) + float64(1+r.IntN(99))/100
	}
	endings := population.FindEndings(tally(column(rows, weight), toCents))
	sums := column(rows, func() float64 { return toCents(math.Mod(weight()+weight(), 300)) })
	correction := endings.CorrectionFor(sums)
	for i, v := range sums {
		if sums[i] = correction.Apply(v, &stream); math.Abs(sums[i]-v) > 1 {
			t.Fatalf("%v moves to %v", v, sums[i])
		}
	}
	if got := shareSo(sums, func(v float64) bool { return v == math.Round(v) }); !near(got, rate, rows/2) {
		t.Errorf("a share of %.3f is whole, want %v", got, rate)
	}
	if endings.CorrectionFor(column(rows/2, weight)) != nil {
		t.Error("values with the right rates are corrected")
	}
}
