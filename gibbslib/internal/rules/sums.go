package rules

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// sums finds columns that are exact linear functions of others, or products of two.
func (f *finder) sums(ctx context.Context, varied []int) ([]Rule, error) {
	numbers := slices.DeleteFunc(slices.Clone(varied), func(j int) bool { return f.columns[j].Kind == table.Category })
	// Totals vary more than their parts, so they come last and get derived.
	rows := f.rows[:min(len(f.rows), 2000+len(numbers))]
	spread, gaps := make([]float64, len(f.columns)), make([]int, len(f.columns))
	for _, j := range numbers {
		values := slices.DeleteFunc(f.gather(j, rows), math.IsNaN)
		spread[j], gaps[j] = stat.PopVariance(values, nil), len(rows)-len(values)
	}
	products := f.triples(Rule{Kind: Product}, slices.DeleteFunc(slices.Clone(numbers), func(j int) bool {
		return len(f.present(j)) <= 2 // a flag times a column is often that column
	}), nil)
	for _, r := range products {
		spread[r.Target] = 0 // it is derived already, so a sum must derive another
	}
	bySpread := func(a, b int) int { return cmp.Compare(spread[a], spread[b]) }

	// Elimination needs rows without gaps, so it takes what columns it can.
	slices.SortStableFunc(numbers, func(a, b int) int { return gaps[a] - gaps[b] })
	gapless := 0
	for _, j := range numbers {
		filled := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(f.columns[j].Values[i]) })
		if gaps[j] > 0 && len(filled) < gapless+20 {
			break
		}
		rows, gapless = filled, gapless+1
	}
	// A rule that reads a column with gaps binds in fewer rows, so those come last.
	slices.SortStableFunc(numbers[:gapless], func(a, b int) int { return cmp.Or(gaps[a]-gaps[b], bySpread(a, b)) })
	found, err := f.eliminate(ctx, numbers[:gapless], rows)
	if found = append(products, found...); gapless < len(numbers) {
		// The columns left out can still be part of a plain sum of two.
		slices.SortStableFunc(numbers, bySpread)
		found = f.triples(Rule{Kind: Sum, Weights: []float64{1, 1}}, numbers, found)
	}
	return found, err
}

// triples adds to found the rules of a form that give one column from two others.
func (f *finder) triples(rule Rule, numbers []int, found []Rule) []Rule {
	const maxColumns = 100
	if len(numbers) > maxColumns {
		return found
	}
	row := make([]float64, len(f.columns))
	for _, rule.Target = range numbers {
		known := func(r Rule) bool { return r.Target == rule.Target }
		for n, a := range numbers {
			for _, b := range numbers[:n] {
				rule.Sources = []int{b, a}
				if a != rule.Target && b != rule.Target && !slices.ContainsFunc(found, known) && f.confirm(rule, row) {
					found = append(found, rule)
				}
			}
		}
	}
	return found
}

func (f *finder) gather(j int, rows []int) []float64 {
	values := make([]float64, len(rows))
	for n, i := range rows {
		values[n] = f.columns[j].Values[i]
	}
	return values
}

// eliminate runs Gram-Schmidt over the columns. One that leaves no residue is
// a linear function of those before it.
func (f *finder) eliminate(ctx context.Context, numbers, rows []int) (found []Rule, err error) {
	var basis, recipes [][]float64 // recipes[k] weighs the free columns to give basis[k]
	var free []int
	var norms []float64
	for _, j := range numbers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		residue := f.gather(j, rows)
		floats.AddConst(-stat.Mean(residue, nil), residue)
		norm, weights := floats.Norm(residue, 2), make([]float64, len(free), len(free)+1)
		for k, direction := range basis {
			along := floats.Dot(residue, direction)
			floats.AddScaled(residue, -along, direction)
			floats.AddScaled(weights[:k+1], along, recipes[k])
		}
		if left := floats.Norm(residue, 2); left > 1e-9*norm {
			floats.Scale(1/left, residue)
			floats.Scale(-1/left, weights)
			basis, recipes = append(basis, residue), append(recipes, append(weights, 1/left))
			free, norms = append(free, j), append(norms, norm)
			continue
		}
		rule := Rule{Kind: Sum, Target: j}
		for k, w := range weights {
			if math.Abs(w)*norms[k] > 1e-8*norm {
				rule.Sources, rule.Weights = append(rule.Sources, free[k]), append(rule.Weights, tidy(w, 6))
			}
		}
		if len(rule.Sources) == 0 {
			continue
		}
		row := f.row(rule, rows[0], make([]float64, len(f.columns)))
		if sum, slack := rule.sum(row); math.Abs(row[j]-sum) > slack {
			rule.Offset = tidy(row[j]-sum, 11)
		}
		if f.confirm(rule, row) {
			found = append(found, rule)
		}
	}
	return found, nil
}

// tidy rounds away the noise of elimination.
func tidy(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return v
}

// row fills in the cells of row i that the rule reads.
func (f *finder) row(rule Rule, i int, row []float64) []float64 {
	row[rule.Target] = f.columns[rule.Target].Values[i]
	for _, j := range rule.Sources {
		row[j] = f.columns[j].Values[i]
	}
	return row
}

// confirm checks a rule in every row and against chance, with row as scratch.
func (f *finder) confirm(rule Rule, row []float64) bool {
	target := f.columns[rule.Target].Values
	check := func(i, other int) (known, holds bool) {
		sum, slack := rule.sum(f.row(rule, i, row))
		return !math.IsNaN(sum + target[other]), math.Abs(sum-target[other]) <= slack
	}
	for _, i := range f.rows {
		if known, holds := check(i, i); known && !holds {
			return false
		}
	}
	return f.beyondChance(len(rule.Sources)+1, check)
}
