package table

import "testing"

func TestNoColumnOffersTheNearestNames(t *testing.T) {
	names := []string{"age", "wage", "body_mass_g", "total sulfur dioxide", "free sulfur dioxide", "Region"}
	for typed, want := range map[string]string{
		"body_mas_g": `the nearest is "body_mass_g"`,
		"REGION":     `the nearest is "Region"`,
		"Age":        `the nearest are "age" and "wage"`,
		"sulfur":     `the nearest are "total sulfur dioxide" and "free sulfur dioxide"`,
	} {
		if got, want := NoColumn(typed, names).Error(), `there is no column "`+typed+`"; `+want; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
