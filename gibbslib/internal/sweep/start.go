package sweep

import "slices"

// start sets up the chains for n rows from the given one on, and lists them.
func (p *plan) start(b *chains, first int64, n int) []int32 {
	b.resize(n)
	active, count := sequence(n), int64(len(p.origins))
	for _, i := range active {
		row := first + int64(i)
		b.streams[i] = stream(hash(p.guard.secret, p.Seed, uint64(row)))
		if p.recipe.article {
			p.scatter(b, i)
		} else {
			// Each round visits every origin once, in a fresh order.
			b.startAt(i, p.origins[shuffled(int(row%count), int(count), hash(uint64(row/count), p.Seed, p.guard.secret))])
		}
		p.force(b, i)
	}
	return active
}

// A cell is a value with its level.
type cell struct {
	value float64
	level int32
}

// evenCells spreads cells evenly over a column's range, or over its labels.
func (s *scale) evenCells() (cells []cell) {
	const steps = 4096
	all := s.ranked.Levels
	if !s.ordered() || s.present == 0 {
		for level, v := range all {
			cells = append(cells, cell{v, int32(level)})
		}
		return cells
	}
	for k := range steps {
		low, u := all[s.first], (float64(k)+0.5)/steps
		v := s.move(low, float64(u*all[len(all)-1])-float64(u*low))
		cells = append(cells, cell{v, s.ranked.Rank(v)})
	}
	return cells
}

// scatter starts chain i as the article does, each column on its own.
func (p *plan) scatter(b *chains, i int32) {
	row, levels, random := b.row(i), b.rowLevels(i), &b.streams[i]
	for j, cells := range p.uniform {
		if p.Independent {
			donor := random.below(p.rows)
			row[j], levels[j] = p.Columns[j].Values[donor], p.features[j].Ranks[donor]
		} else {
			c := cells[random.below(len(cells))]
			row[j], levels[j] = c.value, c.level
		}
	}
}

// force makes chain i meet the conditions, taking each value that it lacks,
// with the columns that it follows from, from a row that has it.
func (p *plan) force(b *chains, i int32) {
	row, random := b.row(i), &b.streams[i]
	forced := false
	for j, l := range p.limits {
		if l.allows(row[j]) {
			continue
		}
		forced = true
		v, pinned := l.pinned()
		if rows := p.witnesses[j]; len(rows) > 0 {
			witness := rows[random.below(len(rows))]
			for f := range row {
				if f == j || !p.fixed[f] && p.keeper.Binds(f) && slices.Contains(p.keeper.Followers(f), j) {
					row[f] = p.blur(f, witness, random)
				}
			}
			if !pinned {
				v = row[j]
			}
		}
		row[j] = v
	}
	if forced {
		for j := range row {
			p.keeper.Settle(row, p.fixed, j)
		}
		for j, v := range row {
			b.rowLevels(i)[j] = p.scales[j].ranked.Rank(v)
		}
	}
}

// blur returns a training cell, smoothed if the conditions allow the result.
func (p *plan) blur(j int, row int32, random *stream) float64 {
	s := &p.scales[j]
	if v := s.smooth(s.ranked.Ranks[row], random.uniform()); p.limits[j].allows(v) {
		return v
	}
	return s.Values[row]
}
