package report_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/report"
)

// evaluation judges a poor imitation of a table whose names and labels are the given words.
func evaluation(t *testing.T, rows int, words ...string) *gibbslib.Evaluation {
	t.Helper()
	table := func(step int) dataframe.DataFrame {
		var columns []series.Series
		for j, name := range words {
			cells := make([]string, rows)
			for i := range cells {
				cells[i] = words[i*step/(j+1)%len(words)]
			}
			columns = append(columns, series.New(cells, series.String, name))
		}
		return dataframe.New(columns...)
	}
	e, err := gibbslib.Evaluate(t.Context(), table(1), table(7), table(0), gibbslib.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func page(t *testing.T, e *gibbslib.Evaluation) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, e); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPageIsInertAndSelfContained(t *testing.T) {
	e := evaluation(t, 200, "<script>alert(1)</script>", `"><svg onload=x>`, "$x$", "caf\xe9")
	e.Identifiers = []gibbslib.IdentifierReuse{{Name: "<iframe>"}}
	text := page(t, e)
	for _, want := range []string{"&lt;script&gt;alert(1)", "&lt;iframe&gt;", "$x$", "caf\uFFFD", html.EscapeString(e.Verdict.Summary)} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	// ZgotmplZ is what html/template puts in place of an attribute that it refuses.
	if bad := regexp.MustCompile(`<(script|svg|iframe|style|link|a)\b|ZgotmplZ|https?:`).FindString(text); bad != "" {
		t.Errorf("the page holds %q", bad)
	}
	images := regexp.MustCompile(`src="data:image/png;base64,([^"]*)"`).FindAllStringSubmatch(text, -1)
	if len(images) != 4 || strings.Count(text, "<img") != 4 {
		t.Errorf("got %d embedded images, want 4", len(images))
	}
	for _, image := range images {
		if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(html.UnescapeString(image[1])))); err != nil {
			t.Error(err)
		}
	}
}

func TestPageSurvivesJSON(t *testing.T) {
	e := evaluation(t, 100, "red", "green", "blue")
	data, _ := json.Marshal(e)
	var again gibbslib.Evaluation
	if err := json.Unmarshal(data, &again); err != nil || page(t, e) != page(t, &again) {
		t.Errorf("the page changed; error %v", err)
	}
}

func TestSmallAndWideTables(t *testing.T) {
	if text := page(t, evaluation(t, 5, "only")); strings.Contains(text, "go together") {
		t.Error("one column has pairs")
	}
	wide := evaluation(t, 100, "red", "green", "blue")
	for i := range 97 {
		wide.Columns = append(wide.Columns, gibbslib.ColumnFidelity{Name: fmt.Sprint(i)})
	}
	if !strings.Contains(page(t, wide), "60 of 100 are shown") {
		t.Error("the page does not say that columns are left out")
	}
	if report.Write(&strings.Builder{}, nil) == nil {
		t.Error("no evaluation, and no error")
	}
}
