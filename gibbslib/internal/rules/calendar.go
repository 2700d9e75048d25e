package rules

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// byMonths reads a draft as one date that is whole months after another, as the end of
// a contract is. It returns no rule unless the draft has two dates and such weights.
//
// The later date is then the result: the months between two dates would leave its day free.
func (f *finder) byMonths(d draft, rows []int) version {
	const near = 0.1 // of a month
	dates := slices.DeleteFunc(d.Columns(), func(j int) bool { return f.columns[j].Kind != table.Date })
	if len(dates) != 2 || !d.Linear() || len(rows) == 0 {
		return version{}
	}
	first, last := dates[0], dates[1]
	if f.columns[first].Values[rows[0]] > f.columns[last].Values[rows[0]] {
		first, last = last, first
	}
	terms, row := []Term{plain(-1, last), plain(1, first)}, make([]float64, len(f.columns))
	lead := d.Terms[slices.IndexFunc(d.Terms, func(t Term) bool { return t.power(last) != 0 })].Weight
	for _, t := range d.Terms {
		if months := -t.Weight / lead / month; len(t.Factors) > 0 && !slices.Contains(dates, t.Factors[0].Column) {
			if math.Abs(months-math.Round(months)) > near || math.Round(months) == 0 {
				return version{}
			}
			terms = append(terms, Term{math.Round(months) * month, t.Factors})
		}
	}
	r := f.newEquation(last, terms)
	r.Part, r.Rounding = Anniversary, Nearest
	if months := math.Round((f.row(r, rows[0], row)[last] - r.Solve(row, last)) / month); months != 0 {
		r.Terms = append(r.Terms, Term{Weight: months * month})
	}
	if len(r.Terms) == 2 {
		return version{}
	}
	return f.try(r, rows)
}
