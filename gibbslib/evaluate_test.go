package gibbslib_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

// A sheet is a table as text, with its header first.
type sheet [][]string

func newSheet(header string, rows int, row func(i int) string) sheet {
	s := sheet{strings.Split(header, ",")}
	for i := range rows {
		s = append(s, strings.Split(row(i), ","))
	}
	return s
}

// patients draws rows whose columns depend on each other.
func patients(rows int, r *rand.Rand) sheet {
	return newSheet("height,weight,pulse,build", rows, func(int) string {
		z := r.NormFloat64()
		return fmt.Sprintf("%.2f,%.2f,%.1f,%s", 170+9*z, 70+10*z+3*r.NormFloat64(), 70+8*r.NormFloat64(), map[bool]string{true: "large", false: "small"}[z > 0])
	})
}

// votes draws from few possible rows.
func votes(rows int, r *rand.Rand) sheet {
	return newSheet("party,vote,region", rows, func(int) string {
		party := r.IntN(3)
		return fmt.Sprintf("party %c,%t,region %c", 'A'+party, r.IntN(10) < 1+4*party, 'A'+r.IntN(4))
	})
}

// edited returns the sheet with every cell of column j replaced.
func (s sheet) edited(j int, cell func(i int, old string) string) sheet {
	out := sheet{s[0]}
	for i, row := range s[1:] {
		out = append(out, slices.Clone(row))
		out[i+1][j] = cell(i, row[j])
	}
	return out
}

func (s sheet) shuffled(r *rand.Rand) sheet {
	out := s
	for j := range s[0] {
		order := r.Perm(len(s) - 1)
		out = out.edited(j, func(i int, _ string) string { return s[1+order[i]][j] })
	}
	return out
}

func (s sheet) jittered(r *rand.Rand) sheet {
	for j := range 3 {
		s = s.edited(j, func(_ int, old string) string {
			v, _ := strconv.ParseFloat(old, 64)
			return fmt.Sprintf("%.3f", v+0.1*r.NormFloat64())
		})
	}
	return s
}

// with returns the sheet with one more column.
func (s sheet) with(name string, cell func(i int) string) sheet {
	out := sheet{append(slices.Clone(s[0]), name)}
	for i, row := range s[1:] {
		out = append(out, append(slices.Clone(row), cell(i)))
	}
	return out
}

func (s sheet) frame(t *testing.T) dataframe.DataFrame {
	t.Helper()
	var text strings.Builder
	for _, row := range s {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	df, _, err := gibbslib.ReadCSV(strings.NewReader(text.String()), gibbslib.ReadOptions{Header: true, Separator: ','})
	if err != nil {
		t.Fatal(err)
	}
	return df
}

func evaluateSheets(t *testing.T, sheets ...sheet) (*gibbslib.Evaluation, error) {
	t.Helper()
	e, err := gibbslib.Evaluate(t.Context(), sheets[0].frame(t), sheets[1].frame(t), sheets[2].frame(t), gibbslib.EvaluateOptions{})
	if _, err := json.Marshal(e); err != nil {
		t.Fatal(err)
	}
	return e, err
}

// wantVerdict checks the rating, and the topic of the worst finding unless that is "".
func wantVerdict(t *testing.T, name, topic string, rating gibbslib.Rating, sheets ...sheet) *gibbslib.Evaluation {
	t.Helper()
	e, err := evaluateSheets(t, sheets...)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if e.Verdict.Rating != rating || topic != "" && e.Verdict.Findings[0].Topic != topic {
		t.Errorf("%s: want %s %s, got %v", name, topic, rating, e)
	}
	return e
}

func TestVerdicts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, sizes := range [][2]int{{100, 100}, {400, 400}, {1000, 100}} {
		rows, name := sizes[0], fmt.Sprint(sizes)
		train, holdout, fresh := patients(rows, r), patients(sizes[1], r), patients(rows, r)
		wantVerdict(t, name+" fresh", "", gibbslib.Pass, train, holdout, fresh)
		wantVerdict(t, name+" copied", "privacy", gibbslib.Fail, train, holdout, train)
		wantVerdict(t, name+" jittered", "privacy", gibbslib.Fail, train, holdout, train.jittered(r))
		wantVerdict(t, name+" partly copied", "privacy", gibbslib.Fail, train, holdout, slices.Concat(train[:1+rows/10], fresh[1+rows/10:]))
		wantVerdict(t, name+" holdout copied", "privacy", gibbslib.Fail, train, holdout, holdout)
		wantVerdict(t, name+" shuffled", "fidelity", gibbslib.Fail, train, holdout, train.shuffled(r))
		wantVerdict(t, name+" natural copies", "", gibbslib.Pass, votes(rows, r), votes(sizes[1], r), votes(rows, r))
	}
	wantVerdict(t, "few values, shuffled", "fidelity", gibbslib.Fail, votes(400, r), votes(400, r), votes(400, r).shuffled(r))
	common := votes(400, r)
	wantVerdict(t, "few values, copied", "privacy", gibbslib.Fail, common, votes(400, r), common)
	reordered := slices.Clone(common)
	slices.Reverse(reordered[1:])
	wantVerdict(t, "few values, exact counts", "", gibbslib.Pass, slices.Concat(common, common[1:]), votes(800, r), slices.Concat(reordered, reordered[1:]))
	few := patients(8, r)
	wantVerdict(t, "few rows", "", gibbslib.Unsure, few, patients(8, r), patients(8, r))
	wantVerdict(t, "few rows, copied", "privacy", gibbslib.Fail, few, patients(8, r), few)
	few = patients(60, r)
	wantVerdict(t, "few rows, shuffled", "fidelity", gibbslib.Fail, few, patients(60, r), few.shuffled(r))
	train := patients(200, r)
	wantVerdict(t, "one copy", "privacy", gibbslib.Caution, train, patients(200, r), append(patients(199, r), train[7]))
	wantVerdict(t, "copies in a crowd", "privacy", gibbslib.Fail, train[:41], patients(40, r), slices.Concat(patients(30_000, r), train[1:41]))
	train[1] = train[2]
	wantVerdict(t, "a few copies and a real repeat", "privacy", gibbslib.Caution, train, patients(200, r), slices.Concat(patients(192, r), train[10:18]))
}

