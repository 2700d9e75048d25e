package display

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

const (
	wholeTableRows = 60 // a table up to this long is shown whole
	previewRows    = 10 // how much of a longer one is shown
	exactDecimals  = 4  // numbers this short are taken as recorded, and not rounded
)

// Table shows a dataframe: all of it up to 60 rows, or else its first 10 rows
// and its size. Numbers with more than four decimals are rounded to about four
// significant digits, and a missing value is a grey dash.
func Table(df dataframe.DataFrame) {
	if df.Err != nil {
		complain("table", df.Err)
		return
	}
	send(htmlOutput(tableHTML(df)))
}

// tableHTML styles inline, as an untrusted notebook keeps no style sheet.
func tableHTML(df dataframe.DataFrame) string {
	rows := df.Nrow()
	if rows > wholeTableRows {
		rows = previewRows
	}
	var page strings.Builder
	page.WriteString(`<table style="margin-left:0"><thead><tr>`)
	aligns, cells := make([]string, df.Ncol()), make([][]string, df.Ncol())
	for j, kind := range df.Types() {
		aligns[j], cells[j] = "left", columnHTML(df, j, rows)
		if kind == series.Float || kind == series.Int {
			aligns[j] = "right"
		}
	}
	for j, name := range df.Names() {
		fmt.Fprintf(&page, `<th style="text-align:%s">%s</th>`, aligns[j], html.EscapeString(name))
	}
	page.WriteString("</tr></thead><tbody>\n")
	for i := range rows {
		page.WriteString("<tr>")
		for j, column := range cells {
			fmt.Fprintf(&page, `<td style="text-align:%s">%s</td>`, aligns[j], column[i])
		}
		page.WriteString("</tr>\n")
	}
	page.WriteString("</tbody></table>")
	if rows < df.Nrow() {
		fmt.Fprintf(&page, `<p style="color:gray">The first %d of %d rows</p>`, rows, df.Nrow())
	}
	return page.String()
}

// columnHTML returns the first cells of column j.
func columnHTML(df dataframe.DataFrame, j, rows int) []string {
	var numbers []float64
	for i := range rows {
		if e := df.Elem(i, j); e.Type() == series.Float {
			numbers = append(numbers, e.Float())
		}
	}
	format := numberFormat(numbers)
	cells := make([]string, rows)
	for i := range cells {
		switch e := df.Elem(i, j); {
		case e.IsNA():
			cells[i] = `<span style="color:gray" title="missing">–</span>`
		case e.Type() == series.Float:
			cells[i] = format(e.Float())
		default:
			cells[i] = html.EscapeString(e.String())
		}
	}
	return cells
}

// numberFormat gives a column's numbers the same decimals, so that they line up.
func numberFormat(column []float64) func(float64) string {
	decimals, largest := 0, 0.0
	for _, v := range column {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
			decimals, largest = max(decimals, len(fraction)), max(largest, math.Abs(v))
		}
	}
	rounded := decimals > exactDecimals
	if rounded {
		decimals = min(max(3-int(math.Floor(math.Log10(largest))), 0), 6)
	}
	return func(v float64) string {
		size := math.Abs(v)
		if size >= 1e15 || (rounded && v != 0 && size < math.Pow10(1-decimals)) {
			return strconv.FormatFloat(v, 'g', 3, 64) // too long, or too little of it would be left
		}
		return strconv.FormatFloat(v, 'f', decimals, 64)
	}
}
