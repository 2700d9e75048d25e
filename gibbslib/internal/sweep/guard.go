package sweep

import (
	"context"
	"math"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A guard keeps training rows out of the output.
//
// That cannot be absolute. Where the columns allow few combinations, fresh real
// rows match training rows too, and refusing them all would distort the shares
// and show by absence who is there. So matches pass at their natural rate.
type guard struct {
	counts    map[uint64]int32 // of training rows, by hash
	tolerance float64          // the chance that a match with less than a crowd may pass
}

// matches returns how many training rows equal chain i.
func (b *chains) matches(i int32) int32 {
	h := uint64(0)
	for j, v := range b.row(i) {
		if b.Columns[j].Kind != table.Identifier {
			h = rowhash.Add(h, v)
		}
	}
	return b.guard.counts[h]
}

// calibrateGuard compares how often chains land on a training row with how
// often a training row has a twin, which is Good and Turing's estimate for a
// fresh row. Both must be common: twins alone are just repeated records.
func (m *Model) calibrateGuard(ctx context.Context) error {
	const (
		pilots    = 2000
		common    = 0.03 // below this rate, refusing every match costs little
		saturated = 0.75 // above it, there is next to nowhere else to go
	)
	if m.recipe.article {
		return nil
	}
	p, err := m.newPlan(Request{})
	if err != nil {
		return err
	}
	b := p.newChains()
	active := p.seed(b, 0, pilots)
	if err := p.draw(ctx, b, active); err != nil {
		return err
	}
	var onCrowd, onFew, crowded, twinned float64
	for _, i := range active {
		if n := b.matches(i); n >= rules.Crowd {
			onCrowd++
		} else if n > 0 {
			onFew++
		}
	}
	for _, n := range m.guard.counts {
		if n > rules.Crowd { // one row left out, a crowd remains
			crowded += float64(n)
		} else if n > 1 {
			twinned += float64(n)
		}
	}
	onCrowd, onFew = onCrowd/pilots, onFew/pilots
	crowded, twinned = crowded/float64(m.rows), twinned/float64(m.rows)
	natural := crowded + twinned
	natural -= 3 * math.Sqrt(natural*max(1-natural, 0)/float64(m.rows))
	switch {
	case onCrowd+onFew >= saturated && (natural >= saturated || onFew >= saturated):
		m.guard.tolerance = 1
	case min(onFew, twinned) >= common:
		// A refused chain tries again, so this is the rate that it ends up with.
		m.guard.tolerance = min(max((natural*(1-onCrowd-onFew)/(1-natural)-onCrowd)/onFew, 0), 1)
	}
	return nil
}

// releases reports whether chain i may be output.
func (b *chains) releases(i int32) bool {
	row := b.row(i)
	if b.broken[i] {
		return false
	}
	if b.limits != nil {
		for j, v := range row {
			if !b.allows(j, v) || !b.scales[j].inRange(v) {
				return false
			}
		}
		if !b.keeper.Hold(row) {
			return false
		}
	}
	n := int32(0)
	if !b.recipe.article {
		n = b.matches(i)
	}
	return n == 0 || !b.distinctive(i) && (n >= rules.Crowd || b.streams[i].uniform() < b.guard.tolerance)
}

// distinctive reports whether chain i's rare measurements could hardly meet in
// one row by chance. However many rows hold them, they are one record repeated.
func (b *chains) distinctive(i int32) bool {
	const rare, unlikely = 0.1, 0.05
	expected, measured := float64(len(b.guard.counts)), 0
	for _, j := range b.order {
		s := &b.scales[j]
		if share := float64(s.count(b.rowLevels(i)[j])) / float64(b.rows); s.ordered() && share < rare {
			if expected *= share; len(s.score) > rules.MaxCodes {
				measured++
			}
		}
	}
	return measured > 1 && expected < unlikely
}
