package gibbslib_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

// madeUp returns a CSV file with the given header and one line from each call of row.
func madeUp(header string, rows int, row func(r *rand.Rand) string) string {
	r, lines := rand.New(rand.NewPCG(uint64(rows), 7)), []string{header}
	for range rows {
		lines = append(lines, row(r))
	}
	return strings.Join(lines, "\n") + "\n"
}

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func frameOf(text string) (dataframe.DataFrame, gibbslib.Format) {
	df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{Header: true})
	return ok(df, err), format
}

func modelOf(t testing.TB, text string) *gibbslib.Model {
	df, format := frameOf(text)
	return ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format}))
}

func csvOf(t testing.TB, m *gibbslib.Model, rows int, opts gibbslib.SampleOptions) string {
	t.Helper()
	var out bytes.Buffer
	if err := m.WriteCSV(t.Context(), &out, rows, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// cellsOf splits a file without quotes into rows of cells, less the header.
func cellsOf(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), ","))
	}
	return rows[1:]
}

func shareOf(rows [][]string, match func(row []string) bool) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return !match(row) }))) / float64(len(rows))
}

func numberOf(cell string) float64 { return ok(strconv.ParseFloat(cell, 64)) }

// shop has a lookup, a sum, an order, a weekday and gaps that depend on a label.
func shop(r *rand.Rand) string {
	plan := r.IntN(4)
	start := time.Date(2020, 1, 1+r.IntN(1500), 0, 0, 0, 0, time.UTC)
	net, tax := 500+r.IntN(9000)+1000*plan, r.IntN(900)
	discount := ""
	if plan > 0 {
		discount = fmt.Sprintf("%.1f", 5+r.NormFloat64())
	}
	return fmt.Sprintf("%s,%d,%s,%s,%s,%.2f,%.2f,%.2f,%s", []string{"free", "basic", "plus", "max"}[plan], []int{0, 5, 5, 20}[plan],
		start.Format(time.DateOnly), start.AddDate(0, 0, r.IntN(15)).Format(time.DateOnly), start.Weekday(),
		float64(net)/100, float64(tax)/100, float64(net+tax)/100, discount)
}

const shopHeader = "plan,fee,start,end,day,net,tax,total,discount"

func checkShopRules(t *testing.T, rows [][]string) {
	t.Helper()
	fees := map[string]string{"free": "0", "basic": "5", "plus": "5", "max": "20"}
	for _, row := range rows {
		if fees[row[0]] != row[1] || row[3] < row[2] || ok(time.Parse(time.DateOnly, row[2])).Weekday().String() != row[4] ||
			fmt.Sprintf("%.2f", numberOf(row[5])+numberOf(row[6])) != row[7] {
			t.Fatalf("row %v breaks a rule", row)
		}
	}
}

func TestRulesAndGapsCarryOver(t *testing.T) {
	real := madeUp(shopHeader, 1200, shop)
	rows := cellsOf(csvOf(t, modelOf(t, real), 6000, gibbslib.SampleOptions{}))
	checkShopRules(t, rows)
	if wrong := shareOf(rows, func(row []string) bool { return (row[0] == "free") != (row[8] == "") }); wrong > 0.002 {
		t.Errorf("%.3f of rows have a discount where they should not, or lack one", wrong)
	}
	long := shareOf(rows, func(row []string) bool {
		return ok(time.Parse(time.DateOnly, row[3])).Sub(ok(time.Parse(time.DateOnly, row[2]))) > 14*24*time.Hour
	})
	if long > 0 {
		t.Errorf("%.3f of rows last longer than any real one", long)
	}
}

func TestGapsThatGoTogetherStayTogether(t *testing.T) {
	model := ok(gibbslib.Fit(t.Context(), datasets.Penguins(), gibbslib.FitOptions{}))
	for _, given := range [][]string{nil, {"body_mass_g="}} {
		gaps := 0
		for _, row := range cellsOf(csvOf(t, model, 5000, gibbslib.SampleOptions{Given: given})) {
			if measured := row[2:6]; strings.Join(measured, "") == "" {
				gaps++
			} else if slices.Contains(measured, "") {
				t.Fatalf("given %v: %v is only partly measured", given, row)
			}
		}
		if gaps < 10 {
			t.Errorf("given %v: %d rows are unmeasured, and 2 in 344 real ones", given, gaps)
		}
	}
}

