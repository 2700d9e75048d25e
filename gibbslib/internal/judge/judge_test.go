package judge

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func column(kind table.Kind, rows int, value func(i int) float64) table.Column {
	c := table.Column{Kind: kind, Values: make([]float64, rows)}
	for i := range rows {
		c.Values[i] = value(i)
	}
	return c
}

// mixed draws rows with a number, a whole number, a number with gaps and a label.
func mixed(rows int, r *rand.Rand) []table.Column {
	x := column(table.Number, rows, func(int) float64 { return r.NormFloat64() })
	label := column(table.Category, rows, func(int) float64 { return float64(r.IntN(5)) })
	label.Labels = []string{"a", "b", "c", "d", "e"}
	return []table.Column{x, label,
		column(table.Number, rows, func(i int) float64 { return math.Round(2*x.Values[i] + r.NormFloat64()) }),
		column(table.Number, rows, func(int) float64 { return math.Sqrt(r.Float64() - 0.2) }),
	}
}

func TestTreeFindsWhatBruteForceFinds(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, rows := range []int{0, 1, 25, 26, 300, 2000} {
		for _, columns := range [][2]int{{0, 4}, {0, 1}, {1, 2}, {1, 3}, {2, 4}} {
			s, points := embed(mixed(rows+100, r)[columns[0]:columns[1]])
			tree := s.index(slices.Clone(points[:rows]))
			for _, query := range points[rows:] {
				want := float64(far)
				for _, point := range points[:rows] {
					distance := 0.0
					for j := range s {
						distance += min(math.Abs(float64(point[j]-query[j])), float64(s[j]))
					}
					want = min(want, distance)
				}
				if got := s.nearest(tree, query, far); math.Abs(float64(got)-want) > 1e-5 {
					t.Fatalf("%d rows, columns %v: got %v, want %v", rows, columns, got, want)
				}
			}
		}
	}
}

