package judge

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const maxClasses = 20

// A Task is to predict one column of the holdout from its other columns.
type Task struct {
	Guess float64 // the score of always guessing the mean or the commonest label

	column int
	bins   Bins    // of a category
	unit   float64 // of a number: dividing by it keeps squares finite
	x      [][]float64
	y      []float64
}

// NewTask reports false if the column gives too little to predict.
func NewTask(holdout []table.Column, column int) (Task, bool) {
	t := Task{column: column, unit: math.SmallestNonzeroFloat64}
	if holdout[column].Kind == table.Category {
		t.bins = NewBins(holdout[column], maxClasses)
	}
	for _, v := range holdout[column].Values {
		if math.Abs(v) > t.unit {
			t.unit = math.Abs(v)
		}
	}
	t.x, t.y = t.examples(holdout)
	if len(t.x) == 0 || len(t.y) < 2*Handful || slices.Min(t.y) == slices.Max(t.y) {
		return t, false
	}
	if t.bins.Names != nil {
		t.Guess = floats.Max(Count(t.bins.Of(holdout[column].Values), len(t.bins.Names))) / float64(len(t.y))
	}
	return t, true
}

// examples returns the rows that have the target, and apart from them its values.
func (t Task) examples(columns []table.Column) (x [][]float64, y []float64) {
	target := slices.Clone(columns[t.column].Values)
	if t.bins.Names != nil {
		for i, bin := range t.bins.Of(target) {
			target[i] = float64(bin)
		}
	} else {
		for i := range target {
			target[i] = max(min(target[i]/t.unit, 1e9), -1e9)
		}
	}
	for j, c := range columns {
		if j == t.column {
			continue
		}
		var kept []float64
		for i, v := range c.Values {
			if !math.IsNaN(target[i]) {
				kept = append(kept, v)
			}
		}
		x = append(x, kept)
	}
	return x, slices.DeleteFunc(target, math.IsNaN)
}

// Score trains a forest on a table, and returns its accuracy on the holdout for
// a category, or else its R², though no less than -1.
func (t Task) Score(ctx context.Context, train []table.Column, seed uint64) (float64, error) {
	x, y := t.examples(train)
	if len(y) == 0 {
		return t.Guess, nil
	}
	features := make([]forest.Column, len(x))
	for j := range x {
		features[j] = forest.NewColumn(x[j])
	}
	opts := forest.Options{Trees: 24, MinLeaf: 3, Try: min(len(x)/2+1, 20), Seed: seed}
	if t.bins.Names != nil {
		opts.Task = forest.Classification
	}
	model, err := forest.Fit(ctx, features, y, opts)
	if err != nil {
		return 0, err
	}
	guesses, err := model.Predict(ctx, t.x)
	if err != nil {
		return 0, err
	}
	if t.bins.Names == nil {
		return max(stat.RSquaredFrom(guesses, t.y, nil), -1), nil
	}
	right := 0
	for i, guess := range guesses {
		if guess == t.y[i] {
			right++
		}
	}
	return float64(right) / float64(len(guesses)), nil
}
