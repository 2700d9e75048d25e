package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestRareLabelsGoAndRulesStay(t *testing.T) {
	for _, rareRows := range []int{4, 90} { // reassigned, and pooled
		const rows = 300
		city := generate(rows, func(i int) string {
			switch {
			case i < rareRows:
				return fmt.Sprint("secret", string(fillOnly("aa", uint64(i/2))))
			case i%10 == 0:
				return ""
			}
			return cellsOf("Lyon|Nice|Rome|Pisa")[i%4]
		})
		tax := generate(rows, func(i int) string {
			if i < rareRows {
				return cellsOf("20|7")[i/2%2]
			}
			return cellsOf("20|20|22|22")[i%4]
		})
		columns := mustColumns(t, Options{}, textSeries("city", city), textSeries("rate", tax))
		c := &columns[0]
		if c.Kind != Category || strings.Contains(fmt.Sprint(columns), "secret") || !strings.Contains(c.Note, "fewer than three") {
			t.Fatalf("%d rare rows: %v %q %q", rareRows, c.Kind, c.Labels, c.Note)
		}
		rates := map[float64]float64{}
		for row, v := range c.Values {
			if math.IsNaN(v) != (city[row] == "") || row >= rareRows && c.Text(v) != city[row] {
				t.Fatalf("row %d changed from %q to %q", row, city[row], c.Text(v))
			}
			if rate, ok := rates[v]; ok && rate != columns[1].Values[row] {
				t.Fatalf("%s no longer determines the rate", c.Text(v))
			}
			rates[v] = columns[1].Values[row]
		}
	}
}

func TestThreeRowsKeepALabel(t *testing.T) {
	c := mustColumn(t, "x", cellsOf("a|a|a|b|b|c|c|c|c"), Options{})
	if !slices.Equal(c.Labels, []string{"a", "c"}) {
		t.Errorf("labels are %q", c.Labels)
	}
}

func TestARareWeekdayLeavesNoDateMislabelled(t *testing.T) {
	day := func(i int) time.Time { return time.Date(2024, 1, 7+7*i+i/19, 0, 0, 0, 0, time.UTC) } // Sundays, then a Monday
	columns := mustColumns(t, Options{},
		textSeries("date", generate(20, func(i int) string { return day(i).Format(time.DateOnly) })),
		textSeries("weekday", generate(20, func(i int) string { return day(i).Weekday().String() })))
	for row, v := range columns[0].Values {
		if got := columns[1].Text(columns[1].Values[row]); got == "Monday" || (got == "Sunday") != (time.Unix(int64(v), 0).UTC().Weekday() == time.Sunday) {
			t.Errorf("%s is called %s", columns[0].Text(v), got)
		}
	}
}
