package generator

import (
	"context"
	"errors"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// fitUntilTrue fits the conditionals and checks a pilot sample against the
// table. A column that has drifted is moved to the front, where it is drawn from
// its own distribution and the others must follow it. If that is not enough, the
// rules that bend it are given up.
func (d *Default) fitUntilTrue(ctx context.Context, first []int, progress func(done, total int)) (err error) {
	const mostRepairs = 8
	for l := (lesson{first: slices.Clip(first), progress: progress}); ; l.progress = nil {
		if d.whole, err = d.newSampler(ctx, l); err != nil {
			return err
		}
		drifts, err := d.check(ctx)
		if len(drifts) == 0 && !errors.Is(err, errRigid) {
			return err
		}
		k := slices.IndexFunc(drifts, func(f drift) bool {
			return !slices.Contains(l.first, f.column) && d.structure.CanLead(append(slices.Clip(l.first), f.column))
		})
		switch {
		case k >= 0 && len(l.first) < mostRepairs:
			l.first = append(l.first, drifts[k].column)
		case d.giveUp(d.blame(drifts)):
			l.first = slices.Clip(first)
		case err != nil:
			return err
		default:
			return drifts[0]
		}
	}
}

// blame lists the found rules to give up, by their places: half of those on a column that
// has drifted or, if there are none, all that a draw can be refused for.
func (d *Default) blame(drifts []drift) []int {
	var near, all []int
	for k, rule := range d.found {
		if rule.Kind != rules.Equation && rule.Kind != rules.Apart && rule.Always() || slices.Contains(d.givenUp, k) {
			continue
		}
		all = append(all, k)
		if slices.ContainsFunc(drifts, func(f drift) bool { return slices.Contains(rule.Columns(), f.column) }) {
			near = append(near, k)
		}
	}
	if len(near) > 0 {
		return near[len(near)/2:] // the later are the more doubtful
	}
	return all
}

// giveUp reports whether there were any rules to drop.
func (d *Default) giveUp(places []int) bool {
	dropped := map[*rules.Rule]bool{}
	for _, k := range places {
		dropped[d.found[k]] = true
	}
	d.givenUp, d.structure = append(d.givenUp, places...), d.structure.Without(func(rule *rules.Rule) bool { return dropped[rule] })
	return len(places) > 0
}

// check returns a pilot's drifts. The guard may be their cause: in a designed
// experiment, nearly any sensible row is a real one. If so it lets likely rows pass.
func (d *Default) check(ctx context.Context) ([]drift, error) {
	try := func() ([]drift, error) {
		pilot, err := d.pilot(ctx)
		if err != nil {
			return nil, err
		}
		return d.drifts(pilot), nil
	}
	drifts, err := try()
	bent := len(drifts) > 0 || errors.Is(err, errRigid)
	if bent && d.guard.hasLikelyRows() {
		d.guard.crowded = true
		if left, err := try(); len(left) == 0 && err == nil {
			return nil, nil
		}
		d.guard.crowded = false
	}
	return drifts, err
}

// pilot calibrates the guard, and returns rows as a user would get them.
func (d *Default) pilot(ctx context.Context) (*sweep.Chains, error) {
	p, c := d.pilotPlan(), &sweep.Chains{}
	active := p.seed(c, 0, d.pilotRows())
	if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
		return nil, err
	}
	d.guard.calibrate(c)
	return c, p.finish(ctx, c, active)
}

// pilotPlan starts each chain in the context of a random training row, if the table has contexts.
func (d *Default) pilotPlan() *plan {
	p, t := d.planOf(d.whole, Request{Seed: ^d.seed}), d.whole.table
	if !slices.ContainsFunc(d.scales, (*conditional.Scale).Supplied) {
		return p
	}
	p.sweeps = slices.Insert(p.sweeps, 0, sweep.Sweep{sweep.Each(func(c *sweep.Chains, i int32) {
		row := c.Streams[i].Below(t.Rows())
		for j, s := range d.scales {
			c.Set(i, j, s.Values[row], s.Ranked.Ranks[row])
		}
	})})
	return p
}

func (d *Default) pilotRows() int {
	const fewestRows, mostRows, mostCells = 3000, 30_000, 1 << 21
	return min(max(d.whole.rows/2, fewestRows), mostRows, mostCells/len(d.whole.table.Scales))
}
