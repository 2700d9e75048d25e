// Package judge measures how well synthetic rows pass for real ones, and how
// near they lie to the training rows. Its tables come from table.Align, without
// their identifier columns.
package judge

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	folds         = 5
	maxJudgedRows = 8000 // from each table
)

// A Contest is the outcome of an adversary's attempt to tell two tables apart.
type Contest struct {
	Accuracy   float64
	Rows       int       // how many were judged, from both tables together
	Importance []float64 // each column's share of the winning adversary's splits
}

// Adversary cross-validates a random forest and boosted trees on equally many
// rows of each table, and returns the contest of the one that did better.
func Adversary(ctx context.Context, real, synthetic []table.Column, seed uint64) (Contest, error) {
	n := min(len(real[0].Values), len(synthetic[0].Values), maxJudgedRows)
	if n < folds {
		return Contest{}, fmt.Errorf("an adversary needs %d rows of each table, and one has %d", folds, n)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	sides := [2][]table.Column{Pick(real, n, random), Pick(synthetic, n, random)}
	x, y := make([][]float64, len(real)), make([]float64, 2*n)
	for j := range x {
		x[j] = make([]float64, 2*n)
		for i := range y {
			x[j][i], y[i] = sides[i%2][j].Values[i/2], float64(i%2)
		}
		if real[j].Kind == table.Category {
			renumber(x[j], len(real[j].Labels), random)
		}
	}
	var results [2 * folds]Contest
	err := parallel.Each(ctx, len(results), func(job int) (err error) {
		fold := job % folds
		results[job], err = playFold(ctx, x, y, 2*(n*fold/folds), 2*(n*(fold+1)/folds), job >= folds, seed)
		return err
	})
	if err != nil {
		return Contest{}, err
	}
	var best Contest
	for kind := range 2 {
		sum := Contest{Rows: 2 * n, Importance: make([]float64, len(x))}
		for _, r := range results[kind*folds:][:folds] {
			sum.Accuracy += r.Accuracy * float64(r.Rows) / float64(2*n)
			for j, share := range r.Importance {
				sum.Importance[j] += share / folds
			}
		}
		if kind == 0 || sum.Accuracy > best.Accuracy {
			best = sum
		}
	}
	return best, nil
}

// renumber orders labels from common to rare, and equals at random. Their first
// numbers would give away which table a label was first seen in.
func renumber(values []float64, labels int, random *rand.Rand) {
	counts := make([]float64, labels)
	for _, v := range values {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	ties := random.Perm(labels)
	for i, v := range values {
		if !math.IsNaN(v) {
			values[i] = float64(ties[int(v)]) - counts[int(v)]*float64(labels)
		}
	}
}

// playFold trains on the rows outside [from, to) and guesses those inside.
func playFold(ctx context.Context, x [][]float64, y []float64, from, to int, boosted bool, seed uint64) (Contest, error) {
	outside := func(v []float64) []float64 { return append(v[:from:from], v[to:]...) }
	train, test := make([]forest.Column, len(x)), make([][]float64, len(x))
	for j := range x {
		train[j], test[j] = forest.NewColumn(outside(x[j])), x[j][from:to]
	}
	var model *forest.Forest
	var err error
	border := 0.5
	if boosted {
		model, err = forest.Boost(ctx, train, outside(y), seed)
		border = 0
	} else {
		model, err = forest.Fit(ctx, train, outside(y), forest.Options{Try: int(math.Sqrt(float64(len(x)))), Seed: seed})
	}
	if err != nil {
		return Contest{}, err
	}
	guesses, err := model.Predict(ctx, test)
	result := Contest{Rows: to - from, Importance: model.Importance()}
	for i, guess := range guesses {
		if guess > border == (y[from+i] == 1) {
			result.Accuracy += 1 / float64(result.Rows)
		}
	}
	total := math.SmallestNonzeroFloat64
	for _, gain := range result.Importance {
		total += gain
	}
	for j := range result.Importance {
		result.Importance[j] /= total
	}
	return result, err
}

// Pick returns n rows of a table, or all if it has fewer, in random order.
func Pick(columns []table.Column, n int, random *rand.Rand) []table.Column {
	rows := random.Perm(len(columns[0].Values))
	rows = rows[:min(n, len(rows))]
	picked := make([]table.Column, len(columns))
	for j, c := range columns {
		picked[j] = c
		picked[j].Values = make([]float64, len(rows))
		for i, row := range rows {
			picked[j].Values[i] = c.Values[row]
		}
	}
	return picked
}
