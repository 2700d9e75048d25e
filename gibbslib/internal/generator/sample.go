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

// Sample draws the given number of rows of a request, from row start on, in
// constant memory. Each block goes to render, on any core, with an earlier
// result to reuse. The results go to deliver one by one, in order.
func Sample[T any](ctx context.Context, g Generator, r Request, start, rows int64, render func(reuse T, b table.Block) T, deliver func(result T, done int64) error) error {
	if start < 0 || rows < 0 || rows > math.MaxInt64/2-start {
		return fmt.Errorf("cannot make %d rows from row %d on: both must be from 0 to 2^62", rows, start)
	}
	p, err := g.plan(ctx, r)
	if err != nil || rows == 0 {
		return err
	}
	type worker struct {
		chains sweep.Chains
		result T
	}
	workers := make([]worker, runtime.GOMAXPROCS(0))
	const mostCells = 1 << 21 // in a batch
	batch, end := int64(min(p.batch, mostCells/p.width)), start+rows
	for wave := start - start%batch; wave < end; wave += batch * int64(len(workers)) {
		busy := int(min(int64(len(workers)), (end-wave+batch-1)/batch))
		err := parallel.Each(ctx, busy, func(k int) error {
			w, first := &workers[k], wave+int64(k)*batch
			n, skip := int(min(batch, end-first)), int(max(start-first, 0))
			if err := p.run(ctx, &w.chains, first, n); err != nil {
				return err
			}
			w.result = render(w.result, table.Block{Values: p.rows(&w.chains)[skip*p.visible:], Rows: n - skip, First: first + int64(skip), Seed: r.Seed})
			return nil
		})
		for k := 0; k < busy && err == nil; k++ {
			err = deliver(workers[k].result, min(wave+int64(k+1)*batch, end)-start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
