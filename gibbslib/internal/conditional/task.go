package conditional

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A Task asks for the conditional of a column.
type Task struct {
	Column     int
	Predictors []int
	Rows       []int32 // to learn from
	Seed       uint64
	// Trees, if set, is the forest that the same task gave before, encoded.
	// It spares growing it again.
	Trees []byte
}

// grow returns the task's forest on the features x.
func (task Task) grow(x []forest.Column, fit func() (*forest.Forest, error)) (*forest.Forest, error) {
	if task.Trees != nil {
		return forest.Decode(task.Trees, x)
	}
	return fit()
}

// descend finds each active chain's leaf in a random tree.
func descend(f *forest.Forest, c *sweep.Chains, active []int32) {
	trees, streams, leaves := f.Trees(), c.Streams, c.Leaves
	for _, i := range active {
		leaves[i] = int32(streams[i].Below(trees))
	}
	f.Descend(c.Levels, c.Width+1, active, leaves)
}

// fitOn grows a forest on some rows only.
func fitOn(ctx context.Context, x []forest.Column, y []float64, rows []int32, opts forest.Options) (*forest.Forest, error) {
	if len(rows) == len(y) {
		return forest.Fit(ctx, x, y, opts)
	}
	some, kept := make([]forest.Column, len(x)), make([]float64, len(rows))
	for n, row := range rows {
		kept[n] = y[row]
	}
	for f := range x {
		some[f].Levels = x[f].Levels
	}
	for _, f := range opts.Features {
		some[f].Ranks = make([]int32, len(rows))
		for n, row := range rows {
			some[f].Ranks[n] = x[f].Ranks[row]
		}
	}
	return forest.Fit(ctx, some, kept, opts)
}

// screen keeps a wide table's cost linear in its columns. It keeps the trend's
// partners, and the features that a small trial forest found most useful.
func (t *Table) screen(ctx context.Context, y []float64, rows []int32, opts forest.Options, partners []int) ([]int, error) {
	const enough, mostPartners = 28, 16
	if len(opts.Features) <= enough {
		return opts.Features, nil
	}
	rows = random.Thin(rows, min(max(300_000/len(opts.Features), 400), 2000))
	opts.Trees, opts.MinLeaf = 2, 1+len(rows)/50
	trial, err := fitOn(ctx, t.features, y, rows, opts)
	if err != nil {
		return nil, err
	}
	gains, partners := trial.Importance(), partners[:min(len(partners), mostPartners)]
	others := slices.DeleteFunc(slices.Clone(opts.Features), func(f int) bool { return slices.Contains(partners, f) })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	return append(others[:enough-len(partners)], partners...), nil
}

var errLeaves = errors.New("the trees do not match the table")
