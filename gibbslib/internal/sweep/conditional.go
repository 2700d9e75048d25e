package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
)

// A conditional draws one column given the others.
type conditional struct {
	forest *forest.Forest

	// The article's method takes the leaf's prediction.
	leafLevel []int32

	// The default method takes the value of a donor: a training row in the leaf.
	trend  Trend
	anchor Anchor
	donors pools
}

// targetRows lists the rows that column j's forest learns from.
func (m *Model) targetRows(j int) []int32 {
	s := &m.scales[j]
	skipGaps := m.recipe.filling || m.recipe.article && s.ordered()
	rows := make([]int32, 0, m.rows)
	for i, level := range s.ranked.Ranks {
		if !skipGaps || level >= s.first {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// thin returns about n of the rows, evenly spread.
func thin(rows []int32, n int) []int32 {
	if len(rows) <= n {
		return rows
	}
	kept := make([]int32, n)
	for k := range kept {
		kept[k] = rows[k*len(rows)/n+scaled(hash(uint64(k)), len(rows)/n)]
	}
	return kept
}

func (m *Model) fitConditional(ctx context.Context, c *conditional, j int, predictors []int, seed uint64) (err error) {
	own, rows := &m.scales[j], m.targetRows(j)
	opts := m.recipe.Options
	opts.Seed, opts.Features = seed, predictors
	y := make([]float64, m.rows)
	for i, level := range own.ranked.Ranks {
		switch {
		case !own.ordered():
			y[i], opts.Task = float64(level), forest.Classification
		case m.recipe.article:
			y[i] = own.Values[i]
		case level < own.first:
			y[i], opts.Task = -0.5*float64(own.present), forest.Distribution
		default:
			y[i], opts.Task = own.middle(level), forest.Distribution
		}
	}
	if m.recipe.article {
		x, y := subset(m.features, y, rows)
		if c.forest, err = forest.Fit(ctx, x, y, opts); err != nil {
			return err
		}
		return m.readLeaves(c, j, nil)
	}

	c.trend = m.fitTrend(j, rows, opts.Features)
	if opts.Features, err = m.screen(ctx, y, rows, opts, c.trend.Partners); err != nil {
		return err
	}
	trend := m.trendColumn(c)
	opts.Features = append(opts.Features, len(m.features))
	opts.Rows = func(tree int) []int32 {
		const plenty = 200_000 // past this, rows serve better as donors than as finer leaves
		random, chance := stream(hash(seed, uint64(tree))), min(m.recipe.share, plenty/float64(len(rows)))
		return slices.DeleteFunc(slices.Clone(rows), func(int32) bool { return random.uniform() > chance })
	}
	if c.forest, err = forest.Fit(ctx, append(slices.Clip(m.features), trend), y, opts); err != nil {
		return err
	}
	if err := m.readLeaves(c, j, trend.Ranks); err != nil {
		return err
	}
	c.anchor = m.findAnchor(c, j)
	return nil
}

// predictors lists the columns that a column is drawn from. Those that follow
// from it by a rule would give it away, and the chain would never move.
func (m *Model) predictors(place int, opener bool) []int {
	j := m.order[place]
	predictors, followers := []int{}, m.keeper.Followers(j)
	for f := range m.scales {
		if f != j && len(m.scales[f].score) > 1 && (!opener || m.known[place][f]) && (m.recipe.filling || !slices.Contains(followers, f)) {
			predictors = append(predictors, f)
		}
	}
	return predictors
}

func subset(x []forest.Column, y []float64, rows []int32) ([]forest.Column, []float64) {
	if len(rows) == len(y) {
		return x, y
	}
	x, kept := slices.Clone(x), make([]float64, len(rows))
	for f := range x {
		ranks := make([]int32, len(rows))
		for n, row := range rows {
			ranks[n], kept[n] = x[f].Ranks[row], y[row]
		}
		x[f].Ranks = ranks
	}
	return x, kept
}

// screen keeps a wide table's cost linear in its columns. It keeps the trend's
// partners, and the features that a small trial forest found most useful.
func (m *Model) screen(ctx context.Context, y []float64, rows []int32, opts forest.Options, partners []int) ([]int, error) {
	const enough = 28
	if len(opts.Features) <= enough {
		return opts.Features, nil
	}
	x, y := subset(m.features, y, thin(rows, min(max(300_000/len(opts.Features), 400), 2000)))
	opts.Trees, opts.MinLeaf = 2, 1+len(y)/50
	trial, err := forest.Fit(ctx, x, y, opts)
	if err != nil {
		return nil, err
	}
	gains := trial.Importance()
	others := slices.DeleteFunc(opts.Features, func(f int) bool { return slices.Contains(partners, f) })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	return append(others[:enough-trendPartners], partners...), nil
}

func (m *Model) trendColumn(c *conditional) forest.Column {
	column := forest.Column{Levels: make([]float64, trendLevels), Ranks: make([]int32, m.rows)}
	for i := range column.Ranks {
		column.Ranks[i] = c.trend.at(m.scales, m.levelsOf(int32(i)))
	}
	return column
}

var errLeaves = errors.New("the trees do not match the table")

// readLeaves works out what each leaf of column j's forest offers a chain.
func (m *Model) readLeaves(c *conditional, j int, trend []int32) error {
	own := &m.scales[j]
	if !m.recipe.article {
		return m.gatherDonors(c, j, trend)
	}
	c.leafLevel = make([]int32, len(c.forest.LeafValues()))
	levelOf := newLevelCache(own.ranked)
	for leaf, v := range c.forest.LeafValues() {
		if own.ordered() {
			c.leafLevel[leaf] = levelOf(v)
		} else if c.leafLevel[leaf] = int32(v); !(v >= 0 && v < float64(len(own.score))) {
			return errLeaves
		}
	}
	return nil
}

// newLevelCache returns column.Rank with a memory, as most leaves repeat a value.
func newLevelCache(column forest.Column) func(float64) int32 {
	var levels [1 << 12]int32
	return func(v float64) int32 {
		slot := &levels[rowhash.Add(0, v)%uint64(len(levels))]
		if column.Levels[*slot] != v {
			*slot = column.Rank(v)
		}
		return *slot
	}
}

// sequence returns 0, 1, … n-1.
func sequence(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}
