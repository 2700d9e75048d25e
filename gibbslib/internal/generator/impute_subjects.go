package generator

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// meetSubjects reads the history of the rows to fill.
func (im *imputer) meetSubjects() {
	h := im.teacher.history
	if h == nil {
		return
	}
	if im.history = h; im.absent != nil {
		im.history = newHistory(h.habits, h.newTimeline(im.given), func(row int32, j int) float64 {
			if h.fixed[j] { // the subject's own, even if it is a label that the teacher lacks
				return im.given[j].Values[row]
			}
			return im.known(row, j)
		})
	}
	// A new row that comes alone may be any of its subject's.
	im.ends = im.history.ends(func(rows, _ int) bool { return rows > 1 || im.absent == nil })
	if h.linked > 0 {
		im.lookAhead()
	}
}

// passesOn reports whether a subject's later rows take a filled cell of column j for known.
// A best guess is no evidence, but it binds where values are fixed, steady or must rise.
func (im *imputer) passesOn(j int) bool {
	c := im.history.courses[j]
	return im.history.fixed[j] || c != nil && (im.Draws > 0 || c.steady || c.rises)
}

// A need is a conditional that some gap may be drawn from.
type need struct {
	column int
	view   view
}

// findNeeds allows for the values that a subject's earlier rows will pass on.
func (im *imputer) findNeeds() {
	withEarlier := [views]view{alone: onward, around: onward, onward: onward, backward: amid, amid: amid}
	h, isNeeded := im.history, make([][views]bool, im.width)
	for n := 0; h != nil && n < len(im.gappy); n++ {
		row := im.gappy[n]
		for _, j := range im.gapsOf(row, im.drawn) {
			s := h.surround(row, j)
			if s.settled {
				continue
			}
			if isNeeded[j][im.learnable(j, s.view)] = true; h.place[row] == 0 || h.fixed[j] || !im.passesOn(j) {
				continue
			}
			if s.view = withEarlier[s.view]; !h.hasPlace(row) {
				s.view = around
			}
			isNeeded[j][im.learnable(j, s.view)] = true
		}
	}
	for _, j := range im.drawn {
		for v := range views {
			if isNeeded[j][v] || h == nil && v == alone {
				im.needs = append(im.needs, need{j, v})
			}
		}
	}
}

// recall gives chain i its row's context and its subject's fixed values. It returns, by column, the gaps' surrounds.
func (im *imputer) recall(b *batch, i, row int32, gaps []int) []surround {
	surrounds := make([]surround, im.width)
	for k, end := range im.ends {
		im.table.Set(&b.Chains, i, im.width+k, end.Values[row])
	}
	b.history.setSides(b.Row(i), row)
	for j, c := range b.history.courses {
		s := &surrounds[j]
		if *s = b.history.surround(row, j); slices.Contains(gaps, j) {
			if s.view = im.learnable(j, s.view); s.settled {
				im.table.Set(&b.Chains, i, j, s.own)
			}
		}
		for slot := 0; c != nil && slot < c.slots; slot++ {
			im.table.Set(&b.Chains, i, c.slot+slot, s.context[slot])
		}
	}
	return surrounds
}

// settled reports whether chain i's cell j is its subject's, and so is not drawn.
func (b *batch) settled(i int32, j int) bool { return b.history != nil && b.surrounds[i][j].settled }

// keepInOrder moves chain i's cell j in between its neighbours, if it must lie there.
func (b *batch) keepInOrder(i int32, j int) {
	s, row := &b.surrounds[i][j], b.Row(i)
	switch {
	case s.low <= row[j] && row[j] <= s.high:
	case !math.IsInf(s.high-s.low, 0):
		row[j] = b.history.courses[j].Round(s.low + float64((s.high-s.low)*b.Streams[i].Uniform()))
	case row[j] < s.low:
		row[j] = s.context[before]
	default:
		row[j] = s.context[after]
	}
}

// suitsSubject reports whether chain i's cell j goes with the subject's other rows. Once
// the rules are loosened it may be out of order, but it still does not repeat.
func (im *imputer) suitsSubject(b *batch, i int32, j int) bool {
	h, s, number, v := b.history, &b.surrounds[i][j], b.rows[i], b.Row(i)[j]
	if !h.fixed[j] {
		inOrder := b.structure == im.loose || !(v < s.low || v > s.high)
		return inOrder && !slices.ContainsFunc(h.unique, func(set [2]int) bool {
			holder, taken := h.taken[h.Of[number]][keyOf(b.seen, set)]
			return taken && holder != number && slices.Contains(set[:], j)
		})
	}
	cells := slices.Clone(b.Row(i))
	return !slices.ContainsFunc(h.rows[h.Of[number]], func(other int32) bool {
		for _, f := range h.changing {
			cells[f] = im.known(other, f)
		}
		h.setSides(cells, other)
		return other != number && (!b.structure.HoldsAt(cells, j) || !im.declared.HoldAt(cells, j))
	})
}

// extremes lists more candidates for a fixed cell, which a rule may compare with any of its
// subject's rows: the least and the greatest of each like column there, and a step beyond.
func (im *imputer) extremes(b *batch, i int32, j int) (values []float64) {
	h, own, step := b.history, im.table.Scales[j], im.grids[j].Step
	if h == nil || !h.fixed[j] || !own.Ordered() {
		return nil
	}
	for f, c := range im.given {
		cells := slices.DeleteFunc(table.Gather(c.Values, h.rows[h.Of[b.rows[i]]]), math.IsNaN)
		if c.Kind == own.Kind && !h.fixed[f] && len(cells) > 0 {
			least, most := slices.Min(cells), slices.Max(cells)
			values = append(values, own.Round(most), own.Round(most+step), own.Round(least), own.Round(least-step))
		}
	}
	return slices.DeleteFunc(values, func(v float64) bool { return v < 0 && own.Ranked.Levels[own.First] >= 0 })
}

// passOn adds chain i's cells to the history.
func (im *imputer) passOn(b *batch, i int32) {
	h, row, number := b.history, b.Row(i), b.rows[i]
	for _, j := range b.gaps[i] {
		givenUp := h.fixed[j] && !im.closed(row, j) // and so in all of the subject's rows
		if im.passesOn(j) && !b.settled(i, j) && math.IsNaN(h.cellsOf(number)[j]) && (!math.IsNaN(row[j]) || givenUp) {
			h.drawn[j][h.Of[number]] = append(h.drawn[j][h.Of[number]], point{number, row[j]})
		}
		if im.givesOut(number, j) {
			h.cellsOf(number)[j] = row[j]
		}
	}
	h.take(number)
}