func TestEvaluationNamesWhatIsWrong(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	train, holdout := patients(400, r), patients(400, r)
	racing := patients(400, r).edited(2, func(int, string) string { return fmt.Sprintf("%.1f", 90+8*r.NormFloat64()) })
	e := wantVerdict(t, "shifted", "fidelity", gibbslib.Fail, train, holdout, racing)
	for _, c := range e.Columns {
		if wrong := c.Name == "pulse"; wrong != (c.Giveaway > 0.5) || wrong != (c.Distance > 0.5) {
			t.Errorf("%+v", c)
		}
	}
	wantVerdict(t, "shifted holdout", "", gibbslib.Fail, train, racing, patients(400, r))

	e = wantVerdict(t, "shuffled", "fidelity", gibbslib.Fail, train, holdout, train.shuffled(r))
	if p := e.Pairs[0]; p.Columns != [2]string{"height", "weight"} || p.Real < 0.8 || p.Synthetic > 0.2 {
		t.Errorf("%+v", p)
	}
	if weight, build := e.Predictions[1], e.Predictions[3]; weight.Real < 0.85 || weight.Synthetic > 0.3 || build.Real < 0.95 || build.Synthetic > 0.75 {
		t.Errorf("%+v", e.Predictions)
	}
}

func TestEvaluationFindsRealIdentifiers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, test := range []struct {
		name, layout string
		reuse        gibbslib.Rating
	}{{"email", "person%d@example.org", gibbslib.Fail}, {"id", "%d", gibbslib.Caution}} {
		from := func(first int) sheet {
			return patients(100, r).with(test.name, func(i int) string { return fmt.Sprintf(test.layout, first+i) })
		}
		train, holdout := from(1), from(101)
		e := wantVerdict(t, "reused", "privacy", test.reuse, train, holdout, from(81))
		if want := []gibbslib.IdentifierReuse{{Name: test.name, Reused: 0.2}}; !slices.Equal(e.Identifiers, want) || len(e.Columns) != 4 {
			t.Errorf("got %+v and %d columns", e.Identifiers, len(e.Columns))
		}
		wantVerdict(t, "fresh", "", gibbslib.Pass, train, holdout, from(500))
		wantVerdict(t, "dropped", "", gibbslib.Pass, train, holdout, patients(100, r))
	}
}

func TestEvaluationOfACopyHoldsNoRealDetail(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	table := func(first int) sheet {
		return patients(100, r).
			with("email", func(i int) string { return fmt.Sprintf("secret%d@example.org", first+i) }).
			with("illness", func(i int) string { return map[bool]string{true: "secret", false: "flu"}[i < 4] }).
			with("wealth", func(i int) string {
				return map[bool]string{true: "987654.5", false: fmt.Sprint(r.IntN(90), ".5")}[i == 0]
			}).
			with("debt", func(i int) string { return map[bool]string{true: "987654.5"}[i < 2] })
	}
	train := table(0)
	e := wantVerdict(t, "copied", "privacy", gibbslib.Fail, train, table(100), train)
	text, _ := json.Marshal(e)
	if all := string(text) + e.String(); strings.Contains(all, "secret") || strings.Contains(all, "987654") {
		t.Errorf("a real value is in %s", all)
	}
	for _, c := range e.Columns {
		if len(c.Bins) == 0 || slices.ContainsFunc(c.Bins, func(b gibbslib.Bin) bool { return b.Real < 0.05 }) {
			t.Errorf("%+v", c)
		}
	}
}

