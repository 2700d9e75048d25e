package gibbslib_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

// completed returns a file of new rows as a model fills it, and the notes.
func completed(t *testing.T, m *gibbslib.Model, text string) (filled, notes string) {
	t.Helper()
	df, format, err := m.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{})
	df = ok(m.Impute(t.Context(), ok(df, err), gibbslib.ImputeOptions{Format: format, Note: func(line string) { notes += line + "\n" }}))
	var out bytes.Buffer
	if err := gibbslib.WriteCSV(&out, df, format); err != nil {
		t.Fatal(err)
	}
	return out.String(), notes
}

func TestAModelFillsEachNewRowOnItsOwnAndByItsRules(t *testing.T) {
	var saved bytes.Buffer
	if err := modelOf(t, madeUp(shopHeader, 1200, shop)).Save(&saved); err != nil {
		t.Fatal(err)
	}
	m := ok(gibbslib.Load(&saved))
	text := madeUp(shopHeader, 200, func(r *rand.Rand) string { return withGaps(r, 0.2, shop(r)) })
	all, _ := completed(t, m, text)
	checkShopRules(t, cellsOf(all))
	for i, row := range cellsOf(text)[:40] {
		alone, _ := completed(t, m, shopHeader+"\n"+strings.Join(row, ",")+"\n")
		got := cellsOf(alone)[0]
		if !slices.Equal(got, cellsOf(all)[i]) || (got[0] == "free") != (got[8] == "") {
			t.Fatalf("%q became %q alone, and %q among others", row, got, cellsOf(all)[i])
		}
	}
}

func TestAModelKnowsWhatIsBlankByDesign(t *testing.T) {
	m := modelOf(t, madeUp(surveyHeader, 1500, survey))
	filled, notes := completed(t, m, madeUp(surveyHeader, 300, func(r *rand.Rand) string { return withGaps(r, 0.3, survey(r)) }))
	checkSurvey(t, cellsOf(filled))
	wantNotes(t, notes, "where smokes is no")
}

func TestAModelReadsOneRowAsItReadItsTable(t *testing.T) {
	rows := madeUp("start;end;kg;grams;zip", 400, func(r *rand.Rand) string {
		day, month, grams := 1+r.IntN(20), 1+r.IntN(12), 500+r.IntN(2000)
		zip := []string{"01067", "80331"}[grams/1500]
		return fmt.Sprintf("%02d/%02d/2023;%02d/%02d/2023;%d,%03d;%d;%s", day, month, day+3+r.IntN(2), month, grams/1000, grams%1000, grams, zip)
	})
	m := modelOf(t, rows)
	for text, wants := range map[string][]string{
		"start;end;kg;grams;zip\n01/02/2023;;1,234;;\n": {"01/02/2023;04/02/2023;1,234;1234;01067", "01/02/2023;05/02/2023;1,234;1234;01067"},
		"start;end\n01/02/2031;\n":                      {"01/02/2031;04/02/2031", "01/02/2031;05/02/2031"},
		"note;grams;zip;kg\nnew;2100;99999;NA\n":        {"new;2100;99999;2,100"},
		"grams;kg\n9000;\n":                             {"9000;9,000"},
	} {
		if filled, _ := completed(t, m, text); !slices.Contains(wants, cellsLine(filled)) {
			t.Errorf("%q became %q", text, filled)
		}
	}
	_, notes := completed(t, m, "note;zip;kg\nnew;99999;\n")
	wantNotes(t, notes, `"note": not in the model`, `unknown: "start", "end", "grams"`, `such as "99999"`)
	for text, rows := range map[string]int{"kg;grams\n;\n": 1, "kg;grams\n;\n;900\n;\n": 2} {
		if filled, _ := completed(t, m, text); strings.Count(filled, ",") != rows {
			t.Errorf("%q became %q", text, filled)
		}
	}
	if _, _, err := m.ReadCSV(strings.NewReader("01/02/2023;;1,234;;\n"), gibbslib.ReadOptions{}); !errors.Is(err, gibbslib.ErrHeader) {
		t.Errorf("a row without a header gave %v", err)
	}
	df, format, err := m.ReadCSV(strings.NewReader("01/02/2023;04/02/2023;1,234;;\n"), gibbslib.ReadOptions{NoHeader: true})
	if got := ok(m.Impute(t.Context(), ok(df, err), gibbslib.ImputeOptions{Format: format})).Records()[1]; !slices.Equal(got[3:], []string{"1234", "01067"}) {
		t.Errorf("a row without a header became %q", got)
	}
}

// cellsLine returns a file's second line.
func cellsLine(text string) string { return strings.Split(text, "\n")[1] }

func TestAModelGivesASeriesTheTypeThatItsValuesNeed(t *testing.T) {
	for _, method := range []gibbslib.Method{gibbslib.Default, gibbslib.Article} {
		m := ok(gibbslib.Fit(t.Context(), datasets.Penguins(), gibbslib.FitOptions{Method: method}))
		df := dataframe.New(
			series.New([]any{nil, nil}, series.Int, "species"), series.New([]any{50, nil}, series.Int, "bill_length_mm"),
			series.New([]float64{15, 19}, series.Float, "bill_depth_mm"), series.New([]int{5600, 3500}, series.Int, "body_mass_g"))
		var lengths []float64
		for _, filled := range ok(m.ImputeDraws(t.Context(), df, 10, gibbslib.ImputeOptions{})) {
			if species, length := filled.Col("species"), filled.Col("bill_length_mm").Float(); species.HasNaN() || length[0] != 50 {
				t.Fatalf("got %v", filled)
			}
			lengths = append(lengths, filled.Col("bill_length_mm").Float()[1])
		}
		guess := ok(m.Impute(t.Context(), df, gibbslib.ImputeOptions{})).Elem(0, 0).String()
		if guess != "Gentoo" || !slices.ContainsFunc(lengths, func(v float64) bool { return v != math.Round(v) }) {
			t.Errorf("got %s, and the lengths %v", guess, lengths)
		}
	}
}

func TestAModelHandsOutNoOnesValueOrIdentifier(t *testing.T) {
	id := 0
	text := madeUp("customer_id,size,pay", 500, func(r *rand.Rand) string {
		id++
		size := r.NormFloat64()
		return fmt.Sprintf("C%05d,%.5f,%.3f", 7*id, size, 40000*math.Exp(size/2+0.05*r.NormFloat64()))
	})
	m, asked, pays := modelOf(t, text), "customer_id,size,pay\n", map[string]bool{}
	for _, row := range cellsOf(text) {
		asked, pays[row[2]] = asked+","+row[1]+",\n", true
	}
	filled, notes := completed(t, m, asked)
	for _, row := range cellsOf(filled) {
		if row[0] != "" || row[2] == "" || pays[row[2]] {
			t.Fatalf("got %q", row)
		}
	}
	wantNotes(t, notes, "identifier")
}

func TestAModelKeepsItsDeclaredRulesInNewRows(t *testing.T) {
	df, format := frameOf(madeUp("plan,hours", 600, func(r *rand.Rand) string {
		if r.IntN(4) > 0 {
			return fmt.Sprintf("full,%d", 5+r.IntN(55))
		}
		return fmt.Sprintf("trial,%d", 1+r.IntN(30))
	}))
	m := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format, Rules: []string{"plan == 'full' || hours <= 12"}}))
	filled, _ := completed(t, m, "plan,hours\ntrial,\nstudent,\n,15\n")
	if rows := cellsOf(filled); numberOf(rows[0][1]) > 12 || numberOf(rows[1][1]) > 12 || rows[2][0] != "full" {
		t.Errorf("got %q", rows)
	}
}
