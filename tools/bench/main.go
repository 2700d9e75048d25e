//go:build ignore

// Bench times the library beside its Python peers, one after the other on the
// same cores and inputs, and prints a Markdown table. Run it with `make bench`.
//
// The build tag keeps it out of the tools module: it is built against the checkout.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

var (
	python = flag.String("python", "python3", "a Python that has the peers")
	gibbs  = flag.String("gibbs", "gibbs", "the gibbs command")
	only   = flag.String("only", "", "the rows to run; all if empty")
	scale  = flag.Float64("scale", 1, "multiplies the sizes of what is made from a seed")

	ctx = context.Background()
	// folder holds the peers' inputs.
	folder string
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	known := []string{"fit", "sample", "synth", "forest", "impute", "gaussian", "diagnostics"}
	picked := strings.Fields(strings.ReplaceAll(*only, ",", " "))
	for _, name := range picked {
		if !slices.Contains(known, name) {
			log.Fatalf("there is no row %q: choose among %s", name, strings.Join(known, ", "))
		}
	}
	if !(*scale >= 0.01 && *scale <= 8) {
		log.Fatalf("the scale is %v, and must be from 0.01 to 8", *scale)
	}
	wanted := func(name string) bool { return len(picked) == 0 || slices.Contains(picked, name) }
	folder = must(os.MkdirTemp("", "gibbs-bench"))
	defer cleanUp()

	var tables []table
	for _, path := range flag.Args() {
		tables = append(tables, readTable(path))
	}
	if len(tables) == 0 {
		tables = []table{newTable("concrete", datasets.Concrete()), newTable("seeded", seeded(scaled(20_000)))}
	}

	fmt.Printf("%s on %s/%s, %d cores. The ratio is the peer's time over ours.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Work | Input | Peer | Ours (s) | Peer (s) | Ratio | Quality: ours, peer |\n|---|---|---|--:|--:|--:|---|")
	for i, bench := range []func(table){benchFit, benchSample, benchSynth, benchForest, benchImpute} {
		for _, t := range tables {
			if wanted(known[i]) {
				bench(t)
			}
		}
	}
	if wanted("gaussian") {
		benchGaussian()
	}
	if wanted("diagnostics") {
		benchDiagnostics()
	}
}

// A table is split in half, and the models learn from train.
type table struct {
	name             string
	all, train, test dataframe.DataFrame
}

func newTable(name string, df dataframe.DataFrame) table {
	train, test, err := gibbslib.Split(df, 0.5, 1)
	check(err)
	return table{name, df, train, test}
}

// readTable leaves out text with many labels, such as names and dates:
// scikit-learn would keep a number for each label in every node of every tree.
func readTable(path string) table {
	df, _, err := gibbslib.ReadFile(path, gibbslib.ReadOptions{})
	check(err)
	for _, name := range df.Names() {
		if column := df.Col(name); column.Type() == series.String && len(labels(column)) > 100 {
			log.Printf("%s: both sides do without %q, which has over 100 labels", path, name)
			df = df.Drop(name)
		}
	}
	return newTable(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), df)
}

func labels(column series.Series) []string {
	return slices.Compact(slices.Sorted(slices.Values(column.Records())))
}

func (t table) label(part dataframe.DataFrame) string {
	return fmt.Sprintf("%s, %d × %d", strings.ReplaceAll(t.name, "|", `\|`), part.Nrow(), part.Ncol())
}

// seeded makes a table of two categories and eight numbers, each of which
// depends on the one before and on a hidden factor.
func seeded(rows int) dataframe.DataFrame {
	rng := rand.New(rand.NewPCG(1, 0))
	records := [][]string{strings.Fields("a b c d e f g h i j")}
	for range rows {
		var record []string
		hidden, x := rng.NormFloat64(), 0.0
		for j := range records[0] {
			x = math.Sin(2*x) + hidden + rng.NormFloat64()/2
			if j < 2 {
				record = append(record, fmt.Sprintf("group %c", 'A'+int(min(max(x+3, 0), 5))))
			} else {
				record = append(record, fmt.Sprintf("%.2f", 10*x))
			}
		}
		records = append(records, record)
	}
	return dataframe.LoadRecords(records)
}

