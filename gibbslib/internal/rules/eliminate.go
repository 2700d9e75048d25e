package rules

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// eliminate drafts sums of any length: a column that those before it leave no residue of.
func (f *finder) eliminate(ctx context.Context, blankIsZero bool) (drafts []draft, err error) {
	const spareRows = 10
	cells := func(j int, rows []int) []float64 {
		values := f.instants(j, rows)
		for n, v := range values {
			if blankIsZero && math.IsNaN(v) && f.columns[j].Kind == table.Number {
				values[n] = 0
			}
		}
		return values
	}
	// It needs rows without gaps, so it takes what columns it can.
	gaps, spread := make([]int, len(f.columns)), make([]float64, len(f.columns))
	for _, j := range f.numbers {
		values := slices.DeleteFunc(cells(j, f.pool), math.IsNaN)
		spread[j], gaps[j] = stat.PopVariance(values, nil), len(f.pool)-len(values)
	}
	// Totals vary more than their parts, and are not left blank for 0. They come last and get derived.
	place := func(j int) int {
		if blankIsZero && gaps[j] == 0 && f.scales[j].gappy {
			return -1
		}
		return gaps[j]
	}
	numbers, rows := slices.Clone(f.numbers), f.pool
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Or(place(a)-place(b), cmp.Compare(spread[a], spread[b])) })
	for n, j := range numbers {
		if gaps[j] == 0 {
			continue
		}
		filled := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(f.columns[j].Values[i]) })
		if len(filled) < n+spareRows {
			numbers = numbers[:n]
			break
		}
		rows = filled
	}
	// A context goes first, so that what holds within it is not mixed into the sums of drawn columns.
	drawn := slices.DeleteFunc(slices.Clone(numbers), func(j int) bool { return f.columns[j].Supplied() })
	numbers = append(slices.DeleteFunc(numbers, func(j int) bool { return !f.columns[j].Supplied() }), drawn...)
	// A column that is near a sum of others stays out of the basis, and could hide an exact sum that it is part of.
	columns := func(j int) []float64 { return cells(j, rows) }
	drafts, rounded, err := f.draftSums(ctx, numbers, rows, blankIsZero, columns, spread)
	if rounded && err == nil {
		var exact []draft
		exact, _, err = f.draftSums(ctx, numbers, rows, blankIsZero, columns, make([]float64, len(spread)))
		drafts = append(drafts, exact...)
	}
	return drafts, err
}

// draftSums takes a column for a rounded sum if its residue is small beside the root of its spread, and reports whether it took any.
func (f *finder) draftSums(ctx context.Context, numbers, rows []int, blankIsZero bool, cells func(j int) []float64, spread []float64) (drafts []draft, rounded bool, err error) {
	var b basis
	b.add(slices.Repeat([]float64{1}, len(rows)))
	terms := []Term{{}}
	for _, j := range numbers {
		if err := ctx.Err(); err != nil || len(terms)+2 >= len(rows) {
			return drafts, rounded, err
		}
		residue := cells(j)
		size, weights := length(residue), b.reduce(residue)
		d := draft{rows: rows, noise: max(length(residue)/math.Sqrt(float64(len(rows)-len(terms))), 1e-14*size)}
		if exact := length(residue) <= 1e-11*size; exact || d.noise < tight*math.Sqrt(spread[j]) {
			needed := []Term{plain(-1, j)}
			for k, t := range terms {
				if k == 0 || math.Abs(weights[k]) > math.Sqrt(worthATerm)*d.noise*b.standardError(k) {
					needed = append(needed, Term{weights[k], t.Factors})
				}
			}
			if exact {
				refit(needed[1:], cells(j), cells)
			}
			if d.Rule = f.newDraft(j, needed); len(d.Sources) == 0 {
				continue
			}
			if d.blankIsZero = blankIsZero; f.couldBeRounding(d) {
				drafts, rounded, exact = append(drafts, d), rounded || !exact, true
			}
			if exact {
				continue
			}
		}
		b.extend(residue, weights)
		terms = append(terms, plain(0, j))
	}
	return drafts, rounded, nil
}

// refit weighs a constant and some columns by themselves. Near twins in the basis blur the weights that it gives.
func refit(terms []Term, y []float64, cells func(j int) []float64) {
	ones := slices.Repeat([]float64{1}, len(y))
	xs := [][]float64{ones}
	for _, t := range terms[1:] {
		xs = append(xs, cells(t.Factors[0].Column))
	}
	if at, ok := regress(y, xs, ones); ok {
		for k, weight := range at.weights {
			terms[k].Weight = weight
		}
	}
}
