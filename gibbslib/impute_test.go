package gibbslib_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func TestImputeApproachesTheGaussianAnswer(t *testing.T) {
	var truth []float64
	df, _ := frameOf(madeUp("x,y", 3000, func(r *rand.Rand) string {
		x := r.NormFloat64()
		truth = append(truth, 0.8*x+0.6*r.NormFloat64())
		if r.Float64() < 0.2+0.2*math.Tanh(x) { // missing at random, but not completely
			return fmt.Sprintf("%.3f,", x)
		}
		return fmt.Sprintf("%.3f,%.3f", x, truth[len(truth)-1])
	}))
	var draws [][]float64
	for _, frame := range ok(gibbslib.ImputeDraws(t.Context(), df, 99, gibbslib.ImputeOptions{})) {
		draws = append(draws, frame.Col("y").Float())
	}
	var gaps, covered, miss float64
	guesses := ok(gibbslib.Impute(t.Context(), df, gibbslib.ImputeOptions{})).Col("y").Float()
	for i, y := range df.Col("y").Float() {
		if !math.IsNaN(y) {
			continue
		}
		var seen []float64
		for _, draw := range draws {
			seen = append(seen, draw[i])
		}
		if slices.Sort(seen); seen[4] <= truth[i] && truth[i] <= seen[94] {
			covered++
		}
		gaps, miss = gaps+1, miss+math.Abs(guesses[i]-truth[i])
	}
	if best := 0.6 * math.Sqrt(2/math.Pi); !(miss/gaps < 1.12*best) {
		t.Errorf("the mean error is %.3f, and the true median's is %.3f", miss/gaps, best)
	}
	if covered/gaps < 0.85 || covered/gaps > 0.95 {
		t.Errorf("90%% intervals cover %.3f", covered/gaps)
	}
}

func TestImputeFillsGapsByTheRulesAndChangesNothingElse(t *testing.T) {
	id := 0
	text := madeUp(shopHeader+",customer_id", 800, func(r *rand.Rand) string {
		cells := strings.Split(shop(r), ",")
		if j := r.IntN(16); j < 8 {
			cells[j] = ""
		}
		id++
		return fmt.Sprintf("%s,C%05d", strings.Join(cells, ","), 7*id)
	})
	df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{Verbatim: true})
	var out bytes.Buffer
	if err := gibbslib.WriteCSV(&out, ok(gibbslib.Impute(t.Context(), ok(df, err), gibbslib.ImputeOptions{Format: format})), format); err != nil {
		t.Fatal(err)
	}
	after := cellsOf(out.String())
	for i, before := range cellsOf(text) {
		for j, cell := range before {
			if after[i][j] == "" || cell != "" && after[i][j] != cell {
				t.Fatalf("%v became %v", before, after[i])
			}
		}
	}
	checkShopRules(t, after)
}

func TestImputeKeepsTypesAndItsInput(t *testing.T) {
	df := datasets.Penguins()
	filled := ok(gibbslib.Impute(t.Context(), df, gibbslib.ImputeOptions{}))
	if !slices.Equal(filled.Types(), df.Types()) || !df.Col("sex").HasNaN() {
		t.Errorf("the types are %v, or the input changed", filled.Types())
	}
	for _, name := range filled.Names() {
		if filled.Col(name).HasNaN() {
			t.Errorf("column %s still has gaps", name)
		}
	}
	if _, err := gibbslib.ImputeDraws(t.Context(), df, 0, gibbslib.ImputeOptions{}); err == nil {
		t.Error("no error for 0 draws")
	}
}