func fitArticle(t table) *gibbslib.Model {
	return must(gibbslib.Fit(ctx, t.train, gibbslib.FitOptions{Method: gibbslib.Article}))
}

func benchFit(t table) {
	ours := fastest(func() { fitArticle(t) })
	compare("Article's method, fit", t.label(t.train), ours, "", "fit", save("train", t.train))
}

func benchSample(t table) {
	model, rows := fitArticle(t), scaled(1_000_000)
	ours := fastest(func() { must(model.Sample(ctx, rows, gibbslib.SampleOptions{})) })
	compare(fmt.Sprintf("Article's method, %d rows", rows), t.label(t.train), ours, "", "sample", save("train", t.train), fmt.Sprint(rows))
}

func benchSynth(t table) {
	train := save("train", t.train)
	ours := fastest(func() { run(*gibbs, "synth", train, "-o", filepath.Join(folder, "synthetic.csv")) })
	compare("`gibbs synth`, whole process", t.label(t.train), ours, "", "synth", train)
}

// benchForest predicts the last numeric column from all the others. Our leaves
// count a row twice if it was drawn twice, and so are smaller than the peers'.
func benchForest(t table) {
	var columns []series.Series
	target := -1
	for j, name := range t.all.Names() {
		column := t.all.Col(name)
		values := column.Float()
		if column.Type() == series.String {
			known := labels(column)
			for i, label := range column.Records() {
				values[i] = float64(slices.Index(known, label))
			}
		} else if column.Type() != series.Bool && !column.HasNaN() {
			target = j
		}
		columns = append(columns, series.New(values, series.Float, name))
	}
	if target < 0 {
		log.Printf("%s has no complete numeric column for a forest to predict", t.name)
		return
	}
	t = newTable(t.name, dataframe.New(columns...))
	name := t.all.Names()[target]
	xy := func(df dataframe.DataFrame) (x [][]float64, y []float64) {
		for _, feature := range df.Drop(target).Names() {
			x = append(x, df.Col(feature).Float())
		}
		return x, df.Col(name).Float()
	}
	x, y := xy(t.train)
	var trees *forest.Forest
	ours := fastest(func() {
		ranked := make([]forest.Column, len(x))
		for j := range x {
			ranked[j] = forest.NewColumn(x[j])
		}
		trees = must(forest.Fit(ctx, ranked, y, forest.Options{Trees: 100, MinLeaf: 5}))
	})
	x, y = xy(t.test)
	quality := fmt.Sprintf("held-out R² %.4f", stat.RSquaredFrom(must(trees.Predict(ctx, x)), y, nil))
	compare("100 regression trees, leaves of 5", t.label(t.train), ours, quality, "forest", save("train", t.train), save("test", t.test), fmt.Sprint(target))
}

// benchImpute removes 20% of the cells from up to 2,000 rows. The peers' script scores both results.
func benchImpute(t table) {
	rng := rand.New(rand.NewPCG(1, 0))
	truth := t.all.Subset(rng.Perm(t.all.Nrow())[:min(t.all.Nrow(), 2000)])
	gaps := truth.Copy()
	for i := range gaps.Nrow() {
		for j := range gaps.Ncol() {
			if rng.Float64() < 0.2 {
				gaps.Elem(i, j).Set("NaN")
			}
		}
	}
	var filled dataframe.DataFrame
	ours := fastest(func() { filled = must(gibbslib.Impute(ctx, gaps, gibbslib.ImputeOptions{})) })
	files := []string{save("truth", truth), save("gaps", gaps), save("filled", filled)}
	var meanError float64
	check(json.Unmarshal(peers("error", files...), &meanError))
	quality := fmt.Sprintf("mean error %.4f", meanError)
	compare("Imputation of 20% of cells", t.label(truth), ours, quality, "impute", files[:2]...)
}

