package declared

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

// sample returns a table of four rows.
func sample(t testing.TB) (columns []table.Column) {
	for _, c := range []struct {
		name  string
		kind  table.Kind
		cells string
	}{
		{"age", table.Number, "17|30|45|"},
		{"a", table.Number, "0.10|1000000.07|2.50|1.00"},
		{"b", table.Number, "0.20|0.01|2.50|3.00"},
		{"total", table.Number, "0.30|1000000.08|5.01|4.00"},
		{"smoker", table.Category, "yes|no|no|"},
		{"paid", table.Category, "TRUE|FALSE|TRUE|TRUE"},
		{"flag", table.Number, "0|1|1|0"},
		{"type", table.Category, "New York|Oslo|Rome|Oslo"},
		{"class", table.Category, "01|02|10|02"},
		{"date", table.Date, "2023-12-31|2024-01-01|2024-03-01|2024-06-01"},
		{"fu.date", table.Date, "2024-01-30|2024-02-01|2024-02-01|"},
		{"opens", table.Date, "08:30|09:00|17:45|12:00"},
		{"total sulfur dioxide", table.Number, "1|2|3|4"},
		{"capital-gain (k$)", table.Number, "5|0|0|7"},
		{"count", table.Number, "2|3|4|5"},
		{"2020", table.Number, "1|1|2|2"},
		{"id", table.Identifier, "p1|p2|p3|"},
	} {
		columns = append(columns, *tabletest.Column(t, c.name, tabletest.Cells(c.cells), c.kind))
	}
	return columns
}

func rowOf(columns []table.Column, i int) []float64 {
	return tabletest.Block(columns).Values[i*len(columns):][:len(columns)]
}

func TestRulesMeanWhatTheirAuthorsDo(t *testing.T) {
	columns := sample(t)
	for _, c := range [][2]string{ // a rule, and a mark for each row that keeps it
		{"age >= 18", ".xxx"},
		{"!(age < 18)", ".xxx"},
		{"18 <= age < 45", ".x.x"},
		{"age != nil", "xxx."},
		{"age == '' or smoker == 'no'", ".xxx"},
		{"age > 18 AND flag", ".xx."},
		{"age > 40 || count > 5", "..xx"},
		{"(age ?? 0) > 18", ".xx."},
		{"smoker == 'yes' ? age > 20 : age < 40", ".x.x"},
		{"age % 2 == 1", "x.xx"},
		{"age in 18..30", ".x.x"},
		{"count not in [2, 5]", ".xx."},
		{"-count < -3", "..xx"},
		{"total == a + b", "xx.x"},
		{"total - a - b == 0", "xx.x"},
		{"(total - a) * 100 <= b * 100", "xx.x"},
		{"sum([a, b]) >= total", "xx.x"},
		{"b % 0.05 == 0", "x.xx"},
		{"b == a / 0.333", "...x"},
		{"b == round(a * 2.04, 1)", "x..."},
		{"floor(total / 0.1) == 3", "x..."},
		{"count ** 2 > 10", "..xx"},
		{"smoker", "x..x"},
		{"smoker == false", ".xxx"},
		{"paid && !flag", "x..x"},
		{"paid == 'true'", "x.xx"},
		{"paid == (count > 2)", "..xx"},
		{"flag + paid <= 1", "xx.x"},
		{"type in ['New York', \"Rome\"]", "x.x."},
		{"lower(type) startsWith 'o'", ".x.x"},
		{"type matches `^\\w+$` && len(type) == 4", ".xxx"},
		{"split(type, ' ')[0] == 'New' || type[0:1] == 'R'", "x.x."},
		{"class == 2", ".x.x"},
		{"class == '2'", ".x.x"},
		{"class < 3", "xx.x"},
		{"fu.date >= date", "xx.x"},
		{"date >= '2024-01-01'", ".xxx"},
		{"date > date('2024-01-01')", "..xx"},
		{"date < 20240101", "x..."},
		{"fu.date - date <= 30", "x.xx"},
		{"abs(fu.date - date) < duration('720h')", "..xx"},
		{"(fu.date - date).Hours() == 720", "x..x"},
		{"int((fu.date - date) / 7) == 4", "xx.x"},
		{"fu.date == date + 31", ".x.x"},
		{"max(date, fu.date) < '2024-02-15'", "xx.x"},
		{"date.Year() == 2024 && date.Month() <= 3", ".xx."},
		{"date.Weekday() in [0, 6]", "x..x"},
		{"opens >= '09:00' && opens.Hour() < 17", ".x.x"},
		{"total sulfur dioxide > 2", "..xx"},
		{"capital-gain (k$) > 0", "x..x"},
		{"`2020` == 1 && $env['count'] < 2020", "xx.."},
		{"id != nil", "xxx."},
		{"mean([a, b]) > 1 && median([a, b, count]) < 4", ".xxx"},
		{"date.AddDate(0, 0, count + 28) == fu.date", "xx.x"},
		{"fu.date.Sub(date).Hours() > 720", ".x.x"},
		{"date.Add(duration('24h')).Format('2006') == '2024'", "xxxx"},
		{"age /* in years */ >= 18 // adults only", ".xxx"},
		{"type | lower() == 'oslo'", ".x.x"},
	} {
		rules, err := Parse(c[:1], columns)
		if err != nil {
			t.Error(err)
			continue
		}
		got := ""
		for i := range 4 {
			got += map[bool]string{true: "x", false: "."}[rules.Hold(rowOf(columns, i))]
		}
		if got != c[1] || rules[0].Broken(columns) != strings.Count(c[1], ".") {
			t.Errorf("%s: got %s and %d broken, want %s", c[0], got, rules[0].Broken(columns), c[1])
		}
	}
}

