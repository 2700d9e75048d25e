package sweep

import "slices"

// pools lists each leaf's donors: the training rows whose values it offers.
type pools struct {
	rows     []int32 // leaf after leaf
	from, to []int32 // by leaf: its stretch of rows
}

func (p pools) of(leaf int32) []int32 { return p.rows[p.from[leaf]:p.to[leaf]] }

// gatherDonors lists the training rows in each leaf, grown on or not.
func (m *Model) gatherDonors(c *conditional, j int, trend []int32) error {
	const chunk = 1024
	rows, stride := m.targetRows(j), len(m.scales)+1
	trees, leaves := c.forest.Trees(), len(c.forest.LeafValues())
	leafOf, ends := make([]int32, trees*len(rows)), make([]int32, leaves+2)
	ranks, every := make([]int32, chunk*stride), sequence(chunk)
	for first := 0; first < len(rows); first += chunk {
		part := rows[first:min(first+chunk, len(rows))]
		for n, row := range part {
			copy(ranks[n*stride:], m.levelsOf(row))
			ranks[(n+1)*stride-1] = trend[row]
		}
		for tree := range trees {
			at := leafOf[tree*len(rows)+first:][:len(part)]
			for n := range at {
				at[n] = int32(tree)
			}
			c.forest.Descend(ranks, stride, every[:len(part)], at)
			for _, leaf := range at {
				ends[leaf+2]++
			}
		}
	}
	for leaf := range leaves {
		if ends[leaf+2] == 0 {
			return errLeaves
		}
		ends[leaf+2] += ends[leaf+1]
	}
	c.donors = pools{make([]int32, ends[leaves+1]), ends[:leaves], ends[1 : leaves+1]}
	for tree := range slices.Chunk(leafOf, len(rows)) {
		for n, leaf := range tree {
			c.donors.rows[ends[leaf+1]] = rows[n]
			ends[leaf+1]++
		}
	}
	return nil
}

// among returns the model with only the given rows as donors. A leaf that is
// left with too few takes those of the smallest subtree that has enough.
//
// Trees miss weak dependences, so a leaf mixes rows that meet a condition with
// rows that do not, which would pull the output toward the whole table.
func (m *Model) among(rows []int32, fewest int32) *Model {
	member := make([]bool, m.rows)
	for _, row := range rows {
		member[row] = true
	}
	narrowed := *m
	narrowed.conditionals, narrowed.openers = slices.Clone(m.conditionals), slices.Clone(m.openers)
	for _, j := range m.order {
		narrowed.conditionals[j].narrow(member, fewest)
		narrowed.openers[j].narrow(member, fewest)
	}
	return &narrowed
}

func (c *conditional) narrow(member []bool, fewest int32) {
	var kept []int32
	starts := []int32{0}
	for leaf := range int32(len(c.donors.from)) {
		for _, row := range c.donors.of(leaf) {
			if member[row] {
				kept = append(kept, row)
			}
		}
		starts = append(starts, int32(len(kept)))
	}
	c.donors = pools{kept, slices.Clone(starts[:len(starts)-1]), slices.Clone(starts[1:])}
	c.forest.Splits(func(from, middle, to int32) {
		for _, side := range [2][2]int32{{from, middle}, {middle, to}} {
			for leaf := side[0]; leaf < side[1] && starts[side[1]]-starts[side[0]] < fewest; leaf++ {
				c.donors.from[leaf], c.donors.to[leaf] = starts[from], starts[to]
			}
		}
	})
}
