package forest

import (
	"context"
	"math"
)

// Boost fits gradient-boosted trees that tell class 1 in y from class 0, and
// predict the log odds of class 1. It runs on one core, with 200 trees of depth
// 6 at a learning rate of 0.1.
func Boost(ctx context.Context, x []Column, y []float64, seed uint64) (*Forest, error) {
	const rounds, depth, rate = 200, 6, 0.1
	all := make([]int32, len(y))
	for i := range all {
		all[i] = int32(i)
	}
	opts := Options{MinLeaf: 5, Seed: seed, Rows: func(int) []int32 { return all }}
	data, err := newTrainingSet(x, y, opts)
	if err != nil {
		return nil, err
	}
	odds, chance, residual := make([]float64, len(y)), make([]float64, len(y)), make([]float64, len(y))
	g := newGrower(data, residual, opts)
	g.maxDepth, g.maxVoice = depth, wideWeight
	g.onLeaf = func(rows []sample) float64 {
		gradient, curvature := 0.0, 1.0 // the 1 shrinks small leaves
		for _, s := range rows {
			gradient += s.y
			curvature += chance[s.row] * (1 - chance[s.row])
		}
		step := rate * gradient / curvature
		for _, s := range rows {
			odds[s.row] += step
		}
		return step
	}
	trees := make([]tree, rounds)
	for t := range trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range y {
			chance[i] = 1 / (1 + math.Exp(-odds[i]))
			residual[i] = y[i] - chance[i]
		}
		trees[t] = g.grow(t)
	}
	return join(boosting, x, trees)
}