func TestEvaluateRefuses(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	train, fresh, few := patients(200, r), patients(200, r), votes(300, r)
	reversed := slices.Clone(few)
	slices.Reverse(reversed[1:])
	const same = "the holdout is largely the training table"
	for i, test := range []struct {
		want   string
		sheets []sheet
	}{
		{same, []sheet{train, train, fresh}},
		{same, []sheet{train, train[:40], fresh}},
		{same, []sheet{train[:40], train, fresh}},
		{same, []sheet{train, slices.Concat(train[:140], patients(60, r)[1:]), fresh}},
		{same, []sheet{few, reversed, few}},
		{`the synthetic table has no column "height"`, []sheet{train, fresh, few}},
		{"the holdout table has 3", []sheet{train, fresh[:4], fresh}},
	} {
		if _, err := evaluateSheets(t, test.sheets...); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("case %d: got %v, want %q", i, err, test.want)
		}
	}
	wantVerdict(t, "some overlap", "holdout", gibbslib.Caution, train, slices.Concat(train[:50], patients(150, r)[1:]), fresh)
}

func TestEvaluateOddColumns(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	odd := func() sheet {
		return newSheet("empty,constant,huge,day,gaps", 100, func(int) string {
			return fmt.Sprintf(",7,%g,2024-03-%02d,%s", r.NormFloat64()*1e307, 1+r.IntN(28), []string{"", "1.5", "2.5"}[r.IntN(3)])
		})
	}
	wantVerdict(t, "odd", "", gibbslib.Pass, odd(), odd(), odd())
	wantVerdict(t, "lost column", "fidelity", gibbslib.Fail, odd(), odd(), odd().edited(2, func(int, string) string { return "" }))
	wantVerdict(t, "filled column", "fidelity", gibbslib.Fail, odd(), odd(), odd().edited(0, func(int, string) string { return "word" }))
	one := func() sheet { return newSheet("x", 100, func(int) string { return fmt.Sprint(r.NormFloat64()) }) }
	wantVerdict(t, "one column", "", gibbslib.Pass, one(), one(), one())
}

func TestEvaluateTable(t *testing.T) {
	var done []int
	e, err := gibbslib.EvaluateTable(t.Context(), datasets.Penguins(), gibbslib.EvaluateOptions{Progress: func(d, total int) { done = append(done, 100*d/total) }})
	if err != nil || e.Verdict.Rating == gibbslib.Fail || e.TrainRows+e.HoldoutRows != 344 || math.Abs(e.Accuracy-0.55) > 0.12 {
		t.Fatalf("%v, %v", e, err)
	}
	if !slices.IsSorted(done) || done[len(done)-1] != 100 {
		t.Errorf("progress: %v", done)
	}
	if again, _ := gibbslib.EvaluateTable(t.Context(), datasets.Penguins(), gibbslib.EvaluateOptions{}); !reflect.DeepEqual(e, again) {
		t.Error("the same seed gave another evaluation")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := gibbslib.EvaluateTable(ctx, datasets.Penguins(), gibbslib.EvaluateOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAnUnfairHoldoutIsNamedInAFailure(t *testing.T) {
	// Sorted by species, the first 100 rows are like the next 50, and unlike the last 60.
	penguins := datasets.Penguins()
	rows := func(from, to int) dataframe.DataFrame {
		var picked []int
		for i := from; i < to; i++ {
			picked = append(picked, i)
		}
		return penguins.Subset(picked)
	}
	train, holdout := rows(0, 100), rows(284, 344)
	for want, synthetic := range map[string]dataframe.DataFrame{"not a fair yardstick": rows(100, 150), "gives real data away": train} {
		e, err := gibbslib.Evaluate(t.Context(), train, holdout, synthetic, gibbslib.EvaluateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if v := e.Verdict; v.Rating != gibbslib.Fail || !strings.Contains(v.Summary, want) {
			t.Errorf("%s: %s\nwant a failure that says %q", v.Rating, v.Summary, want)
		}
	}
}

func ExampleEvaluate() {
	train, holdout, err := gibbslib.Split(datasets.Penguins(), 0.5, 1)
	if err != nil {
		panic(err)
	}
	// This "generator" hands back its training table.
	e, err := gibbslib.Evaluate(context.Background(), train, holdout, train, gibbslib.EvaluateOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(e.Verdict.Summary)
	fmt.Println("copies:", e.Copies)
	// Output:
	// Do not share the synthetic table: it gives real data away.
	// copies: 1
}

func BenchmarkEvaluateTable(b *testing.B) {
	concrete := datasets.Concrete()
	for b.Loop() {
		if _, err := gibbslib.EvaluateTable(b.Context(), concrete, gibbslib.EvaluateOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
