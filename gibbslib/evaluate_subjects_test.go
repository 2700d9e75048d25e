package gibbslib_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

// clinic draws the visits of so many people, whose numbers start at first. The last two columns change.
func clinic(first, people, mostVisits int, r *rand.Rand) sheet {
	s := sheet{{"patient_id", "height", "income", "town", "day", "pulse"}}
	for p := range people {
		level, day := 70+10*r.NormFloat64(), 0
		fixed := fmt.Sprintf("P%06d,%.2f,%d,town %c", first+p, 170+9*r.NormFloat64(), 20_000+r.IntN(60_000), 'A'+r.IntN(4))
		for range 2 + r.IntN(mostVisits-1) {
			day += 1 + r.IntN(60)
			s = append(s, strings.Split(fmt.Sprintf("%s,%d,%.1f", fixed, day, level+3*r.NormFloat64()), ","))
		}
	}
	return s
}

func (s sheet) withoutKey() (out sheet) {
	for _, row := range s {
		out = append(out, row[1:])
	}
	return out
}

// revisited has the same people under other numbers, with other measurements.
func (s sheet) revisited(r *rand.Rand) sheet {
	return s.edited(0, func(_ int, old string) string { return "Q" + old }).
		edited(5, func(int, string) string { return fmt.Sprintf("%.1f", 70+10.4*r.NormFloat64()) })
}

func evaluateClinics(t *testing.T, train, holdout, synthetic sheet) *gibbslib.Evaluation {
	t.Helper()
	return ok(gibbslib.Evaluate(t.Context(), train.frame(t), holdout.frame(t), synthetic.frame(t), gibbslib.EvaluateOptions{Subject: "patient_id"}))
}

func wantFinding(t *testing.T, name string, e *gibbslib.Evaluation, rating gibbslib.Rating, text string) {
	t.Helper()
	if !slices.ContainsFunc(e.Verdict.Findings, func(f gibbslib.Finding) bool { return f.Rating == rating && strings.Contains(f.Text, text) }) {
		t.Errorf("%s: want %s with %q, got %v", name, rating, text, e)
	}
}

func TestFreshPeoplePass(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 1))
	train, holdout, fresh := clinic(0, 110, 20, r), clinic(1000, 110, 20, r), clinic(2000, 110, 20, r)
	for name, synthetic := range map[string]sheet{"with a key": fresh, "without": fresh.withoutKey()} {
		e := evaluateClinics(t, train, holdout, synthetic)
		if e.Verdict.Rating != gibbslib.Pass || e.AccuracyHigh-e.AccuracyLow < 0.07 || !strings.Contains(e.String(), "110 holdout") {
			t.Errorf("%s: %v", name, e)
		}
		if want := []string{"height", "income", "town"}; !slices.Equal(e.Subjects.Fixed, want) {
			t.Errorf("%s: fixed columns %q", name, e.Subjects.Fixed)
		}
	}
	if e := evaluateClinics(t, clinic(0, 15, 60, r), clinic(0, 15, 60, r), clinic(2000, 15, 60, r)); e.Verdict.Rating != gibbslib.Unsure {
		t.Errorf("a few people, numbered anew in the holdout: %v", e)
	}
}

