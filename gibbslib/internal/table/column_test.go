package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

func TestCellsComeBackAsWritten(t *testing.T) {
	const jan31 = 1706659200
	for _, test := range []struct {
		cells string
		kind  Kind
		first float64
	}{
		{"27.9|33|-0.25|", Number, 27.9},
		{"1.50|540.00|NA", Number, 1.5},
		{"41.0|8.3252|?", Number, 41},
		{"1,5|22,25|N/A", Number, 1.5},
		{"1,234.50|12.00|-1,000,000.25", Number, 1234.5},
		{"1.234,50 €|12,00 €", Number, 1234.5},
		{"1\u00a0234,5|7", Number, 1234.5},
		{"-$1,200.00|$3.50", Number, -1200},
		{"(12.50)|3.00", Number, -12.5},
		{"12.5-|3", Number, -12.5},
		{"−12.5|3", Number, -12.5},
		{"+2|-3", Number, 2},
		{"12.5%|7%|-", Number, 12.5},
		{"70 kg|82.5 kg", Number, 70},
		{"1.5e-9|2.25e-7|3e4", Number, 1.5e-9},
		{"1.50E+03|2.00E-02", Number, 1500},
		{"1e-05|0.25|12", Number, 1e-5},
		{"0.1234567890123456|0.30000000000000004", Number, 0.1234567890123456},
		{"9007199254740993|123456789012345678901234567", Number, 9007199254740993},
		{"2024-01-31|2023-12-01|NA", Date, jan31},
		{"31/01/2024|01/02/2024", Date, jan31},
		{"1/31/2024 0:00|12/5/2024 14:30|11/15/2024 9:05", Date, jan31},
		{"01/31/24 12:00 AM|02/01/24 03:15 PM", Date, jan31},
		{"31.01.2024|01.02.2024", Date, jan31},
		{"31-JAN-24|05-MAY-23", Date, jan31},
		{"January 31, 2024|May 5, 2023", Date, jan31},
		{"Wed, 31 Jan 2024 00:00:00 GMT|Thu, 01 Feb 2024 10:00:01 GMT", Date, jan31},
		{"2024-01-31T05:30:00+05:30|2024-02-01T00:00:07+05:30", Date, jan31},
		{"2024-01-31T00:00:00.250Z|2024-01-31T00:00:01.000Z", Date, jan31 + 0.25},
		{"2024年1月31日|2024年12月5日", Date, jan31},
		{"20240131|20231201", Date, jan31},
		{"1970-02|2024-11", Date, 31 * day},
		{"1899-12-31|1969-07-20", Date, -2209075200},
		{"09:30|23:59", Date, 9.5 * 3600},
		{"25:30:00|1:02:03|112:00:59", Date, 25.5 * 3600},
		{"FALSE|TRUE|", Category, 0},
		{"007|120|007", Category, 0},
		{"1.2.10|1.3.11|1.2.10", Category, 0},
		{"5|5k|7k|5", Category, 0},
		{"None|Some|None|?", Category, 0},
		{"DE|NA|FR|", Category, 0},
	} {
		t.Run(test.cells, func(t *testing.T) {
			cells := cellsOf(test.cells)
			c := mustColumn(t, "x", cells, Options{KeepRare: true})
			if c.Kind != test.kind || c.Values[0] != test.first {
				t.Fatalf("got a %v that starts with %v", c.Kind, c.Values[0])
			}
			for i, v := range c.Values {
				if got := c.Text(c.Round(v)); got != cells[i] {
					t.Errorf("%q came back as %q", cells[i], got)
				}
				if got, err := c.Parse(cells[i]); err != nil || got != v && !math.IsNaN(v) {
					t.Errorf("Parse(%q) = %v, %v, want %v", cells[i], got, err, v)
				}
			}
		})
	}
}