func TestAFaultyRuleSaysWhatIsWrong(t *testing.T) {
	columns := sample(t)
	for rule, want := range map[string]string{
		"agee > 1":                      `no column "agee"; the nearest is "age"`,
		"total sulfer dioxide > 1":      `the nearest is "total sulfur dioxide"`,
		"fu.dat > date":                 `the nearest is "fu.date"`,
		"`Count` > 1":                   `the nearest is "count"`,
		"age = 3":                       "compare with ==",
		"age > 3 => flag":               "!(A) || B",
		"age > 3 & flag":                "&& and ||",
		"age > 3 | flag":                "&& and ||",
		"age >":                         "unexpected",
		"age + 1":                       "a number where true or false is needed",
		"age":                           `column "age" is a number`,
		"smoker == 'Yes'":               `no label "Yes"`,
		"smoker == yes":                 `no column "yes"`,
		"type in ['Oslo', 'Rom']":       `no label "Rom"`,
		"class != 3":                    `no label "3"`,
		"type > 'Oslo'":                 "labels have no order",
		"type > 3":                      "holds labels",
		"age == 'old'":                  "holds numbers",
		"date > 'soon'":                 "holds dates",
		"date > 2024-01-01":             "holds dates",
		"date > age":                    "where a date is needed",
		"age > nil":                     "nil has no order",
		"'age' > 18":                    "backticks",
		"1 < 2":                         "names no column",
		"id != 'p1'":                    "identifier",
		"len(id) > 1":                   "identifier",
		"date < now()":                  "write a date",
		"len(repeat(type, 999999)) > 1": "cannot use repeat()",
		"all(1..999999, # < age)":       "cannot use all()",
		strings.Repeat("(", 20) + "age" + strings.Repeat(" in [1, 2] ? 1 : 2)", 20) + " > 0": "too long",
		"sqr(age) > 1":  "no function sqr",
		"max(age) < 90": "one row",
		"int(type) > 1": "int(",
	} {
		if _, err := Parse([]string{rule}, columns); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rule, err, want)
		}
	}
}

func TestDatesOnAPlacesClockMeanTheirInstants(t *testing.T) {
	var columns []table.Column
	// Berlin's clocks skip an hour in the first night, and repeat one in the second.
	for _, c := range [][2]string{
		{"start", "2024-03-30T22:00:00+01:00|2024-10-26T22:00:00+02:00|2024-06-01T22:00:00+02:00"},
		{"end", "2024-03-31T07:00:00+02:00|2024-10-27T05:00:00+01:00|2024-06-02T06:00:00+02:00"},
		{"next", "2024-03-31T22:00:00+02:00|2024-10-27T22:00:00+01:00|2024-06-02T22:00:00+02:00"},
	} {
		column := table.Column{Name: c[0], Kind: table.Date}
		column.Look.Date = spelling.DateStyle{Layout: "2006-01-02T15:04:05", Zone: "-07:00", Place: "Europe/Berlin"}
		for _, cell := range tabletest.Cells(c[1]) {
			v, _ := column.Look.Date.Parse(cell)
			column.Values = append(column.Values, v)
		}
		columns = append(columns, column)
	}
	for rule, broken := range map[string]int{
		"start.Hour() == 22":                        0,
		"end - start == duration('8h')":             0,
		"end.Sub(start).Hours() == 8":               0,
		"end == start + duration('8h')":             0,
		"end == start.Add(duration('8h'))":          0,
		"next == start + 1 && next - start == 1":    0,
		"next == start.AddDate(0, 0, 1)":            0,
		"start == date('2024-06-01T20:00:00Z')":     2,
		"start == '2024-06-01T20:00:00Z'":           2,
		"start.Equal(date('2024-06-01T20:00:00Z'))": 2,
	} {
		if rules, err := Parse([]string{rule}, columns); err != nil {
			t.Error(err)
		} else if got := rules[0].Broken(columns); got != broken {
			t.Errorf("%s: broken by %d rows, want %d", rule, got, broken)
		}
	}
}

