package gibbslib_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"golang.org/x/text/encoding/unicode"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/internal/csvfile"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func readCSVText(t *testing.T, text string, opts gibbslib.ReadOptions) (dataframe.DataFrame, gibbslib.Format) {
	t.Helper()
	df, format, err := gibbslib.ReadCSV(strings.NewReader(text), opts)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return df, format
}

func writeCSVText(t *testing.T, df dataframe.DataFrame, format gibbslib.Format) string {
	t.Helper()
	var out strings.Builder
	if err := gibbslib.WriteCSV(&out, df, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReadCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "town,size,n\nZürich,1.5,1200\nRome,,7\nOslo,-2.25,30\n"
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))
	for name, text := range map[string]string{
		"semicolons":         replace(",", ";"),
		"bars":               replace(",", "|"),
		"spaces":             replace(",,", "  NA ", ",", " "),
		"UTF-16":             utf16,
		"BOM and CRLF":       "\uFEFF" + replace("\n", "\r\n"),
		"CR":                 replace("\n", "\r"),
		"padding":            replace(",", " , "),
		"padded quotes":      replace(",1200", `, "1200"`),
		"decimal commas":     replace(",", ";", ".", ",", "1200", "1.200"),
		"thousands":          replace("1200", `"1,200"`),
		"title":              "Towns of Europe\n\n" + clean,
		"padded title":       "Towns,,\n,,\n" + clean,
		"export details":     "Exported,2024-01-31\n\n" + clean,
		"comments":           "# one, two\n# three\n" + clean,
		"separator hint":     "sep=;\n" + replace(",", ";"),
		"empty rows":         replace("Rome", "\n  \n,,\nRome") + ",,\n,,\n\n",
		"trailing separator": replace("\n", ",\n"),
		"no final line end":  strings.TrimSpace(clean),
		"question mark":      replace(",,", ",?,"),
		"spreadsheet error":  replace(",,", ",#DIV/0!,"),
	} {
		t.Run(name, func(t *testing.T) {
			df, _ := readCSVText(t, text, gibbslib.ReadOptions{})
			if got := writeCSVText(t, df, gibbslib.Format{}); got != clean || fmt.Sprint(df.Types()) != "[string float int]" {
				t.Errorf("got %q as %v", got, df.Types())
			}
		})
	}
}

func TestWriteCSVKeepsTheLook(t *testing.T) {
	for text, rows := range map[string]int{
		"\uFEFFa;b\r\n1,50;TRUE\r\nNA;FALSE\r\n":         2,
		",a,\n0,007,\n1,\"x,\"\"y\"\"\nz\",\n":           2,
		"39,State-gov,77516\n50,?,83311\n38,Private,9\n": 3,
		"country,2019,2020\nPeru,1.5,2\nChad,3,4\n":      2,
		",a\nx,y\nz,w\n":                         2,
		"a,b\n1,\n,\n,2\n3,4\n":                  4,
		"x\n1\n\"\"\n3\n":                        3,
		"x\n\"1,5\"\n\"2,25\"\n":                 2,
		"n,t\n9007199254740993,caf\xe9\n-5,x\n":  2,
		"c,p\nNA,\"$1,200.00\"\nDE,$3.10\nFR,\n": 3,
	} {
		for _, verbatim := range []bool{false, true} {
			df, format := readCSVText(t, text, gibbslib.ReadOptions{Verbatim: verbatim})
			if got := writeCSVText(t, df, format); got != text || df.Nrow() != rows {
				t.Errorf("%q came back as %q, in %d rows", text, got, df.Nrow())
			}
		}
	}
}

func TestReadCSVCells(t *testing.T) {
	for _, test := range []struct {
		text string
		opts gibbslib.ReadOptions
		want string
	}{
		{"x\n1\n\n3\n\n", gibbslib.ReadOptions{}, "x\n1\n\"\"\n3\n"},
		{"x\n1,5\n2\n3,25\n", gibbslib.ReadOptions{}, "x\n1.5\n2\n3.25\n"},
		{"city\nNew York\nSan Jose\n", gibbslib.ReadOptions{}, "city\nNew York\nSan Jose\n"},
		{"h,n\n5'11\",1\n6',2\n", gibbslib.ReadOptions{}, "h,n\n\"5'11\"\"\",1\n6',2\n"},
		{"a;b\n1.234;5\n", gibbslib.ReadOptions{DecimalComma: true}, "a,b\n1234,5\n"},
		{"a;b\n1.234;0.5\n", gibbslib.ReadOptions{}, "a,b\n1.234,0.5\n"},
		{"400,410\n7,3\n", gibbslib.ReadOptions{Header: true}, "400,410\n7,3\n"},
		{"a,b\nc,d\n", gibbslib.ReadOptions{NoHeader: true}, "column1,column2\na,b\nc,d\n"},
		{"a:b\n1:2\n", gibbslib.ReadOptions{Separator: ':'}, "a,b\n1,2\n"},
		{"a,b\nNaN, 1.50\nNA,2\n", gibbslib.ReadOptions{Verbatim: true}, "a,b\nNaN, 1.50\nNA,2\n"},
		{"v,n\n1.10,1\n1.1,2\n", gibbslib.ReadOptions{Kinds: map[string]gibbslib.Kind{"v": gibbslib.Category}}, "v,n\n1.10,1\n1.1,2\n"},
	} {
		df, _ := readCSVText(t, test.text, test.opts)
		if got := writeCSVText(t, df, gibbslib.Format{}); got != test.want {
			t.Errorf("%q was read as %q, want %q", test.text, got, test.want)
		}
	}
}

