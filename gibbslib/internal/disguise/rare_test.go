package disguise_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/disguise"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func withoutRareLabels(all ...*table.Column) (columns []table.Column) {
	for _, c := range all {
		columns = append(columns, *c)
	}
	disguise.RemoveRareLabels(columns)
	return columns
}

func TestRareLabelsGoAndRulesStay(t *testing.T) {
	for _, rareRows := range []int{4, 90} { // reassigned, and pooled
		const rows = 300
		city := tabletest.Generate(rows, func(i int) string {
			switch {
			case i < rareRows:
				return fmt.Sprint("secret", string(tabletest.Spell("aa", uint64(i/2))))
			case i%10 == 0:
				return ""
			}
			return tabletest.Cells("Lyon|Nice|Rome|Pisa")[i%4]
		})
		tax := tabletest.Generate(rows, func(i int) string {
			if i < rareRows {
				return tabletest.Cells("20|7")[i/2%2]
			}
			return tabletest.Cells("20|20|22|22")[i%4]
		})
		columns := withoutRareLabels(tabletest.Column(t, "city", city, table.Auto), tabletest.Column(t, "rate", tax, table.Auto))
		c := &columns[0]
		if c.Kind != table.Category || strings.Contains(fmt.Sprint(columns), "secret") || !strings.Contains(c.Note, "fewer than three") {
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
	c := withoutRareLabels(tabletest.Column(t, "x", tabletest.Cells("a|a|a|b|b|c|c|c|c"), table.Auto))[0]
	if !slices.Equal(c.Labels, []string{"a", "c"}) {
		t.Errorf("labels are %q", c.Labels)
	}
}

func TestARareWeekdayLeavesNoDateMislabelled(t *testing.T) {
	day := func(i int) time.Time { return time.Date(2024, 1, 7+7*i+i/19, 0, 0, 0, 0, time.UTC) } // Sundays, then a Monday
	columns := withoutRareLabels(
		tabletest.Column(t, "date", tabletest.Generate(20, func(i int) string { return day(i).Format(time.DateOnly) }), table.Auto),
		tabletest.Column(t, "weekday", tabletest.Generate(20, func(i int) string { return day(i).Weekday().String() }), table.Auto))
	for row, v := range columns[0].Values {
		if got := columns[1].Text(columns[1].Values[row]); got == "Monday" || (got == "Sunday") != (time.Unix(int64(v), 0).UTC().Weekday() == time.Sunday) {
			t.Errorf("%s is called %s", columns[0].Text(v), got)
		}
	}
}
