package sweep

import (
	"math"
	"slices"
)

// deal gives each chain the value of a donor in its leaf.
//
// Donors are dealt like cards, not drawn afresh: a chain takes one that the
// batch has used least. Drawing with replacement would double the table's
// sampling noise and repeat values, which is what gives synthetic data away.
// Chains are served in order, so none depends on a later one.
func (b *chains) deal(c *conditional, j int, active []int32) {
	const tries = 6
	b.uses = resized(b.uses, b.rows)
	for _, i := range active {
		pool, served := c.donors.of(b.leaves[i]), false
		for try := 0; try < tries && !served; try++ {
			donor := b.pickDonor(i, pool, b.evenly && try == 0)
			if served = b.borrow(c, i, j, donor); served {
				b.uses[donor]++
				if b.sofar == nil {
					b.met[i] |= 1 << (donor & 63)
				}
				b.dealt = append(b.dealt, donor)
			}
		}
		// A refused cell keeps its value, if it has one yet.
		if !served && (b.sofar != nil || b.recipe.filling && math.IsNaN(b.row(i)[j])) {
			b.improvise(i, j, b.Columns[j].Values[pool[0]])
		}
	}
	for _, donor := range b.dealt {
		b.uses[donor] = 0
	}
	b.dealt = b.dealt[:0]
}

// pickDonor breaks ties against a donor that has lent to chain i in this sweep,
// since two values from one person make a row look like that person.
func (b *chains) pickDonor(i int32, pool []int32, evenly bool) int32 {
	const glance = 32 // donors that a chain looks at
	k := b.streams[i].below(len(pool))
	best, uses := pool[k], b.uses
	if !evenly {
		return best
	}
	met := b.met[i]
	cost := func(donor int32) int32 { return 2*uses[donor] + int32(met>>(donor&63)&1) }
	least := cost(best)
	for n := min(len(pool), glance); n > 1 && least > 0; n-- {
		if k++; k == len(pool) {
			k = 0
		}
		if c := cost(pool[k]); c < least {
			best, least = pool[k], c
		}
	}
	return best
}

// improvise fills a cell for which the rules refused every donor. It tries the
// allowed value nearest to a donor's, and then any from the whole column.
// If all fail, the chain is broken, and only imputation will use it.
func (b *chains) improvise(i int32, j int, near float64) {
	const tries = 100
	s, random := &b.scales[j], &b.streams[i]
	low, high := b.keeper.Window(b.row(i), j)
	for try := range tries {
		v := s.smooth(s.ranked.Ranks[random.below(b.rows)], random.uniform())
		if within := [...]float64{min(max(near, low), high), (low + high) / 2, low, high}; try < len(within) && s.ordered() {
			v = s.Round(within[try])
		}
		if try == 0 && s.first > 0 && !b.recipe.filling && b.keeper.Missing(b.row(i), b.sofar, j) {
			v = math.NaN()
		} else if math.IsNaN(v) {
			continue
		}
		if s.inRange(v) && b.set(i, j, v, s.ranked.Rank(v)) {
			return
		}
	}
	b.row(i)[j], b.rowLevels(i)[j] = near, s.ranked.Rank(near)
	b.broken[i] = true
}

// borrow tries to give chain i the donor's value in column j, smoothed.
func (b *chains) borrow(c *conditional, i int32, j int, donor int32) bool {
	own := &b.scales[j]
	level := own.ranked.Ranks[donor]
	// A value that one row in twenty holds, such as a zero, means just itself.
	if own.ordered() && level >= own.first && 20*own.count(level) < own.present {
		if c.anchor.Slope != 0 {
			v, gap := own.Values[donor], b.row(i)[c.anchor.Column]-b.Columns[c.anchor.Column].Values[donor]
			if moved := own.move(v, float64(c.anchor.Slope*gap)); moved != v && !math.IsNaN(gap) {
				return b.set(i, j, moved, own.ranked.Rank(moved))
			}
		}
		if b.limits != nil && !b.evenly {
			// A rare condition lies beyond most donors, so their values follow the trend out to it.
			rise := b.rowLevels(i)[len(b.scales)] - c.trend.at(b.scales, b.levelsOf(donor))
			score := own.score[level] + float32(float32(rise)*(2*trendReach/trendLevels))
			k, _ := slices.BinarySearch(own.score[own.first:len(own.score)-1], score)
			if level = own.first + int32(k); k > 0 && score-own.score[level-1] < own.score[level]-score {
				level--
			}
		}
	}
	v := own.ranked.Levels[level]
	if !own.exact[level] {
		v = own.smooth(level, b.streams[i].uniform())
	}
	return b.set(i, j, v, level)
}
