package table_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func TestTextAndParseAgree(t *testing.T) {
	for list, kind := range map[string]table.Kind{
		"1.234,50 €|12,00 €|NA":                        table.Number,
		"9007199254740993|123456789012345678901234567": table.Number,
		"31/01/2024|01/02/2024|":                       table.Date,
		"20240131|20231201":                            table.Date,
		"FALSE|TRUE|":                                  table.Category,
		"007|120|007":                                  table.Category,
		"DE|NA|FR|":                                    table.Category,
	} {
		cells := tabletest.Cells(list)
		c := tabletest.Column(t, "x", cells, table.Auto)
		for i, v := range c.Values {
			if got := c.Text(c.Round(v)); got != cells[i] || c.Kind != kind {
				t.Errorf("%q came back as the %v %q", cells[i], c.Kind, got)
			}
			if got, err := c.Parse(cells[i]); err != nil || got != v && !math.IsNaN(v) {
				t.Errorf("Parse(%q) = %v, %v, want %v", cells[i], got, err, v)
			}
		}
	}
}

func TestParseNamesWhatItRefuses(t *testing.T) {
	for cells, text := range map[string]string{"a|b|a": "zebra", "1|2": "3 cats", "2024-01-01|2024-01-02": "10:30"} {
		_, err := tabletest.Column(t, "x", tabletest.Cells(cells), table.Auto).Parse(text)
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("Parse(%q) gave %v", text, err)
		}
	}
}

func TestValidateRefusesDamage(t *testing.T) {
	for name, damage := range map[string]func(*table.Column){
		"kind":     func(c *table.Column) { c.Kind = 9 },
		"type":     func(c *table.Column) { c.Look.Type = "complex" },
		"index":    func(c *table.Column) { c.Values[0] = 2 },
		"negative": func(c *table.Column) { c.Values[0] = -1 },
		"padding":  func(c *table.Column) { c.Look.Number.MinDecimals = 1 << 30 },
		"decimals": func(c *table.Column) { c.Decimals = math.MinInt },
		"range":    func(c *table.Column) { c.Most = "5" },
		"repeats":  func(c *table.Column) { c.StandIn.Repeats = math.NaN() },
	} {
		c := tabletest.Column(t, "x", tabletest.Cells("a|b|a"), table.Auto)
		if damage(c); c.Validate() == nil {
			t.Errorf("a damaged %s passed", name)
		}
	}
}