// benchGaussian keeps every draw of one chain, with means of 5, variances of 1 and a correlation of 0.9.
func benchGaussian() {
	type point struct{ x, y float64 }
	sd := math.Sqrt(1 - 0.9*0.9)
	sampler := mcmc.Sampler[point]{
		Init: func(int, *rand.Rand) point { return point{5, 5} },
		Updates: []mcmc.Update[point]{
			func(p *point, rng *rand.Rand) { p.x = 5 + 0.9*(p.y-5) + sd*rng.NormFloat64() },
			func(p *point, rng *rand.Rand) { p.y = 5 + 0.9*(p.x-5) + sd*rng.NormFloat64() },
		},
		Names:  []string{"x", "y"},
		Record: func(p *point, values []float64) { values[0], values[1] = p.x, p.y },
		Chains: 1, Draws: scaled(10_000_000), BurnIn: mcmc.NoBurnIn,
	}
	var draws *mcmc.Draws
	ours := fastest(func() { draws = must(sampler.Run(ctx)) })
	quality := fmt.Sprintf("covariance %.4f", stat.Covariance(draws.Pooled("x"), draws.Pooled("y"), nil))
	compare("Bivariate Gaussian, one chain", fmt.Sprint(sampler.Draws, " draws"), ours, quality, "gaussian", fmt.Sprint(sampler.Draws))
}

func benchDiagnostics() {
	rng := rand.New(rand.NewPCG(1, 0))
	var draws mcmc.Draws
	var raw []byte
	for q := range scaled(1000) {
		chains := make([][]float64, 4)
		for c := range chains {
			x := rng.NormFloat64()
			for range 1000 {
				x = 0.6*x + 0.8*rng.NormFloat64()
				chains[c] = append(chains[c], x)
			}
			raw = must(binary.Append(raw, binary.LittleEndian, chains[c]))
		}
		draws.Names, draws.Values = append(draws.Names, fmt.Sprint("q", q)), append(draws.Values, chains)
	}
	path := filepath.Join(folder, "draws")
	check(os.WriteFile(path, raw, 0o600))
	var summary mcmc.Summary
	ours := fastest(func() { summary = must(draws.Summary(ctx)) })
	ess := 0.0
	for _, estimate := range summary {
		ess += estimate.ESSBulk / float64(len(summary))
	}
	compare("R-hat, bulk and tail ESS, MCSE", fmt.Sprint(len(summary), " × 4 × 1000"), ours, fmt.Sprintf("mean bulk ESS %.4f", ess), "diagnostics", path)
}

// fastest returns the seconds of the best of five runs, or of as many as start
// within five seconds. peers.py has the same rule.
func fastest(work func()) float64 {
	best, began := math.Inf(1), time.Now()
	for i := 0; i < 5 && time.Since(began) < 5*time.Second; i++ {
		runtime.GC()
		start := time.Now()
		work()
		best = min(best, time.Since(start).Seconds())
	}
	return best
}

// compare runs a job of peers.py, and prints a row for each peer that it timed.
func compare(work, input string, ours float64, quality, job string, args ...string) {
	var results []struct {
		Peer             string
		Seconds, Quality float64
	}
	check(json.Unmarshal(peers(job, args...), &results))
	for _, r := range results {
		both := ""
		if quality != "" {
			both = fmt.Sprintf("%s, %.4f", quality, r.Quality)
		}
		fmt.Printf("| %s | %s | %s | %.4f | %.4f | %.1f× | %s |\n", work, input, r.Peer, ours, r.Seconds, r.Seconds/ours, both)
	}
}

func peers(job string, args ...string) []byte {
	return run(*python, append([]string{"tools/bench/peers.py", job}, args...)...)
}

// run returns a program's output, and shows its standard error only if it fails.
func run(program string, args ...string) []byte {
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s", command, err, &stderr))
	}
	return out
}

// save writes a table for the peers, and returns its path.
func save(name string, df dataframe.DataFrame) string {
	path := filepath.Join(folder, name+".csv")
	check(gibbslib.WriteFile(path, 0o600, func(w io.Writer) error { return gibbslib.WriteCSV(w, df, gibbslib.Format{}) }))
	return path
}

func scaled(n int) int { return int(float64(n) * *scale) }

func cleanUp() { _ = os.RemoveAll(folder) }

func check(err error) {
	if err != nil {
		cleanUp()
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
