package generator

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// withoutNumbers returns the columns with identifiers that only say where they are missing.
func withoutNumbers(columns []table.Column) []table.Column {
	columns = slices.Clone(columns)
	for j := range columns {
		if c := &columns[j]; c.StandIn.Numbered {
			c.Values, c.StandIn.Numbered = slices.Clone(c.Values), false
			for i := range c.Values {
				c.Values[i] *= 0
			}
		}
	}
	return columns
}

// study returns the teacher of a table. If that has subjects, it gets more columns: the
// two of timeline.ends, and then contexts. Only a column that may be drawn needs a whole one.
func study(ctx context.Context, t *teacher, scales []*conditional.Scale, mayDraw func(s *conditional.Scale) bool) (_ *teacher, err error) {
	columns := t.structure.Columns
	if t.width = len(columns); columns[0].Subjects != nil {
		h := &habits{fixed: fixedColumns(columns), courses: make([]*course, len(columns))}
		h.clock = h.shapeOf(columns).Clock
		t.history = newHistory(h, h.newTimeline(columns), func(row int32, j int) float64 { return columns[j].Values[row] })
		ends := t.history.ends(func(rows, placed int) bool { return rows == placed })
		contexts, err := t.history.learn(ctx, scales, len(columns)+len(ends), mayDraw)
		if err != nil {
			return nil, err
		}
		more, err := newScales(ctx, slices.Concat(ends, contexts))
		if err != nil {
			return nil, err
		}
		columns, scales = slices.Concat(columns, ends), slices.Concat(scales, more)
	}
	t.table, t.gates, t.lessons = conditional.NewTable(scales), columns, make([][views]func() viewLesson, t.width)
	for j := range t.lessons {
		for v := range views {
			t.lessons[j][v] = sync.OnceValue(func() viewLesson { return t.lessonOf(j, v) })
		}
	}
	t.blanks, err = rules.FindBlanks(ctx, columns, rankedOf(scales[:len(columns)]))
	return t, err
}

// learn sets the courses, and returns their contexts in the teacher's rows, which go from the given place on.
func (h *history) learn(ctx context.Context, scales []*conditional.Scale, first int, mayDraw func(s *conditional.Scale) bool) (contexts []table.Column, _ error) {
	for j, s := range scales {
		if s.Kind == table.Identifier {
			continue
		}
		c := newCourse(s, h.steps(j), j == h.clock)
		if h.courses[j] = c; c == nil {
			continue
		}
		if c.slot, c.slots = first+len(contexts), before; mayDraw(s) {
			c.slots = slots
		}
		for slot := range c.slots {
			contexts = append(contexts, table.Column{Kind: c.kindOf(slot), Labels: s.Labels, Subjects: h.Subjects, Values: make([]float64, len(s.Values))})
		}
	}
	return contexts, parallel.Each(ctx, len(scales), func(j int) error {
		for row := 0; row < len(h.Of) && h.courses[j] != nil; row++ {
			c, s := h.courses[j], h.surround(int32(row), j)
			for slot, v := range s.context[:c.slots] {
				contexts[c.slot-first+slot].Values[row] = v
			}
		}
		return nil
	})
}

// A viewLesson is what one column's conditional learns from, in one view.
type viewLesson struct {
	rows       []int32
	predictors []int
	tie        conditional.Tie
}

func (t *teacher) lessonOf(j int, v view) viewLesson {
	scales, h := t.table.Scales, t.history
	l := viewLesson{rows: rowsWithValues(scales[j]), predictors: othersThan(j, scales[:t.width])}
	if h == nil {
		return l
	}
	if h.fixed[j] { // a subject is one case, however many rows it has
		l.rows = slices.DeleteFunc(l.rows, func(row int32) bool { return h.known[j][h.Of[row]][0].row != row })
	}
	if v == alone {
		return l
	}
	for f, c := range h.courses {
		if c != nil && f != j && c.averages() {
			l.predictors = append(l.predictors, c.slot+sights[v][0])
		}
	}
	c := h.courses[j]
	if c == nil {
		return l
	}
	var sides, bases []int
	for _, slot := range sights[v] {
		l.predictors = append(l.predictors, c.slot+slot)
		if slot == before || slot == after {
			sides = append(sides, c.slot+slot)
			l.rows = slices.DeleteFunc(l.rows, func(row int32) bool { return math.IsNaN(scales[c.slot+slot].Values[row]) })
		}
		if c.Ordered() && (slot != between || !c.repeats) {
			bases = append(bases, c.slot+slot)
		}
	}
	if c.repeats && len(sides) > 0 {
		l.tie.Repeat(t.table, j, sides)
	}
	if base, ok := closest(scales, j, bases, l.rows); ok {
		l.tie.Approach(t.table, j, base, l.rows)
	}
	return l
}

// closest returns the base that column j lies nearest to, and whether it is under a third as far from that as from its median.
func closest(scales []*conditional.Scale, j int, bases []int, rows []int32) (best int, ok bool) {
	if len(bases) == 0 || len(rows) == 0 {
		return 0, false
	}
	values := table.Gather(scales[j].Values, rows)
	middle, least := typical(slices.Clone(values), true), 0.0
	for _, v := range values {
		least += math.Abs(v-middle) / 3
	}
	for _, base := range bases {
		distance := 0.0
		for k, row := range rows {
			distance += math.Abs(values[k] - scales[base].Values[row])
		}
		if distance < least {
			best, least, ok = base, distance, true
		}
	}
	return best, ok
}

// learnable returns the fullest view within v that enough of the teacher's rows have.
func (t *teacher) learnable(j int, v view) view {
	const fewest = 20
	lesser := [views]view{around: alone, onward: around, backward: around, amid: onward}
	for v != alone && len(t.lessons[j][v]().rows) < fewest {
		v = lesser[v]
	}
	return v
}

// resampled returns a bootstrap sample of some rows. Subjects come whole.
func resampled(rows []int32, subjects *table.Subjects, r random.Stream) (sample []int32) {
	owners := make([]int32, len(rows))
	for k, row := range rows {
		owners[k] = subjects.Owner(int(row))
	}
	groups := table.NewSubjects(owners, nil).Rows()
	for range groups {
		for _, k := range groups[r.Below(len(groups))] {
			sample = append(sample, rows[k])
		}
	}
	slices.Sort(sample)
	return sample
}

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
// the rules are loosened it may be out of order, but a time still does not repeat.
func (im *imputer) suitsSubject(b *batch, i int32, j int) bool {
	h, s, number, v := b.history, &b.surrounds[i][j], b.rows[i], b.Row(i)[j]
	if c := h.courses[j]; c != nil {
		inOrder := b.structure == im.loose || !(v < s.low || v > s.high)
		return inOrder && !(c.isClock && c.unique && h.hasTime(number, v))
	}
	cells := slices.Clone(b.Row(i))
	return !h.fixed[j] || !slices.ContainsFunc(h.rows[h.Of[number]], func(other int32) bool {
		for f, fixed := range h.fixed {
			if !fixed {
				cells[f] = im.known(other, f)
			}
		}
		return other != number && (!b.structure.HoldsAt(cells, j) || !im.declared.HoldAt(cells, j))
	})
}

// passOn adds chain i's cells to the history.
func (im *imputer) passOn(b *batch, i int32) {
	row := b.Row(i)
	for _, j := range b.gaps[i] {
		givenUp := b.history.fixed[j] && !im.closed(row, j) // and so in all of the subject's rows
		if im.passesOn(j) && !b.settled(i, j) && (!math.IsNaN(row[j]) || givenUp) {
			b.history.add(b.rows[i], j, row[j])
		}
	}
}

