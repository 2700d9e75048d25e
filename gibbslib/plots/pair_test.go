package plots

import (
	"bytes"
	"fmt"
	"image/gif"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/floats"

	"github.com/gibbs/gibbs/gibbslib"
)

// gaussianFrame returns columns c0, c1... of correlated draws.
func gaussianFrame(rows, columns int, seed uint64) dataframe.DataFrame {
	random := rand.New(rand.NewPCG(seed, 0))
	values, all := make([]float64, rows), make([]series.Series, columns)
	for j := range all {
		for i := range values {
			values[i] = 0.8*values[i] + 0.6*random.NormFloat64()
		}
		all[j] = series.New(values, series.Float, fmt.Sprint("c", j))
	}
	return dataframe.New(all...)
}

func xyFrame(xs, ys []float64) dataframe.DataFrame {
	return dataframe.New(series.New(xs, series.Float, "x"), series.New(ys, series.Float, "y"))
}

func TestPairPlacesRealAndGeneratedRows(t *testing.T) {
	real := xyFrame([]float64{0.5, 9.5}, []float64{100.5, 300.5})
	generated := xyFrame([]float64{2.5}, []float64{250.5}).Select([]string{"y", "x"})
	f := Pair(real, generated)
	img := decoded(t, f)
	got := []string{hueAt(f, img, 2, 0.5, 100.5), hueAt(f, img, 2, 9.5, 300.5), hueAt(f, img, 2, 2.5, 250.5), hueAt(f, img, 2, 9.5, 100.5)}
	if want := []string{"orange", "orange", "blue", "none"}; !slices.Equal(got, want) {
		t.Errorf("points are %v, want %v", got, want)
	}
}

func TestSortingATableDoesNotTintThePlot(t *testing.T) {
	f := Pair(gaussianFrame(50_000, 2, 1).Arrange(dataframe.Sort("c0")), gaussianFrame(50_000, 2, 2))
	img := decoded(t, f)
	var oranges [2]float64 // of 100 pixels on each side
	for side, x := range []float64{-0.5, 0.5} {
		for _, dx := range centres(axis{min: -0.2, max: 0.2}, 10) {
			for _, y := range centres(axis{min: -0.3, max: 0.3}, 10) {
				if hueAt(f, img, 2, x+dx, x+y) == "orange" {
					oranges[side]++
				}
			}
		}
	}
	if math.Abs(oranges[0]-oranges[1]) > 25 {
		t.Errorf("the left and right have %v orange pixels", oranges)
	}
}

func TestEveryRowHasAPlace(t *testing.T) {
	const rows = 600
	var amount, constant, empty, count []float64
	var town []string
	for i := range rows {
		amount, count = append(amount, math.Sqrt(float64(i))), append(count, float64(i%3))
		constant, empty = append(constant, 7.5), append(empty, math.NaN())
		town = append(town, string(rune('a'+i%26%(1+i%20))))
		if i%10 == 0 {
			amount[i], count[i], town[i] = math.NaN(), math.NaN(), "NaN"
		}
	}
	df := dataframe.New(series.New(amount, series.Float, "amount"), series.New(town, series.String, "town"),
		series.New(count, series.Float, "count"), series.New(constant, series.Float, "constant"), series.New(empty, series.Float, "empty"))
	vars, _, err := variables([]dataframe.DataFrame{df}, nil, gibbslib.Format{})
	if err != nil || len(vars) != 5 {
		t.Fatalf("%d variables, error %v", len(vars), err)
	}
	for _, v := range vars {
		lo, hi := extent(v.places...)
		if counted := floats.Sum(v.bins.counts(v.places[0])); counted != rows || lo < v.axis.min || hi > v.axis.max {
			t.Errorf("%s: %v rows in bins, from %v to %v on %+v", v.axis.label, counted, lo, hi, v.axis)
		}
	}
	for _, v := range []variable{vars[0], vars[2]} {
		if missing := v.bins.counts(v.places[0])[0]; missing != rows/10 || v.axis.missing == nil {
			t.Errorf("%s: %v rows in the strip for missing values", v.axis.label, missing)
		}
	}
	if names := vars[1].axis.names; len(names) != 10 || names[0] != "a" || names[8][0] != '(' || names[9] != "(missing)" {
		t.Errorf("towns are %q", names)
	}
}

