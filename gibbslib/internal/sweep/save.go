package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Saved is a model as plain data. What is quick to work out again is left out.
type Saved struct {
	Columns      []table.Column
	Rules        []rules.Rule
	Article      bool
	Tolerance    float64
	Conditionals []SavedConditional // by column
	Openers      []SavedConditional // by column; none for the article's method
}

// SavedConditional is one column's part of Saved. It is empty if the column
// is constant or follows from a rule.
type SavedConditional struct {
	Trees  []byte
	Trend  Trend
	Anchor Anchor
}

// Save returns the model as plain data, which shares its memory.
func (m *Model) Save() Saved {
	save := func(set []conditional) []SavedConditional {
		saved := make([]SavedConditional, len(set))
		_ = parallel.Each(context.Background(), len(set), func(j int) error { // no job fails
			if c := &set[j]; c.forest != nil {
				saved[j] = SavedConditional{c.forest.Encode(m.recipe.article), c.trend, c.anchor}
			}
			return nil
		})
		return saved
	}
	return Saved{m.Columns, m.Rules, m.recipe.article, m.guard.tolerance, save(m.conditionals), save(m.openers)}
}

// Restore rebuilds a model from data that may have been tampered with.
func Restore(s Saved) (*Model, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	ctx := context.Background()
	m, err := newModel(ctx, s.Columns, recipe{article: s.Article})
	if err != nil {
		return nil, err
	}
	m.Rules, m.guard.tolerance = s.Rules, s.Tolerance
	m.adoptRules()
	return m, m.eachConditional(ctx, nil, func(c *conditional, place int, opener bool) error {
		j, set := m.order[place], s.Conditionals
		if opener {
			set = s.Openers
		}
		if err := m.restoreConditional(c, j, set[j]); err != nil {
			return fmt.Errorf("column %q: %w", s.Columns[j].Name, err)
		}
		return nil
	})
}

func (s Saved) validate() error {
	if len(s.Columns) == 0 || len(s.Columns) > table.MaxColumns || len(s.Conditionals) != len(s.Columns) ||
		!s.Article && len(s.Openers) != len(s.Columns) {
		return errors.New("its columns are missing or too many")
	}
	for _, c := range s.Columns {
		if len(c.Values) != len(s.Columns[0].Values) || len(c.Values) == 0 || len(c.Values) > table.MaxRows {
			return fmt.Errorf("column %q has the wrong number of rows", c.Name)
		}
		if err := c.Validate(); err != nil {
			return err
		}
	}
	for _, rule := range s.Rules {
		if err := rule.Validate(s.Columns); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) restoreConditional(c *conditional, j int, s SavedConditional) (err error) {
	const mostTrees = 64 // each lists every row as a donor
	if m.recipe.article {
		if c.forest, err = forest.Decode(s.Trees, m.features); err != nil {
			return err
		}
		return m.readLeaves(c, j, nil)
	}
	if c.trend, c.anchor = s.Trend, s.Anchor; !c.trend.fits(m.scales) || c.anchor.Column < 0 || c.anchor.Column >= len(m.scales) {
		return errors.New("its trend does not match the table")
	}
	trend := m.trendColumn(c)
	if c.forest, err = forest.Decode(s.Trees, append(slices.Clip(m.features), trend)); err != nil {
		return err
	}
	if c.forest.Trees() > mostTrees {
		return errLeaves
	}
	return m.readLeaves(c, j, trend.Ranks)
}

// fits reports whether the trend can be worked out on these columns.
func (t *Trend) fits(scales []scale) bool {
	n := len(t.Partners)
	if n > trendPartners || len(t.Effects) != n || t.Curved < 0 || t.Curved > n || len(t.Weights) != 1+n+t.Curved*(t.Curved+1)/2 {
		return false
	}
	for k, j := range t.Partners {
		if j < 0 || j >= len(scales) || t.Effects[k] != nil && len(t.Effects[k]) != len(scales[j].score) {
			return false
		}
	}
	return true
}
