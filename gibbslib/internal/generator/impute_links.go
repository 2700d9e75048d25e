package generator

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// link finds the rules between a row and the one before it. If there are any, the changing cells of that row and of
// the next become more columns, and the structure gets each rule both ways. It returns the scales of all the columns.
func (t *teacher) link(ctx context.Context, columns []table.Column, scales []*conditional.Scale, fewest int) ([]*conditional.Scale, error) {
	h, wide, first := t.history, slices.Clone(columns), len(columns)
	same, onward := random.Sequence(first+len(h.changing)), random.Sequence(first+len(h.changing))
	for _, way := range []int32{-1, 1} {
		for k, j := range h.changing {
			c := columns[j]
			if c.Values = make([]float64, len(c.Values)); way < 0 {
				c.Context = table.Context{Role: table.Previous, Of: j}
			}
			for row := range c.Values {
				c.Values[row] = h.beside(int32(row), way, j)
			}
			wide, onward[j], onward[first+k] = append(wide, c), int32(len(wide)), int32(j)
		}
	}
	more, err := newScales(ctx, wide[t.width:])
	if err != nil {
		return nil, err
	}
	scales = slices.Concat(scales, more)
	wide[t.width].Role, wide[t.width+1].Role = table.Hint, table.Hint // a row's ends are not the next one's
	found, err := rules.Find(ctx, wide[:len(same)], rankedOf(scales[:len(same)]))
	kept := slices.Clip(t.structure.Rules)
	for _, r := range found {
		if slices.Max(r.Columns()) >= first && isLink(r, wide) {
			kept, h.linked = append(kept, r.Moved(same, len(wide)), r.Moved(onward, len(wide))), first
		}
	}
	if h.linked == 0 {
		return scales[:first], err
	}
	t.structure = recode.NewStructure(wide, rankedOf(scales), kept, fewest)
	return scales, err
}

// isLink leaves a column's usual step, and its order with itself, to its course.
func isLink(r *rules.Rule, columns []table.Column) bool {
	if r.Kind == rules.Lookup {
		return !slices.ContainsFunc(r.Columns(), func(j int) bool { return columns[j].Ordered() })
	}
	isStep := len(r.Sources) == 1 && columns[r.Sources[0]].Context == table.Context{Role: table.Previous, Of: r.Target}
	return (r.Kind == rules.Equation || r.Kind == rules.Order) && !r.Past && (!isStep || r.Always())
}

// beside returns cell j of the subject's row before (-1) or after (1). A row without a place may lie between any two.
func (h *history) beside(row, way int32, j int) float64 {
	rows, place := h.rows[h.Of[row]], int(h.place[row]+way)
	if place < 0 || place >= len(rows) || int(h.placed[h.Of[row]]) < len(rows) {
		return math.NaN()
	}
	return h.cellsOf(rows[place])[j]
}

// setSides gives a chain's cells those of the rows on each side, if rules read them.
func (h *history) setSides(cells []float64, row int32) {
	for k, n := 0, len(h.changing); k < n && h.linked > 0; k++ {
		cells[h.linked+k], cells[h.linked+n+k] = h.beside(row, -1, h.changing[k]), h.beside(row, 1, h.changing[k])
	}
}

// lookAhead works out the cells that equations give exactly, from each subject's last row to its first,
// and takes them for known. Rows are filled the other way, and a run of gaps must arrive at what follows it.
func (im *imputer) lookAhead() {
	h, cells := im.history, make([]float64, len(im.table.Scales))
	solves := func(r *rules.Rule) bool {
		return r.Kind == rules.Equation && r.Binds(cells) && r.Rounding != rules.Loose && slices.ContainsFunc(r.Columns(), func(j int) bool {
			exact := j == r.Target || r.Rounding == rules.Exact && r.Part == rules.Whole
			solvable := j < im.width && math.IsNaN(cells[j]) && exact && !slices.ContainsFunc(r.Sources, r.TakesBlankForZero)
			if solvable = solvable && math.Abs(r.Solve(cells, j)) < math.Inf(1); solvable {
				cells[j] = r.Result(cells, j)
			}
			return solvable && !math.IsNaN(cells[j])
		})
	}
	for _, row := range slices.Backward(slices.Concat(h.rows...)) {
		copy(cells, h.cellsOf(row))
		for h.setSides(cells, row); slices.ContainsFunc(im.structure.Rules, solves); {
			copy(h.cellsOf(row), cells)
		}
	}
	im.history = newHistory(h.habits, h.timeline, func(row int32, j int) float64 { return h.cellsOf(row)[j] })
}
