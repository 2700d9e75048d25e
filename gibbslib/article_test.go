package gibbslib_test

import (
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

// articleSplits is how many splits the noisy figures are averaged over.
const articleSplits = 3

// articleRun is the article's experiment on one split of concrete.
type articleRun struct {
	t           *testing.T
	seed        uint64
	train, test dataframe.DataFrame
	model       *gibbslib.Model
}

func articleFit(t *testing.T, seed uint64) articleRun {
	t.Helper()
	train, test, err := gibbslib.Split(datasets.Concrete(), 0.5, seed)
	articleCheck(t, err)
	model, err := gibbslib.Fit(t.Context(), train, gibbslib.FitOptions{Method: gibbslib.Article, Seed: seed})
	articleCheck(t, err)
	return articleRun{t, seed, train, test, model}
}

func articleCheck(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r articleRun) history(start gibbslib.Init, sweeps int) []dataframe.DataFrame {
	states, err := r.model.History(r.t.Context(), r.test.Nrow(), gibbslib.SampleOptions{Seed: r.seed, Init: start, Sweeps: sweeps})
	articleCheck(r.t, err)
	return states
}

func (r articleRun) sample() dataframe.DataFrame {
	rows, err := r.model.Sample(r.t.Context(), r.test.Nrow(), gibbslib.SampleOptions{Seed: r.seed})
	articleCheck(r.t, err)
	return rows
}

func (r articleRun) accuracy(rows dataframe.DataFrame) float64 {
	accuracy, err := gibbslib.Adversary(r.t.Context(), r.test, rows, r.seed)
	articleCheck(r.t, err)
	return accuracy.Mean
}

func (r articleRun) copies(rows dataframe.DataFrame) float64 {
	share, err := gibbslib.Copies(r.train, rows)
	articleCheck(r.t, err)
	return share
}

func (r articleRun) rSquared() []float64 {
	scores, err := r.model.RSquared(r.t.Context(), r.test)
	articleCheck(r.t, err)
	return scores.Col("R²").Float()
}

func TestArticleRSquaredMatchesScikitLearn(t *testing.T) {
	// RandomForestRegressor(random_state=1) of scikit-learn 1.9.1, on the halves that Split gives for seed 1.
	want := []float64{0.919, 0.907, 0.895, 0.849, 0.861, 0.814, 0.850, 0.585, 0.889}
	r := articleFit(t, 1)
	got := r.rSquared()
	for j, name := range r.train.Names() {
		if !(math.Abs(got[j]-want[j]) <= 0.03) {
			t.Errorf("R² of %s is %.3f, want %.3f ± 0.03", name, got[j], want[j])
		}
	}
}

func TestArticleFiguresOnConcrete(t *testing.T) {
	// The article's method on scikit-learn, judged by a random forest and XGBoost.
	curves := map[gibbslib.Init]map[int]float64{
		gibbslib.Uniform:     {0: 0.99, 1: 0.84, 3: 0.70, 10: 0.65, 20: 0.65},
		gibbslib.Independent: {0: 0.92, 12: 0.65},
	}
	var runs []articleRun
	for seed := range uint64(articleSplits) {
		runs = append(runs, articleFit(t, seed+1))
	}
	mean := func(figure func(articleRun) float64) (sum float64) {
		for _, r := range runs {
			sum += figure(r)
		}
		return sum / articleSplits
	}

	for start, curve := range curves {
		for sweeps, want := range curve {
			got := mean(func(r articleRun) float64 { return r.accuracy(r.history(start, sweeps)[sweeps]) })
			if !(math.Abs(got-want) <= 0.05) {
				t.Errorf("from start %d, accuracy after %d sweeps is %.3f, want %.2f ± 0.05", start, sweeps, got, want)
			}
		}
	}
	if got := mean(func(r articleRun) float64 { return r.accuracy(r.train) }); !(math.Abs(got-0.5) <= 0.03) {
		t.Errorf("accuracy on two real halves is %.3f, want 0.5 ± 0.03", got)
	}
	if got := mean(func(r articleRun) float64 { return r.copies(r.sample()) }); !(math.Abs(got-0.13) <= 0.04) {
		t.Errorf("%.3f of generated rows are copies, want 0.13 ± 0.04", got)
	}
	if got := mean(func(r articleRun) float64 { return r.copies(r.test) }); !(math.Abs(got-0.025) <= 0.015) {
		t.Errorf("%.3f of held-out rows are copies, want 0.025 ± 0.015", got)
	}
}

func TestArticleHistoryEndsAtTheSample(t *testing.T) {
	r := articleFit(t, 1)
	states := r.history(gibbslib.Uniform, 0)
	if len(states) != 13 {
		t.Fatalf("got %d states, want the start and 12 sweeps", len(states))
	}
	if !reflect.DeepEqual(states[12].Maps(), r.sample().Maps()) {
		t.Error("the last state differs from what Sample returns")
	}
}

func TestArticleIsTheSameOnOneCoreAndTwo(t *testing.T) {
	on := func(cores int) map[string]any {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		r := articleFit(t, 1)
		// Enough rows to be shared out between the cores.
		rows, err := r.model.Sample(t.Context(), 10_000, gibbslib.SampleOptions{Seed: 1})
		articleCheck(t, err)
		return map[string]any{"R²": r.rSquared(), "rows": rows.Maps(), "accuracy": r.accuracy(rows), "copies": r.copies(rows)}
	}
	one, two := on(1), on(2)
	for name := range one {
		if !reflect.DeepEqual(one[name], two[name]) {
			t.Errorf("%s: one core and two disagree", name)
		}
	}
}
