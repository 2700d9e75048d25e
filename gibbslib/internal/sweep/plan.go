package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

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

// A plan is a Request worked out against a model.
type plan struct {
	*Model
	Request
	limits    []limit
	fixed     []bool
	origins   []int32   // the rows that chains start from
	allMeet   bool      // whether they all meet the conditions
	witnesses [][]int32 // by column with a limit: the rows that meet it
	uniform   [][]cell  // by column: where the article's chains start
	batch     int       // rows that sweep together; batches start at its multiples
}

func (m *Model) newPlan(r Request) (p *plan, err error) {
	p = &plan{Model: m, Request: r, fixed: make([]bool, len(m.scales))}
	switch {
	case r.Sweeps < NoSweeps || r.Sweeps > MaxSweeps:
		return nil, fmt.Errorf("the number of sweeps is %d, and must be from 0 to %d", r.Sweeps, MaxSweeps)
	case !m.recipe.article && (r.Sweeps == NoSweeps || r.Independent):
		return nil, errors.New("the default method starts from real rows: it needs at least one sweep, and has no other start")
	}
	if len(r.Given) > 0 {
		if p.limits, err = m.parseLimits(r.Given); err != nil {
			return nil, err
		}
	}
	p.witnesses = make([][]int32, len(p.limits))
	for j, l := range p.limits {
		if _, p.fixed[j] = l.pinned(); len(l) > 0 {
			p.witnesses[j] = slices.DeleteFunc(sequence(m.rows), func(i int32) bool { return !l.allows(m.Columns[j].Values[i]) })
		}
	}
	p.origins, p.allMeet = m.chooseOrigins(p.limits)

	// A batch holds whole rounds of the origins, so that donors go round evenly.
	const fewestRows, mostRows, mostCells = 4096, 1 << 16, 1 << 21
	sweeps, n := 1, len(p.origins)
	p.batch = (fewestRows + n - 1) / n * n
	if m.recipe.article {
		sweeps, p.batch = 12, 4*fewestRows
		for j := range m.scales {
			p.uniform = append(p.uniform, m.scales[j].evenCells())
		}
	} else if !p.allMeet {
		sweeps = 3 // to settle around the values that were forced on the origins
	} else if n < m.rows {
		p.Model = m.among(p.origins)
	}
	p.batch, p.Sweeps = min(p.batch, mostRows, mostCells/len(m.scales)), max(cmp.Or(r.Sweeps, sweeps), 0)
	return p, nil
}

func (p *plan) newChains() *chains {
	return &chains{Model: p.Model, limits: p.limits, fixed: p.fixed, evenly: p.allMeet}
}

// run draws n rows from the given one on. A chain that may not be released
// keeps sweeping, and now and then starts afresh.
func (p *plan) run(ctx context.Context, b *chains, first int64, n int) error {
	const restartEvery, patience = 4, 2000
	active := p.start(b, first, n)
	for sweep := range p.Sweeps {
		if err := b.sweep(ctx, active, sweep == p.Sweeps-1); err != nil {
			return err
		}
	}
	for extra := 1; ; extra++ {
		if active = slices.DeleteFunc(active, b.releases); len(active) == 0 {
			return nil
		}
		if extra > patience || extra > patience/20 && len(active) == n && n > 20 {
			if p.limits != nil {
				return fmt.Errorf("found no new rows that meet %s and keep the table's rules", slices.Concat(p.limits...))
			}
			return errors.New("the table is too small or too rigid to give rows that are not copies of its own")
		}
		if extra%restartEvery == 0 && !p.recipe.article {
			for _, i := range active {
				b.startAt(i, p.origins[b.streams[i].below(len(p.origins))])
				p.force(b, i)
			}
		}
		if err := b.sweep(ctx, active, true); err != nil {
			return err
		}
	}
}
