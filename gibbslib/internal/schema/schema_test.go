package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func TestWhatIsNoIdentifier(t *testing.T) {
	for kind, tests := range map[table.Kind]string{
		table.Number: "x:amount|charges:amount|x:weight|x:millions|x:count|cnt:count|education_num:small|x:epoch|x:long|x:years|x:grid|" +
			"number_of_patients:count|patient_age:small|account_balance:six digits|revenue:ten digits|phone:flag|has_id:flag|day:row|num_orders:small|" +
			"num_claim:small|login_attempts:small|household:small|room_no:small|age of patient:small|YearsWithCurrManager:small|CompanySizeNumber:weight|no of patient:count|turnover:six digits",
		table.Category: "x:words|country:words|product_name:two words|x:cities|x:labels|zip:zip|store_id:small|x:ranges|PhoneService:yes or no|" +
			"x:answers|Name:species|customer:yes or no|email:yes or no|product_id:labels|x:weeks|paid_by:payments|name of city:two words|code:tagged",
	} {
		for _, test := range tabletest.Cells(tests) {
			name, maker, _ := strings.Cut(test, ":")
			if c := tabletest.Column(t, name, tabletest.Generate(600, tabletest.Makers()[maker]), table.Auto); c.Kind != kind {
				t.Errorf("%s is a %v, want a %v", test, c.Kind, kind)
			}
		}
	}
}

func TestKindsCanBeOverridden(t *testing.T) {
	for maker, kind := range map[string]table.Kind{"row": table.Number, "padded": table.Number, "small": table.Category, "name": table.Category, "amount": table.Identifier, "cities": table.Identifier} {
		if c := tabletest.Column(t, "x", tabletest.Generate(600, tabletest.Makers()[maker]), kind); c.Kind != kind {
			t.Errorf("%s is a %v, want a %v", maker, c.Kind, kind)
		}
	}
}

func TestRoundKeepsThePrecision(t *testing.T) {
	many := func(format string, step float64) []string {
		return tabletest.Generate(100, func(i int) string { return fmt.Sprintf(format, float64(i*i+1)*step) })
	}
	for _, test := range []struct {
		cells     []string
		between   string
		nearestIs string
	}{
		{tabletest.Cells("1.50|2.25"), "1.999", "2.00"},
		{tabletest.Cells("-1|3"), "-0.2", "0"},
		{tabletest.Cells("1.5e-9|2.5e-3"), "7.777e-6", "7.8e-6"},
		{many("%.0f", 500), "1234", "1200"},
		{many("%.5g", 0.123456789), "123.456789", "123.46"},
		{append(many("%.1f", 0.1), "9.56666666666667"), "7.777", "7.8"},
		{tabletest.Cells("2024-01-01|2024-03-05"), "2024-02-01 13:00", "2024-02-02"},
		{tabletest.Cells("2024-01|2024-07"), "2024-02-25", "2024-03"},
		{tabletest.Cells("2024-01-01 10:01|2024-03-05 08:30"), "2024-02-01 13:00:45", "2024-02-01 13:01"},
	} {
		columns := []table.Column{*tabletest.Column(t, "x", test.cells, table.Auto)}
		schema.SetOddValuesApart(columns)
		c := &columns[0]
		v, err := c.Parse(test.between)
		if got := c.Text(c.Round(v)); err != nil || got != test.nearestIs {
			t.Errorf("%s rounds to %s (%v), want %s", test.between, got, err, test.nearestIs)
		}
	}
}
