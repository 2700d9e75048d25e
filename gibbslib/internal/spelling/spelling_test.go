package spelling_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func decode(t *testing.T, cells []string) spelling.Decoded {
	t.Helper()
	d, err := spelling.Decode("x", slices.Clone(cells), spelling.Any, spelling.Hints{DecimalPoint: true})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// spell rounds v to the precision of d, and writes it in the look of d.
func spell(d spelling.Decoded, v float64) string {
	switch {
	case math.IsNaN(v):
		return d.Look.Missing
	case d.As == spelling.Text:
		return d.Labels[int(v)]
	case d.As == spelling.Dates:
		p := spelling.DatePrecision(d.Values, d.Look.Date)
		return string(d.Look.Date.Append(nil, p.RoundDate(v, d.Look.Date.Offset)))
	}
	p := spelling.NumberPrecision(d.Values, d.Look.Number.Exponent != "")
	return string(d.Look.Number.Append(nil, p.RoundNumber(v), p.DecimalsOf(v)))
}

func TestCellsComeBackAsWritten(t *testing.T) {
	const jan31, day = 1706659200, 24 * 3600
	for _, test := range []struct {
		cells string
		as    spelling.Reading
		first float64
	}{
		{"27.9|33|-0.25|", spelling.Numbers, 27.9},
		{"1.50|540.00|NA", spelling.Numbers, 1.5},
		{"41.0|8.3252|?", spelling.Numbers, 41},
		{"1,5|22,25|N/A", spelling.Numbers, 1.5},
		{"1,234.50|12.00|-1,000,000.25", spelling.Numbers, 1234.5},
		{"1.234,50 €|12,00 €", spelling.Numbers, 1234.5},
		{"1\u00a0234,5|7", spelling.Numbers, 1234.5},
		{"-$1,200.00|$3.50", spelling.Numbers, -1200},
		{"(12.50)|3.00", spelling.Numbers, -12.5},
		{"12.5-|3", spelling.Numbers, -12.5},
		{"−12.5|3", spelling.Numbers, -12.5},
		{"+2|-3", spelling.Numbers, 2},
		{"12.5%|7%|-", spelling.Numbers, 12.5},
		{"70 kg|82.5 kg", spelling.Numbers, 70},
		{"1.5e-9|2.25e-7|3e4", spelling.Numbers, 1.5e-9},
		{"1.50E+03|2.00E-02", spelling.Numbers, 1500},
		{"1e-05|0.25|12", spelling.Numbers, 1e-5},
		{"0.1234567890123456|0.30000000000000004", spelling.Numbers, 0.1234567890123456},
		{"2024-01-31|2023-12-01|NA", spelling.Dates, jan31},
		{"31/01/2024|01/02/2024", spelling.Dates, jan31},
		{"1/31/2024 0:00|12/5/2024 14:30|11/15/2024 9:05", spelling.Dates, jan31},
		{"01/31/24 12:00 AM|02/01/24 03:15 PM", spelling.Dates, jan31},
		{"31.01.2024|01.02.2024", spelling.Dates, jan31},
		{"31-JAN-24|05-MAY-23", spelling.Dates, jan31},
		{"January 31, 2024|May 5, 2023", spelling.Dates, jan31},
		{"Wed, 31 Jan 2024 00:00:00 GMT|Thu, 01 Feb 2024 10:00:01 GMT", spelling.Dates, jan31},
		{"2024-01-31T05:30:00+05:30|2024-02-01T00:00:07+05:30", spelling.Dates, jan31},
		{"2024-01-31T00:00:00.250Z|2024-01-31T00:00:01.000Z", spelling.Dates, jan31 + 0.25},
		{"2024年1月31日|2024年12月5日", spelling.Dates, jan31},
		{"1970-02|2024-11", spelling.Dates, 31 * day},
		{"1899-12-31|1969-07-20", spelling.Dates, -2209075200},
		{"09:30|23:59", spelling.Dates, 9.5 * 3600},
		{"25:30:00|1:02:03|112:00:59", spelling.Dates, 25.5 * 3600},
		{"FALSE|TRUE|", spelling.Text, 0},
		{"007|120|007", spelling.Text, 0},
		{"1.2.10|1.3.11|1.2.10", spelling.Text, 0},
		{"5|5k|7k|5", spelling.Text, 0},
		{"None|Some|None|?", spelling.Text, 0},
		{"DE|NA|FR|", spelling.Text, 0},
	} {
		t.Run(test.cells, func(t *testing.T) {
			cells := tabletest.Cells(test.cells)
			d := decode(t, cells)
			if d.As != test.as || d.Values[0] != test.first {
				t.Fatalf("got reading %v, which starts with %v", d.As, d.Values[0])
			}
			for i, v := range d.Values {
				if got := spell(d, v); got != cells[i] {
					t.Errorf("%q came back as %q", cells[i], got)
				}
				parse := map[spelling.Reading]func(string) (float64, bool){spelling.Numbers: d.Look.Number.Parse, spelling.Dates: d.Look.Date.ParseAny}[d.As]
				if parse == nil || math.IsNaN(v) {
					continue
				}
				if got, ok := parse(cells[i]); !ok || got != v {
					t.Errorf("%q parses as %v, want %v", cells[i], got, v)
				}
			}
		})
	}
}

func TestNumbersArePaddedAsMostAre(t *testing.T) {
	for cells, want := range map[string]string{"3.50|4.00|3|1.25": "7.00", "3.50|4|3|1.5": "7", "3.0|4.0|3|1.50": "7.0"} {
		if got := spell(decode(t, tabletest.Cells(cells)), 7); got != want {
			t.Errorf("among %s, 7 is written as %s", cells, got)
		}
	}
}

func TestObservedNumbersSurvive(t *testing.T) {
	random := tabletest.Random()
	for range 500 {
		verb, digits, scale := "feg"[random.IntN(3)], random.IntN(18), math.Pow10(random.IntN(60)-35)
		cells := tabletest.Generate(30, func(int) string { return strconv.FormatFloat(random.NormFloat64()*scale, verb, digits, 64) })
		d := decode(t, cells)
		p := spelling.NumberPrecision(d.Values, d.Look.Number.Exponent != "")
		least, most := spelling.Bounds(d.Values)
		for i, v := range d.Values {
			want, _ := strconv.ParseFloat(cells[i], 64)
			if written, _ := strconv.ParseFloat(spell(d, v), 64); v != want || p.RoundNumber(v) != v || written != v {
				t.Fatalf("%s: read as %v, rounded to %v, written as %s", cells[i], v, p.RoundNumber(v), spell(d, v))
			}
			if r := p.RoundNumber(least + random.Float64()*(most-least)); r < least || r > most {
				t.Fatalf("%v is outside [%v, %v]", r, least, most)
			}
		}
	}
}

func TestNAIsNamibiaOnlyAmongCountries(t *testing.T) {
	for cells, isLabel := range map[string]bool{"DE|NA|ZA|FR": true, "EMEA|NA|APAC": true, "NY|TX|CA|NA|WA": false, "male|NA|female": false} {
		d := decode(t, tabletest.Cells(cells))
		if slices.Contains(d.Labels, "NA") != isLabel {
			t.Errorf("%s has labels %q", cells, d.Labels)
		}
	}
}
