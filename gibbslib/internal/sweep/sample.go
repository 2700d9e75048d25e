package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Sample draws the given number of rows of a request, from row start on, in
// constant memory. Each block goes to render, on any core, with an earlier
// result to reuse. The results go to deliver one by one, in order.
func Sample[T any](ctx context.Context, m *Model, r Request, start, rows int64, render func(reuse T, b table.Block) T, deliver func(result T, done int64) error) error {
	if start < 0 || rows < 0 || rows > math.MaxInt64/2-start {
		return fmt.Errorf("cannot make %d rows from row %d on: both must be from 0 to 2^62", rows, start)
	}
	p, err := m.newPlan(r)
	if err != nil || rows == 0 {
		return err
	}
	type worker struct {
		*chains
		result T
	}
	workers := make([]worker, runtime.GOMAXPROCS(0))
	batch, end := int64(p.batch), start+rows
	for wave := start - start%batch; wave < end; wave += batch * int64(len(workers)) {
		busy := int(min(int64(len(workers)), (end-wave+batch-1)/batch))
		err := parallel.Each(ctx, busy, func(k int) error {
			w, first := &workers[k], wave+int64(k)*batch
			if w.chains == nil {
				w.chains = p.newChains()
			}
			n, skip := int(min(batch, end-first)), int(max(start-first, 0))
			if err := p.run(ctx, w.chains, first, n); err != nil {
				return err
			}
			w.result = render(w.result, table.Block{Values: w.values[skip*len(m.scales):], Rows: n - skip, First: first + int64(skip), Seed: r.Seed})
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

// History returns the article's chains as they start and after each sweep.
func (m *Model) History(ctx context.Context, r Request, start int64, rows int, progress func(done, total int)) ([]table.Block, error) {
	if !m.recipe.article {
		return nil, errors.New("only the article's method shows its chains, which pass no guard against copies: sample with each number of sweeps instead")
	}
	if start < 0 || rows < 1 {
		return nil, fmt.Errorf("cannot follow %d chains from row %d on", rows, start)
	}
	p, err := m.newPlan(r)
	if err != nil {
		return nil, err
	}
	b := p.newChains()
	active := p.seed(b, start, rows)
	if err := p.start(ctx, b, active); err != nil {
		return nil, err
	}
	var states []table.Block
	for sweep := 0; ; sweep++ {
		states = append(states, table.Block{Values: slices.Clone(b.values), Rows: rows, First: start, Seed: r.Seed})
		if progress != nil {
			progress(sweep, p.Sweeps)
		}
		if sweep == p.Sweeps {
			return states, nil
		}
		if err := b.sweep(ctx, active, true); err != nil {
			return nil, err
		}
	}
}