func TestDatesAndIdentifiers(t *testing.T) {
	for _, c := range []struct {
		step         time.Duration
		layout, want string
	}{
		{6 * 24 * time.Hour, time.DateOnly, "2020 2021 2022 2023"},
		{24 * time.Hour, "2 Jan 2006", "2020-01 2020-03 2020-05 2020-07"},
		{time.Minute, time.RFC3339, "00:00 01:00 02:00 03:00"},
		{7 * time.Minute, "15:04", "00:00 06:00 12:00 18:00 00:00"},
	} {
		records := [][]string{{"when", "email"}}
		start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.FixedZone("", 2*3600))
		for i := range 200 {
			records = append(records, []string{start.Add(time.Duration(i) * c.step).Format(c.layout), fmt.Sprintf("u%d@example.org", i)})
		}
		vars, identifiers, err := variables([]dataframe.DataFrame{dataframe.LoadRecords(records)}, nil, gibbslib.Format{})
		if err != nil || len(vars) != 1 || !slices.Equal(identifiers, []string{"email"}) {
			t.Fatalf("%d variables, identifiers %q, error %v", len(vars), identifiers, err)
		}
		if got := tickLabels(vars[0].axis, 100); got != c.want {
			t.Errorf("%s: ticks are %q, want %q", c.layout, got, c.want)
		}
	}
}

func TestAmbiguousDatesAreShownAsWritten(t *testing.T) {
	df := dataframe.LoadRecords([][]string{{"day"}, {"01/02/2020"}, {"03/04/2020"}})
	vars, _, err := variables([]dataframe.DataFrame{df, df}, nil, gibbslib.Format{})
	if err != nil || !slices.Equal(vars[0].axis.names, []string{"01/02/2020", "03/04/2020"}) {
		t.Errorf("variables %v, error %v", vars, err)
	}
}

func TestConvergenceMovesOnlyTheChains(t *testing.T) {
	real := xyFrame([]float64{0.5, 9.5}, []float64{0.5, 9.5})
	xs := []float64{30.5, 20.5, 5.5}
	var states []dataframe.DataFrame
	for _, x := range xs {
		states = append(states, xyFrame([]float64{x}, []float64{4.5}))
	}
	f := Convergence(real, states, "x", "y")
	data, err := f.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	movie, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || len(movie.Image) != len(states) {
		t.Fatalf("want %d frames; error %v", len(states), err)
	}
	titles := map[string]bool{}
	for s, frame := range movie.Image {
		titles[string(frame.Pix[:frame.Stride*(border+lineHeight)])] = true
		if got := hueAt(f, frame, 0, 9.5, 9.5); got != "orange" {
			t.Errorf("sweep %d: the real point is %s", s, got)
		}
		for other, x := range xs {
			if got := hueAt(f, frame, 0, x, 4.5); (got == "blue") != (other == s) {
				t.Errorf("sweep %d: the chain's place at sweep %d is %s", s, other, got)
			}
		}
	}
	if len(titles) != len(states) {
		t.Errorf("%d frames have %d different titles", len(states), len(titles))
	}
}

func TestLongRunsKeepTheirFirstAndLastSweeps(t *testing.T) {
	for _, states := range []int{1, 40, 41, 1000} {
		sweeps := shownSweeps(states)
		if n := len(slices.Compact(slices.Clone(sweeps))); n != min(states, maxFrames) || sweeps[0] != 0 || sweeps[n-1] != states-1 || !slices.IsSorted(sweeps) {
			t.Errorf("%d states show %v", states, sweeps)
		}
	}
}

func benchmarkFigure(b *testing.B, figure func() *Figure) {
	for b.Loop() {
		data, err := figure().Bytes()
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(data))/1e3, "kB")
	}
}

func BenchmarkPair(b *testing.B) {
	for _, size := range [][2]int{{1000, 9}, {100_000, 30}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			real, generated := gaussianFrame(size[0], size[1], 1), gaussianFrame(size[0], size[1], 2)
			benchmarkFigure(b, func() *Figure { return Pair(real, generated) })
		})
	}
}

func BenchmarkConvergence(b *testing.B) {
	for _, columns := range []int{2, 4} {
		b.Run(fmt.Sprint(columns, "columns"), func(b *testing.B) {
			var frames []dataframe.DataFrame
			for seed := range uint64(14) {
				frames = append(frames, gaussianFrame(500, columns, seed))
			}
			benchmarkFigure(b, func() *Figure { return Convergence(frames[0], frames[1:]) })
		})
	}
}
