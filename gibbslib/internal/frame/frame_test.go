package frame_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func textSeries(name string, cells []string) series.Series {
	return series.New(cells, series.String, name)
}

func TestLongWholeNumbersStayInRange(t *testing.T) {
	const least, most = 1<<62 + 1, 1<<62 + 5000
	columns, err := frame.ToColumns(dataframe.New(series.New([]int{least, most, least + 2000}, series.Int, "amount")), frame.Options{})
	if err != nil {
		t.Fatal(err)
	}
	df := frame.FromBlock(columns, tabletest.Block(columns))
	for i := range 3 {
		if n, err := df.Elem(i, 0).Int(); err != nil || n < least || n > most {
			t.Errorf("row %d is %d, %v", i, n, err)
		}
	}
}

func TestFromBlockKeepsTheSeriesTypes(t *testing.T) {
	df := dataframe.New(
		series.New([]any{1, nil, 7}, series.Int, "int"),
		series.New([]any{1.5, 2.0, nil}, series.Float, "float"),
		series.New([]any{true, nil, false}, series.Bool, "bool"),
		series.New([]any{"1.50", "2.00", nil}, series.String, "number"),
		series.New([]int{10115, 80331, 10115}, series.Int, "zip"),
		series.New([]int{20240131, 20230505, 20220101}, series.Int, "day"),
	)
	columns, err := frame.ToColumns(df, frame.Options{KeepRare: true})
	if err != nil {
		t.Fatal(err)
	}
	got := frame.FromBlock(columns, tabletest.Block(columns))
	if !slices.Equal(got.Types(), df.Types()) || fmt.Sprint(got.Records()) != fmt.Sprint(df.Records()) {
		t.Errorf("got %v, want %v", got, df)
	}
}

func TestToColumnsErrors(t *testing.T) {
	frameOf := func(cells string) dataframe.DataFrame { return dataframe.New(textSeries("x", tabletest.Cells(cells))) }
	for want, test := range map[string]struct {
		df    dataframe.DataFrame
		kinds map[string]table.Kind
	}{
		"broken":                           {df: dataframe.DataFrame{Err: errors.New("broken")}},
		"no rows":                          {df: dataframe.New(textSeries("x", []string{}))},
		`row 2, column "x": an infinite`:   {df: dataframe.New(series.New([]float64{1, math.Inf(1)}, series.Float, "x"))},
		`"y", which the table does not`:    {frameOf("1|2"), map[string]table.Kind{"y": table.Number}},
		`"b" is not a number`:              {frameOf("1|b"), map[string]table.Kind{"x": table.Number}},
		`"7" is not a date`:                {frameOf("2024-01-01|7"), map[string]table.Kind{"x": table.Date}},
		`row 3, column "x": "<2" is not a`: {df: frameOf("3.5|4.1|<2|8|9.5|7")},
		"only English months":              {df: dataframe.New(textSeries("x", tabletest.Generate(28, func(i int) string { return fmt.Sprint(i+1, " août 2024") })))},
		"day or the month":                 {df: frameOf("01/02/2024|03/04/2024")},
	} {
		if _, err := frame.ToColumns(test.df, frame.Options{Kinds: test.kinds}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCompactDatesKeepTheirKindInAnyPart(t *testing.T) {
	format := schema.Format{Looks: map[string]spelling.Look{"id": {Type: series.Int}}, Kinds: map[string]table.Kind{"id": table.Date}}
	columns, err := frame.ToColumns(dataframe.New(series.New([]int{20240131}, series.Int, "id")), frame.Options{Format: format})
	if err != nil || columns[0].Kind != table.Date || columns[0].Text(columns[0].Values[0]) != "20240131" {
		t.Errorf("got %v, %v", columns, err)
	}
}

func TestAlign(t *testing.T) {
	first := dataframe.New(
		series.New([]int{1, 2, 5}, series.Int, "n"),
		textSeries("day", tabletest.Cells("31/01/2024|02/01/2024|NA")),
		textSeries("zip", tabletest.Cells("007|120|007")),
		textSeries("ok", tabletest.Cells("TRUE|FALSE|TRUE")),
		textSeries("colour", tabletest.Cells("red|blue|red")),
	)
	second := dataframe.New(
		textSeries("colour", tabletest.Cells("green|red|?")),
		series.New([]bool{true, false, true}, series.Bool, "ok"),
		series.New([]float64{7, 120, 7}, series.Float, "zip"),
		textSeries("day", tabletest.Cells("2024-01-31|2024-01-02|")),
		textSeries("n", tabletest.Cells("1.0|2.0|5.0")),
	)
	tables, err := frame.Align([]dataframe.DataFrame{first, second}, frame.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for j := range 4 {
		if a, b := fmt.Sprint(tables[0][j].Values), fmt.Sprint(tables[1][j].Values); a != b {
			t.Errorf("%s: %s and %s", tables[0][j].Name, a, b)
		}
	}
	if got := fmt.Sprint(tables[0][4].Labels, tables[1][4].Labels, tables[1][4].Values); got != "[blue red green] [blue red green] [2 1 NaN]" {
		t.Error(got)
	}
	for want, df := range map[string]dataframe.DataFrame{
		`no column "zip"`:                    second.Drop("zip"),
		`column "n": "many" is not a number`: second.Mutate(textSeries("n", tabletest.Cells("1|many|3"))),
	} {
		if _, err := frame.Align([]dataframe.DataFrame{first, df}, frame.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
