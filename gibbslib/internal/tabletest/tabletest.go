// Package tabletest makes up cells and columns for the tests of the stages.
package tabletest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Random returns the same source on every call.
func Random() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Generate returns n cells.
func Generate(n int, cell func(i int) string) []string {
	cells := make([]string, n)
	for i := range cells {
		cells[i] = cell(i)
	}
	return cells
}

// Cells cuts a list at its bars.
func Cells(list string) []string { return strings.Split(list, "|") }

// Block returns the columns' own rows.
func Block(columns []table.Column) table.Block {
	b := table.Block{Rows: len(columns[0].Values)}
	for i := range b.Rows {
		for j := range columns {
			b.Values = append(b.Values, columns[j].Values[i])
		}
	}
	return b
}

// Makers returns generators of cells, by what they are.
func Makers() map[string]func(int) string {
	r := Random()
	pick := func(list string) string { all := Cells(list); return all[r.IntN(len(all))] }
	word := func(n int) string { return string(Spell("Aaaaaa", uint64(n)*7919+12345)) }
	skewed := func(median float64) float64 { return median * math.Exp(0.6*r.NormFloat64()) }
	return map[string]func(int) string{
		"amount":     func(int) string { return fmt.Sprintf("%.2f", skewed(9000)) },
		"weight":     func(int) string { return fmt.Sprintf("%.0f", skewed(180_000)) },
		"millions":   func(int) string { return fmt.Sprintf("%.0f", skewed(3e7)*skewed(1)) },
		"count":      func(int) string { return strconv.Itoa(20 + r.IntN(8000)) },
		"small":      func(int) string { return strconv.Itoa(1 + r.IntN(16)) },
		"epoch":      func(int) string { return strconv.Itoa(1_600_000_000 + r.IntN(1e8)) },
		"long":       func(int) string { return strconv.Itoa(1e17 + r.IntN(8e17)) },
		"years":      func(i int) string { return strconv.Itoa(1500 + i%600) },
		"grid":       func(i int) string { return strconv.Itoa(5 * i) },
		"row":        func(i int) string { return strconv.Itoa(i + 1) },
		"some rows":  func(i int) string { return strconv.Itoa((i*2 + r.IntN(2)) * 7 % 1200) },
		"six digits": func(int) string { return strconv.Itoa(100_000 + r.IntN(900_000)) },
		"visits":     func(i int) string { return strconv.Itoa(4000 + i/12*37) },
		"ten digits": func(i int) string { return strconv.Itoa(2_120_000_000 + i/3*7_654_321) },
		"card":       func(int) string { return withLuhnDigit(strconv.Itoa(4e14 + r.IntN(1e14))) },
		"19 digits":  func(int) string { return strconv.Itoa(9e18 + r.IntN(2e17)) },
		"phone":      func(i int) string { return fmt.Sprintf("(%d) 555-%04d", 200+i/10, i/10*13) },
		"e164":       func(int) string { return fmt.Sprintf("+44%d", 7e9+r.IntN(1e9)) },
		"code":       func(int) string { return fmt.Sprintf("%04d-%s", r.IntN(1e4), Spell("AAAAA", r.Uint64())) },
		"tagged":     func(i int) string { return fmt.Sprintf("P%05d", i/4) },
		"padded":     func(i int) string { return fmt.Sprintf("%03d", i) },
		"email":      func(i int) string { return fmt.Sprintf("person%d@example.com", i/20) },
		"uuid":       func(i int) string { return fmt.Sprintf("%08x-1b2c-4d3e-8f4a-%012x", i/5*99991, i/5) },
		"ip":         func(i int) string { return fmt.Sprintf("10.0.%d.7", i/10) },
		"name":       func(int) string { return pick("Maria|John|Wei|Priya") + " " + pick("Smith|Okoro|Quist") },
		"given":      func(int) string { return pick("Maria|John|Anna|Priya|Tom|Xolani|Sven") },
		"odd name":   func(i int) string { return word(i/6) + " " + word(i/6+999) },
		"han name":   func(int) string { return pick("王|李|张|刘") + pick("伟|芳|秀英") },
		"street":     func(i int) string { return fmt.Sprintf("%d %s Road", i/8+1, word(i/8)) },
		"sentence":   func(i int) string { return "called about the late bill, see " + word(i) },
		"few notes": func(i int) string {
			return map[bool]string{true: "he has moved in with " + word(i), false: "ok"}[i%5 == 0]
		},
		"same notes":  func(i int) string { return "he has moved in with " + word(i%16) },
		"local phone": func(i int) string { return fmt.Sprintf("555-%04d", i%16*37) },
		"long visits": func(i int) string { return strconv.Itoa(3e17 + i%16*7_654_321_987) },
		"weeks":       func(i int) string { return fmt.Sprintf("%d-W%02d", 2020+i/200, 1+i%50) },
		"payments":    func(int) string { return pick("Credit Card|Debit Card|Gift Card|Bank Transfer") },
		"answers":     func(int) string { return "I would " + pick("always|often|never") + " buy this again" },
		"words":       func(i int) string { return word(i % 100) },
		"two words":   func(i int) string { return word(i%50) + " " + word(i%50+3) },
		"cities":      func(int) string { return pick("San Jose|Santa Maria|Charlotte|New York|Paris|Rome|Oslo") },
		"labels":      func(i int) string { return fmt.Sprintf("L%04d", i%40) },
		"zip":         func(i int) string { return strconv.Itoa(10001 + i%90*701) },
		"ranges":      func(int) string { return pick("10000-19999|20000-29999|30000-39999") },
		"yes or no":   func(int) string { return pick("Yes|No") },
		"flag":        func(int) string { return pick("0|1") },
		"species":     func(int) string { return pick("Iris-setosa|Iris-virginica|Iris-versicolor") },
	}
}

// Spell writes n in a pattern of table.StandIn.
func Spell(pattern string, n uint64) []byte {
	text, _ := table.Fill(nil, pattern, n)
	return text
}

// withLuhnDigit completes 15 digits to a card number.
func withLuhnDigit(digits string) string {
	doubled, sum := [...]int{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}, 0
	for i, digit := range digits {
		if i%2 == 0 {
			sum += doubled[digit-'0']
		} else {
			sum += int(digit - '0')
		}
	}
	return digits + strconv.Itoa(9*sum%10)
}

// Column takes cells through spelling and schema, and stops short of disguise.
func Column(t testing.TB, name string, cells []string, kind table.Kind) *table.Column {
	t.Helper()
	d, err := spelling.Decode(name, slices.Clone(cells), kind.Reading(), spelling.Hints{})
	if errors.Is(err, spelling.ErrDecimalMark) {
		d, err = spelling.Decode(name, slices.Clone(cells), kind.Reading(), spelling.Hints{DecimalPoint: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	c := schema.NewColumn(name, d, kind)
	if err := c.Validate(); err != nil {
		t.Fatal(err)
	}
	return &c
}

// Numbers returns so many rows as columns named a, b and so on, and the same
// columns ranked. They are numbers, but for the first ones if kinds are given.
func Numbers(rows int, row func() []float64, kinds ...table.Kind) (columns []table.Column, ranked []forest.Column) {
	for range rows {
		for j, v := range row() {
			if j == len(columns) {
				columns = append(columns, table.Column{Name: string(rune('a' + j)), Kind: table.Number})
			}
			columns[j].Values = append(columns[j].Values, v)
		}
	}
	for j, kind := range kinds {
		columns[j].Kind = kind
	}
	for _, c := range columns {
		ranked = append(ranked, forest.NewColumn(c.Values))
	}
	return columns, ranked
}
