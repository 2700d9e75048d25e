package generator

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Completer fills the gaps of new rows from a generator's table, and learns
// nothing from them. It fits a column's conditional when a row first lacks that
// column. The zero value is ready, and is safe for concurrent use.
//
// The rows' owner may not be the table's, so values come as synthetic ones do:
// from the smoothed populations, and from pools of several donors.
type Completer struct {
	mu      sync.Mutex
	teacher *teacher
	guesses stage
}

// Impute fills rows.Columns, which are in the terms of the generator's, as
// learned. A column that absent marks is one that the rows never had.
func (c *Completer) Impute(ctx context.Context, g Generator, learned, rows Job, absent []bool, order Order) (*Imputation, error) {
	const sweeps = 4
	learned.Columns, rows.Columns = withoutNumbers(learned.Columns), rejoined(rows.Columns, learned.Columns)
	if _, err := parseRules(rows.Rules, learned.Columns); err != nil {
		return nil, err
	}
	columns := slices.Clone(learned.Columns)
	for j := range columns {
		columns[j].Labels = rows.Columns[j].Labels // a rule may read a new one
	}
	stated, err := declared.Restore(slices.Concat(learned.Rules, rows.Rules), columns)
	if err != nil {
		return nil, err
	}
	t, err := c.teach(ctx, g, learned)
	if err != nil {
		return nil, err
	}
	im, err := newImputer(t, rows, stated, order, absent)
	if err != nil {
		return nil, err
	}
	shape := shapeFor(t.table.Rows(), t.width)
	shape.Trees = fillerTrees(t.table.Rows())
	fit := func(ctx context.Context, s stage, seed uint64, bootstrap bool) error {
		return parallel.Each(ctx, len(im.needs), func(k int) error {
			j, v := im.needs[k].column, im.needs[k].view
			if s[j][v] != nil {
				return nil
			}
			filler, err := fitFiller(ctx, t.table, j, t.lessons[j][v](), shape, seed, bootstrap)
			s[j][v] = filler
			return err
		})
	}
	return im.run(ctx, func(ctx context.Context, seed uint64, bootstrap bool) (_ []stage, err error) {
		s := make(stage, t.width)
		if bootstrap {
			err = fit(ctx, s, seed, true)
		} else {
			c.mu.Lock()
			defer c.mu.Unlock()
			err = fit(ctx, c.guesses, learned.Seed, false)
			copy(s, c.guesses)
		}
		return slices.Repeat([]stage{s}, sweeps), err
	}, rows.Progress)
}

func (c *Completer) teach(ctx context.Context, g Generator, learned Job) (_ *teacher, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.teacher != nil {
		return c.teacher, nil
	}
	d, ok := g.(*Default)
	if learned.Columns[0].Subjects != nil { // its generator knows the table only as recoded
		d, err = unfitted(ctx, learned)
	} else if !ok { // the article's method knows no rules, and returns real values
		d, err = FitDefault(ctx, learned)
	}
	if err != nil {
		return nil, err
	}
	t, err := study(ctx, d.structure, d.scales, population.FewestCodeRows, anyColumn)
	if err != nil {
		return nil, err
	}
	t.structure = t.structure.Within(d.reaches(nil))
	c.teacher, c.guesses = t, make(stage, len(d.scales))
	return c.teacher, nil
}

func anyColumn(*conditional.Scale) bool { return true }

// unfitted returns a Default with only its scales and its structure.
func unfitted(ctx context.Context, job Job) (*Default, error) {
	lawful, err := newLawful(job)
	if err != nil {
		return nil, err
	}
	scales, structure, err := survey(ctx, lawful.columns, population.FewestCodeRows, anyColumn)
	for _, s := range scales {
		if tooFew(s) {
			s.Withhold()
		}
	}
	return &Default{scales: scales, structure: structure}, err
}

// start gives a new row's gaps their first values, since the forests may never have
// seen those cells missing. They all come from the likest of some random training
// rows, so that cells which tie each other down start in step, and near the rest.
func (im *imputer) start(b *batch, i int32) {
	const candidates = 32
	gaps, r, levels := b.gaps[i], &b.Streams[i], b.RowLevels(i)
	if len(gaps) < 2 {
		return
	}
	best, least := int32(0), math.Inf(1)
	for range candidates {
		row, distance := int32(r.Below(im.table.Rows())), 0.0
		for j, level := range im.table.Levels(row)[:im.width] {
			if !math.IsNaN(b.Row(i)[j]) {
				distance += levelsApart(im.table.Scales[j], level, levels[j])
			}
		}
		if distance < least {
			best, least = row, distance
		}
	}
	for _, j := range gaps {
		if !b.settled(i, j) {
			im.table.Set(&b.Chains, i, j, im.table.Scales[j].Fresh(best, r))
		}
	}
}

// followDates moves the dates that a new row lacks along with one that it has, if
// that lies beyond the training dates and a rule orders the two. New rows are
// mostly later than old ones, and an end must still come soon after its start.
// It returns the other free cells.
func (im *imputer) followDates(row []float64, free []int, r *random.Stream) []int {
	return slices.DeleteFunc(free, func(j int) bool {
		own := im.table.Scales[j]
		if own.Kind != table.Date {
			return false
		}
		donor, nearest := im.valued[j][r.Below(len(im.valued[j]))], math.Inf(1)
		for _, rule := range im.structure.Rules {
			if rule.Kind != rules.Order || !slices.Contains(rule.Columns(), j) {
				continue
			}
			f := rule.Target + rule.Sources[0] - j
			other := im.table.Scales[f]
			gap, levels := own.Values[donor]-other.Values[donor], other.Ranked.Levels
			if beyond := row[f] < levels[other.First] || row[f] > levels[len(levels)-1]; beyond && math.Abs(gap) < nearest {
				row[j], nearest = own.Round(row[f]+gap), math.Abs(gap)
			}
		}
		return !math.IsInf(nearest, 1)
	})
}