func TestDateOrderHoldsForAnyPartOfTheTable(t *testing.T) {
	const february1 = 1706745600
	for text, opts := range map[string]gibbslib.ReadOptions{
		"d,n\n01/02/2024,1\n13/02/2024,2\n": {},
		"d,n\n02/01/2024,1\n02/13/2024,2\n": {},
		"d,e\n01/02/2024,13/02/2024\n":      {},
		"d,n\n01/02/2024,1\n":               {DayFirst: true},
		"d,n\n02/01/2024,1\n":               {MonthFirst: true},
	} {
		df, format := readCSVText(t, text, opts)
		columns, err := frame.ToColumns(df.Subset(0), frame.Options{Format: format})
		if err != nil || columns[0].Values[0] != february1 {
			t.Errorf("%q: %v, %v", text, columns, err)
		}
	}
}

func TestReadCSVErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "the file is empty",
		"a,b\n":                               "no rows",
		"a,b\n1,2\n3\n":                       "line 3 has 1 cell, but line 1 has 2",
		"a,b\n1,2,3\n4,5,6\n":                 "line 2 has 3 cells",
		"a,b,c\nx,y,z,w\nx,v,z,w\n":           "line 2 has 4 cells",
		"a,b,a\n1,2,3\n":                      `line 1: columns 1 and 3 are both named "a"`,
		"a,b\n1,\"x\n2,y\n":                   "line 2: a quote is left open",
		"a,b\n1,5\"\n2,\"x\n3,y\n":            "line 3: a quote is left open",
		"a,b\n\"x\ny\",1\nz,inf\n":            `line 4, column "b": an infinite`,
		"a;b\n1.234;5\n":                      `line 2, column "a": "1.234" could be 1.234 or 1234`,
		"a,b\n5,01/02/2024\n":                 `line 2, column "b": "01/02/2024" could be either`,
		"400,410,420\n7,3,5\n":                "line 1 could be a row of data",
		"y,n\ny,y\nn,n\n":                     "line 1 could be a row of data",
		"a,b\n1,2\na,b\n3,4\n":                "line 3 repeats the header",
		"a,b\nkg,cm\n1,2\n3,4\n":              "line 2 has words",
		"a,b\nx,1\ny,2\nTotal,3\n":            "line 4 is a row of totals",
		"PK\x03\x04abc":                       "not a text file",
		strings.Repeat("a,", 6000) + "a\n1\n": "the limit is 4000",
		"a\n" + strings.Repeat("x", 1<<20+1):  "line 2, column 1: the cell is longer",
	} {
		if _, _, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestACellErrorGivesItsPlace(t *testing.T) {
	_, _, err := gibbslib.ReadCSV(strings.NewReader("Title\n\na,b\n\"x\ny\",1\nz,inf\n"), gibbslib.ReadOptions{})
	if cell, ok := errors.AsType[*gibbslib.CellError](err); !ok || cell.Line != 6 || cell.Row != 1 || cell.Column != "b" {
		t.Errorf("got %#v", err)
	}
}

// endlessCell never ends.
type endlessCell struct{}

func (endlessCell) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("x"), len(p))), nil
}

func TestReadCSVStopsAtALimit(t *testing.T) {
	_, _, err := gibbslib.ReadCSV(io.MultiReader(strings.NewReader("a,b\n1,\""), endlessCell{}), gibbslib.ReadOptions{})
	if err == nil || !strings.Contains(err.Error(), "line 2: the row is longer") {
		t.Error(err)
	}
}

func TestReadFileNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dates.csv")
	if err := os.WriteFile(path, []byte("a,b\n5,01/02/2024\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := gibbslib.ReadFile(path, gibbslib.ReadOptions{}); !errors.Is(err, gibbslib.ErrDateOrder) || !strings.Contains(err.Error(), path) {
		t.Error(err)
	}
}