func TestAsksTellsWhereRulesLeaveACellNoChoice(t *testing.T) {
	columns := sample(t)
	for rule, want := range map[string][2]bool{ // a blank age, and a value, for someone who does not smoke
		"age == nil || smoker":         {true, false},
		"!(age != nil && !smoker)":     {true, false},
		"(age != nil) == smoker":       {true, false},
		"smoker || age != nil":         {false, true},
		"(age ?? 0) > 18":              {false, true},
		"age > 99 || age == nil":       {false, false},
		"smoker == 'no' || age == nil": {false, false},
	} {
		rules, err := Parse([]string{rule}, columns)
		if err != nil {
			t.Fatal(err)
		}
		row := rowOf(columns, 1)
		if blank, value := rules.Asks(row, 0); [2]bool{blank, value} != want || row[0] != 30 {
			t.Errorf("%s: got %v and %v, and the cell is now %v", rule, blank, value, row[0])
		}
	}
}

func TestRestoreTakesALabelThatIsGone(t *testing.T) {
	columns := sample(t)
	rules, err := Restore([]string{"type in ['Oslo', 'Tiny']"}, columns)
	if err != nil || rules[0].Broken(columns) != 2 {
		t.Errorf("got %v, %v", rules, err)
	}
}

func TestMendWorksOutAFreeCell(t *testing.T) {
	columns := sample(t)
	names := table.Names(columns)
	for _, c := range []struct {
		rules, fixed, column string
		want                 float64
	}{
		{"total == a + b", "", "total", 5},
		{"total == a + b", "total a", "b", 2.51},
		{"a + b + total == 10", "", "total", 5},
		{"smoker == 'yes' || total == a * b / 3", "", "total", 2.08},
		{"total == -a / 1000", "", "total", 0},
		{"flag != 1 || count == 0", "", "count", 0},
		{"flag == 0 || count == 0", "", "count", 0},
		{"smoker == 'no' ? age == nil : age > 0", "", "age", math.NaN()},
		{"count == total * 2;total == a * b * 4", "", "count", 50},
	} {
		rules, err := Parse(strings.Split(c.rules, ";"), columns)
		if err != nil {
			t.Fatal(err)
		}
		row := rowOf(columns, 2)
		kept := rules.Mend(row, func(j int) bool { return !slices.Contains(strings.Fields(c.fixed), names[j]) })
		if got := row[slices.Index(names, c.column)]; !kept || fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: %s is %v, want %v", c.rules, c.column, got, c.want)
		}
	}
	for _, rule := range []string{"count == 2", "count == 2 || count == 3", "a + b == 1e9", "age < 40", "flag == 0 || age > 50", "fu.date == date + 1e15", "opens == opens + count / 100"} {
		rules, _ := Parse([]string{rule}, columns)
		if row := rowOf(columns, 2); rules.Mend(row, func(int) bool { return true }) || !slices.Equal(row, rowOf(columns, 2)) {
			t.Errorf("%s: the row became %v", rule, row)
		}
	}
}

// A rule in a model file may be anything.
func FuzzRestore(f *testing.F) {
	columns := sample(f)
	for _, rule := range []string{"total == a + b || type in ['Oslo']", "(fu.date - date).Hours() > max(age, 1) ? paid : nil", "lower(type)[1:] == smoker ?? 'x'"} {
		f.Add(rule)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := Restore([]string{text}, columns)
		for i := 0; i < 4 && err == nil; i++ {
			if row := rowOf(columns, i); rules.Mend(row, func(int) bool { return true }) != rules.Hold(row) {
				t.Errorf("Mend and Hold disagree on row %d", i)
			}
		}
	})
}
