package judge

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

const (
	maxSuspects    = 40  // columns that are tried: those that the trees split on most
	maxSuspectRows = 400 // of each fold
)

// Giveaways returns each column's share in the adversary's success: how much
// its belief in the right answer falls when real and synthetic rows trade that
// column. Counting splits instead would favour columns with many values.
func (c Contest) Giveaways(ctx context.Context) ([]float64, error) {
	splits := c.rounds[0].model.Importance()
	suspects, falls := make([]int, len(splits)), make([]float64, len(splits))
	for j := range suspects {
		suspects[j] = j
	}
	slices.SortStableFunc(suspects, func(a, b int) int { return cmp.Compare(splits[b], splits[a]) })
	for _, r := range c.rounds {
		before, err := r.beliefInTruth(ctx, -1)
		if err != nil {
			return nil, err
		}
		err = parallel.Each(ctx, min(len(suspects), maxSuspects), func(i int) error {
			after, err := r.beliefInTruth(ctx, suspects[i])
			falls[suspects[i]] += before - after
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for j := range falls {
		falls[j] = max(falls[j], 0)
	}
	floats.Scale(1/math.Max(floats.Sum(falls), tiny), falls)
	return falls, nil
}

// beliefInTruth sums, up to a constant, the adversary's belief in the right
// answers after each pair of rows has traded a column, if that is not -1.
func (r round) beliefInTruth(ctx context.Context, traded int) (sum float64, err error) {
	x := make([][]float64, len(r.test))
	for j, values := range r.test {
		x[j] = values[:min(len(values), maxSuspectRows)]
		if j == traded {
			x[j] = slices.Clone(x[j])
			for pair := range slices.Chunk(x[j], 2) {
				slices.Reverse(pair)
			}
		}
	}
	beliefs, err := r.beliefs(ctx, x)
	for pair := range slices.Chunk(beliefs, 2) {
		sum += pair[1] - pair[0]
	}
	return sum, err
}
