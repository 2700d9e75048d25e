package conditional

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// Draw implements sweep.Conditional. Each chain's draw is independent of the others'.
func (d *Donors) Draw(c *sweep.Chains, active []int32) {
	d.descend(c, active)
	for _, i := range active {
		pool := d.pool(c.Leaves[i])
		d.borrow(c, i, pool, d.leanFrom(c, i, pool, c.Streams[i].Below(len(pool))))
	}
}

// Dealt is Donors for chains that together stand for the training rows. It deals
// donors out like cards: a chain takes one that the chains before it used least.
// Shares then stay near the table's, and no donor weighs more than another.
type Dealt struct{ *Donors }

// Draw implements sweep.Conditional.
func (d Dealt) Draw(c *sweep.Chains, active []int32) {
	const glance = 32 // the most donors that one chain looks at
	d.descend(c, active)
	c.Uses = slices.Grow(c.Uses[:0], d.table.Rows())[:d.table.Rows()]
	for _, i := range active {
		pool := d.pool(c.Leaves[i])
		k := c.Streams[i].Below(len(pool))
		best, least := k, c.Uses[pool[k]]
		for n := min(len(pool), glance) - 1; n > 0 && least > 0; n-- {
			if k++; k == len(pool) {
				k = 0
			}
			if uses := c.Uses[pool[k]]; uses < least {
				best, least = k, uses
			}
		}
		best = d.leanFrom(c, i, pool, best)
		c.Uses[pool[best]]++
		d.borrow(c, i, pool, best)
		c.Leaves[i] = pool[best]
	}
	for _, i := range active { // clearing all would cost a few chains as much as many
		c.Uses[c.Leaves[i]] = 0
	}
}

// descend works out each chain's trend, and then its leaf.
func (d *Donors) descend(c *sweep.Chains, active []int32) {
	for _, i := range active {
		levels := c.RowLevels(i)
		levels[c.Width] = d.trend.at(levels)
	}
	descend(d.Forest, c, active)
}

// borrow gives chain i a cell after that of the pool's kth donor.
func (d *Donors) borrow(c *sweep.Chains, i int32, pool []int32, k int) {
	own, r := d.table.Scales[d.column], &c.Streams[i]
	level := own.Ranked.Ranks[pool[k]]
	if !own.InBody(level) {
		c.Set(i, d.column, own.Ranked.Levels[own.exact[level]], own.exact[level])
		return
	}
	score := float64(d.residuals[pool[k]] + d.along(c.RowLevels(i)[c.Width]))
	score += float64(d.blur(pool, k) * (2*r.Uniform() - 1))
	d.table.Set(c, i, d.column, own.fromBody(score, level, r))
}

// blur returns how far the kth donor's normal score may move: as far as its second
// nearest rival in the pool. Otherwise many draws from a small pool would pile up
// on its few donors' values. One width for all would smear a pool that has clusters.
//
// In a large pool only every so many donors are rivals, and the width falls as the
// root of that stride. It then covers more donors, and less of the pool's range.
func (d *Donors) blur(pool []int32, k int) float64 {
	const widest = 0.25
	stride := 1 + (len(pool)-1)/d.rivals
	nearest, second := 1.0, 1.0
	for n := k % stride; n < len(pool); n += stride {
		if gap := math.Abs(float64(d.residuals[pool[n]] - d.residuals[pool[k]])); n != k && gap < second {
			nearest, second = min(nearest, gap), max(nearest, gap)
		}
	}
	return min(second/math.Sqrt(float64(stride)), widest)
}
