package forest_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
)

// friedman draws Friedman's first regression problem: five columns matter,
// four do not, and the noise has variance 1.
func friedman(rows int, seed uint64) (x [][]float64, y []float64) {
	r := rand.New(rand.NewPCG(seed, 0))
	x = make([][]float64, 9)
	for i := range rows {
		for j := range x {
			x[j] = append(x[j], r.Float64())
		}
		y = append(y, 10*math.Sin(math.Pi*x[0][i]*x[1][i])+20*(x[2][i]-0.5)*(x[2][i]-0.5)+10*x[3][i]+5*x[4][i]+r.NormFloat64())
	}
	return x, y
}

func ranked(x [][]float64) (columns []forest.Column) {
	for _, values := range x {
		columns = append(columns, forest.NewColumn(values))
	}
	return columns
}

func fit(t testing.TB, x [][]float64, y []float64, opts forest.Options) *forest.Forest {
	t.Helper()
	f, err := forest.Fit(t.Context(), ranked(x), y, opts)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func predict(t testing.TB, f *forest.Forest, x [][]float64) []float64 {
	t.Helper()
	y, err := f.Predict(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	return y
}

func everyRow(n int) func(int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return func(int) []int32 { return rows }
}

func Example() {
	size := []float64{1, 2, 3, 10, 11, 12}
	price := []float64{5, 5, 5, 20, 20, 20}
	ctx := context.Background()
	f, _ := forest.Fit(ctx, []forest.Column{forest.NewColumn(size)}, price, forest.Options{})
	guess, _ := f.Tree(0).Predict(ctx, [][]float64{{1.5, 11.5}})
	fmt.Println(f.Trees(), guess)
	// Output: 100 [5 20]
}

func TestColumnRanks(t *testing.T) {
	c := forest.NewColumn([]float64{3, math.NaN(), 0, math.Copysign(0, -1), 3, -1})
	if want := []int32{3, 0, 2, 2, 3, 1}; !slices.Equal(c.Ranks, want) {
		t.Errorf("ranks %v, want %v", c.Ranks, want)
	}
	for v, want := range map[float64]int32{-9: 1, -0.4: 2, 1.4: 2, 1.6: 3, 9: 3, math.NaN(): 0} {
		if got := c.Rank(v); got != want {
			t.Errorf("Rank(%v) = %d, want %d", v, got, want)
		}
	}
}

func TestRegressionGeneralises(t *testing.T) {
	x, y := friedman(3000, 1)
	testX, testY := friedman(1000, 2)
	f := fit(t, x, y, forest.Options{Trees: 40})
	if r2 := stat.RSquaredFrom(predict(t, f, testX), testY, nil); r2 < 0.85 {
		t.Errorf("held-out R² %.3f", r2)
	}
	if gains := f.Importance(); slices.Min(gains[:5]) < 3*slices.Max(gains[5:]) {
		t.Errorf("importance %v does not pick the first five columns", gains)
	}
}

func TestFullyGrownTreeReturnsEveryTarget(t *testing.T) {
	for _, task := range []forest.Task{forest.Regression, forest.Classification, forest.Distribution} {
		x, y := friedman(9000, 3)
		for i := range y {
			y[i] = math.Floor(math.Abs(y[i]))
			// One rare flag marks a narrow band of the other column.
			x[1][i] = math.Floor(x[0][i] + 0.01)
		}
		f := fit(t, x[:2], y, forest.Options{Task: task, Trees: 1, Rows: everyRow(len(y))})
		if !slices.Equal(predict(t, f, x[:2]), y) {
			t.Errorf("task %d: a fully grown tree misses training rows", task)
		}
	}
}

func TestClassifiesManyClasses(t *testing.T) {
	cell := func(x [][]float64) (y []float64) {
		for i := range x[0] {
			y = append(y, math.Floor(4*x[0][i])*3+math.Floor(3*x[1][i]))
		}
		return y
	}
	x, _ := friedman(2000, 4)
	testX, _ := friedman(1000, 5)
	got, wrong := predict(t, fit(t, x, cell(x), forest.Options{Task: forest.Classification, Trees: 20}), testX), 0
	for i, want := range cell(testX) {
		if got[i] != want {
			wrong++
		}
	}
	if wrong > 20 {
		t.Errorf("%d of 1000 rows misclassified", wrong)
	}
}

func TestDistributionSplitsOnSpread(t *testing.T) {
	x, y := friedman(4000, 6)
	for i := range y {
		y[i] = (x[8][i] - 0.5) * (0.2 + math.Round(x[0][i]))
	}
	gains := fit(t, x[:8], y, forest.Options{Task: forest.Distribution, Trees: 10, MinLeaf: 500}).Importance()
	if gains[0] < 5*slices.Max(gains[1:]) {
		t.Errorf("importance %v misses the column that sets the spread", gains)
	}
}

func TestLeavesHoldMinLeafRows(t *testing.T) {
	x, y := friedman(3000, 7)
	f := fit(t, x, y, forest.Options{Trees: 1, MinLeaf: 7, Rows: everyRow(len(y))})
	sizes := map[float64]int{}
	for _, v := range predict(t, f, x) {
		sizes[v]++
	}
	for _, size := range sizes {
		if size < 7 || size > 20 {
			t.Fatalf("a leaf holds %d rows", size)
		}
	}
}

func TestBoostFindsTheOdds(t *testing.T) {
	x, _ := friedman(6000, 8)
	y := make([]float64, len(x[0]))
	for i := range y {
		y[i] = math.Floor(x[8][i] + 0.2 + 0.6*math.Round(x[0][i]))
	}
	x = [][]float64{x[0]}
	for i := range x[0] {
		x[0][i] = math.Round(x[0][i])
	}
	f, err := forest.Boost(t.Context(), ranked(x), y, 1)
	if err != nil {
		t.Fatal(err)
	}
	if odds := predict(t, f, [][]float64{{0, 1}}); math.Abs(odds[0]+math.Log(4)) > 0.15 || math.Abs(odds[1]-math.Log(4)) > 0.15 {
		t.Errorf("log odds %v, want ∓%.2f", odds, math.Log(4))
	}
}

func TestSameForestOnAnyCoresAndAfterEncoding(t *testing.T) {
	x, y := friedman(500, 9)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fit(t, x, y, forest.Options{Trees: 12, Try: 3, Seed: 5})
	runtime.GOMAXPROCS(4)
	data := fit(t, x, y, forest.Options{Trees: 12, Try: 3, Seed: 5}).Encode(true)
	decoded, err := forest.Decode(data, ranked(x))
	if err != nil {
		t.Fatal(err)
	}
	testX, _ := friedman(300, 10)
	if !slices.Equal(predict(t, one, testX), predict(t, decoded, testX)) {
		t.Error("predictions differ")
	}
	if _, err := forest.Decode(data[:len(data)-3], ranked(x)); err == nil {
		t.Error("cut data decoded")
	}
}

func TestBadInput(t *testing.T) {
	x := ranked([][]float64{{1, 2}})
	for name, c := range map[string]struct {
		y    []float64
		opts forest.Options
	}{
		"no rows":        {},
		"short target":   {y: []float64{1}},
		"NaN target":     {y: []float64{1, math.NaN()}},
		"broken class":   {[]float64{0, 0.5}, forest.Options{Task: forest.Classification}},
		"absent feature": {[]float64{0, 1}, forest.Options{Features: []int{1}}},
		"negative trees": {[]float64{0, 1}, forest.Options{Trees: -1}},
	} {
		if _, err := forest.Fit(t.Context(), x, c.y, c.opts); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := forest.Fit(ctx, x, []float64{0, 1}, forest.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled fit: %v", err)
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range []struct{ rows, leaf int }{{500, 1}, {20000, 5}} {
		x, y := friedman(size.rows, 1)
		b.Run(fmt.Sprint(size.rows), func(b *testing.B) {
			for b.Loop() {
				fit(b, x, y, forest.Options{MinLeaf: size.leaf})
			}
		})
	}
}
