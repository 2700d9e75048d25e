// Package report writes an evaluation as one self-contained HTML page.
//
// The page has no scripts and fetches nothing. Its styles are inline and its
// figures are PNG images, so that it also shows in an untrusted notebook.
package report

import (
	"bytes"
	"cmp"
	_ "embed" // for the template
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib"
)

//go:embed report.html
var source string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"figure":  func(v float64) string { return fmt.Sprintf("%.3f", v) },
	"percent": func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) },
	"colour":  func(r gibbslib.Rating) string { return colours[r] },
	"style":   func(name string) template.CSS { return styles[name] },
}).Parse(source))

var colours = map[gibbslib.Rating]string{
	gibbslib.Pass: "#1b7a3d", gibbslib.Unsure: "#5c6670", gibbslib.Caution: "#a85d00", gibbslib.Fail: "#b3202c",
}

// A notebook strips style sheets and has its own rules for tables, so every
// element is styled in full.
var styles = map[string]template.CSS{
	"heading": "font-size:20px;font-weight:600;margin:36px 0 8px;color:#262626",
	"text":    "margin:8px 0;text-align:left",
	"table":   "border-collapse:collapse;margin:12px 0;font-size:14px;color:#262626;table-layout:auto",
	"name":    cell + "text-align:left;max-width:380px;word-wrap:break-word",
	"number":  cell + "text-align:right;white-space:nowrap",
}

const cell = "padding:5px 10px;border-bottom:1px solid #ddd;background-color:#fff;vertical-align:top;"

const (
	maxColumns = 60 // in tables and figures; the worst are shown
	maxPairs   = 5
)

// view is what the template shows.
type view struct {
	*gibbslib.Evaluation
	Shown      []gibbslib.ColumnFidelity // furthest from the real table first
	WorstPairs []gibbslib.PairFidelity
	Figures    figures
}

// Write writes the evaluation as a whole page.
func Write(w io.Writer, e *gibbslib.Evaluation) error { return write(w, e, "page") }

// WriteFragment writes the page's content as one div, to go inside another page.
func WriteFragment(w io.Writer, e *gibbslib.Evaluation) error { return write(w, e, "content") }

func write(w io.Writer, e *gibbslib.Evaluation, part string) error {
	if e == nil || len(e.Columns) == 0 {
		return errors.New("report: the evaluation is empty")
	}
	v := view{Evaluation: e,
		Shown:      highest(e.Columns, maxColumns, func(c gibbslib.ColumnFidelity) float64 { return c.Distance - c.NaturalDistance }),
		WorstPairs: highest(e.Pairs, maxPairs, func(p gibbslib.PairFidelity) float64 { return p.Distance - p.NaturalDistance }),
	}
	var err error
	if v.Figures, err = draw(e, v.Shown); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	var page bytes.Buffer
	if err := templates.ExecuteTemplate(&page, part, v); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	_, err = io.WriteString(w, strings.ToValidUTF8(page.String(), "\uFFFD"))
	return err
}

// highest returns up to so many items, those with the highest score first.
func highest[T any](items []T, most int, score func(T) float64) []T {
	sorted := slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(score(b), score(a)) })
	return sorted[:min(most, len(sorted))]
}
