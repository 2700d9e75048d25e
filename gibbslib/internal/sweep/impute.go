package sweep

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Filling holds values for the missing cells of a table: for each column, one
// for each gap from the top down. Identifiers and empty columns get none.
type Filling [][]float64

// An imputer fills gaps in stages. The first stage's forests know that a
// predictor may be missing. Each later one learns from the table as the stage
// before it filled it, and so has every column to go on.
type imputer struct {
	stages  []*Model
	gappy   []int32   // the rows with a gap to fill
	gapRank [][]int32 // by column and row: how many gaps lie above
	seed    uint64
}

// Impute returns that many independent draws of the missing cells or, for 0
// draws, one best guess: the median or commonest of many.
func Impute(ctx context.Context, columns []table.Column, draws int, seed uint64, progress func(done, total int)) ([]Filling, error) {
	const stages = 3
	rows := len(columns[0].Values)
	trees := min(max(32_000/rows, 3), 32)
	m, err := newModel(ctx, columns, recipe{filling: true, share: 0.7, Options: forest.Options{Trees: trees, MinLeaf: 2, Evidence: 3}})
	if err != nil {
		return nil, err
	}
	if err := m.findRules(ctx); err != nil {
		return nil, err
	}
	im := newImputer(m, seed)
	report := func(done int) {
		if progress != nil {
			progress(done, stages+1)
		}
	}
	for stage := range stages {
		if stage > 0 {
			if m, err = im.refill(ctx); err != nil {
				return nil, err
			}
		}
		if err := m.fitForests(ctx, hash(seed, uint64(stage)), nil); err != nil {
			return nil, err
		}
		im.stages = append(im.stages, m)
		report(stage + 1)
	}
	defer report(stages + 1)
	return im.fill(ctx, draws)
}

func newImputer(m *Model, seed uint64) *imputer {
	im := &imputer{seed: seed, gapRank: make([][]int32, len(m.scales))}
	gappy := make([]bool, m.rows)
	for _, j := range m.order {
		im.gapRank[j] = make([]int32, m.rows+1)
		for i, level := range m.scales[j].ranked.Ranks {
			if im.gapRank[j][i+1] = im.gapRank[j][i]; level == 0 {
				im.gapRank[j][i+1]++
				gappy[i] = true
			}
		}
	}
	im.gappy = slices.DeleteFunc(sequence(m.rows), func(i int32) bool { return !gappy[i] })
	return im
}

// eachBatch takes `copies` chains for every gappy row through all the stages so
// far, and hands them to use. A row's chains lie side by side.
func (im *imputer) eachBatch(ctx context.Context, copies int, use func(b *chains, active, rows []int32) error) error {
	first := im.stages[0]
	width, size := len(first.scales), max(1, min(2048, 1<<20/len(first.scales))/copies)
	return parallel.Workers(ctx, (len(im.gappy)+size-1)/size, func() func(int) error {
		b := &chains{}
		return func(batch int) error {
			rows := im.gappy[batch*size : min((batch+1)*size, len(im.gappy))]
			active := sequence(len(rows) * copies)
			b.Model = first
			b.resize(len(active))
			b.fixed = resized(b.fixed, len(active)*width)
			for _, i := range active {
				copy(b.rowLevels(i), first.levelsOf(rows[int(i)/copies]))
				b.streams[i] = stream(hash(im.seed, uint64(len(im.stages)), uint64(batch), uint64(i)))
				for j := range width {
					v := first.Columns[j].Values[rows[int(i)/copies]]
					b.row(i)[j], b.rowFixed(i)[j] = v, !math.IsNaN(v)
				}
			}
			for _, b.Model = range im.stages {
				if err := b.sweep(ctx, active, true); err != nil {
					return err
				}
			}
			return use(b, active, rows)
		}
	})
}

// refill returns a model without forests whose features have their gaps filled.
func (im *imputer) refill(ctx context.Context) (*Model, error) {
	next := *im.stages[0]
	next.levels, next.features = slices.Clone(next.levels), slices.Clone(next.features)
	for _, j := range next.order {
		next.features[j].Ranks = slices.Clone(next.features[j].Ranks)
	}
	return &next, im.eachBatch(ctx, 1, func(b *chains, active, rows []int32) error {
		for _, i := range active {
			for _, j := range next.order {
				level := b.rowLevels(i)[j]
				next.levelsOf(rows[i])[j], next.features[j].Ranks[rows[i]] = level, level
			}
		}
		return nil
	})
}

func (im *imputer) fill(ctx context.Context, draws int) ([]Filling, error) {
	m := im.stages[0]
	fillings := make([]Filling, max(draws, 1))
	for k := range fillings {
		fillings[k] = make(Filling, len(m.scales))
		for _, j := range m.order {
			fillings[k][j] = make([]float64, im.gapRank[j][m.rows])
		}
	}
	keep := func(b *chains, i, row int32, filling Filling) {
		for _, j := range m.order {
			if !b.rowFixed(i)[j] {
				filling[j][im.gapRank[j][row]] = b.row(i)[j]
			}
		}
	}
	if draws > 0 {
		return fillings, im.eachBatch(ctx, draws, func(b *chains, active, rows []int32) error {
			err := b.sweep(ctx, active, true)
			for _, i := range active {
				keep(b, i, rows[int(i)/draws], fillings[int(i)%draws])
			}
			return err
		})
	}
	const copies, sweeps = 16, 4
	return fillings, im.eachBatch(ctx, copies, func(b *chains, active, rows []int32) error {
		states := slices.Clone(b.values)
		for range sweeps {
			if err := b.sweep(ctx, active, true); err != nil {
				return err
			}
			states = append(states, b.values...)
		}
		for i := int32(0); int(i) < len(active); i += copies {
			b.moveToBestGuess(i, copies, states)
			keep(b, i, rows[i/copies], fillings[0])
		}
		return nil
	})
}

// moveToBestGuess sets chain i's free cells to the middle of what it and the
// chains beside it held in states, as far as the rules allow.
func (b *chains) moveToBestGuess(i int32, copies int, states []float64) {
	width := len(b.scales)
	var seen []float64
	guesses := slices.Clone(b.row(i))
	for _, j := range b.order {
		if b.rowFixed(i)[j] {
			continue
		}
		seen = seen[:0]
		for state := range slices.Chunk(states, len(b.values)) {
			for k := range copies {
				seen = append(seen, state[(int(i)+k)*width+j])
			}
		}
		slices.Sort(seen)
		guesses[j] = seen[len(seen)/2]
		for k, most := 0, 0; k < len(seen) && !b.scales[j].ordered(); k++ {
			if seen[k-most] == seen[k] {
				guesses[j], most = seen[k], most+1
			}
		}
	}
	if b.keeper.Hold(guesses) {
		copy(b.row(i), guesses)
		return
	}
	for _, j := range slices.Backward(b.order) {
		if !b.rowFixed(i)[j] {
			b.set(i, j, guesses[j], 0)
		}
	}
}
