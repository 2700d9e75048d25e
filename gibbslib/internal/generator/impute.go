package generator

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Filling holds values for the missing cells of a table: for each column, one
// for each gap from the top down. Identifiers and empty columns get none.
type Filling [][]float64

// An imputer fills gaps in stages. The first stage's forests know that a
// predictor may be missing. Each later one learns from the table as the stage
// before it filled it, and so has every column to go on.
type imputer struct {
	table     *conditional.Table
	structure *recode.Structure
	columns   []int                   // those to fill, coarsest first
	stages    [][]*conditional.Donors // each in that order
	gappy     []int32                 // the rows with a gap to fill
	gapRank   [][]int32               // by column and row: how many gaps lie above
	seed      uint64
}

// Impute returns that many independent draws of the missing cells or, for 0
// draws, one best guess: the median or commonest of many.
func Impute(ctx context.Context, job Job, draws int) ([]Filling, error) {
	const stages = 3
	im, err := newImputer(ctx, job)
	if err != nil {
		return nil, err
	}
	report := func(done int) {
		if job.Progress != nil {
			job.Progress(done, stages+1)
		}
	}
	for stage := range stages {
		if err := im.addStage(ctx); err != nil {
			return nil, err
		}
		report(stage + 1)
	}
	defer report(stages + 1)
	if draws > 0 {
		return im.draw(ctx, draws)
	}
	return im.guess(ctx)
}

func newImputer(ctx context.Context, job Job) (*imputer, error) {
	scales, err := newScales(ctx, job.Columns)
	if err != nil {
		return nil, err
	}
	found, err := rules.Find(ctx, job.Columns, rankedOf(scales))
	if err != nil {
		return nil, err
	}
	// The output is the real table, so a key that one row holds may be handed out.
	const fewestRows = 1
	im := &imputer{table: conditional.NewTable(scales), seed: job.Seed, gapRank: make([][]int32, len(scales))}
	im.structure = recode.NewStructure(job.Columns, rankedOf(scales), found, fewestRows)
	gappy := make([]bool, im.table.Rows())
	for j, s := range scales {
		if s.First == 0 || s.Present() == 0 || s.Kind == table.Identifier {
			continue
		}
		if im.structure.Keyed(j) {
			s.Smooth(nil, fewestRows)
		} else {
			s.Smooth(nil, 0)
		}
		im.columns, im.gapRank[j] = append(im.columns, j), make([]int32, len(gappy)+1)
		for i, level := range s.Ranked.Ranks {
			if im.gapRank[j][i+1] = im.gapRank[j][i]; level == 0 {
				im.gapRank[j][i+1]++
				gappy[i] = true
			}
		}
	}
	slices.SortStableFunc(im.columns, func(a, b int) int { return len(scales[a].Count) - len(scales[b].Count) })
	im.gappy = slices.DeleteFunc(random.Sequence(len(gappy)), func(i int32) bool { return !gappy[i] })
	return im, nil
}