func TestRoundKeepsThePrecision(t *testing.T) {
	many := func(format string, step float64) []string {
		return generate(100, func(i int) string { return fmt.Sprintf(format, float64(i*i+1)*step) })
	}
	for _, test := range []struct {
		cells     []string
		between   string
		nearestIs string
	}{
		{cellsOf("1.50|2.25"), "1.999", "2.00"},
		{cellsOf("-1|3"), "-0.2", "0"},
		{cellsOf("1.5e-9|2.5e-3"), "7.777e-6", "7.8e-6"},
		{many("%.0f", 500), "1234", "1200"},
		{many("%.5g", 0.123456789), "123.456789", "123.46"},
		{append(many("%.1f", 0.1), "9.56666666666667"), "7.777", "7.8"},
		{cellsOf("2024-01-01|2024-03-05"), "2024-02-01 13:00", "2024-02-02"},
		{cellsOf("2024-01|2024-07"), "2024-02-25", "2024-03"},
		{cellsOf("2024-01-01 10:01|2024-03-05 08:30"), "2024-02-01 13:00:45", "2024-02-01 13:01"},
	} {
		c := mustColumn(t, "x", test.cells, Options{})
		v, err := c.Parse(test.between)
		if got := c.Text(c.Round(v)); err != nil || got != test.nearestIs {
			t.Errorf("%s rounds to %s (%v), want %s", test.between, got, err, test.nearestIs)
		}
	}
}

func TestObservedNumbersSurvive(t *testing.T) {
	random := newRandom()
	for range 500 {
		verb, digits, scale := "feg"[random.IntN(3)], random.IntN(18), math.Pow10(random.IntN(60)-35)
		cells := generate(30, func(int) string { return strconv.FormatFloat(random.NormFloat64()*scale, verb, digits, 64) })
		c := mustColumn(t, "amount", cells, Options{Format: Format{DecimalPoint: true}})
		least, most := bounds(c.Values)
		for i, v := range c.Values {
			want, _ := strconv.ParseFloat(cells[i], 64)
			if written, _ := strconv.ParseFloat(c.Text(v), 64); v != want || c.Round(v) != v || written != v {
				t.Fatalf("%s: read as %v, rounded to %v, written as %s", cells[i], v, c.Round(v), c.Text(v))
			}
			if r := c.Round(least + random.Float64()*(most-least)); r < least || r > most {
				t.Fatalf("%v is outside [%v, %v]", r, least, most)
			}
		}
	}
}

func TestLongWholeNumbersStayInRange(t *testing.T) {
	const least, most = 1<<62 + 1, 1<<62 + 5000
	columns := mustColumns(t, Options{}, series.New([]int{least, most, least + 2000}, series.Int, "amount"))
	df := ToFrame(columns, blockOf(columns))
	for i := range 3 {
		if n, err := df.Elem(i, 0).Int(); err != nil || n < least || n > most {
			t.Errorf("row %d is %d, %v", i, n, err)
		}
	}
}

func TestToFrameKeepsTheSeriesTypes(t *testing.T) {
	df := dataframe.New(
		series.New([]any{1, nil, 7}, series.Int, "int"),
		series.New([]any{1.5, 2.0, nil}, series.Float, "float"),
		series.New([]any{true, nil, false}, series.Bool, "bool"),
		series.New([]any{"1.50", "2.00", nil}, series.String, "number"),
		series.New([]int{10115, 80331, 10115}, series.Int, "zip"),
		series.New([]int{20240131, 20230505, 20220101}, series.Int, "day"),
	)
	columns, err := FromFrame(df, Options{KeepRare: true})
	if err != nil {
		t.Fatal(err)
	}
	got := ToFrame(columns, blockOf(columns))
	if !slices.Equal(got.Types(), df.Types()) || fmt.Sprint(got.Records()) != fmt.Sprint(df.Records()) {
		t.Errorf("got %v, want %v", got, df)
	}
}

func TestNAIsNamibiaOnlyAmongCountries(t *testing.T) {
	for cells, isLabel := range map[string]bool{"DE|NA|ZA|FR": true, "EMEA|NA|APAC": true, "NY|TX|CA|NA|WA": false, "male|NA|female": false} {
		c := mustColumn(t, "x", cellsOf(cells), Options{KeepRare: true})
		if slices.Contains(c.Labels, "NA") != isLabel {
			t.Errorf("%s has labels %q", cells, c.Labels)
		}
	}
}

