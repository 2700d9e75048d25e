package forest

import (
	"context"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// batch is how many rows descend together.
const batch = 256

// Descend sends many rows down one tree each. For each i in rows, the row has
// the ranks ranks[i*stride:], one a column, and at[i] is its tree. On return
// at[i] is the leaf that the row reached, numbered across the forest.
//
// One row's descent waits on memory at every level and mispredicts half its
// branches. Moving a batch down together, without branches, avoids both.
func (f *Forest) Descend(ranks []int32, stride int, rows, at []int32) {
	var all [batch]walker
	for part := range slices.Chunk(rows, batch) {
		walkers := all[:len(part)]
		for k, i := range part {
			walkers[k] = walker{node: uint32(f.roots[at[i]]), row: uint32(i)}
		}
		for levels := firstLevels; len(walkers) > 0; levels = laterLevels {
			for range levels {
				advance(f.nodes, ranks, uint32(stride), walkers)
			}
			walkers = dropArrived(f.nodes, walkers, at)
		}
	}
}

// Few leaves lie near the root, so rows go this far before any is checked.
const firstLevels, laterLevels = 8, 3

type walker struct{ node, row uint32 }

// advance is kept out of line so that its loop has the registers to itself.
//
//go:noinline
func advance(nodes []node, ranks []int32, stride uint32, walkers []walker) {
	for k := range walkers {
		w := walkers[k]
		n := nodes[w.node]
		walkers[k].node = w.node + n.step(ranks[w.row*stride+n.column()])
	}
}

// dropArrived notes the leaves that walkers stand on, and returns the others.
func dropArrived(nodes []node, walkers []walker, leaves []int32) []walker {
	kept := 0
	for _, w := range walkers {
		n := nodes[w.node]
		leaves[w.row] = n.leaf()
		walkers[kept] = w
		kept += int(^n >> 63)
	}
	return walkers[:kept]
}

// Predict returns a prediction for each row of x, which lists the same columns
// as the forest was fitted on: the trees' mean, or their commonest class.
func (f *Forest) Predict(ctx context.Context, x [][]float64) ([]float64, error) {
	if len(x) != len(f.columns) || len(x) == 0 {
		return nil, fmt.Errorf("forest: got %d columns to predict from, and was fitted on %d", len(x), len(f.columns))
	}
	rows := len(x[0])
	if j := slices.IndexFunc(x, func(c []float64) bool { return len(c) != rows }); j >= 0 {
		return nil, fmt.Errorf("forest: column %d has %d rows and column 0 has %d", j, len(x[j]), rows)
	}
	const chunk = 4 * batch
	predictions := make([]float64, rows)
	err := parallel.Each(ctx, (rows+chunk-1)/chunk, func(c int) error {
		out := predictions[c*chunk : min((c+1)*chunk, rows)]
		ranks := make([]int32, len(out)*len(x))
		for j, column := range f.columns {
			for i := range out {
				ranks[i*len(x)+j] = column.Rank(x[j][c*chunk+i])
			}
		}
		trees := f.Trees()
		every, at, votes := make([]int32, len(out)), make([]int32, len(out)), make([]float64, len(out)*trees)
		for t := range trees {
			for i := range at {
				every[i], at[i] = int32(i), int32(t)
			}
			f.Descend(ranks, len(x), every, at)
			for i, leaf := range at {
				votes[i*trees+t] = f.values[leaf]
			}
		}
		for i := range out {
			out[i] = f.combine(votes[i*trees : (i+1)*trees])
		}
		return nil
	})
	return predictions, err
}

// PredictRow is Predict for one row, which holds a value for every column.
func (f *Forest) PredictRow(row []float64) float64 {
	ranks, votes := make([]int32, len(f.columns)), make([]float64, f.Trees())
	for j, column := range f.columns {
		ranks[j] = column.Rank(row[j])
	}
	for t := range votes {
		at := []int32{int32(t)}
		f.Descend(ranks, 0, []int32{0}, at)
		votes[t] = f.values[at[0]]
	}
	return f.combine(votes)
}

func (f *Forest) combine(votes []float64) float64 {
	if f.task == Classification {
		slices.Sort(votes)
		winner, most := votes[0], 0
		for i := range votes {
			if votes[i-most] == votes[i] {
				winner, most = votes[i], most+1
			}
		}
		return winner
	}
	sum := 0.0
	for _, v := range votes {
		sum += v
	}
	if f.task == boosting {
		return sum
	}
	return sum / float64(len(votes))
}
