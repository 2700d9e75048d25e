package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// maxArticleCells bounds the article's method, whose trees take 2 kB a cell.
const maxArticleCells = 2_000_000

// Article is the method of "Gibbs sampling and generative models": chains start
// anywhere, and take 12 sweeps of trees' predictions.
type Article struct {
	table       *conditional.Table
	predictions []*conditional.Prediction // by column; nil if it never varies
}

// FitArticle grows a forest for each column.
func FitArticle(ctx context.Context, job Job) (*Article, error) {
	if cells := len(job.Columns[0].Values) * len(job.Columns); cells > maxArticleCells {
		return nil, fmt.Errorf("the table has %d cells, and the article's method takes at most %d: use the default method", cells, maxArticleCells)
	}
	if len(job.Rules) > 0 {
		return nil, errors.New("the article's method keeps no rules: use the default method")
	}
	scales, err := newScales(ctx, job.Columns)
	if err != nil {
		return nil, err
	}
	if _, err := parseLimits(scales, job.Given); err != nil {
		return nil, err
	}
	a := &Article{conditional.NewTable(scales), make([]*conditional.Prediction, len(scales))}
	return a, eachReported(ctx, len(scales), job.Progress, func(j int) (err error) {
		task := conditional.Task{
			Column: j, Predictors: othersThan(j, scales), Rows: random.Sequence(a.table.Rows()),
			Seed: random.Hash(job.Seed, uint64(j)), Trees: job.Done.trees(j, len(scales)),
		}
		if scales[j].Ordered() {
			task.Rows = rowsWithValues(scales[j])
		}
		if scales[j].Varies() {
			a.predictions[j], err = conditional.FitPrediction(ctx, a.table, task)
		}
		return err
	})
}

// Forest returns column j's forest, or nil if it needs none.
func (a *Article) Forest(j int) *forest.Forest {
	if a.predictions[j] == nil {
		return nil
	}
	return a.predictions[j].Forest
}

// Notes implements Generator.
func (a *Article) Notes() []string {
	return []string{"the article's method returns some real rows and no missing numbers: do not use it on private data"}
}

// Work implements Generator.
func (a *Article) Work() Work {
	forests := make([]*forest.Forest, len(a.predictions))
	for j := range forests {
		forests[j] = a.Forest(j)
	}
	return Work{Revision: Revision, Trees: encodeAll(forests, true)}
}

func (a *Article) limits(conditions []string) ([]limit, error) {
	return parseLimits(a.table.Scales, conditions)
}

func (a *Article) source(_ context.Context, r Request) (source, error) {
	p, err := a.readablePlan(r)
	if err != nil || len(r.Given) > 0 {
		return p, err
	}
	var unread sweep.Sweep
	for _, prediction := range a.predictions {
		if prediction != nil {
			unread = append(unread, conditional.Unread{Prediction: prediction})
		}
	}
	for k := 1; k < len(p.sweeps)-1; k++ {
		p.sweeps[k] = unread
	}
	return p, nil
}

// readablePlan keeps the chains' values current after every sweep.
func (a *Article) readablePlan(r Request) (*plan, error) {
	const usualSweeps, batch = 12, 16384
	sweeps, err := r.sweeps(usualSweeps)
	if err != nil {
		return nil, err
	}
	scales := a.table.Scales
	limits, err := a.limits(r.Given)
	if err != nil {
		return nil, err
	}
	var start, redraw sweep.Sweep
	for j, s := range scales {
		anywhere := a.uniform(j)
		if r.Independent {
			anywhere = a.independent(j)
		}
		allowed := slices.DeleteFunc(slices.Clone(s.Values), func(v float64) bool { return !limits[j].allows(v) })
		start = append(start, limits[j].restrict(a.table, j, anywhere, allowed))
		if a.predictions[j] != nil {
			redraw = append(redraw, limits[j].restrict(a.table, j, a.predictions[j], allowed))
		}
	}
	p := &plan{Request: r, width: len(scales), visible: len(scales), batch: batch}
	p.sweeps = append([]sweep.Sweep{start}, slices.Repeat([]sweep.Sweep{redraw}, sweeps)...)
	return p, nil
}

// uniform draws column j evenly over its range, or over its labels.
func (a *Article) uniform(j int) sweep.Conditional {
	const steps = 4096
	s := a.table.Scales[j]
	values, levels := s.Ranked.Levels, random.Sequence(len(s.Count))
	if s.Ordered() && s.Present() > 0 {
		grid := population.NewGrid(values[s.First:], s.Round)
		low, high := grid.Range()
		values, levels = make([]float64, steps), make([]int32, steps)
		for k := range values {
			u := (float64(k) + 0.5) / steps
			values[k] = grid.Round(float64((1-u)*low) + float64(u*high))
			levels[k] = s.Ranked.Rank(values[k])
		}
	}
	return sweep.Each(func(c *sweep.Chains, i int32) {
		k := c.Streams[i].Below(len(values))
		c.Set(i, j, values[k], levels[k])
	})
}

// independent draws column j from a training row of its own.
func (a *Article) independent(j int) sweep.Conditional {
	s := a.table.Scales[j]
	return sweep.Each(func(c *sweep.Chains, i int32) {
		row := c.Streams[i].Below(len(s.Values))
		c.Set(i, j, s.Values[row], s.Ranked.Ranks[row])
	})
}

// History returns the chains as they start and after each sweep.
func (a *Article) History(ctx context.Context, r Request, start int64, rows int, progress func(done, total int)) ([]table.Block, error) {
	if start < 0 || rows < 1 {
		return nil, fmt.Errorf("cannot follow %d chains from row %d on", rows, start)
	}
	p, err := a.readablePlan(r)
	if err != nil {
		return nil, err
	}
	var c sweep.Chains
	var states []table.Block
	active := p.seed(&c, start, rows)
	for k, next := range p.sweeps {
		if err := sweep.Run(ctx, &c, active, next); err != nil {
			return nil, err
		}
		states = append(states, table.Block{Values: slices.Clone(c.Values), Rows: rows, First: start, Seed: r.Seed})
		if progress != nil {
			progress(k, len(p.sweeps)-1)
		}
	}
	return states, nil
}
