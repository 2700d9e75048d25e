// Package generator puts the stages together: it recodes a table, fits a
// conditional for each column, and sweeps chains until they may be output.
//
// [Article] and [Default] are the two methods, and [Impute] fills gaps. They
// differ only in the conditionals that they hand to package sweep.
package generator

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Generator makes rows like those of a table. It is safe for concurrent use.
type Generator interface {
	// Notes tells the user what the output keeps and what it does not.
	Notes() []string
	// Work returns what was slow to fit, for a Job to reuse.
	Work() Work

	source(ctx context.Context, r Request) (source, error)
	limits(conditions []string) ([]limit, error)
}

// A Job is a table to learn. The same job gives the same generator.
type Job struct {
	Columns  []table.Column
	Rules    []string // declared by the user, for package declared to read
	Given    []string // conditions to check before the long work; they change nothing
	Seed     uint64
	Progress func(done, total int) // may be nil
	// Done is the Work of an earlier run of the same job, or nil. It may have been tampered with.
	Done *Work
}

// Revision goes up with any change to what a job gives, since the Work of
// another revision would not fit.
const Revision = 3

// Work is the part of fitting that takes long.
type Work struct {
	Revision  int
	Trees     [][]byte // each conditional's forest, encoded
	First     []int    // the columns that the pilot moved to the front
	GivenUp   []int    // the places of the rules that it gave up
	Tolerance float64  // the guard's, like the next
	Crowded   bool
	Rows      *Work // of a Panel's rows, where the rest is its heads'
}

// trees returns the kth of n encoded forests, or nil if they must be grown.
func (w *Work) trees(k, n int) []byte {
	if w == nil || len(w.Trees) != n {
		return nil
	}
	return w.Trees[k]
}

// The range of Request.Sweeps.
const (
	NoSweeps  = -1 // the chains as they start
	MaxSweeps = 10_000
)

// A Request describes an endless sequence of rows.
type Request struct {
	Seed        uint64
	Sweeps      int  // 0 means the method's own number
	Independent bool // start the article's chains from independent columns, not uniformly
	Given       []string
}

// sweeps returns the number of sweeps to run.
func (r Request) sweeps(usual int) (int, error) {
	if r.Sweeps < NoSweeps || r.Sweeps > MaxSweeps {
		return 0, fmt.Errorf("the number of sweeps is %d, and must be from 0 to %d", r.Sweeps, MaxSweeps)
	}
	return max(cmp.Or(r.Sweeps, usual), 0), nil
}

func newScales(ctx context.Context, columns []table.Column) ([]*conditional.Scale, error) {
	scales := make([]*conditional.Scale, len(columns))
	return scales, parallel.Each(ctx, len(columns), func(j int) error {
		rank := forest.NewColumn
		if columns[j].Role >= table.Level {
			rank = rankCoarsely
		}
		scales[j] = conditional.NewScale(&columns[j], rank(columns[j].Values))
		return nil
	})
}

// rankCoarsely gives each value the nearest of some thousand levels. That is enough for a
// column that only forests read, and much quicker than a level for each row.
func rankCoarsely(values []float64) forest.Column {
	const levels = 2048
	some := table.Gather(values, random.Thin(random.Sequence(len(values)), levels))
	if slices.ContainsFunc(values, math.IsNaN) {
		some = append(some, math.NaN())
	}
	ranked := forest.Column{Levels: forest.NewColumn(some).Levels, Ranks: make([]int32, len(values))}
	for i, v := range values {
		ranked.Ranks[i] = ranked.Rank(v)
	}
	return ranked
}

func rankedOf(scales []*conditional.Scale) []forest.Column {
	ranked := make([]forest.Column, len(scales))
	for j, s := range scales {
		ranked[j] = s.Ranked
	}
	return ranked
}

// othersThan lists the columns that vary, less one.
func othersThan(j int, scales []*conditional.Scale) []int {
	others := []int{}
	for f, s := range scales {
		if f != j && s.Varies() {
			others = append(others, f)
		}
	}
	return others
}

// rowsWithValues lists the rows in which a column is not missing.
func rowsWithValues(s *conditional.Scale) []int32 {
	rows := make([]int32, 0, s.Present())
	for i, level := range s.Ranked.Ranks {
		if level >= s.First {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// Part returns the progress of a step that takes another, which may be nil, from one percentage to another.
func Part(progress func(done, total int), from, to int) func(done, total int) {
	if progress == nil {
		return nil
	}
	return func(done, total int) { progress(from+(to-from)*done/max(total, 1), 100) }
}

// eachReported is parallel.Each that reports its progress.
func eachReported(ctx context.Context, n int, progress func(done, total int), job func(k int) error) error {
	var mu sync.Mutex
	done := 0
	return parallel.Each(ctx, n, func(k int) error {
		err := job(k)
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil && err == nil {
			progress(done, n)
		}
		return err
	})
}

// encodeAll encodes the forests that are not nil.
func encodeAll(forests []*forest.Forest, withValues bool) [][]byte {
	trees := make([][]byte, len(forests))
	_ = parallel.Each(context.Background(), len(forests), func(k int) error { // no job fails
		if forests[k] != nil {
			trees[k] = forests[k].Encode(withValues)
		}
		return nil
	})
	return trees
}
