package sweep

import "math"

// deal gives each chain the value of a donor in its leaf, never its own origin.
//
// Donors are dealt like cards, not drawn afresh: a chain takes one that the
// batch has used least. Drawing with replacement would double the table's
// sampling noise and repeat values, which is what gives synthetic data away.
// Chains are served in order, so none depends on a later one.
func (b *chains) deal(j int, active []int32) {
	const (
		glance = 32 // donors that a chain looks at
		tries  = 6  // before a cell keeps its value
	)
	c := &b.conditionals[j]
	b.uses = resized(b.uses, b.rows)
	for _, i := range active {
		pool, random := c.donorsOf(b.leaves[i]), &b.streams[i]
		for try := range tries {
			donor := int32(-1)
			for n, k := 0, random.below(len(pool)); n < min(len(pool), glance); n, k = n+1, k+1 {
				if k == len(pool) {
					k = 0
				}
				if d := pool[k]; d != b.origins[i] && (donor < 0 || b.uses[d] < b.uses[donor]) {
					if donor = d; b.uses[d] == 0 || try > 0 || !b.evenly {
						break
					}
				}
			}
			if donor >= 0 && b.borrow(i, j, donor) {
				b.uses[donor]++
				b.dealt = append(b.dealt, donor)
				break
			}
		}
	}
	for _, donor := range b.dealt {
		b.uses[donor] = 0
	}
	b.dealt = b.dealt[:0]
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
