package generator

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/panel"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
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
// two of timeline.ends, those of link, and then contexts. Only a column that may be drawn needs a whole one.
func study(ctx context.Context, structure *recode.Structure, scales []*conditional.Scale, fewest int, mayDraw func(s *conditional.Scale) bool) (_ *teacher, err error) {
	t, columns := &teacher{structure: structure}, structure.Columns
	if t.width = len(columns); columns[0].Subjects != nil {
		shape := panel.ShapeOf(columns)
		h := &habits{clock: shape.Clock, courses: make([]*course, len(columns))}
		for j, c := range columns {
			h.fixed = append(h.fixed, c.Kind != table.Identifier && shape.Stillness[j] >= panel.Steady)
			if !h.fixed[j] && c.Kind != table.Identifier {
				h.changing = append(h.changing, j)
			}
		}
		t.history = newHistory(h, h.newTimeline(columns), func(row int32, j int) float64 { return columns[j].Values[row] })
		columns = slices.Concat(columns, t.history.ends(func(rows, placed int) bool { return rows == placed }))
		if scales, err = t.link(ctx, columns, scales, fewest); err != nil {
			return nil, err
		}
		if scales, err = t.history.learn(ctx, scales, mayDraw); err != nil {
			return nil, err
		}
		for _, j := range h.changing {
			if c := h.courses[j]; j == h.clock && c != nil && c.least > 0 || shape.NeverRepeats(columns, j) {
				h.unique = append(h.unique, [2]int{j, j})
			} else if h.clock != panel.None && shape.NeverRepeats(columns, h.clock, j) {
				h.unique = append(h.unique, [2]int{h.clock, j})
			}
		}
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

// learn sets the courses, and returns the scales with those of their contexts in the teacher's rows.
func (h *history) learn(ctx context.Context, scales []*conditional.Scale, mayDraw func(s *conditional.Scale) bool) ([]*conditional.Scale, error) {
	contexts, first := []table.Column(nil), len(scales)
	for j, s := range scales[:len(h.courses)] {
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
	err := parallel.Each(ctx, len(h.courses), func(j int) error {
		for row := 0; row < len(h.Of) && h.courses[j] != nil; row++ {
			c, s := h.courses[j], h.surround(int32(row), j)
			for slot, v := range s.context[:c.slots] {
				contexts[c.slot-first+slot].Values[row] = v
			}
		}
		return nil
	})
	more, scaleErr := newScales(ctx, contexts)
	return slices.Concat(scales, more), cmp.Or(err, scaleErr)
}

// A viewLesson is what one column's conditional learns from, in one view.
type viewLesson struct {
	rows       []int32
	subjects   *table.Subjects
	predictors []int
	tie        conditional.Tie
}

func (t *teacher) lessonOf(j int, v view) viewLesson {
	scales, h := t.table.Scales, t.history
	l := viewLesson{rows: rowsWithValues(scales[j]), subjects: t.gates[j].Subjects, predictors: othersThan(j, scales[:t.width])}
	if v == alone {
		return l
	}
	if h.fixed[j] { // a subject is one case, however many rows it has
		l.rows = slices.DeleteFunc(l.rows, func(row int32) bool { return h.known[j][h.Of[row]][0].row != row })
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

// resampled returns a bootstrap sample of some rows. Subjects come whole, but
// a long one in pieces, or a sample that missed it could have next to nothing left.
func resampled(rows []int32, subjects *table.Subjects, r random.Stream) (sample []int32) {
	const fewestPieces = 50
	if subjects == nil {
		for range rows {
			sample = append(sample, rows[r.Below(len(rows))])
		}
		return slices.Sorted(slices.Values(sample))
	}
	keys, seen := make([][2]int, len(rows)), map[int32]int{}
	for k, row := range rows {
		owner := subjects.Of[row]
		keys[k] = [2]int{int(owner), seen[owner] * fewestPieces / len(rows)}
		seen[owner]++
	}
	pieces := table.NewSubjects(keys, nil).Rows()
	for range pieces {
		for _, k := range pieces[r.Below(len(pieces))] {
			sample = append(sample, rows[k])
		}
	}
	return slices.Sorted(slices.Values(sample))
}
