package generator

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A source is a Request worked out against a generator: an endless sequence of rows, in batches that begin at fixed places.
type source interface {
	batchAt(row int64) (first int64, rows int)
	// draw returns the first so many rows of a batch, one after another. They may lie in the chains' memory.
	draw(ctx context.Context, c *sweep.Chains, first int64, rows int) ([]float64, error)
}

// Sample draws the given number of rows of a request, from row start on, in
// constant memory. Each block goes to render, on any core, with an earlier
// result to reuse. The results go to deliver one by one, in order.
func Sample[T any](ctx context.Context, g Generator, r Request, start, rows int64, render func(reuse T, b table.Block) T, deliver func(result T, done int64) error) error {
	if start < 0 || rows < 0 || rows > math.MaxInt64/2-start {
		return fmt.Errorf("cannot make %d rows from row %d on: both must be from 0 to 2^62", rows, start)
	}
	s, err := g.source(ctx, r)
	if err != nil || rows == 0 {
		return err
	}
	type worker struct {
		first, end int64 // of the rows to draw
		chains     sweep.Chains
		result     T
	}
	workers := make([]worker, runtime.GOMAXPROCS(0))
	for next, end := start, start+rows; next < end; {
		busy := 0
		for ; busy < len(workers) && next < end; busy++ {
			first, n := s.batchAt(next)
			next = min(first+int64(n), end)
			workers[busy].first, workers[busy].end = first, next
		}
		err := parallel.Each(ctx, busy, func(k int) error {
			w := &workers[k]
			n, skip := int(w.end-w.first), int(max(start-w.first, 0))
			values, err := s.draw(ctx, &w.chains, w.first, n)
			if err == nil {
				w.result = render(w.result, table.Block{Values: values[skip*(len(values)/n):], Rows: n - skip, First: w.first + int64(skip), Seed: r.Seed})
			}
			return err
		})
		for k := 0; k < busy && err == nil; k++ {
			err = deliver(workers[k].result, workers[k].end-start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
