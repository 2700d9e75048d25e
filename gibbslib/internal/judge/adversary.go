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

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	keyed "github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	folds         = 5
	maxJudgedRows = 8000 // from each table
)

// A Contest is the outcome of an adversary's attempt to tell two tables apart.
type Contest struct {
	Accuracy float64
	Rows     int // how many independent rows the guesses are worth, from both tables together
	rounds   []round
}

// A round is one fold: an adversary, and the rows that it was not trained on.
// Those are real and synthetic by turns.
type round struct {
	model   *forest.Forest
	boosted bool
	test    [][]float64
	right   []float64 // by row: 1 if it was guessed
}

// Adversary cross-validates a random forest and boosted trees on equally many
// rows of each table, and returns the contest of the one that did better. A
// subject's rows are all in one fold, or it would know people and not fakes.
func Adversary(ctx context.Context, real, synthetic []table.Column, seed uint64) (Contest, error) {
	n := min(len(real[0].Values), len(synthetic[0].Values), maxJudgedRows)
	if n < folds {
		return Contest{}, fmt.Errorf("an adversary needs %d rows of each table, and one has %d", folds, n)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	sides, ends := fold([2][]table.Column{real, synthetic}, n, random)
	n = ends[len(ends)-1]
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
	played := len(ends) - 1
	rounds := make([]round, 2*played)
	err := parallel.Each(ctx, len(rounds), func(job int) (err error) {
		rounds[job], err = playFold(ctx, x, y, 2*ends[job%played], 2*ends[job%played+1], job >= played, seed)
		return err
	})
	if err != nil {
		return Contest{}, err
	}
	best, subjects := Contest{Accuracy: -1}, byTurns(sides)
	for kind := range slices.Chunk(rounds, played) {
		var right []float64
		for _, r := range kind {
			right = append(right, r.right...)
		}
		if accuracy := stat.Mean(right, nil); accuracy > best.Accuracy {
			best = Contest{accuracy, worth(right, 0.5, subjects), kind}
		}
	}
	return best, nil
}

// fold takes up to n rows of two tables, so that fold k is the rows from ends[k] to ends[k+1] of both.
func fold(tables [2][]table.Column, n int, random *rand.Rand) (sides [2][]table.Column, ends []int) {
	ends = []int{0}
	if tables[0][0].Subjects == nil && tables[1][0].Subjects == nil {
		for k := range folds {
			ends = append(ends, n*(k+1)/folds)
		}
		return [2][]table.Column{Pick(tables[0], n, random), Pick(tables[1], n, random)}, ends
	}
	var real, synthetic []int32
	a, b := dealFolds(tables[0][0], random), dealFolds(tables[1][0], random)
	for k := range folds {
		if size := min(len(a[k]), len(b[k]), maxJudgedRows/folds); size > 0 {
			real, synthetic = append(real, a[k][:size]...), append(synthetic, b[k][:size]...)
			ends = append(ends, len(real))
		}
	}
	return [2][]table.Column{table.Subset(tables[0], real), table.Subset(tables[1], synthetic)}, ends
}

// dealFolds gives each subject to the fold that has the fewest rows so far. A lone subject's
// rows have to be parted. The folds come out shuffled, and the largest first.
func dealFolds(c table.Column, random *rand.Rand) (dealt [folds][]int32) {
	if c.Subjects != nil && c.Subjects.Count == 1 {
		c.Subjects = nil
	}
	largestFirst := func(a, b []int32) int { return len(b) - len(a) }
	for _, rows := range shuffledSubjects(c, random) {
		dealt[folds-1] = append(dealt[folds-1], rows...)
		slices.SortStableFunc(dealt[:], largestFirst)
	}
	for _, rows := range dealt {
		shuffle(rows, random)
	}
	return dealt
}

// byTurns returns the subjects of two tables' rows, taken by turns.
func byTurns(sides [2][]table.Column) *table.Subjects {
	if sides[0][0].Subjects == nil && sides[1][0].Subjects == nil {
		return nil
	}
	owners := make([]int, 2*len(sides[0][0].Values))
	for i := range owners {
		owners[i] = 2*int(sides[i%2][0].Subjects.Owner(i/2)) + i%2
	}
	return table.NewSubjects(owners, nil)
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
	r.right = make([]float64, len(beliefs))
	for i, belief := range beliefs {
		if belief > 0.5 == (i%2 == 1) {
			r.right[i] = 1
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
	rows := keyed.Sequence(len(columns[0].Values))
	shuffle(rows, random)
	return table.Subset(columns, rows[:min(n, len(rows))])
}
