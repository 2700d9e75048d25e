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
	limits []limit
	fixed  []bool
	// The model as chains are built and swept with it, its donors suited to the conditions.
	building, sweeping *Model
	allMeet            bool      // whether the donors all meet the conditions
	witnesses          [][]int32 // by column with a limit: the rows that meet it
	uniform            [][]cell  // by column: where the article's chains start
	batch              int       // rows that sweep together; batches start at its multiples
}

func (m *Model) newPlan(r Request) (p *plan, err error) {
	p = &plan{Model: m, Request: r, fixed: make([]bool, len(m.scales))}
	switch {
	case r.Sweeps < NoSweeps || r.Sweeps > MaxSweeps:
		return nil, fmt.Errorf("the number of sweeps is %d, and must be from 0 to %d", r.Sweeps, MaxSweeps)
	case !m.recipe.article && r.Independent:
		return nil, errors.New("only the article's method can start from independent columns")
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
	peers, allMeet := m.choosePeers(p.limits)
	p.building, p.sweeping, p.allMeet = m, m, allMeet

	// A batch holds a multiple of the donors, so that they go round evenly.
	const fewestRows, mostRows, mostCells = 4096, 1 << 16, 1 << 21
	sweeps, n := 1, len(peers)
	p.batch = (fewestRows + n - 1) / n * n
	if m.recipe.article {
		sweeps, p.batch = 12, 4*fewestRows
		for j := range m.scales {
			p.uniform = append(p.uniform, m.scales[j].evenCells())
		}
	} else if n < m.rows {
		p.building = m.among(peers, 5)
		p.sweeping = p.building
	}
	if !m.recipe.article && !allMeet {
		sweeps = 3 // to settle around the values that are forced on the chains
		// The fewer cells are free, the fewer leaves the chains can reach, and
		// the more donors each leaf needs.
		free := slices.DeleteFunc(slices.Clone(m.order), func(j int) bool { return len(p.limits[j]) > 0 })
		p.sweeping = m.among(sequence(m.rows), int32(max(min(256>>len(free), m.rows/20), 5)))
	}
	p.batch, p.Sweeps = min(p.batch, mostRows, mostCells/len(m.scales)), max(cmp.Or(r.Sweeps, sweeps), 0)
	return p, nil
}

func (p *plan) newChains() *chains { return &chains{Model: p.Model} }

// seed makes room for the chains of n rows from the given one on, and lists them.
func (p *plan) seed(b *chains, first int64, n int) []int32 {
	b.resize(n)
	for i := range b.streams {
		b.streams[i] = stream(hash(p.Seed, uint64(first+int64(i))))
	}
	return sequence(n)
}

// draw starts the given chains and sweeps them.
func (p *plan) draw(ctx context.Context, b *chains, active []int32) error {
	err := p.start(ctx, b, active)
	for sweep := 0; sweep < p.Sweeps && err == nil; sweep++ {
		err = b.sweep(ctx, active, sweep == p.Sweeps-1)
	}
	return err
}

// run draws n rows from the given one on. A chain that may not be released starts again.
func (p *plan) run(ctx context.Context, b *chains, first int64, n int) error {
	const patience = 2000
	active := p.seed(b, first, n)
	for round := 0; len(active) > 0; round++ {
		if round > patience || round*n > 10*patience && len(active) == n {
			if p.limits != nil {
				return fmt.Errorf("found no new rows that meet %s and keep the table's rules", slices.Concat(p.limits...))
			}
			return errors.New("the table is too small or too rigid to give rows that are not copies of its own")
		}
		if err := p.draw(ctx, b, active); err != nil {
			return err
		}
		active = slices.DeleteFunc(active, b.releases)
	}
	return nil
}
