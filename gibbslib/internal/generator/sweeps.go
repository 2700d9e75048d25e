package generator

import (
	"context"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// addSweeps has a plan's chains redraw each column given all the others, so many
// times over. The held columns, and the first ones, keep their cells.
func (s *sampler) addSweeps(ctx context.Context, p *plan, sweeps int, held []int) error {
	full, err := s.fullConditionals(ctx)
	if err != nil {
		return err
	}
	var redraw sweep.Sweep
	for k, step := range s.recoding.Steps {
		if slices.Contains(held, step.Column) || slices.Contains(s.first, step.Column) {
			continue
		}
		// What is worked out from the cell changes with it, before any other draw looks.
		move := sweep.Sweep{full[k]}
		for _, follower := range s.followers(step) {
			move = append(move, s.decoder(follower))
		}
		redraw = append(redraw, move)
	}
	redraw = append(redraw, s.mender(p.rules)...)
	p.sweeps, p.settled = append(p.sweeps, slices.Repeat([]sweep.Sweep{redraw}, sweeps)...), 0
	return nil
}

func (s *sampler) fullConditionals(ctx context.Context) (sweep.Sweep, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.full != nil {
		return s.full, nil
	}
	full, _, err := s.fit(ctx, s.otherColumns, nil, nil)
	if err == nil {
		s.full = full
	}
	return full, err
}

// followers lists the steps whose cells are worked out from this one's, directly or not.
func (s *sampler) followers(step *recode.Step) (found []*recode.Step) {
	tied := []int{step.Column}
	for _, other := range s.recoding.Steps {
		if slices.ContainsFunc(other.Sources, func(f int) bool { return slices.Contains(tied, f) }) {
			found, tied = append(found, other), append(tied, other.Column)
		}
	}
	return found
}

// otherColumns lists all columns but the step's own and its followers'. They
// would give its cell away, and the chain would never move.
func (s *sampler) otherColumns(step *recode.Step) (columns []int) {
	for _, other := range s.recoding.Steps {
		if other != step {
			columns = append(columns, other.Writes()...)
		}
	}
	for _, follower := range s.followers(step) {
		columns = slices.DeleteFunc(columns, func(f int) bool { return f == follower.Column })
	}
	return columns
}

// heldColumns returns the columns that so many sweeps must leave alone.
//
// Conditionals that were fitted one by one belong to no joint distribution, so
// sweeps can carry a column away from its own. A pilot finds those that drift.
func (d *Default) heldColumns(ctx context.Context, sweeps int) ([]int, error) {
	const mostTried = 30 // chains have settled by then
	sweeps = min(sweeps, mostTried)
	if held, known := d.held.Load(sweeps); known {
		return held.([]int), nil
	}
	for held := []int{}; ; {
		p, pilot := d.pilotPlan(), &sweep.Chains{}
		if err := d.whole.addSweeps(ctx, p, sweeps, held); err != nil {
			return nil, err
		}
		if err := p.run(ctx, pilot, 0, d.pilotRows()); err != nil {
			return nil, err
		}
		drifts, before := d.drifts(pilot), len(held)
		if len(drifts) == 0 {
			d.held.Store(sweeps, held)
			return held, nil
		}
		for _, step := range d.whole.recoding.Steps {
			moves := append(d.whole.followers(step), step)
			bends := slices.ContainsFunc(drifts, func(f drift) bool {
				return slices.ContainsFunc(moves, func(moved *recode.Step) bool {
					return moved.Column == f.column || d.lawful.tied(moved.Column, f.column)
				})
			})
			if bends && !slices.Contains(held, step.Column) {
				held = append(held, step.Column)
			}
		}
		if len(held) == before {
			return nil, fmt.Errorf("sweeps would bend column %q: %s: ask for fewer", drifts[0].name, drifts[0].what)
		}
	}
}
