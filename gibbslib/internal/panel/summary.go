package panel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Summary is a fixed column that sums up a changing one, as an order's total does its lines.
type Summary struct {
	Column, Of int
	way        way
}

type way struct {
	name string
	of   func(present []float64) float64
}

var ways = []way{
	{"sum", floats.Sum},
	{"highest", floats.Max},
	{"lowest", floats.Min},
	{"first", func(v []float64) float64 { return v[0] }},
	{"last", func(v []float64) float64 { return v[len(v)-1] }},
	{"mean", func(v []float64) float64 { return stat.Mean(v, nil) }},
}

// Describe states the summary in the table's own names.
func (s Summary) Describe(columns []table.Column) string {
	return columns[s.Column].Name + " = the " + s.way.name + " of a subject's " + columns[s.Of].Name
}

// from returns the summary of a subject's values, which it spoils, or NaN if all are missing.
func (s Summary) from(values []float64, columns []table.Column) float64 {
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return math.NaN()
	}
	return columns[s.Column].Round(s.way.of(values))
}

func (r *Recoding) findSummaries() {
	for f := range r.own {
	search:
		for j := 0; j < len(r.own) && r.IsFixed(f) && r.own[f].Ordered(); j++ {
			for k := 0; k < len(ways) && !r.IsFixed(j) && r.own[j].Kind == r.own[f].Kind; k++ {
				if s := (Summary{f, j, ways[k]}); r.bearsOut(s) {
					r.Summaries = append(r.Summaries, s)
					break search
				}
			}
		}
	}
}

// bearsOut reports whether all subjects but for a few slips keep a summary, and many would not keep another's.
func (r *Recoding) bearsOut(s Summary) bool {
	const times = 20 // subjects that speak for it, to each slip
	var values []float64
	stated, slips, telling := r.Heads[s.Column].Values, 0, 0
	for subject, rows := range r.Histories {
		values = values[:0]
		for _, i := range rows {
			values = append(values, r.own[s.Of].Values[i])
		}
		// A mean that lies halfway may have been rounded either way.
		slack := 1e-9 * math.Abs(stated[subject])
		if s.way.name == "mean" && r.own[s.Column].Decimals > 0 {
			slack += math.Pow10(-r.own[s.Column].Decimals)
		}
		apart := 0 // a column that nearly always equals the other is no summary of it
		for _, v := range values {
			apart += int(indicator(v != stated[subject]))
		}
		switch off := math.Abs(s.from(values, r.own) - stated[subject]); {
		case off > slack:
			if slips++; slips == population.Crowd {
				return false
			}
		case off <= slack && 4*apart >= len(rows) && stated[subject] != stated[(subject+len(stated)/2)%len(stated)]:
			telling++
		}
	}
	return telling >= beyondChance+times*slips
}

// Summarise works out the summaries in a head from the subject's rows, which lie one after another.
// One that the head lacks, or that the rows do not give, stays as it is.
func (r *Recoding) Summarise(head, rows []float64) {
	for _, s := range r.Summaries {
		var values []float64
		for at := s.Of; at < len(rows); at += len(r.own) {
			values = append(values, rows[at])
		}
		if v := s.from(values, r.own); !math.IsNaN(v + head[s.Column]) {
			head[s.Column] = v
		}
	}
}
