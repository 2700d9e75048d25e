// Package forest grows regression and classification forests on plain columns.
//
// Columns are ranked once, with [NewColumn], and any number of forests share
// that work. Trees grow on all cores, and the result does not depend on how
// many there are.
package forest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// A Task says what a split should separate, and so what a leaf predicts.
type Task uint8

const (
	// Regression separates means. A leaf predicts the mean of its rows.
	Regression Task = iota
	// Classification separates classes, which are numbered from 0, by Gini
	// impurity. A leaf predicts its commonest class.
	Classification
	// Distribution separates spreads and shapes as well as means, and suits
	// targets that are ranks. A leaf predicts the mean of its rows.
	Distribution
	// boosting sums its trees' predictions, which are log odds.
	boosting
)

// Options shape a forest. The zero value is 100 fully grown regression trees,
// each on a bootstrap sample, trying every column at every split.
type Options struct {
	Task     Task
	Trees    int
	MinLeaf  int    // fewest rows in a leaf; a row drawn twice counts twice
	Try      int    // how many columns, picked at random, compete for a split
	Features []int  // the columns to split on; nil means all
	Seed     uint64 // fixes every random choice
	// Evidence stops a small node from splitting on noise: the split's
	// likelihood-ratio statistic must reach it. At 0 any split will do.
	Evidence float64
	// Groups, if set, numbers each row's group, such as its person. MinLeaf then counts groups.
	Groups []int32
	// Rows, if set, replaces the bootstrap: it lists the distinct rows that a
	// tree grows on. It is called from several goroutines.
	Rows func(tree int) []int32
}

// A Forest is a set of trees. It is safe for concurrent use.
type Forest struct {
	task       Task
	columns    []Column // levels only
	nodes      []node   // all trees, one after another
	roots      []int32
	values     []float64 // by leaf
	importance []float64 // by column
}

// Fit grows a forest that predicts y from the columns x.
func Fit(ctx context.Context, x []Column, y []float64, opts Options) (*Forest, error) {
	data, err := newTrainingSet(x, y, opts)
	if err != nil {
		return nil, err
	}
	trees := make([]tree, cmp.Or(opts.Trees, 100))
	err = parallel.Workers(ctx, len(trees), func() func(int) error {
		g := newGrower(data, y, opts)
		return func(t int) error {
			trees[t] = g.grow(t)
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return join(opts.Task, x, trees)
}

// A trainingSet holds the usable columns' ranks row by row, so that a small
// node finds each of its rows in one cache line.
type trainingSet struct {
	ranks   []int32
	spans   []span // one a usable column, over all rows
	columns []int  // which of the caller's columns those are
	width   int    // how many columns the caller has
	classes int
}

func newTrainingSet(x []Column, y []float64, opts Options) (*trainingSet, error) {
	switch {
	case len(y) == 0:
		return nil, errors.New("forest: no rows to learn from")
	case len(x) > maxColumns || len(y) > maxRows:
		return nil, fmt.Errorf("forest: %d rows of %d columns; the limits are %d and %d", len(y), len(x), maxRows, maxColumns)
	case opts.Groups != nil && len(opts.Groups) != len(y):
		return nil, fmt.Errorf("forest: %d rows have a group, and %d a target", len(opts.Groups), len(y))
	case opts.Trees < 0 || opts.MinLeaf < 0 || opts.Try < 0 || opts.Task > Distribution:
		return nil, errors.New("forest: the options hold a negative count or an unknown task")
	}
	data := &trainingSet{width: len(x)}
	for i, v := range y {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("forest: the target is %v in row %d", v, i)
		}
		if opts.Task == Classification {
			if v < 0 || v > maxRows || v != math.Trunc(v) {
				return nil, fmt.Errorf("forest: the class in row %d is %v; number classes from 0", i, v)
			}
			data.classes = max(data.classes, int(v)+1)
		}
	}
	if j := slices.IndexFunc(opts.Features, func(j int) bool { return j < 0 || j >= len(x) }); j >= 0 {
		return nil, fmt.Errorf("forest: feature %d is not among the %d columns", opts.Features[j], len(x))
	}
	for j, c := range x {
		if opts.Features != nil && !slices.Contains(opts.Features, j) {
			continue
		}
		if len(c.Ranks) != len(y) {
			return nil, fmt.Errorf("forest: column %d has %d rows and the target has %d", j, len(c.Ranks), len(y))
		}
		if len(c.Levels) > 1 {
			data.spans = append(data.spans, span{int32(len(data.columns)), 0, int32(len(c.Levels) - 1)})
			data.columns = append(data.columns, j)
		}
	}
	stride := len(data.columns)
	data.ranks = make([]int32, len(y)*stride)
	for k, j := range data.columns {
		for i, rank := range x[j].Ranks {
			data.ranks[i*stride+k] = rank
		}
	}
	return data, nil
}

// join lays trees end to end and numbers their leaves across the forest.
func join(task Task, x []Column, trees []tree) (*Forest, error) {
	nodes := 0
	for _, t := range trees {
		nodes += len(t.nodes)
	}
	if nodes >= 2*maxLeaves {
		return nil, fmt.Errorf("forest: more than %d leaves; use fewer trees or larger leaves", maxLeaves)
	}
	f := &Forest{task: task, importance: make([]float64, len(x))}
	for _, c := range x {
		f.columns = append(f.columns, Column{Levels: c.Levels})
	}
	f.nodes = make([]node, 0, nodes)
	f.values = make([]float64, 0, (nodes+len(trees))/2)
	for _, t := range trees {
		f.roots = append(f.roots, int32(len(f.nodes)))
		before := node(len(f.values)) << thresholdShift
		for _, n := range t.nodes {
			f.nodes = append(f.nodes, n+before*(n>>63))
		}
		f.values = append(f.values, t.values...)
		for j, gain := range t.gains {
			f.importance[j] += gain
		}
	}
	return f, nil
}

// Trees returns the number of trees.
func (f *Forest) Trees() int { return len(f.roots) }

// Tree returns tree i as a forest of one, which shares f's memory.
func (f *Forest) Tree(i int) *Forest {
	single := *f
	single.roots = f.roots[i : i+1]
	return &single
}

// LeafValues returns what each leaf predicts, by the numbers that
// [Forest.Descend] gives. The caller must not change it.
func (f *Forest) LeafValues() []float64 { return f.values }

// Splits calls visit for every split, the lower ones first, with the leaves on
// its left, [from, middle), and on its right, [middle, to).
func (f *Forest) Splits(visit func(from, middle, to int32)) {
	var walk func(at uint32) (from, to int32)
	walk = func(at uint32) (from, to int32) {
		n := f.nodes[at]
		if n.isLeaf() {
			return n.leaf(), n.leaf() + 1
		}
		from, middle := walk(at + n.distance())
		_, to = walk(at + n.distance() + 1)
		visit(from, middle, to)
		return from, to
	}
	for _, root := range f.roots {
		walk(uint32(root))
	}
}

// Importance returns, for each column, how much the splits on it improved the
// fit while the whole forest grew. Only the ratios have meaning.
func (f *Forest) Importance() []float64 { return slices.Clone(f.importance) }
