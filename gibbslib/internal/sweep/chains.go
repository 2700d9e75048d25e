package sweep

import (
	"context"
	"math"
	"slices"
)

// chains is a batch of Gibbs chains that sweep together, one for each row.
type chains struct {
	*Model
	limits  []limit // by column; nil without conditions
	values  []float64
	levels  []int32 // each row ends with the trend of the column being drawn
	fixed   []bool  // one row for all chains, or one for each
	streams []stream
	met     []uint64 // by chain: a bit for each donor of this sweep, by row number modulo 64
	broken  []bool   // by chain: whether it had to break a rule
	evenly  bool     // the chains stand for the donors, so each donor is due an equal share
	sofar   []bool   // while chains are being built: the columns known so far

	leaves, waiting []int32
	uses, dealt     []int32 // how often each training row was a donor, and which were
	before          []float64
}

func (b *chains) resize(rows int) {
	width := len(b.scales)
	b.values, b.levels = resized(b.values, rows*width), resized(b.levels, rows*(width+1))
	b.streams, b.broken = resized(b.streams, rows), resized(b.broken, rows)
	b.met = resized(b.met, rows)
	b.leaves, b.before = resized(b.leaves, rows), resized(b.before, width)
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (b *chains) row(i int32) []float64 { return b.values[int(i)*len(b.scales):][:len(b.scales)] }

func (b *chains) rowLevels(i int32) []int32 {
	return b.levels[int(i)*(len(b.scales)+1):][:len(b.scales)+1]
}

func (b *chains) rowFixed(i int32) []bool {
	if len(b.fixed) == len(b.scales) {
		return b.fixed
	}
	return b.fixed[int(i)*len(b.scales):][:len(b.scales)]
}

// sweep redraws every free cell of the given chains, column by column. Unless
// the result will be read, the article's method keeps only the levels current.
func (b *chains) sweep(ctx context.Context, active []int32, read bool) error {
	clear(b.met)
	for _, j := range b.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		waiting := active
		if len(b.fixed) > len(b.scales) {
			b.waiting = slices.DeleteFunc(append(b.waiting[:0], active...), func(i int32) bool { return b.rowFixed(i)[j] })
			waiting = b.waiting
		} else if b.fixed[j] {
			continue
		}
		b.descend(&b.conditionals[j], waiting)
		if b.recipe.article {
			b.predict(j, waiting, read)
		} else {
			b.deal(&b.conditionals[j], j, waiting)
		}
	}
	return nil
}

// descend finds each chain's leaf in a random tree.
func (b *chains) descend(c *conditional, active []int32) {
	width, trees, streams, leaves := len(b.scales), c.forest.Trees(), b.streams, b.leaves
	for _, i := range active {
		leaves[i] = int32(streams[i].below(trees))
	}
	if !b.recipe.article {
		for _, i := range active {
			levels := b.rowLevels(i)
			levels[width] = c.trend.at(b.scales, levels)
		}
	}
	c.forest.Descend(b.levels, width+1, active, leaves)
}

// predict gives each chain its leaf's prediction, as the article does.
func (b *chains) predict(j int, active []int32, read bool) {
	own, c, stride := &b.scales[j], &b.conditionals[j], len(b.scales)+1
	if !read && b.limits == nil {
		levels, leaves, leafLevel := b.levels[j:], b.leaves, c.leafLevel
		for _, i := range active {
			levels[int(i)*stride] = leafLevel[leaves[i]]
		}
		return
	}
	for _, i := range active {
		level := c.leafLevel[b.leaves[i]]
		v := own.ranked.Levels[level]
		if mean := c.forest.LeafValues()[b.leaves[i]]; own.ordered() && mean != v {
			v = own.move(v, mean-v)
		}
		b.set(i, j, v, level)
	}
}

// set writes a cell and what follows from it, unless that would break a
// condition or a rule. Refusing is a Metropolis step that keeps chains valid.
func (b *chains) set(i int32, j int, v float64, level int32) bool {
	if !b.allows(j, v) {
		return false
	}
	row, levels := b.row(i), b.rowLevels(i)
	if !b.keeper.Binds(j) {
		row[j], levels[j] = v, level
		return true
	}
	copy(b.before, row)
	row[j] = v
	var ok bool
	if b.sofar != nil {
		ok = b.keeper.Settle(row, b.sofar, b.rowFixed(i), j)
	} else {
		ok = b.keeper.Move(row, b.rowFixed(i), j, b.before[j])
	}
	for f, now := range row {
		ok = ok && (same(now, b.before[f]) || b.allows(f, now) && (b.recipe.filling || b.scales[f].inRange(now)))
	}
	if !ok {
		copy(row, b.before)
		return false
	}
	levels[j] = level
	for f, now := range row {
		if !same(now, b.before[f]) && (f != j || now != v) {
			levels[f] = b.scales[f].ranked.Rank(now)
		}
	}
	return true
}

func (b *chains) allows(j int, v float64) bool { return b.limits == nil || b.limits[j].allows(v) }

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