func TestEmbedRanksNumbers(t *testing.T) {
	_, points := embed([]table.Column{{Kind: table.Number, Values: []float64{1e9, 3, math.NaN(), 3, -1}}})
	if got, want := slices.Concat(points...), []float32{1, 0.625, -0.5, 0.625, 0.25}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNear(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, sizes := range [][2]int{{1000, 1000}, {3000, 300}, {300, 3000}} {
		train, holdout := mixed(sizes[0], r), mixed(sizes[1], r)
		fresh, _ := Near(t.Context(), train, holdout, mixed(1000, r), 1)
		if math.Abs(fresh.Closeness-0.5) > 3*fresh.Noise || fresh.NearCopies.Exceeds(fresh.NaturalNearCopies, 0) {
			t.Errorf("%v, fresh rows: %+v", sizes, fresh)
		}
		copied, _ := Near(t.Context(), train, holdout, train, 1)
		if copied.NearCopies.Value != 1 || sizes[0] <= sizes[1] && copied.Closeness < 0.99 {
			t.Errorf("%v, copied rows: %+v", sizes, copied)
		}
	}
	labels := func() []table.Column { return mixed(200, r)[1:2] }
	if tied, _ := Near(t.Context(), labels(), labels(), labels(), 1); tied.Closeness != 0.5 || tied.NaturalNearCopies.Value != 1 {
		t.Errorf("five possible rows: %+v", tied)
	}
}

func TestAdversaryIsNotFooled(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	sorted := func(rows int) []table.Column {
		c := mixed(rows, r)[:1]
		slices.Sort(c[0].Values)
		return c
	}
	// Labels are numbered as they are first met, so the second table has all the high numbers.
	numbers := map[int]float64{}
	codes := func() []table.Column {
		c := column(table.Category, 400, func(int) float64 {
			code := r.IntN(5000)
			if _, ok := numbers[code]; !ok {
				numbers[code] = float64(len(numbers))
			}
			return numbers[code]
		})
		c.Labels = make([]string, 800)
		return []table.Column{c}
	}
	for name, tables := range map[string][2][]table.Column{
		"alike":              {mixed(400, r), mixed(400, r)},
		"sorted and unequal": {sorted(400), sorted(4000)},
		"many labels":        {codes(), codes()},
	} {
		c, err := Adversary(t.Context(), tables[0], tables[1], 1)
		if err != nil || c.Rows != 800 || math.Abs(c.Accuracy-0.5) > 0.06 {
			t.Errorf("%s: %v on %d rows, %v", name, c.Accuracy, c.Rows, err)
		}
	}
}

func TestAdversaryNearsTheBestPossible(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	real, shifted := mixed(1000, r), mixed(1000, r)
	for i := range shifted[0].Values {
		shifted[0].Values[i] += 2
	}
	const best = 0.8413 // the normal distribution's share below one deviation
	c, err := Adversary(t.Context(), real[:2], shifted[:2], 1)
	if err != nil || c.Accuracy < best-0.05 || c.Accuracy > best+0.025 {
		t.Errorf("%v, %v", c.Accuracy, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Adversary(ctx, real, shifted, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestGiveawaysFindALabelAmongNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	real, skewed := mixed(1000, r), mixed(1000, r)
	for i := range 300 {
		skewed[1].Values[i] = 0
	}
	c, _ := Adversary(t.Context(), real, skewed, 1)
	if shares, err := c.Giveaways(t.Context()); err != nil || shares[1] < 0.6 {
		t.Errorf("%v, %v", shares, err)
	}
}

func TestRows(t *testing.T) {
	rows := func(values ...float64) Rows { return NewRows([]table.Column{{Values: values}}) }
	a, b := rows(1, 1, math.NaN(), 0), rows(math.NaN(), math.Copysign(0, -1), 1, 7, 8)
	if in, repeats := b.In(a), a.Repeats(); in != (Share{0.6, 5}) || repeats != (Share{0.5, 4}) {
		t.Errorf("in %v, repeats %v", in, repeats)
	}
}

func TestGenuineHoldoutsDoNotOverlap(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for _, possible := range []int{1, 3, 20, 200, 2000, 1e9} {
		for _, sizes := range [][2]int{{30, 30}, {500, 500}, {2000, 50}} {
			draw := func(rows int) Rows {
				return NewRows([]table.Column{column(table.Number, rows, func(int) float64 { return float64(r.IntN(possible)) })})
			}
			train := draw(sizes[0])
			if got := Overlap(train, draw(sizes[1])); got != 0 {
				t.Errorf("%d possible rows, sizes %v: overlap %v", possible, sizes, got)
			}
			if got := Overlap(train, train); possible > 1 && got != 1 {
				t.Errorf("%d possible rows: a table overlaps itself by %v", possible, got)
			}
		}
	}
}

func TestRangesHoldAHandful(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	draws := []func(int) float64{
		func(int) float64 { return r.NormFloat64() * 1e300 },
		func(int) float64 { return math.Exp(5 * r.NormFloat64()) },
		func(int) float64 { return float64(r.IntN(3)) },
		func(int) float64 { return max(r.NormFloat64(), 1.3) },
		func(int) float64 { return min(r.NormFloat64(), -1.3) },
	}
	for trial := range 2000 {
		c := column(table.Number, 5+r.IntN(200), draws[trial%len(draws)])
		bins := NewBins(c, 2+r.IntN(9))
		if counts := Count(bins.Of(c.Values), len(bins.Names)); slices.Min(counts[:len(counts)-2]) < Handful {
			t.Fatalf("edges %v hold %v", bins.edges, counts)
		}
	}
}

func TestBinNames(t *testing.T) {
	labels := column(table.Category, 30, func(i int) float64 { return float64(min(i/4, 3) * min(i/6, 1)) })
	labels.Labels = []string{"six", "two", "four", "many"}
	days := column(table.Date, 730, func(i int) float64 { return float64(86400 * (i + 20)) })
	days.Look.Date.Layout = "2006-01-02"
	for _, test := range []struct {
		column table.Column
		most   int
		want   []string
	}{
		{labels, 10, []string{"many", "six"}},
		{days, 2, []string{"before 1971-01-01", "from 1971-01-01"}},
		{column(table.Number, 300, func(i int) float64 { return float64(i + 7) }), 3, []string{"< 100", "100 to < 200", "≥ 200"}},
		{column(table.Number, 300, func(i int) float64 { return float64(i % 3) }), 10, []string{"< 1", "1", "≥ 2"}},
		{column(table.Number, 300, func(i int) float64 { return float64(min(i/9, 1)) }), 2, []string{"< 1", "≥ 1"}},
		{column(table.Number, 300, func(int) float64 { return 7 }), 10, []string{"any value"}},
	} {
		if got := NewBins(test.column, test.most).Names; !slices.Equal(got[:len(got)-2], test.want) {
			t.Errorf("got %q, want %q", got[:len(got)-2], test.want)
		}
	}
}

func TestDiffer(t *testing.T) {
	// Pearson's statistic is 8 on one degree of freedom.
	if d := Differ(Counts{60, 40, 0}, Counts{40, 60, 0}); math.Abs(d.Distance-0.2) > 1e-12 || math.Abs(d.PValue-math.Erfc(2)) > 1e-12 {
		t.Errorf("%+v", d)
	}
	r := rand.New(rand.NewPCG(7, 7))
	draw := func(rows int) Counts {
		counts := make(Counts, 6)
		for range rows {
			counts[r.IntN(6)]++
		}
		return counts
	}
	var distance, chance float64
	for range 1000 {
		d := Differ(draw(100), draw(400))
		distance, chance = distance+d.Distance, chance+d.Chance
	}
	if math.Abs(distance/chance-1) > 0.04 {
		t.Errorf("the mean distance is %v of what chance predicts", distance/chance)
	}
}

func TestAssociationIsAboutTheCorrelation(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for _, rho := range []float64{0, 0.4, -0.8} {
		x := column(table.Number, 20_000, func(int) float64 { return r.NormFloat64() })
		y := column(table.Number, 20_000, func(i int) float64 { return rho*x.Values[i] + math.Sqrt(1-rho*rho)*r.NormFloat64() })
		got := CountPairs(NewBins(x, 8).Of(x.Values), NewBins(y, 8).Of(y.Values), 10).Association(10)
		if math.Abs(got-math.Abs(rho)) > 0.05 {
			t.Errorf("correlation %v: association %v", rho, got)
		}
	}
}
