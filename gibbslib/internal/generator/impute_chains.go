package generator

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// run makes the fillings. For each, fit returns the stages that its chains go through.
func (im *imputer) run(ctx context.Context, fit func(ctx context.Context, seed uint64, bootstrap bool) ([]stage, error), progress func(done, total int)) (*Imputation, error) {
	fillings := make([]Filling, max(im.Draws, 1))
	err := eachReported(ctx, len(fillings), progress, func(k int) error {
		stages, err := fit(ctx, random.Hash(im.seed, 1, uint64(k)), im.Draws > 0)
		if err != nil {
			return err
		}
		fillings[k] = im.newFilling()
		waves, h := [][]int32{im.asked}, im.history
		if h != nil { // each row follows on from those that were filled before it
			waves, h = h.waves(im.asked), h.opened()
		}
		for _, rows := range waves {
			if im.Draws == 0 {
				err = im.guess(ctx, rows, h, stages, fillings[k])
			} else {
				err = im.draw(ctx, rows, h, stages, random.Hash(im.seed, 2, uint64(k)), fillings[k])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Imputation{fillings, im.notes(fillings[0])}, nil
}

// A batch is some copies of each of some rows, as chains. A row's lie side by side.
type batch struct {
	sweep.Chains
	active    []int32
	rows      []int32 // by chain: its row
	gaps      [][]int // by chain: the cells that it draws
	last      sweep.Sweep
	structure *recode.Structure // whose rules the chains keep
	history   *history          // nil without subjects
	surrounds [][]surround      // by chain and column, if there is a history

	free               []int // scratch memory, like the next
	drawn, seen, shown []float64
}

// byPlace keys a row's random numbers by its place, so that equal rows draw independently.
func byPlace(seed uint64) func(row int32) uint64 {
	return func(row int32) uint64 { return random.Hash(seed, uint64(row)) }
}

// byCells keys them by its cells, so that a row gets the same guess in any company.
func (im *imputer) byCells(row int32) uint64 {
	key := im.seed
	for j := range im.given {
		key = rowhash.Add(key, im.known(row, j))
	}
	return key
}

// eachBatch takes `copies` chains for each of the rows through the stages, and hands them to use.
func (im *imputer) eachBatch(ctx context.Context, rows []int32, h *history, copies int, stages []stage, key func(row int32) uint64, use func(b *batch) error) error {
	width := len(im.table.Scales)
	size := max(1, min(2048, 1<<20/width)/copies)
	return parallel.Workers(ctx, (len(rows)+size-1)/size, func() func(int) error {
		b := &batch{structure: im.structure, history: h}
		var sweeps []sweep.Sweep
		if im.absent != nil {
			sweeps = append(sweeps, sweep.Sweep{sweep.Each(func(_ *sweep.Chains, i int32) { im.start(b, i) })})
		}
		for _, stage := range stages {
			b.last = im.sweepOf(stage, b)
			sweeps = append(sweeps, b.last)
		}
		return func(number int) error {
			im.load(b, rows[number*size:min((number+1)*size, len(rows))], copies, key)
			if err := sweep.Run(ctx, &b.Chains, b.active, sweeps...); err != nil {
				return err
			}
			return use(b)
		}
	})
}

func (im *imputer) load(b *batch, rows []int32, copies int, key func(row int32) uint64) {
	b.active, b.rows, b.gaps, b.surrounds = random.Sequence(len(rows)*copies), b.rows[:0], b.gaps[:0], b.surrounds[:0]
	b.Resize(len(b.active), len(im.table.Scales))
	for _, row := range rows {
		first, gaps, seed := int32(len(b.rows)), im.gapsOf(row, im.drawn), key(row)
		for j, s := range im.table.Scales[:im.width] {
			if im.absent == nil {
				b.Set(first, j, s.Values[row], s.Ranked.Ranks[row])
			} else {
				im.table.Set(&b.Chains, first, j, im.known(row, j))
			}
		}
		if b.history != nil {
			b.surrounds = append(b.surrounds, slices.Repeat([][]surround{im.recall(b, first, row, gaps)}, copies)...)
		}
		for k := range int32(copies) {
			copy(b.Row(first+k), b.Row(first))
			copy(b.RowLevels(first+k), b.RowLevels(first))
			b.rows, b.gaps, b.Streams[first+k] = append(b.rows, row), append(b.gaps, gaps), random.Stream(random.Hash(seed, uint64(k)))
		}
	}
}

// sweepOf redraws a batch's gaps, and then mends them by the rules.
func (im *imputer) sweepOf(stage stage, b *batch) (s sweep.Sweep) {
	for _, n := range im.needs {
		s = append(s, sweep.Where{Wanted: func(_ *sweep.Chains, i int32) bool { return im.prepare(b, i, n) }, Conditional: stage[n.column][n.view]})
	}
	return append(s, sweep.Each(func(c *sweep.Chains, i int32) {
		row := b.Row(i)
		b.drawn = append(b.drawn[:0], row...)
		im.mend(b, i, b.gaps[i])
		for _, j := range b.gaps[i] {
			if row[j] != b.drawn[j] {
				im.table.Set(c, i, j, row[j])
			}
		}
	}))
}

// prepare reports whether chain i has a need, and blanks the cell if a gate is closed.
func (im *imputer) prepare(b *batch, i int32, n need) bool {
	j := n.column
	if !math.IsNaN(im.known(b.rows[i], j)) {
		return false
	}
	if im.closed(b.Row(i), j) {
		b.Set(i, j, math.NaN(), 0)
		return false
	}
	if b.history != nil && (b.settled(i, j) || b.surrounds[i][j].view != n.view) {
		return false
	}
	// A model's forests learned a gate from cells as they were entered. One that was
	// only drawn would pass for proof that the gate is open.
	for _, f := range im.gated[j] {
		if im.absent != nil && !im.absent[f] && slices.Contains(b.gaps[i], f) {
			b.Set(i, f, math.NaN(), 0)
		}
	}
	return true
}

// draw fills each gap at random, and again while the row breaks a rule.
func (im *imputer) draw(ctx context.Context, rows []int32, h *history, stages []stage, seed uint64, filling Filling) error {
	const patience = 30
	return im.eachBatch(ctx, rows, h, 1, stages, byPlace(seed), func(b *batch) error {
		broken := slices.Clone(b.active)
		for try := 0; try < patience && len(broken) > 0; try++ {
			if err := sweep.Run(ctx, &b.Chains, broken, b.last); err != nil {
				return err
			}
			broken = slices.DeleteFunc(broken, func(i int32) bool { return im.holds(b, i) })
		}
		for _, i := range b.active {
			im.keep(b, i, filling)
		}
		return nil
	})
}

// guess fills each gap with the typical value among many draws that keep the rules.
func (im *imputer) guess(ctx context.Context, rows []int32, h *history, stages []stage, filling Filling) error {
	const copies, sweeps = 16, 4
	return im.eachBatch(ctx, rows, h, copies, stages, im.byCells, func(b *batch) error {
		// By row: the gaps' values, one state after another.
		kept, broken := make([][]float64, len(b.active)/copies), make([][]float64, len(b.active)/copies)
		for k := 0; k <= sweeps; k++ {
			if k > 0 {
				if err := sweep.Run(ctx, &b.Chains, b.active, b.last); err != nil {
					return err
				}
			}
			for _, i := range b.active {
				states := kept
				if !im.holds(b, i) {
					states = broken
				}
				for _, j := range b.gaps[i] {
					states[i/copies] = append(states[i/copies], b.Row(i)[j])
				}
			}
		}
		for k, states := range kept {
			if states == nil { // one cell may be to blame, and the others still want their typical values
				states = broken[k]
			}
			im.choose(b, int32(k*copies), states)
			im.keep(b, int32(k*copies), filling)
		}
		return nil
	})
}

// choose gives each of chain i's gaps its typical value among the states. If those
// values break a rule together, it takes the state that is nearest to them.
func (im *imputer) choose(b *batch, i int32, states []float64) {
	row, gaps := b.Row(i), b.gaps[i]
	var seen []float64
	for n, j := range gaps {
		seen = seen[:0]
		for state := range slices.Chunk(states, len(gaps)) {
			if !math.IsNaN(state[n]) {
				seen = append(seen, state[n])
			}
		}
		if row[j] = math.NaN(); len(seen) > 0 {
			row[j] = typical(seen, im.table.Scales[j].Ordered())
		}
	}
	if im.mend(b, i, gaps); im.holds(b, i) {
		return
	}
	var nearest []float64
	least := math.Inf(1)
	for state := range slices.Chunk(states, len(gaps)) {
		distance := 0.0
		for n, j := range gaps {
			s := im.table.Scales[j]
			distance += levelsApart(s, s.Ranked.Rank(state[n]), s.Ranked.Rank(row[j]))
		}
		if distance < least {
			nearest, least = state, distance
		}
	}
	for n, j := range gaps {
		row[j] = nearest[n]
	}
}

// levelsApart is the distance between two levels of a column, in normal scores. Another label counts as 1.
func levelsApart(s *conditional.Scale, a, b int32) float64 {
	switch {
	case a == b:
		return 0
	case s.Ordered() && min(a, b) >= s.First:
		return math.Abs(float64(s.Score[a] - s.Score[b]))
	}
	return 1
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

// keep puts chain i's cells in a filling, once they keep the rules.
func (im *imputer) keep(b *batch, i int32, filling Filling) {
	if !im.holds(b, i) {
		im.rescue(b, i)
	}
	if b.history != nil {
		im.passOn(b, i)
	}
	for _, j := range b.gaps[i] {
		if row := b.rows[i]; im.givesOut(row, j) {
			filling[j][im.gapRank[j][row]] = b.Row(i)[j]
		}
	}
}
