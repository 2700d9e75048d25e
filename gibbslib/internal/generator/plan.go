package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A plan is a Request worked out against a generator.
type plan struct {
	Request
	sweeps         []sweep.Sweep // the first starts the chains
	width, visible int           // a chain's columns, and how many of them are the table's
	batch          int           // rows that sweep together; batches start at its multiples

	// Either may be nil. A chain that is not valid starts again. One that is
	// real, a training row, redraws as few cells as it takes to be another.
	valid, real func(c *sweep.Chains, i int32) bool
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

// finish takes chains that have been swept to where all may be output.
func (p *plan) finish(ctx context.Context, c *sweep.Chains, active []int32) error {
	const patience = 2000
	for round, n := 1, len(active); ; round++ {
		stuck, err := p.leaveRealRows(ctx, c, active)
		active = slices.DeleteFunc(active, func(i int32) bool {
			_, isStuck := slices.BinarySearch(stuck, i)
			return !isStuck && (p.valid == nil || p.valid(c, i))
		})
		switch {
		case err != nil || len(active) == 0:
			return err
		case round > patience || round*n > 10*patience && len(active) == n:
			return p.failure()
		}
		if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
			return err
		}
	}
}

// leaveRealRows redraws the last cell of each chain that is a training row, then
// the last two, and so on. The last cells are the finest, so a row keeps its
// labels and common values, and no kind of row is thinned. It returns the chains
// that are real still.
func (p *plan) leaveRealRows(ctx context.Context, c *sweep.Chains, active []int32) (real []int32, err error) {
	if p.real == nil {
		return nil, nil
	}
	isNew := func(i int32) bool { return !p.real(c, i) }
	real, last := slices.DeleteFunc(slices.Clone(active), isNew), p.sweeps[len(p.sweeps)-1]
	for tries := 0; tries < 2*len(last)+4 && len(real) > 0 && err == nil; tries += 1 + tries/8 {
		err = sweep.Run(ctx, c, real, last[max(len(last)-1-tries/2, 0):])
		real = slices.DeleteFunc(real, isNew)
	}
	return real, err
}

func (p *plan) failure() error {
	if len(p.Given) > 0 {
		return fmt.Errorf("found no new rows that meet %s and keep the table's rules", quoteAll(p.Given))
	}
	return errors.New("the table is too small or too rigid to give rows that are not copies of its own")
}

// rows returns the chains' values without the hidden columns, and spoils the chains.
func (p *plan) rows(c *sweep.Chains) []float64 {
	n := len(c.Streams)
	for i := 1; i < n && p.visible < p.width; i++ {
		copy(c.Values[i*p.visible:], c.Row(int32(i))[:p.visible])
	}
	return c.Values[:n*p.visible]
}