func TestDefaultIsFaithfulAndCopiesNothing(t *testing.T) {
	train, holdout, err := gibbslib.Split(datasets.Concrete(), 0.5, 3)
	model := ok(gibbslib.Fit(t.Context(), ok(train, err), gibbslib.FitOptions{NoSubject: true}))
	many := ok(model.Sample(t.Context(), 20000, gibbslib.SampleOptions{}))
	if copies := ok(gibbslib.Copies(train, many)); copies > 0 {
		t.Errorf("%v of rows are copies", copies)
	}
	for _, name := range train.Names() {
		if real, made := train.Col(name), many.Col(name); made.Min() < real.Min() || made.Max() > real.Max() ||
			math.Abs(made.Mean()-real.Mean()) > 0.05*real.StdDev() {
			t.Errorf("column %s has left its range or its mean", name)
		}
	}
	// Independent columns score above 0.9. Concrete's mixes recur in both halves,
	// so only handing them back would score near 0.5.
	if accuracy := ok(gibbslib.Adversary(t.Context(), holdout, ok(model.Sample(t.Context(), 515, gibbslib.SampleOptions{})), 1)); accuracy.Mean > 0.78 {
		t.Errorf("the adversary scores %.3f", accuracy.Mean)
	}
}

func TestRepeatedRecordsAreNotReleased(t *testing.T) {
	once := madeUp("height,weight,pulse", 300, func(r *rand.Rand) string {
		return fmt.Sprintf("%.1f,%.1f,%d", 170+10*r.NormFloat64(), 70+9*r.NormFloat64(), 50+r.IntN(50))
	})
	_, body, _ := strings.Cut(once, "\n")
	for repeats := range 6 {
		for line := range strings.Lines(csvOf(t, modelOf(t, once+strings.Repeat(body, repeats)), 2000, gibbslib.SampleOptions{Start: 1})) {
			if strings.Contains(once, "\n"+line) {
				t.Fatalf("with each record %d times, %q came out", repeats+1, line)
			}
		}
	}
}

func TestUniqueAmountsAreNotReplayed(t *testing.T) {
	real := madeUp("age,charges", 600, func(r *rand.Rand) string {
		return fmt.Sprintf("%d,%.4f", 18+r.IntN(50), math.Exp(9+r.NormFloat64()))
	})
	rows := cellsOf(csvOf(t, modelOf(t, real), 3000, gibbslib.SampleOptions{}))
	if replayed := shareOf(rows, func(row []string) bool { return strings.Contains(real, ","+row[1]+"\n") }); replayed > 0.002 {
		t.Errorf("%.3f of the amounts are real ones", replayed)
	}
}

func TestFewCombinationsKeepTheirShares(t *testing.T) {
	grid := 0
	for name, real := range map[string]string{
		"skewed": madeUp("smoker,cough,size", 400, func(r *rand.Rand) string {
			smoker := r.IntN(5) == 0
			return fmt.Sprintf("%t,%t,%s", smoker, r.Float64() < 0.1 || smoker && r.IntN(2) == 0, []string{"S", "M", "M", "L"}[r.IntN(4)])
		}),
		"each once": madeUp("row,column,layer", 27, func(*rand.Rand) string {
			grid++
			return fmt.Sprintf("r%d,c%d,l%d", grid%3, grid/3%3, grid/9%3)
		}),
	} {
		want, got := cellsOf(real), cellsOf(csvOf(t, modelOf(t, real), 20000, gibbslib.SampleOptions{}))
		for _, cell := range want[:27] {
			equal := func(row []string) bool { return slices.Equal(row, cell) }
			if p, q := shareOf(want, equal), shareOf(got, equal); math.Abs(p-q) > 1.5*math.Sqrt(p*(1-p)/float64(len(want))) || q < p/2 {
				t.Errorf("%s: %v has the share %.3f, not %.3f", name, cell, q, p)
			}
		}
	}
}

func TestRowsDependOnModelSeedAndIndexAlone(t *testing.T) {
	df, format := frameOf(madeUp(shopHeader, 300, shop))
	for _, method := range []gibbslib.Method{gibbslib.Default, gibbslib.Article} {
		for _, given := range [][]string{nil, {"net>=40"}} {
			sample := func(cores, start, rows int, seed uint64) string {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: method, Format: format}))
				return csvOf(t, model, rows, gibbslib.SampleOptions{Start: start, Seed: seed, Given: given})
			}
			whole := sample(3, 0, 9000, 1)
			if sample(1, 0, 7, 1)+sample(2, 7, 4500, 1)+sample(1, 4507, 4493, 1) != whole {
				t.Errorf("method %d, given %v: shards differ from one run", method, given)
			}
			if strings.HasPrefix(whole, sample(1, 0, 7, 2)) {
				t.Errorf("method %d: the seed changes nothing", method)
			}
		}
	}
}

