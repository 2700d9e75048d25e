package sweep

import "math"

// A hand is the state of dealing one leaf's donors. The zero value is undealt.
type hand struct {
	next   int32 // one more than the position of the next donor
	passed int32 // one more than a donor that is owed to the next chain
}

// deal gives each chain the value of a donor in its leaf.
//
// Donors are dealt in turn like cards, not drawn afresh. Each chain's draw is
// still uniform over the leaf, but together the chains use every donor about
// once. Drawing with replacement would double the table's sampling noise and
// repeat values, which is what gives synthetic data away on small tables.
// Chains are served in order, so none depends on a later one.
func (b *chains) deal(j int, active []int32) {
	const tries = 6
	c := &b.conditionals[j]
	if leaves := len(c.leafStart); len(b.hands) < leaves {
		b.hands = make([]hand, leaves)
	}
	for _, i := range active {
		pool := c.donorsOf(b.leaves[i])
		donor := b.nextDonor(b.leaves[i], pool, b.origins[i])
		for try := 1; !b.borrow(i, j, donor) && try < tries; try++ {
			donor = pool[b.streams[i].below(len(pool))]
		}
	}
	for _, i := range active {
		b.hands[b.leaves[i]] = hand{}
	}
}

// nextDonor passes over a chain's own origin, which the next chain then gets.
func (b *chains) nextDonor(leaf int32, pool []int32, origin int32) int32 {
	h := &b.hands[leaf]
	if owed := h.passed - 1; owed >= 0 && owed != origin {
		h.passed = 0
		return owed
	}
	if h.next == 0 {
		h.next = 1 + int32(scaled(hash(b.key, uint64(leaf)), len(pool)))
	}
	for {
		donor := pool[h.next-1]
		if h.next++; int(h.next) > len(pool) {
			h.next = 1
		}
		if donor != origin || len(pool) == 1 {
			return donor
		}
		h.passed = donor + 1
	}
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
