package gibbslib_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib"
)

// sixVisits has six visits for each person. The key's name says nothing.
func sixVisits(people int) string {
	row, born, income := -1, "", 0
	return madeUp("x,email,born,income,pulse", 6*people, func(r *rand.Rand) string {
		if row++; row%6 == 0 {
			born, income = fmt.Sprintf("%d-%02d-%02d", 1930+r.IntN(70), 1+r.IntN(12), 1+r.IntN(28)), 20_000+r.IntN(60_000)
		}
		return fmt.Sprintf("%d,m%d@private.example,%s,%d,%.1f", 1+row/6, row/6, born, income, 70+9*r.NormFloat64())
	})
}

func fitText(t testing.TB, text string, opts gibbslib.FitOptions) *gibbslib.Model {
	df, format := frameOf(text)
	opts.Format = format
	return ok(gibbslib.Fit(t.Context(), df, opts))
}

func savedModel(t testing.TB, model *gibbslib.Model) []byte {
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func subjectsOf(m *gibbslib.Model) string { return fmt.Sprint(m.Subjects()) }

func TestTheFormatCarriesTheSubject(t *testing.T) {
	df, format := frameOf(sixVisits(60))
	if !slices.Equal(format.Subject, []string{"email"}) {
		t.Fatalf("the format has %q", format.Subject)
	}
	settled := format
	settled.Subject = []string{"x"}
	for _, c := range []struct {
		df   dataframe.DataFrame
		opts gibbslib.FitOptions
		want string
	}{
		{df, gibbslib.FitOptions{Format: settled}, "60 [x]"},
		{df, gibbslib.FitOptions{Format: format, Subject: "x"}, "60 [x]"},
		{df, gibbslib.FitOptions{Format: format, NoSubject: true}, "360 []"},
		{df, gibbslib.FitOptions{Format: format, Method: gibbslib.Article}, "360 []"},
		{df.Drop("email"), gibbslib.FitOptions{Format: format}, "60 [x]"},
	} {
		if got := subjectsOf(ok(gibbslib.Fit(t.Context(), c.df, c.opts))); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	if _, err := gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: gibbslib.Article, Subject: "x"}); err == nil {
		t.Error("the article's method took a subject")
	}
}

func TestAFormatWithoutSubjectsHidesNone(t *testing.T) {
	df, _ := frameOf(sixVisits(60))
	lines := strings.SplitAfter(sixVisits(60), "\n")
	firstVisits := lines[0]
	for k := range 60 {
		firstVisits += lines[1+6*k]
	}
	_, format := frameOf(firstVisits)
	if got := subjectsOf(ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format}))); format.Subject != nil || got != "60 [email]" {
		t.Errorf("the format has %q, and the model %s", format.Subject, got)
	}
}

func TestAKeyIsAnIdentifierUnlessTheUserSaysOtherwise(t *testing.T) {
	for _, c := range []struct {
		reading, fitting kinds
		want             string
	}{{nil, nil, "identifier"}, {kinds{"x": gibbslib.Number}, nil, "number"}, {nil, kinds{"x": gibbslib.Category}, "category"}} {
		df, format := readCSVText(t, sixVisits(8), gibbslib.ReadOptions{Kinds: c.reading})
		model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format, Kinds: c.fitting, Subject: "x"}))
		if got := model.Columns().Col("kind").Records()[0]; got != c.want || !strings.Contains(model.Notes()[0], `48 rows belong to 8 subjects, named by column "x"`) {
			t.Errorf("got %s, want %s, with the notes %q", got, c.want, model.Notes())
		}
	}
}

func TestSubjectsAreSaved(t *testing.T) {
	model := fitText(t, sixVisits(60), gibbslib.FitOptions{})
	loaded := ok(gibbslib.Load(bytes.NewReader(savedModel(t, model))))
	if subjectsOf(loaded) != "60 [email]" || csvOf(t, loaded, 200, gibbslib.SampleOptions{}) != csvOf(t, model, 200, gibbslib.SampleOptions{}) {
		t.Error("the loaded model differs")
	}
}

func TestAnOlderFileGetsItsSubjects(t *testing.T) {
	file := savedModel(t, fitText(t, sixVisits(60), gibbslib.FitOptions{NoSubject: true, Kinds: kinds{"x": gibbslib.Identifier}}))
	if got := subjectsOf(ok(gibbslib.Load(bytes.NewReader(file)))); got != "360 []" {
		t.Errorf("a model that was to have no subjects has %s", got)
	}
	file[len(modelHead)-1] = 3
	model := ok(gibbslib.Load(bytes.NewReader(file)))
	if count, by := model.Subjects(); count != 60 || len(by) != 2 {
		t.Fatalf("got %d subjects by %q", count, by)
	}
	born := map[string]string{}
	for _, row := range cellsOf(csvOf(t, model, 300, gibbslib.SampleOptions{})) {
		if born[row[1]] = cmp.Or(born[row[1]], row[2]); born[row[1]] != row[2] {
			t.Fatalf("%s has two birth dates", row[1])
		}
	}
}

func TestAKeyThatRestartsAtEachSiteKeepsSubjectsApart(t *testing.T) {
	row, age := -1, 0
	model := fitText(t, madeUp("x,site,age,pulse", 4*100, func(r *rand.Rand) string {
		if row++; row%4 == 0 {
			age = 20 + r.IntN(60)
		}
		return fmt.Sprintf("%d,%c,%d,%.1f", 1+row/4%40, 'A'+row/4/40, age, 70+9*r.NormFloat64())
	}), gibbslib.FitOptions{})
	keys := map[string]bool{}
	for _, row := range cellsOf(csvOf(t, model, 400, gibbslib.SampleOptions{})) {
		keys[row[0]] = true
	}
	if got := subjectsOf(model); got != "100 [x site]" || len(keys) < 95 {
		t.Errorf("got %s, and %d synthetic keys", got, len(keys))
	}
}
