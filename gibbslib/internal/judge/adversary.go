// Package judge measures how well synthetic rows pass for real ones, and how
// near they lie to the training rows. Its tables come from frame.Align, without
// their identifier columns.
package judge

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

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
	Accuracy float64
	Rows     int // how many were judged, from both tables together
	rounds   []round
}

// A round is one fold: an adversary, and the rows that it was not trained on.
// Those are real and synthetic by turns.
type round struct {
	model   *forest.Forest
	boosted bool
	test    [][]float64
	right   int // guesses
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
	var rounds [2 * folds]round
	err := parallel.Each(ctx, len(rounds), func(job int) (err error) {
		fold := job % folds
		rounds[job], err = playFold(ctx, x, y, 2*(n*fold/folds), 2*(n*(fold+1)/folds), job >= folds, seed)
		return err
	})
	best := Contest{Accuracy: -1}
	for kind := range slices.Chunk(rounds[:], folds) {
		right := 0
		for _, r := range kind {
			right += r.right
		}
		if accuracy := float64(right) / float64(2*n); accuracy > best.Accuracy {
			best = Contest{accuracy, 2 * n, kind}
		}
	}
	return best, err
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
func playFold(ctx context.Context, x [][]float64, y []float64, from, to int, boosted bool, seed uint64) (r round, err error) {
	outside := func(v []float64) []float64 { return append(v[:from:from], v[to:]...) }
	train := make([]forest.Column, len(x))
	r = round{boosted: boosted, test: make([][]float64, len(x))}
	for j := range x {
		train[j], r.test[j] = forest.NewColumn(outside(x[j])), x[j][from:to]
	}
	if boosted {
		r.model, err = forest.Boost(ctx, train, outside(y), seed)
	} else {
		r.model, err = forest.Fit(ctx, train, outside(y), forest.Options{Try: int(math.Sqrt(float64(len(x)))), Seed: seed})
	}
	if err != nil {
		return r, err
	}
	beliefs, err := r.beliefs(ctx, r.test)
	for i, belief := range beliefs {
		if belief > 0.5 == (i%2 == 1) {
			r.right++
		}
	}
	return r, err
}

// beliefs returns how likely the adversary thinks each row is to be synthetic.
func (r round) beliefs(ctx context.Context, x [][]float64) ([]float64, error) {
	beliefs, err := r.model.Predict(ctx, x)
	if r.boosted {
		for i, logOdds := range beliefs {
			beliefs[i] = 1 / (1 + math.Exp(-logOdds))
		}
	}
	return beliefs, err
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