// Whatever a small random table holds, the output stays within it.
func TestRandomTablesStayInRange(t *testing.T) {
	makers := []func(r *rand.Rand) string{
		func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.NormFloat64()) },
		func(r *rand.Rand) string { return fmt.Sprint(r.IntN(4)) },
		func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2) * r.IntN(900)) },
		func(r *rand.Rand) string { return fmt.Sprintf("%.3e", r.NormFloat64()*1e300) },
		func(r *rand.Rand) string { return []string{"", "1.5", "7.25"}[r.IntN(3)] },
		func(*rand.Rand) string { return "3" },
		func(*rand.Rand) string { return "" },
	}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		picks := []int{0, r.IntN(len(makers)), r.IntN(len(makers))}
		df, _ := frameOf(madeUp("a,b,c", 2+r.IntN(60), func(*rand.Rand) string {
			return makers[picks[0]](r) + "," + makers[picks[1]](r) + "," + makers[picks[2]](r)
		}))
		model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: gibbslib.Method(seed % 2)}))
		out := ok(model.Sample(t.Context(), 200, gibbslib.SampleOptions{}))
		for _, name := range df.Names() {
			real := slices.DeleteFunc(df.Col(name).Float(), math.IsNaN)
			for _, v := range out.Col(name).Float() {
				if math.IsNaN(v) && len(real) == df.Nrow() || !math.IsNaN(v) && (v < slices.Min(real) || v > slices.Max(real)) {
					t.Fatalf("seed %d: column %s holds %v", seed, name, v)
				}
			}
		}
	}
}

// Where columns tie each other down, a chain that began near a real row would stay there.
func TestRedundantColumnsDoNotReproducePeople(t *testing.T) {
	header := "m0"
	for j := 1; j < 30; j++ {
		header += fmt.Sprint(",m", j)
	}
	df, _ := frameOf(madeUp(header, 4000, func(r *rand.Rand) string {
		var cells []string
		for range 10 {
			trait := r.NormFloat64()
			for range 3 {
				cells = append(cells, fmt.Sprintf("%.3f", trait+r.NormFloat64()/20))
			}
		}
		return strings.Join(cells, ",")
	}))
	if e := ok(gibbslib.EvaluateTable(t.Context(), df, gibbslib.EvaluateOptions{})); e.Closeness > 0.6 || e.NearCopies > 0.08 {
		t.Errorf("closeness %.2f, near copies %.2f", e.Closeness, e.NearCopies)
	}
}

func TestWideTableFindsTheColumnThatMatters(t *testing.T) {
	header := "y"
	for j := range 60 {
		header += fmt.Sprint(",x", j)
	}
	model := modelOf(t, madeUp(header, 1000, func(r *rand.Rand) string {
		cells := make([]string, 61)
		for j := range cells {
			cells[j] = fmt.Sprintf("%.3f", r.NormFloat64())
		}
		cells[0] = fmt.Sprintf("%.3f", math.Abs(numberOf(cells[41]))+r.NormFloat64()/10)
		return strings.Join(cells, ",")
	}))
	out := ok(model.Sample(t.Context(), 1000, gibbslib.SampleOptions{}))
	x := out.Col("x40").Float()
	for i := range x {
		x[i] = math.Abs(x[i])
	}
	if r := stat.Correlation(x, out.Col("y").Float(), nil); r < 0.9 {
		t.Errorf("the correlation fell from 0.99 to %.2f", r)
	}
}

func TestFitAndSampleRefuseBadInput(t *testing.T) {
	penguins := datasets.Penguins()
	model := ok(gibbslib.Fit(t.Context(), penguins, gibbslib.FitOptions{}))
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"only one row":        second(gibbslib.Fit(t.Context(), penguins.Subset(0), gibbslib.FitOptions{})),
		"unknown method":      second(gibbslib.Fit(t.Context(), penguins, gibbslib.FitOptions{Method: 7})),
		"-1 rows":             second(model.Sample(t.Context(), -1, gibbslib.SampleOptions{})),
		"WriteCSV":            second(model.Sample(t.Context(), 1<<40, gibbslib.SampleOptions{})),
		"independent columns": second(model.Sample(t.Context(), 1, gibbslib.SampleOptions{Init: gibbslib.Independent})),
		"number of sweeps":    second(model.Sample(t.Context(), 1, gibbslib.SampleOptions{Sweeps: 1 << 40})),
		"pass no guard":       second(model.History(t.Context(), 1, gibbslib.SampleOptions{})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := model.Sample(ctx, 1_000_000, gibbslib.SampleOptions{Progress: func(int, int) { cancel() }})
	if cancel(); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled sampling gave %v", err)
	}
}
