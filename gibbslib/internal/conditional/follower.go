package conditional

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Tie binds a column to others more closely than donors could: they know nothing
// of a chain's own salary, but only of ones like it. The zero value binds nothing.
type Tie struct {
	repeated []int  // the columns whose value it mostly has
	choices  *Scale // by row: a bit for each of them that it equals
	base     int    // the column that it otherwise stays close to
	offsets  *Scale // by row: how far from that it lies
}

// Repeat says that column j mostly has the very value of one or two others.
func (tie *Tie) Repeat(t *Table, j int, others []int) {
	c := &table.Column{Kind: table.Category, Values: make([]float64, t.Rows()), Labels: make([]string, 1<<len(others))}
	for i, v := range t.Scales[j].Values {
		for k, f := range others {
			if v == t.Scales[f].Values[i] {
				c.Values[i] += float64(int(1) << k)
			}
		}
	}
	tie.repeated, tie.choices = others, t.smoothed(c)
}

// Approach says that column j is the base column plus a little, in some rows.
func (tie *Tie) Approach(t *Table, j, base int, rows []int32) {
	own := t.Scales[j]
	c := &table.Column{Kind: table.Number, Values: slices.Repeat([]float64{math.NaN()}, t.Rows()), Precision: spelling.Precision{Decimals: own.Decimals}}
	for _, i := range rows {
		c.Values[i] = c.Round(own.Values[i] - t.Scales[base].Values[i])
	}
	tie.base, tie.offsets = base, t.smoothed(c)
}

func (t *Table) smoothed(c *table.Column) *Scale {
	c.Subjects = t.Scales[0].Subjects
	s := NewScale(c, forest.NewColumn(c.Values))
	s.Smooth(nil, 0)
	return s
}

// fresh returns the rows that repeat no other column, or all if those are too few to learn from.
func (tie *Tie) fresh(rows []int32) []int32 {
	if tie.choices == nil {
		return rows
	}
	fresh := slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return tie.choices.Values[i] != 0 })
	if len(fresh) < rowsPerTerm {
		return rows
	}
	return fresh
}

// A Follower is a Filler that keeps a Tie. It draws whether the cell repeats another,
// and if not draws the cell, or its offset from the base.
type Follower struct {
	*Filler
	Tie
	choice *Donors
	own    *Scale
	limits Filler // its floor and ceiling are those of the column, and not of the offsets
}

// FitFollower is FitFiller for a Follower.
func FitFollower(ctx context.Context, t *Table, task Task, shape Shape, tie Tie) (f *Follower, err error) {
	f = &Follower{Tie: tie, own: t.Scales[task.Column]}
	if tie.choices != nil {
		if f.choice, err = FitDonors(ctx, t.with(task.Column, tie.choices), task, shape); err != nil {
			return nil, err
		}
	}
	task.Rows = tie.fresh(task.Rows)
	if tie.offsets != nil {
		t = t.with(task.Column, tie.offsets)
		f.limits.setLimits(f.own)
	}
	f.Filler, err = FitFiller(ctx, t, task, shape)
	return f, err
}

// with returns the table with another target in place of column j.
func (t *Table) with(j int, target *Scale) *Table {
	other := *t
	other.Scales = slices.Clone(t.Scales)
	other.Scales[j] = target
	return &other
}

// Draw implements sweep.Conditional.
func (f *Follower) Draw(c *sweep.Chains, active []int32) {
	set := func(i int32, v float64) { c.Set(i, f.column, v, f.own.Ranked.Rank(v)) }
	if f.choice != nil {
		f.choice.Draw(c, active)
		active = slices.DeleteFunc(slices.Clone(active), func(i int32) bool {
			bits := int(c.Row(i)[f.column])
			if bits == 3 {
				bits = 1 + c.Streams[i].Below(2)
			}
			if bits > 0 {
				set(i, c.Row(i)[f.repeated[bits-1]])
			}
			return bits > 0
		})
	}
	f.Filler.Draw(c, active)
	if f.offsets == nil {
		return
	}
	for _, i := range active {
		base := c.Row(i)[f.base]
		v := base + c.Row(i)[f.column]
		if f.own.Kind == table.Number {
			v = min(max(v, min(f.limits.floor, base)), max(f.limits.ceiling, base))
		}
		set(i, f.own.Round(v))
	}
}