func TestRealPeopleInNewRowsFail(t *testing.T) {
	r := rand.New(rand.NewPCG(12, 1))
	train, holdout, fresh := clinic(0, 120, 8, r), clinic(1000, 120, 8, r), clinic(2000, 120, 8, r)
	const copied = "have a training subject's values"
	again := train.revisited(r)
	few := slices.IndexFunc(train, func(row []string) bool { return row[0] == "P000007" })
	for name, synthetic := range map[string]sheet{
		"all": again, "without a key": again.withoutKey(), "seven of them": slices.Concat(fresh, again[1:few]),
		"moved away": again.edited(3, func(int, string) string { return "town Z" }),
	} {
		wantFinding(t, name, evaluateClinics(t, train, holdout, synthetic), gibbslib.Fail, copied)
	}

	byRow := [2]sheet{{train[0]}, {train[0]}}
	for i, row := range train[1:] {
		byRow[i%2] = append(byRow[i%2], row)
	}
	for name, holdout := range map[string]sheet{"a split by row": byRow[1], "whose holdout has no key": byRow[1].withoutKey()} {
		e := evaluateClinics(t, byRow[0], holdout, byRow[0].revisited(r))
		wantFinding(t, name, e, gibbslib.Fail, copied)
		wantFinding(t, name, e, gibbslib.Caution, "hides leaks")
		if text := e.String(); strings.Contains(text, "at random") || !strings.Contains(text, "gives real data away") {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestFaultySubjectsFail(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 1))
	train, holdout, fresh := clinic(0, 120, 8, r), clinic(1000, 120, 8, r), clinic(2000, 120, 8, r)
	moving := fresh.edited(3, func(int, string) string { return fmt.Sprintf("town %c", 'A'+r.IntN(4)) })
	wantFinding(t, "moving", evaluateClinics(t, train, holdout, moving), gibbslib.Fail, `keeps the same "town".`)
	racing := fresh.edited(5, func(int, string) string { return fmt.Sprintf("%.1f", 90+10*r.NormFloat64()) })
	wantFinding(t, "racing", evaluateClinics(t, train, holdout, racing), gibbslib.Fail, `spread differently in "pulse"`)
	for j := range 4 {
		fresh = fresh.edited(j, func(int, string) string { return fresh[1][j] })
	}
	wantFinding(t, "one person", evaluateClinics(t, train, holdout, fresh), gibbslib.Fail, "spread differently")
}

func TestEvaluationShowsNothingThatFewPeopleHold(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 1))
	train := slices.Concat(clinic(0, 40, 4, r), clinic(100, 4, 200, r)[1:].rich())
	e := evaluateClinics(t, train, clinic(1000, 40, 4, r), train)
	if text := string(ok(json.Marshal(e))); strings.Contains(text, "secret") || strings.Contains(text, "(missing)") {
		t.Errorf("what four people hold is in %s", text)
	}
	if bins := e.Columns[1].Bins; len(bins) < 4 || len(bins[len(bins)-1].Label) > len("≥ 80000") {
		t.Errorf("incomes: %v", bins)
	}
}

// rich gives rows a town, incomes and gaps that no others have.
func (s sheet) rich() sheet {
	for _, row := range s {
		row[2], row[3], row[5] = "9"+row[2], "secret", ""
	}
	return s
}

func TestEvaluateTableHoldsOutWholeSubjects(t *testing.T) {
	df := clinic(0, 240, 6, rand.New(rand.NewPCG(15, 1))).frame(t)
	e := ok(gibbslib.EvaluateTable(t.Context(), df, gibbslib.EvaluateOptions{}))
	if s := e.Subjects; s == nil || s.Train+s.Holdout != 240 || s.Shared != 0 || !strings.Contains(s.String(), "Whole subjects were held out") {
		t.Errorf("%v", e)
	}
	if e := ok(gibbslib.EvaluateTable(t.Context(), df, gibbslib.EvaluateOptions{NoSubject: true})); e.Subjects != nil {
		t.Errorf("with no subject: %v", e)
	}
	if _, err := gibbslib.EvaluateTable(t.Context(), df, gibbslib.EvaluateOptions{Subject: "town"}); err == nil || !strings.Contains(err.Error(), "needs 10 subjects") {
		t.Errorf("four subjects: %v", err)
	}
}

func TestHalvesOfOneDesignShareNobody(t *testing.T) {
	r := rand.New(rand.NewPCG(16, 1))
	trial := func(first int) sheet {
		return newSheet("patient_id,arm,week,pulse", 120, func(i int) string {
			return fmt.Sprintf("P%04d,arm %d,%d,%.2f", first+i/4, i/40, i%4, 70+10*r.NormFloat64())
		})
	}
	if e := evaluateClinics(t, trial(0), trial(100), trial(200)); e.Subjects.Shared != 0 {
		t.Error(e)
	}
}
