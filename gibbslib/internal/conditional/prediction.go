package conditional

import (
	"context"
	"math"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A Prediction is the article's conditional: the answer of one of 100 fully
// grown trees, picked at random.
type Prediction struct {
	Forest *forest.Forest

	column    int
	scale     *Scale
	grid      population.Grid
	leafLevel []int32
}

// FitPrediction grows the forest.
func FitPrediction(ctx context.Context, t *Table, task Task) (p *Prediction, err error) {
	own := t.Scales[task.Column]
	p = &Prediction{column: task.Column, scale: own}
	p.Forest, err = task.grow(t.features, func() (*forest.Forest, error) {
		y, opts := own.Values, forest.Options{Trees: 100, Seed: task.Seed, Features: task.Predictors}
		if !own.Ordered() {
			y, opts.Task = own.levelsAsClasses(), forest.Classification
		}
		return fitOn(ctx, t.features, y, task.Rows, opts)
	})
	if err != nil {
		return nil, err
	}
	if own.Ordered() {
		p.grid = population.NewGrid(own.Ranked.Levels[own.First:], own.Round)
	}
	p.leafLevel = make([]int32, len(p.Forest.LeafValues()))
	levelOf := newLevelCache(own.Ranked)
	for leaf, v := range p.Forest.LeafValues() {
		switch {
		case own.Ordered() && !math.IsNaN(v):
			p.leafLevel[leaf] = levelOf(v)
		case v >= 0 && v < float64(len(own.Count)):
			p.leafLevel[leaf] = int32(v)
		default:
			return nil, errLeaves
		}
	}
	return p, nil
}

// newLevelCache returns column.Rank with a memory, as most leaves repeat a value.
func newLevelCache(column forest.Column) func(float64) int32 {
	var levels [1 << 12]int32
	return func(v float64) int32 {
		slot := &levels[rowhash.Add(0, v)%uint64(len(levels))]
		if column.Levels[*slot] != v {
			*slot = column.Rank(v)
		}
		return *slot
	}
}

// Draw implements sweep.Conditional.
func (p *Prediction) Draw(c *sweep.Chains, active []int32) {
	descend(p.Forest, c, active)
	for _, i := range active {
		level := p.leafLevel[c.Leaves[i]]
		v := p.scale.Ranked.Levels[level]
		if mean := p.Forest.LeafValues()[c.Leaves[i]]; p.scale.Ordered() && mean != v {
			v = p.grid.Round(mean)
		}
		c.Set(i, p.column, v, level)
	}
}

// Unread is a Prediction for a sweep whose result only trees will see. It
// leaves the values stale, and so halves the memory that a draw waits for.
type Unread struct{ *Prediction }

// Draw implements sweep.Conditional.
func (u Unread) Draw(c *sweep.Chains, active []int32) {
	descend(u.Forest, c, active)
	levels, stride, leaves, leafLevel := c.Levels[u.column:], c.Width+1, c.Leaves, u.leafLevel
	for _, i := range active {
		levels[int(i)*stride] = leafLevel[leaves[i]]
	}
}
