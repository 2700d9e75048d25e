package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

var errRigid = errors.New("the table is too small or too rigid to give rows that are not copies of its own")

// finish takes chains that have been swept to where all may be output.
func (p *plan) finish(ctx context.Context, c *sweep.Chains, active []int32) error {
	const patience = 500
	if p.refuses == nil {
		return nil
	}
	for round, n := 1, len(active); ; round++ {
		switch active = p.mend(ctx, c, active); {
		case ctx.Err() != nil || len(active) == 0:
			return ctx.Err()
		case round > patience || round*n > 10*patience && len(active) == n:
			return p.failure()
		}
		if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
			return err
		}
	}
}

// mend returns the chains that are refused, and cannot be helped without starting again.
//
// Starting again thins the kinds of row that are refused most, such as those on a cap.
// So it first tries other numbers within the same outline, and then other last cells.
func (p *plan) mend(ctx context.Context, c *sweep.Chains, active []int32) []int32 {
	passes := func(i int32) bool { return !p.refuses(c, i) }
	if active = slices.DeleteFunc(active, passes); len(active) == 0 {
		return nil
	}
	return p.backtrack(ctx, c, p.redrawWithinOutline(ctx, c, active), passes)
}

// backtrack redraws the last cell of each chain, then the last two, and so on,
// until the chain is done. It returns those that never are.
func (p *plan) backtrack(ctx context.Context, c *sweep.Chains, active []int32, done func(i int32) bool) []int32 {
	const triesAtFullDepth = 8
	free := p.sweeps[len(p.sweeps)-1][p.settled:]
	for tries, left := 0, triesAtFullDepth; left > 0 && len(active) > 0 && ctx.Err() == nil; tries += 1 + tries/8 {
		from := max(len(free)-1-tries/2, 0)
		if from == 0 {
			left--
		}
		free[from:].Draw(c, active)
		active = slices.DeleteFunc(active, done)
	}
	return active
}

// redrawWithinOutline backtracks refused chains, and undoes each try that changes
// a chain's outline. It returns those that are refused still.
func (p *plan) redrawWithinOutline(ctx context.Context, c *sweep.Chains, refused []int32) []int32 {
	type state struct {
		outline uint64
		values  []float64
		levels  []int32
	}
	before := map[int32]state{}
	var trying []int32
	for _, i := range refused {
		if outline, loose := p.outline(c, i); loose {
			before[i], trying = state{outline, slices.Clone(c.Row(i)), slices.Clone(c.RowLevels(i))}, append(trying, i)
		}
	}
	passed := map[int32]bool{}
	p.backtrack(ctx, c, trying, func(i int32) bool {
		outline, _ := p.outline(c, i)
		if passed[i] = outline == before[i].outline && !p.refuses(c, i); !passed[i] {
			copy(c.Row(i), before[i].values)
			copy(c.RowLevels(i), before[i].levels)
		}
		return passed[i]
	})
	return slices.DeleteFunc(refused, func(i int32) bool { return passed[i] })
}

func (p *plan) failure() error {
	switch {
	case len(p.Given) > 0 && len(p.rules) > 0:
		return fmt.Errorf("found no new rows that meet %s and keep both %s and the table's own", quoteAll(p.Given), p.rules)
	case len(p.Given) > 0:
		return fmt.Errorf("found no new rows that meet %s and keep the table's rules", quoteAll(p.Given))
	case len(p.rules) > 0:
		return fmt.Errorf("%w and keep %s", errRigid, p.rules)
	}
	return errRigid
}
