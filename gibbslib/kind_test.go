package gibbslib_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib"
)

type kinds = map[string]gibbslib.Kind

// readWards reads a table whose x would pass for a category and whose y for a
// number, had the user not said otherwise. Only all its rows show that z numbers them.
func readWards(t *testing.T) (dataframe.DataFrame, gibbslib.Format) {
	row := 0
	return readCSVText(t, madeUp("x,y,z,weight,day", 24, func(r *rand.Rand) string {
		row++
		return fmt.Sprintf("secret%c,%d,%d,%.1f,0%d/0%d/2024", 'a'+row%3, 1+row%2, row, 50+float64(row)+r.Float64()/2, 1+row%5, 6+row%4)
	}), gibbslib.ReadOptions{DayFirst: true, Kinds: kinds{"x": gibbslib.Identifier, "y": gibbslib.Category}})
}

func fittedKinds(t *testing.T, df dataframe.DataFrame, opts gibbslib.FitOptions) string {
	return strings.Join(ok(gibbslib.Fit(t.Context(), df, opts)).Columns().Col("kind").Records(), " ")
}

func TestReadCSVSettlesEveryKind(t *testing.T) {
	_, format := readWards(t)
	want := kinds{"x": gibbslib.Identifier, "y": gibbslib.Category, "z": gibbslib.Identifier, "weight": gibbslib.Number, "day": gibbslib.Date}
	if !maps.Equal(format.Kinds, want) {
		t.Errorf("got %v", format.Kinds)
	}
}

func TestTheFormatServesAChangedTable(t *testing.T) {
	df, format := readWards(t)
	replaced := func(name string, t series.Type, cells ...any) dataframe.DataFrame {
		return df.Mutate(series.New(slices.Repeat(cells, df.Nrow()/len(cells)), t, name))
	}
	for change, test := range map[string]struct {
		df   dataframe.DataFrame
		want string
	}{
		"some rows":          {df.Subset([]int{20, 1, 3, 6, 10, 15}), "identifier category identifier number date"},
		"some columns":       {df.Select([]string{"day", "y"}), "date category"},
		"a new column":       {replaced("more", series.Float, 1.5, 2.5), "identifier category identifier number date number"},
		"a new name":         {df.Rename("mass", "weight"), "identifier category identifier number date"},
		"identifier to ints": {replaced("x", series.Int, 1, 2), "identifier category identifier number date"},
		"labels to floats":   {replaced("y", series.Float, 0.5, 2.5), "identifier number identifier number date"},
		"numbers to words":   {replaced("weight", series.String, "light", "heavy"), "identifier category identifier category date"},
		"numbers to dates":   {replaced("weight", series.String, "2024-01-31"), "identifier category identifier date date"},
		"dates to words":     {replaced("day", series.String, "early", "late"), "identifier category identifier number category"},
		"dates to ints":      {replaced("day", series.Int, 3, 4), "identifier category identifier number number"},
		"no dates left":      {replaced("day", series.String, ""), "identifier category identifier number date"},
	} {
		if got := fittedKinds(t, test.df, gibbslib.FitOptions{Format: format}); got != test.want {
			t.Errorf("%s: got %s, want %s", change, got, test.want)
		}
	}
}

func TestTheKindsOfACallWin(t *testing.T) {
	df, format := readWards(t)
	opts := gibbslib.FitOptions{Format: format, Kinds: kinds{"x": gibbslib.Auto, "y": gibbslib.Number, "z": gibbslib.Number, "day": gibbslib.Identifier}}
	if got := fittedKinds(t, df, opts); got != "category number number number identifier" {
		t.Error(got)
	}
}

func TestAnOverrideHoldsTypedAndVerbatim(t *testing.T) {
	for cells, kind := range map[string]gibbslib.Kind{
		"007\n012\n":                   gibbslib.Number,
		"18500131\n18500201\n":         gibbslib.Date,
		"2024-01-31\n2024-02-01\n":     gibbslib.Identifier,
		"12345678901234567890123\n5\n": gibbslib.Category,
	} {
		for _, verbatim := range []bool{false, true} {
			df, format := readCSVText(t, "x\n"+strings.Repeat(cells, 4), gibbslib.ReadOptions{Kinds: kinds{"x": kind}, Verbatim: verbatim})
			if got := fittedKinds(t, df, gibbslib.FitOptions{Format: format}); got != kind.String() {
				t.Errorf("%q, verbatim %v: got %s, want %v", cells, verbatim, got, kind)
			}
		}
	}
}

func TestAMarkedIdentifierComesOutNowhere(t *testing.T) {
	df, format := readWards(t)
	var out bytes.Buffer
	for _, method := range []gibbslib.Method{gibbslib.Default, gibbslib.Article} {
		model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: method, Format: format}))
		if err := model.Save(&out); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(&out, model.Notes(), csvOf(t, model, 50, gibbslib.SampleOptions{}), ok(model.Sample(t.Context(), 50, gibbslib.SampleOptions{})).Records())
	}
	train, holdout, err := gibbslib.Split(df, 0.5, 1)
	opts := gibbslib.EvaluateOptions{Format: ok(format, err)}
	out.Write(ok(json.Marshal(ok(gibbslib.EvaluateTable(t.Context(), df, opts)))))
	out.Write(ok(json.Marshal(ok(gibbslib.Evaluate(t.Context(), train, holdout, train, opts)))))
	if strings.Contains(out.String(), "secret") {
		t.Error("a real value came out")
	}
}

func TestImputeTakesKindsFromTheFormat(t *testing.T) {
	df, format := readWards(t)
	df.Elem(0, 0).Set(nil)
	opts := gibbslib.ImputeOptions{Format: format}
	for _, filled := range append(ok(gibbslib.ImputeDraws(t.Context(), df, 2, opts)), ok(gibbslib.Impute(t.Context(), df, opts))) {
		if cell := filled.Elem(0, 0); !cell.IsNA() {
			t.Errorf("an identifier was filled with %v", cell)
		}
	}
}

func TestRSquaredTakesKindsFromTheFormat(t *testing.T) {
	df, format := readWards(t)
	model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: gibbslib.Article, Format: format}))
	if got := ok(model.RSquared(t.Context(), df)).Col("column").Records(); !slices.Equal(got, []string{"weight", "day"}) {
		t.Errorf("it scored %q", got)
	}
}

// Without the format, the dates would be an error and x would tell the tables apart.
func TestAdversaryAndCopiesTakeTheFormat(t *testing.T) {
	df, format := readWards(t)
	other := df.Mutate(series.New(slices.Repeat([]string{"none"}, df.Nrow()), series.String, "x"))
	if got := ok(gibbslib.Copies(df, other, format)); got != 1 {
		t.Errorf("a share of %v are copies", got)
	}
	if got, want := ok(gibbslib.Adversary(t.Context(), df, other, 1, format)), ok(gibbslib.Adversary(t.Context(), df, df, 1, format)); got != want {
		t.Errorf("the adversary scores %v, and %v with the same identifiers", got, want)
	}
	if _, err := gibbslib.Copies(df, other, format, format); err == nil {
		t.Error("two formats passed")
	}
}
