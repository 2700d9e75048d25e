package generator

import (
	"context"

	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A plan is the source whose rows are independent.
type plan struct {
	Request
	rules          declared.Rules
	sweeps         []sweep.Sweep // the first starts the chains
	width, visible int           // a chain's columns, and how many of them are the table's
	batch          int           // rows that sweep together; batches start at its multiples

	// refuses reports whether a chain may not be output. It is nil if all may.
	refuses func(c *sweep.Chains, i int32) bool
	// outline hashes a chain's exact cells: its labels, spikes and gaps. It reports whether other cells could make it pass.
	outline func(c *sweep.Chains, i int32) (hash uint64, loose bool)
	settled int // the last sweep's first steps, which a refused chain keeps as long as it can
}

// seed makes room for the chains of n rows from the given one on, and lists them.
func (p *plan) seed(c *sweep.Chains, first int64, n int) []int32 {
	c.Resize(n, p.width)
	for i := range c.Streams {
		c.Streams[i] = random.Stream(random.Hash(p.Seed, uint64(first+int64(i))))
	}
	return random.Sequence(n)
}

// run draws n rows from the given one on.
func (p *plan) run(ctx context.Context, c *sweep.Chains, first int64, n int) error {
	active := p.seed(c, first, n)
	if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
		return err
	}
	return p.finish(ctx, c, active)
}

func (p *plan) batchAt(row int64) (first int64, rows int) {
	const mostCells = 1 << 21
	rows = min(p.batch, mostCells/p.width)
	return row - row%int64(rows), rows
}

func (p *plan) draw(ctx context.Context, c *sweep.Chains, first int64, rows int) ([]float64, error) {
	if err := p.run(ctx, c, first, rows); err != nil {
		return nil, err
	}
	for i := 1; i < rows && p.visible < p.width; i++ { // the hidden columns drop out
		copy(c.Values[i*p.visible:], c.Row(int32(i))[:p.visible])
	}
	return c.Values[:rows*p.visible], nil
}