func TestFromFrameErrors(t *testing.T) {
	frame := func(cells string) dataframe.DataFrame { return dataframe.New(textSeries("x", cellsOf(cells))) }
	for want, test := range map[string]struct {
		df    dataframe.DataFrame
		kinds map[string]Kind
	}{
		"broken":                           {df: dataframe.DataFrame{Err: errors.New("broken")}},
		"no rows":                          {df: dataframe.New(textSeries("x", []string{}))},
		`row 2, column "x": an infinite`:   {df: dataframe.New(series.New([]float64{1, math.Inf(1)}, series.Float, "x"))},
		`"y", which the table does not`:    {frame("1|2"), map[string]Kind{"y": Number}},
		`"b" is not a number`:              {frame("1|b"), map[string]Kind{"x": Number}},
		`"7" is not a date`:                {frame("2024-01-01|7"), map[string]Kind{"x": Date}},
		`row 3, column "x": "<2" is not a`: {df: frame("3.5|4.1|<2|8|9.5|7")},
		"only English months":              {df: dataframe.New(textSeries("x", generate(28, func(i int) string { return fmt.Sprint(i+1, " août 2024") })))},
		"day or the month":                 {df: frame("01/02/2024|03/04/2024")},
	} {
		if _, err := FromFrame(test.df, Options{Kinds: test.kinds}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestParseNamesWhatItRefuses(t *testing.T) {
	for cells, text := range map[string]string{"a|b|a": "zebra", "1|2": "3 cats", "2024-01-01|2024-01-02": "10:30"} {
		_, err := mustColumn(t, "x", cellsOf(cells), Options{KeepRare: true}).Parse(text)
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("Parse(%q) gave %v", text, err)
		}
	}
}

func TestValidateRefusesDamage(t *testing.T) {
	for name, damage := range map[string]func(*Column){
		"kind":     func(c *Column) { c.Kind = 9 },
		"type":     func(c *Column) { c.Look.Type = "complex" },
		"index":    func(c *Column) { c.Values[0] = 2 },
		"negative": func(c *Column) { c.Values[0] = -1 },
		"padding":  func(c *Column) { c.Look.Number.MinDecimals = 1 << 30 },
		"decimals": func(c *Column) { c.Decimals = math.MinInt },
		"range":    func(c *Column) { c.Most = "5" },
		"repeats":  func(c *Column) { c.StandIn.Repeats = math.NaN() },
	} {
		c := mustColumn(t, "x", cellsOf("a|b|a"), Options{KeepRare: true})
		if damage(c); c.Validate() == nil {
			t.Errorf("a damaged %s passed", name)
		}
	}
}

func TestAlign(t *testing.T) {
	first := dataframe.New(
		series.New([]int{1, 2, 5}, series.Int, "n"),
		textSeries("day", cellsOf("31/01/2024|02/01/2024|NA")),
		textSeries("zip", cellsOf("007|120|007")),
		textSeries("ok", cellsOf("TRUE|FALSE|TRUE")),
		textSeries("colour", cellsOf("red|blue|red")),
	)
	second := dataframe.New(
		textSeries("colour", cellsOf("green|red|?")),
		series.New([]bool{true, false, true}, series.Bool, "ok"),
		series.New([]float64{7, 120, 7}, series.Float, "zip"),
		textSeries("day", cellsOf("2024-01-31|2024-01-02|")),
		textSeries("n", cellsOf("1.0|2.0|5.0")),
	)
	tables, err := Align([]dataframe.DataFrame{first, second}, Options{})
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
		`column "n": "many" is not a number`: second.Mutate(textSeries("n", cellsOf("1|many|3"))),
	} {
		if _, err := Align([]dataframe.DataFrame{first, df}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkAppendRows(b *testing.B) {
	random := newRandom()
	columns, err := FromFrame(dataframe.New(
		textSeries("price", generate(1000, func(int) string { return fmt.Sprintf("%.2f", random.Float64()*1000) })),
		textSeries("age", generate(1000, func(int) string { return strconv.Itoa(random.IntN(90)) })),
		textSeries("cut", generate(1000, func(i int) string { return cellsOf("Fair|Very Good|Ideal")[i%3] })),
	), Options{})
	if err != nil {
		b.Fatal(err)
	}
	block := blockOf(columns)
	var buffer []byte
	for b.Loop() {
		buffer = AppendRows(buffer[:0], columns, Format{}, block)
	}
}
