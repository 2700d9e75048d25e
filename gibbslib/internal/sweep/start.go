package sweep

import (
	"context"
	"math"
	"slices"
)

// start gives the chains their first values, which meet the conditions.
func (p *plan) start(ctx context.Context, b *chains, active []int32) error {
	for _, i := range active {
		b.broken[i] = false
	}
	if p.recipe.article {
		for _, i := range active {
			p.scatter(b, i)
		}
	} else if err := p.build(ctx, b, active); err != nil {
		return err
	}
	b.Model, b.limits, b.fixed, b.evenly = p.sweeping, p.limits, p.fixed, p.allMeet
	for _, i := range active {
		p.force(b, i)
	}
	return nil
}

// build starts chains as the default method does: column by column, each given
// those before it. That is already near the table's distribution, so no burn-in
// is needed, even where columns tie each other down and sweeps mix slowly.
func (p *plan) build(ctx context.Context, b *chains, active []int32) error {
	b.Model, b.limits, b.fixed, b.evenly = p.building, nil, make([]bool, len(p.scales)), true
	if p.allMeet {
		b.limits = p.limits
	}
	blank := make([]float64, len(p.scales))
	for j := range blank {
		if blank[j] = math.NaN(); len(p.scales[j].score) == 1 {
			blank[j] = p.Columns[j].Values[0]
		}
	}
	for _, i := range active {
		copy(b.row(i), blank)
		clear(b.rowLevels(i))
	}
	clear(b.met)
	for place, j := range p.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.sofar = p.known[place]
		b.descend(&b.openers[j], active)
		b.deal(&b.openers[j], j, active)
	}
	b.sofar = nil
	return nil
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
// with the columns that rules tie to it, from a row that has it.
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
			flips := math.IsNaN(row[j]) != math.IsNaN(p.Columns[j].Values[witness])
			for f := range row {
				tied := p.keeper.Binds(f) && (slices.Contains(p.keeper.Followers(f), j) ||
					flips && math.IsNaN(row[f]) != math.IsNaN(p.Columns[f].Values[witness]))
				if f == j || tied && !p.fixed[f] {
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
			p.keeper.Settle(row, nil, p.fixed, j)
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
