// Package sweep is the Gibbs sampler for tables: a forest for each column, and
// one loop that redraws each cell from its column's forest.
//
// The article's method, the default method, conditions and imputation differ
// only in a recipe, in how chains start, and in which cells are held fixed.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// MaxArticleCells bounds the article's method, whose trees take 2 kB a cell.
const MaxArticleCells = 2_000_000

// A recipe says how the forests are grown and read.
type recipe struct {
	article bool    // predict with bootstrap trees; otherwise draw from donors
	filling bool    // missing cells are unknown values, not a value of their own
	share   float64 // of the rows that a tree with donors grows on
	forest.Options
}

// defaultRecipe trades fidelity against nearness to the training rows. The fewer
// rows there are, the more each stands out, and the coarser the trees must be.
func defaultRecipe(rows, columns int) recipe {
	r := recipe{share: 0.7}
	r.Trees = min(max(min(80_000, 1_000_000/columns)/rows, 2), 16)
	r.MinLeaf = min(max(min(1400/rows, rows/8), 2), 7)
	switch {
	case rows < 400:
		r.share, r.Evidence = 0.5, 5
	case rows < 4000:
		r.Evidence = 4
	default:
		r.Evidence = 3.5
	}
	return r
}

// A Model is a training table with a conditional distribution for each column.
type Model struct {
	Columns []table.Column
	Rules   []rules.Rule

	recipe       recipe
	rows         int
	scales       []scale
	features     []forest.Column // what trees split on: the scales' ranks, with any gaps filled
	levels       []int32         // the features, row by row
	keeper       *rules.Keeper
	order        []int         // the columns that a sweep redraws
	conditionals []conditional // by column, given all the others; empty outside order
	openers      []conditional // likewise, given only the columns before it in order
	known        [][]bool      // by place in order: the columns that are known once it is drawn
	guard        guard
}

// Fit learns a model of the columns, by the article's method or the default.
func Fit(ctx context.Context, columns []table.Column, article bool, seed uint64, progress func(done, total int)) (*Model, error) {
	rows := len(columns[0].Values)
	r := recipe{article: true, Options: forest.Options{Trees: 100}}
	if !article {
		r = defaultRecipe(rows, len(columns))
	} else if cells := rows * len(columns); cells > MaxArticleCells {
		return nil, fmt.Errorf("the table has %d cells, and the article's method takes at most %d: use the default method", cells, MaxArticleCells)
	}
	m, err := newModel(ctx, columns, r)
	if err != nil {
		return nil, err
	}
	if err := m.findRules(ctx); err != nil {
		return nil, err
	}
	if err := m.fitForests(ctx, seed, progress); err != nil {
		return nil, err
	}
	return m, m.calibrateGuard(ctx)
}

// Article reports whether the model follows the article's method.
func (m *Model) Article() bool { return m.recipe.article }

// Forest returns column j's forest, or nil if it needs none.
func (m *Model) Forest(j int) *forest.Forest { return m.conditionals[j].forest }

// Rows returns the number of training rows.
func (m *Model) Rows() int { return m.rows }

func newModel(ctx context.Context, columns []table.Column, r recipe) (*Model, error) {
	m := &Model{Columns: columns, recipe: r, rows: len(columns[0].Values)}
	m.scales, m.features = make([]scale, len(columns)), make([]forest.Column, len(columns))
	err := parallel.Each(ctx, len(columns)+1, func(job int) error {
		if j := job - 1; j >= 0 {
			m.scales[j] = newScale(&columns[j])
			m.features[j] = m.scales[j].ranked
		} else if !r.article && !r.filling {
			m.guard.counts = rowhash.Count(rowhash.All(columns))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	m.levels = make([]int32, m.rows*len(columns))
	for i := range m.rows {
		for j := range m.features {
			m.levels[i*len(columns)+j] = m.features[j].Ranks[i]
		}
	}
	return m, nil
}

func (m *Model) levelsOf(row int32) []int32 {
	return m.levels[int(row)*len(m.scales):][:len(m.scales)]
}

func (m *Model) findRules(ctx context.Context) (err error) {
	if !m.recipe.article {
		m.Rules, err = rules.Find(ctx, m.Columns, m.features)
	}
	m.adoptRules()
	return err
}

// adoptRules works out from the rules which columns a sweep redraws.
func (m *Model) adoptRules() {
	m.keeper = rules.NewKeeper(m.Rules, m.Columns, m.recipe.filling)
	sources := make([][]int, len(m.scales))
	for j := range m.scales {
		s := &m.scales[j]
		needed := len(s.score) > 1 && !m.keeper.Derived(j)
		if m.recipe.filling {
			needed = s.first > 0 && s.present > 0 && s.Kind != table.Identifier
		}
		if needed {
			m.order = append(m.order, j)
		}
		for _, f := range m.keeper.Followers(j) {
			sources[f] = append(sources[f], j)
		}
		if m.keeper.Keyed(j) {
			for level := range s.exact {
				s.exact[level] = s.exact[level] || s.count(int32(level)) > 1
			}
		}
	}
	if m.recipe.article {
		return
	}
	// Coarse columns go first, as they are the easiest to build on. A follower
	// with gaps has a forest, which must see its sources' new values.
	slices.SortStableFunc(m.order, func(a, b int) int {
		return cmp.Or(len(sources[a])-len(sources[b]), len(m.scales[a].score)-len(m.scales[b].score))
	})
	pending := make([]bool, len(m.scales))
	for _, j := range m.order {
		pending[j] = true
	}
	for _, j := range m.order {
		pending[j] = false
		known := make([]bool, len(m.scales))
		for f := range known {
			known[f] = !pending[f] && !(m.keeper.Derived(f) && slices.ContainsFunc(sources[f], func(s int) bool { return pending[s] }))
		}
		m.known = append(m.known, known)
	}
}

// eachConditional makes room for the model's conditionals, and calls do on all
// cores for each of them, with its place in order.
func (m *Model) eachConditional(ctx context.Context, progress func(done, total int), do func(c *conditional, place int, opener bool) error) error {
	m.conditionals = make([]conditional, len(m.scales))
	total := len(m.order)
	if !m.recipe.article && !m.recipe.filling {
		m.openers, total = make([]conditional, len(m.scales)), 2*total
	}
	var mu sync.Mutex
	done := 0
	return parallel.Each(ctx, total, func(n int) error {
		place, opener, set := n%len(m.order), n >= len(m.order), m.conditionals
		if opener {
			set = m.openers
		}
		err := do(&set[m.order[place]], place, opener)
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil && err == nil {
			progress(done, total)
		}
		return err
	})
}

func (m *Model) fitForests(ctx context.Context, seed uint64, progress func(done, total int)) error {
	return m.eachConditional(ctx, progress, func(c *conditional, place int, opener bool) error {
		j, seed := m.order[place], seed
		if opener {
			seed = ^seed
		}
		return m.fitConditional(ctx, c, j, m.predictors(place, opener), hash(seed, uint64(j)))
	})
}

// hash mixes keys into a seed for something that depends on them alone.
func hash(keys ...uint64) (h uint64) {
	for _, key := range keys {
		h = rowhash.Mix(h + key + golden)
	}
	return h
}