// addStage fits conditionals to the table as the stages so far fill it.
func (im *imputer) addStage(ctx context.Context) error {
	t := im.table
	if len(im.stages) > 0 {
		t = t.Clone(im.columns)
		err := im.eachBatch(ctx, 1, func(b *batch) error {
			for _, i := range b.active {
				for _, j := range im.columns {
					t.Fill(b.rows[i], j, b.RowLevels(i)[j])
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	// The output is the real table, so pools need hide no one, and can be small.
	shape := conditional.Shape{Trees: min(max(20_000/t.Rows(), 3), 32), MinLeaf: 2, Evidence: 3, Share: 0.7}
	stage := make([]*conditional.Donors, len(im.columns))
	seed := random.Hash(im.seed, uint64(len(im.stages)))
	im.stages = append(im.stages, stage)
	return parallel.Each(ctx, len(stage), func(k int) (err error) {
		j := im.columns[k]
		task := conditional.Task{Column: j, Predictors: othersThan(j, t.Scales), Rows: rowsWithValues(t.Scales[j]), Seed: random.Hash(seed, uint64(j))}
		stage[k], err = conditional.FitDonors(ctx, t, task, shape)
		return err
	})
}

// A batch is some copies of each of some gappy rows, as chains. A row's lie side by side.
type batch struct {
	sweep.Chains
	active []int32
	rows   []int32 // by chain: its row of the table
	last   sweep.Sweep
}

// eachBatch takes `copies` chains for every gappy row through all the stages so far, and hands them to use.
func (im *imputer) eachBatch(ctx context.Context, copies int, use func(b *batch) error) error {
	width := len(im.table.Scales)
	size := max(1, min(2048, 1<<20/width)/copies)
	return parallel.Workers(ctx, (len(im.gappy)+size-1)/size, func() func(int) error {
		b := &batch{}
		sweeps := make([]sweep.Sweep, len(im.stages))
		for k, stage := range im.stages {
			sweeps[k] = im.sweepOf(stage, b)
			b.last = sweeps[k]
		}
		return func(number int) error {
			rows := im.gappy[number*size : min((number+1)*size, len(im.gappy))]
			b.active, b.rows = random.Sequence(len(rows)*copies), b.rows[:0]
			b.Resize(len(b.active), width)
			for _, i := range b.active {
				row := rows[int(i)/copies]
				b.rows, b.Streams[i] = append(b.rows, row), random.Stream(random.Hash(im.seed, uint64(len(im.stages)), uint64(number), uint64(i)))
				for j, s := range im.table.Scales {
					b.Set(i, j, s.Values[row], s.Ranked.Ranks[row])
				}
			}
			if err := sweep.Run(ctx, &b.Chains, b.active, sweeps...); err != nil {
				return err
			}
			return use(b)
		}
	})
}

// sweepOf redraws the cells that a batch's rows lack, and then mends them by the rules.
func (im *imputer) sweepOf(stage []*conditional.Donors, b *batch) (s sweep.Sweep) {
	for k, j := range im.columns {
		s = append(s, sweep.Where{Wanted: func(_ *sweep.Chains, i int32) bool { return im.lacks(b.rows[i], j) }, Conditional: stage[k]})
	}
	if len(im.structure.Rules) == 0 {
		return s
	}
	return append(s, sweep.Each(func(_ *sweep.Chains, i int32) { im.mend(b, i) }))
}

func (im *imputer) lacks(row int32, j int) bool { return math.IsNaN(im.table.Scales[j].Values[row]) }

func (im *imputer) gapsOf(row int32) []int {
	return slices.DeleteFunc(slices.Clone(im.columns), func(j int) bool { return !im.lacks(row, j) })
}

func (im *imputer) mend(b *batch, i int32) {
	gaps := im.gapsOf(b.rows[i])
	im.structure.Mend(b.Row(i), gaps, &b.Streams[i])
	for _, j := range gaps {
		im.table.Set(&b.Chains, i, j, b.Row(i)[j])
	}
}

func (im *imputer) newFillings(n int) []Filling {
	fillings := make([]Filling, n)
	for k := range fillings {
		fillings[k] = make(Filling, len(im.gapRank))
		for _, j := range im.columns {
			fillings[k][j] = make([]float64, im.gapRank[j][im.table.Rows()])
		}
	}
	return fillings
}

// keep puts chain i's drawn cells in a filling.
func (im *imputer) keep(b *batch, i int32, filling Filling) {
	for _, j := range im.gapsOf(b.rows[i]) {
		filling[j][im.gapRank[j][b.rows[i]]] = b.Row(i)[j]
	}
}

func (im *imputer) draw(ctx context.Context, draws int) ([]Filling, error) {
	fillings := im.newFillings(draws)
	return fillings, im.eachBatch(ctx, draws, func(b *batch) error {
		err := sweep.Run(ctx, &b.Chains, b.active, b.last)
		for _, i := range b.active {
			im.keep(b, i, fillings[int(i)%draws])
		}
		return err
	})
}

func (im *imputer) guess(ctx context.Context) ([]Filling, error) {
	const copies, sweeps = 16, 4
	fillings := im.newFillings(1)
	return fillings, im.eachBatch(ctx, copies, func(b *batch) error {
		states := slices.Clone(b.Values)
		for range sweeps {
			if err := sweep.Run(ctx, &b.Chains, b.active, b.last); err != nil {
				return err
			}
			states = append(states, b.Values...)
		}
		var seen []float64
		for i := int32(0); int(i) < len(b.active); i += copies {
			for _, j := range im.gapsOf(b.rows[i]) {
				seen = seen[:0]
				for state := range slices.Chunk(states, len(b.Values)) {
					for k := range copies {
						seen = append(seen, state[(int(i)+k)*b.Width+j])
					}
				}
				b.Row(i)[j] = typical(seen, im.table.Scales[j].Ordered())
			}
			im.mend(b, i)
			im.keep(b, i, fillings[0])
		}
		return nil
	})
}

// typical returns the median of ordered values, and the commonest of others.
func typical(values []float64, ordered bool) float64 {
	slices.Sort(values)
	best := values[len(values)/2]
	for k, most := 0, 0; k < len(values) && !ordered; k++ {
		if values[k-most] == values[k] {
			best, most = values[k], most+1
		}
	}
	return best
}
