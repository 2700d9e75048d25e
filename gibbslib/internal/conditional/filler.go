package conditional

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Filler is Donors for the gaps of real rows. Those rows can lie where no donor
// does, as when the oldest people are the ones who were not measured. Trees and
// normal scores both stop at the last donor, so such a row's number is carried on
// from its donor's along a straight line in the columns' own units.
type Filler struct {
	*Donors
	line           line
	first, last    float64 // the line's range among the donors
	floor, ceiling float64 // of the values that make sense
	unit           float64 // of a move, round enough to keep a value's grid and its ending
}

// FitFiller is FitDonors for a Filler. The task's rows may repeat, as those of a bootstrap sample do.
func FitFiller(ctx context.Context, t *Table, task Task, shape Shape) (*Filler, error) {
	const fewestRows = 50
	d, err := FitDonors(ctx, t, task, shape)
	if err != nil {
		return nil, err
	}
	f, own := &Filler{Donors: d}, t.Scales[task.Column]
	rows := slices.DeleteFunc(slices.Clone(task.Rows), func(i int32) bool { return !own.InBody(own.Ranked.Ranks[i]) })
	if own.Kind != table.Number || len(rows) < fewestRows {
		return f, nil
	}
	f.line, f.first, f.last = t.fitLine(own, rows, task.Predictors), math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		at := f.line.at(t.Levels(row), nil)
		f.first, f.last = min(f.first, at), max(f.last, at)
	}
	f.setLimits(own)
	return f, nil
}

// Narrow returns the predictors that f makes use of, if they are too many for
// trees to try them all. Another fit of the column is then spared the search.
func (f *Filler) Narrow(predictors []int) []int {
	const enough = 28
	if len(predictors) <= enough {
		return predictors
	}
	gains := f.Forest.Importance()
	for _, j := range f.trend.partners() {
		gains[j] = math.Inf(1)
	}
	predictors = slices.SortedStableFunc(slices.Values(predictors), func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	return predictors[:enough]
}

// setLimits lets values pass the column's range by as much again, unless it ends for a reason.
func (f *Filler) setLimits(own *Scale) {
	const finest = 30 // units in the range, at least
	levels := own.Ranked.Levels[own.First:]
	low, high := own.Population.Reach(levels)
	f.floor, f.ceiling = low-(high-low), high+(high-low)
	// A spike is a floor or a cap, an amount keeps its sign, and a share or a percentage stays one.
	least, most := levels[0], levels[len(levels)-1]
	if !own.InBody(own.First) || least >= 0 && f.floor < 0 {
		f.floor = low
	}
	nearWhole := least >= 0 && (most <= 1 && f.ceiling > 1 || most <= 100 && f.ceiling > 100)
	if !own.InBody(int32(len(own.Count)-1)) || most <= 0 && f.ceiling > 0 || nearWhole {
		f.ceiling = high
	}
	f.unit = math.Pow10(int(math.Floor(math.Log10((most - least) / finest))))
	if step := population.NewGrid(levels, own.Round, own.Odd...).Step; step > 0 {
		f.unit = max(math.Round(f.unit/step), 1) * step
	}
}

// Draw implements sweep.Conditional.
func (f *Filler) Draw(c *sweep.Chains, active []int32) {
	f.Donors.Draw(c, active)
	if len(f.line) == 0 {
		return
	}
	own := f.table.Scales[f.column]
	for _, i := range active {
		at := f.line.at(c.RowLevels(i), c.Row(i))
		if !(at < f.first || at > f.last) {
			continue
		}
		pool, r := f.pool(c.Leaves[i]), &c.Streams[i]
		donor := pool[r.Below(len(pool))]
		v := own.Fresh(donor, r)
		if own.InBody(own.Ranked.Ranks[donor]) {
			move := min(max(at-f.line.at(f.table.Levels(donor), nil), f.floor-v), f.ceiling-v)
			v = own.Round(v + float64(math.Trunc(move/f.unit)*f.unit))
		}
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			f.table.Set(c, i, f.column, v)
		}
	}
}
