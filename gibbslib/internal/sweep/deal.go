package sweep

import "math"

// deal gives each chain the value of a donor in its leaf.
//
// Donors are dealt like cards, not drawn afresh: a chain takes one that the
// batch has used least. Drawing with replacement would double the table's
// sampling noise and repeat values, which is what gives synthetic data away.
// Chains are served in order, so none depends on a later one.
func (b *chains) deal(j int, active []int32) {
	const tries = 6 // before a cell keeps its value
	c := &b.conditionals[j]
	b.uses = resized(b.uses, b.rows)
	for _, i := range active {
		pool := c.donors.of(b.leaves[i])
		for try := range tries {
			if donor := b.pickDonor(i, pool, b.evenly && try == 0); donor >= 0 && b.borrow(i, j, donor) {
				b.uses[donor]++
				b.dealt = append(b.dealt, donor)
				b.met[i] |= 1 << (donor & 63)
				break
			}
		}
	}
	for _, donor := range b.dealt {
		b.uses[donor] = 0
	}
	b.dealt = b.dealt[:0]
}

// pickDonor returns a row of the pool other than chain i's origin, or -1. When
// choosy, it prefers one that is little used and has not lent to this chain,
// since two values from one person make a row look like that person.
func (b *chains) pickDonor(i int32, pool []int32, choosy bool) int32 {
	const glance = 32 // donors that a chain looks at
	uses, origin, met := b.uses, b.origins[i], b.met[i]
	best, least := int32(-1), int32(math.MaxInt32)
	k := b.streams[i].below(len(pool))
	for range min(len(pool), glance) {
		donor := pool[k]
		if cost := 2*uses[donor] + 3*int32(met>>(donor&63)&1); cost < least && donor != origin {
			if best, least = donor, cost; cost == 0 || !choosy {
				break
			}
		}
		if k++; k == len(pool) {
			k = 0
		}
	}
	return best
}

// borrow tries to give chain i the donor's value in column j, smoothed.
func (b *chains) borrow(i int32, j int, donor int32) bool {
	own, anchor := &b.scales[j], b.conditionals[j].anchor
	level := own.ranked.Ranks[donor]
	v := own.ranked.Levels[level]
	if anchor.Slope != 0 && level >= own.first && 20*own.count(level) < own.present {
		gap := b.row(i)[anchor.Column] - b.Columns[anchor.Column].Values[donor]
		if moved := own.move(v, float64(anchor.Slope*gap)); moved != v && !math.IsNaN(gap) {
			return b.set(i, j, moved, own.ranked.Rank(moved))
		}
	}
	if !own.exact[level] {
		v = own.smooth(level, b.streams[i].uniform())
	}
	return b.set(i, j, v, level)
}