// randomCSV returns a table of many kinds of column, with gaps.
func randomCSV(r *rand.Rand, rows, columns int, separator rune) (text string, records [][]string) {
	makers := []func() string{
		func() string { return strconv.Itoa(r.IntN(200) - 20) },
		func() string { return fmt.Sprintf("%.2f", r.NormFloat64()*1000) },
		func() string { return []string{"a,b", `say "hi"`, "two\nlines", "x;y", "é"}[r.IntN(5)] },
		func() string { return fmt.Sprintf("2024-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)) },
		func() string { return []string{"True", "False"}[r.IntN(2)] },
		func() string { return fmt.Sprintf("%03d", r.IntN(4)) },
		func() string { return fmt.Sprintf("%.3e", r.ExpFloat64()*1e-9) },
		func() string { return strconv.Itoa(1e18 + r.IntN(1e18)) },
		func() string { return fmt.Sprintf("user%d@example.org", r.IntN(1e6)) },
	}
	records = make([][]string, rows+1)
	for j := range columns {
		maker, missing := makers[r.IntN(len(makers))], []string{"", "NA", "?", "NaN"}[r.IntN(4)]
		records[0] = append(records[0], "c"+strconv.Itoa(j))
		for i := 1; i <= rows; i++ {
			if j > 0 && r.IntN(10) == 0 {
				records[i] = append(records[i], missing)
			} else {
				records[i] = append(records[i], maker())
			}
		}
	}
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = separator
	_ = w.WriteAll(records) // a Builder does not fail
	return out.String(), records
}

func TestRandomTablesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		text, records := randomCSV(r, 2+r.IntN(40), 2+r.IntN(6), []rune(",;\t|")[r.IntN(4)])
		var described []string
		for _, verbatim := range []bool{false, true} {
			df, format := readCSVText(t, text, gibbslib.ReadOptions{Verbatim: verbatim})
			if got := writeCSVText(t, df, format); got != text {
				t.Fatalf("%q came back as %q", text, got)
			}
			if verbatim && !slices.EqualFunc(df.Records(), records, slices.Equal) {
				t.Fatalf("%q was read as %q", text, df.Records())
			}
			columns, err := frame.ToColumns(df, frame.Options{Format: format})
			described = append(described, fmt.Sprint(columns, err))
		}
		if described[0] != described[1] {
			t.Fatalf("typed and verbatim columns differ:\n%s\n%s", described[0], described[1])
		}
	}
}

func FuzzReadCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,x\n2.5,y\n", "T\n\na;b\r\n1,5;\"x\"\"\"\r\n", "id,d\n7-A,1/31/2024 9:05\n8-B,NA\n", "x\n$1,200.00\n\n(3)\n",
		"phone,e\n9007199254740993,1e-300\n5,2E5\n", "a\tb\n2024-01-31T10:00:00.5+01:00\ttrue\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{})
		if err != nil {
			return
		}
		columns, err := frame.ToColumns(df, frame.Options{Format: format})
		if err = errors.Join(err, format.Validate()); err != nil {
			t.Fatal(err)
		}
		block := table.Block{Rows: df.Nrow()}
		for i := range block.Rows {
			for j := range columns {
				v := columns[j].Values[i]
				if rounded := columns[j].Round(v); rounded < v || rounded > v {
					t.Fatalf("%v rounds to %v", v, rounded)
				}
				block.Values = append(block.Values, v)
			}
		}
		for j := range columns {
			if err := columns[j].Validate(); err != nil {
				t.Fatal(err)
			}
		}
		reader := csv.NewReader(bytes.NewReader(csvfile.AppendRows(nil, columns, format, block)))
		reader.Comma = format.Separator
		if rows, err := reader.ReadAll(); err != nil || len(rows) != df.Nrow() || frame.FromBlock(columns, block).Err != nil {
			t.Fatalf("%d rows were written as %d: %v", df.Nrow(), len(rows), err)
		}
	})
}

func BenchmarkReadCSV(b *testing.B) {
	text, _ := randomCSV(rand.New(rand.NewPCG(1, 2)), 27_000, 10, ',')
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, _, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleReadCSV() {
	const file = "Sales by town\n\ntown;price\nLyon;1.200,50 €\nNice;NA\n"
	df, format, err := gibbslib.ReadCSV(strings.NewReader(file), gibbslib.ReadOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(df.Col("price").Float())
	if err := gibbslib.WriteCSV(os.Stdout, df, format); err != nil {
		panic(err)
	}
	// Output:
	// [1200.5 NaN]
	// town;price
	// Lyon;1.200,50 €
	// Nice;NA
}
