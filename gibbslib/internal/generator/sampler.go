package generator

import (
	"context"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A lesson says what a sampler is to learn. The zero value is the whole table.
type lesson struct {
	first   []int          // the columns to draw before all others, which sweeps then leave alone
	pinned  []int          // those of them that a condition gives one value
	peers   []bool         // by row: whether to learn from it; nil means all
	limits  []limit        // by column, or nil
	allowed [][]float64    // by column: some values within its limit
	magnets map[int]magnet // by column
	unseen  bool           // no real row meets the limits, so values that never met may have to

	done     *Work
	progress func(done, total int)
}

// A sampler is the default method's conditionals for one recoding of the table.
type sampler struct {
	lesson
	seed      uint64
	rows      int // that it learned from
	structure *recode.Structure
	recoding  *recode.Recoding
	table     *conditional.Table

	// opening builds a chain: each column is drawn given those before it.
	opening        sweep.Sweep
	openingForests []*forest.Forest

	mu   sync.Mutex
	full sweep.Sweep // by step: its column given all the others; fitted on first use
}

func (d *Default) newSampler(ctx context.Context, l lesson) (*sampler, error) {
	s := &sampler{lesson: l, seed: d.seed, structure: d.structure}
	if l.unseen {
		s.structure = d.structure.Without(func(rule *rules.Rule) bool { return rule.Kind == rules.Apart })
	}
	s.recoding = s.structure.Within(d.reaches(l.pinned)).WithSpikes(d.spikes()).Recode(l.first, l.pinned...)
	hidden, err := newScales(ctx, s.recoding.Columns[len(d.scales):])
	if err != nil {
		return nil, err
	}
	err = parallel.Each(ctx, len(hidden), func(k int) error {
		hidden[k].Smooth(d.guard.repeats, 0)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.table = conditional.NewTable(slices.Concat(d.scales, hidden))
	s.rows = len(s.amongPeers(random.Sequence(s.table.Rows())))
	s.opening, s.openingForests, err = s.fit(ctx, s.earlierColumns, l.done, l.progress)
	return s, err
}

// reaches returns the range that can come out of each smoothed column, but for the pinned ones
// and a clock, which a long subject may step past that.
func (d *Default) reaches(pinned []int) map[int][2]float64 {
	reaches := map[int][2]float64{}
	for j, s := range d.scales {
		if s.Population != nil && !s.Supplied() && !s.IsClock && !slices.Contains(pinned, j) {
			low, high := s.Population.Reach(s.Ranked.Levels[s.First:])
			reaches[j] = [2]float64{low, high}
		}
	}
	return reaches
}

// spikes lists each column's, if the table has subjects. Only there is a column that drifts not mended by
// drawing it first: it must still step on from its past.
func (d *Default) spikes() map[int][]float64 {
	spikes := map[int][]float64{}
	for j, s := range d.scales {
		for level := s.First; s.Subjects != nil && s.Population != nil && int(level) < len(s.Count); level++ {
			if v := s.Ranked.Levels[level]; s.Population.Exact[level-s.First] == level-s.First {
				spikes[j] = append(spikes[j], v)
			}
		}
	}
	return spikes
}

// earlierColumns lists the columns that the steps before this one write.
func (s *sampler) earlierColumns(step *recode.Step) (columns []int) {
	for _, earlier := range s.recoding.Steps[:slices.Index(s.recoding.Steps, step)] {
		columns = append(columns, earlier.Writes()...)
	}
	return columns
}

// contextOf lists the supplied columns that tell of a step's.
func (s *sampler) contextOf(step *recode.Step) []int {
	columns, clock := []int{}, slices.IndexFunc(s.table.Scales, func(own *conditional.Scale) bool { return own.IsClock })
	for j, own := range s.table.Scales {
		if own.Informs(step.Column) || own.Informs(clock) && step.Column >= len(s.structure.Columns) { // one of its calendar parts
			columns = append(columns, j)
		}
	}
	return columns
}

// firstAndLater parts each draw into one for subjects' first rows, and one for the rows
// that have a past to go by. It does nothing if there is no column of positions.
func (s *sampler) firstAndLater(draws []recode.Draw, position int) (parted []recode.Draw) {
	if position < 0 {
		return draws
	}
	for _, draw := range draws {
		part := func(first bool) recode.Draw {
			some := draw
			some.Wanted = func(row []float64) bool {
				return (row[position] == 0) == first && (draw.Wanted == nil || draw.Wanted(row))
			}
			some.Rows = slices.DeleteFunc(slices.Clone(draw.Rows), func(i int32) bool { return (s.table.Scales[position].Values[i] == 0) != first })
			return some
		}
		first, later := part(true), part(false)
		if subjects := s.table.Scales[position].Subjects; min(len(first.Rows), subjects.Among(later.Rows)) < population.Crowd {
			parted = append(parted, draw)
		} else {
			parted = append(parted, first, later)
		}
	}
	return parted
}

func (s *sampler) amongPeers(rows []int32) []int32 {
	if s.peers == nil {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return !s.peers[i] })
}

// fit returns a conditional for each step: its draws, and then its decoding.
func (s *sampler) fit(ctx context.Context, predictors func(*recode.Step) []int, done *Work, progress func(done, total int)) (sweep.Sweep, []*forest.Forest, error) {
	mostDraws := 3 // in a step
	position := slices.IndexFunc(s.table.Scales, func(own *conditional.Scale) bool { return own.Role == table.Position })
	if position >= 0 {
		mostDraws *= 2
	}
	steps := s.recoding.Steps
	all, forests := make(sweep.Sweep, len(steps)), make([]*forest.Forest, mostDraws*len(steps))
	err := eachReported(ctx, len(steps), progress, func(job int) error {
		k := len(steps) - 1 - job // the last are the slowest, and should not be left to one core
		step, parts := steps[k], sweep.Sweep{}
		task := conditional.Task{Predictors: slices.DeleteFunc(append(s.contextOf(step), predictors(step)...), func(f int) bool { return !s.table.Scales[f].Varies() })}
		for n, draw := range s.firstAndLater(step.Draws, position) {
			task.Column, task.Rows = draw.Column, s.amongPeers(draw.Rows)
			task.Seed, task.Trees = random.Hash(s.seed, uint64(draw.Column), uint64(len(task.Predictors))), done.trees(mostDraws*k+n, len(forests))
			part, grown, err := s.fitDraw(ctx, task, draw)
			if err != nil {
				return err
			}
			parts, forests[mostDraws*k+n] = append(parts, part), grown
		}
		if all[k] = parts; !step.Plain() {
			all[k] = append(parts, s.decoder(step))
		}
		if m, pulls := s.magnets[step.Column]; pulls {
			all[k] = sweep.Sweep{all[k], m.pull(s.table, step.Column)}
		}
		if len(step.Partners()) > 0 {
			all[k] = s.keepApart(step, all[k])
		}
		return nil
	})
	return all, forests, err
}

func (s *sampler) fitDraw(ctx context.Context, task conditional.Task, draw recode.Draw) (part sweep.Conditional, grown *forest.Forest, err error) {
	own := s.table.Scales[task.Column]
	if slices.ContainsFunc(task.Rows, func(i int32) bool { return own.Ranked.Ranks[i] != own.Ranked.Ranks[task.Rows[0]] }) {
		shape := shapeFor(len(task.Rows), len(s.table.Scales))
		// Whatever is learned of a subject by chance shows again in each of its rows, and adds up.
		if shape.Wary = slices.ContainsFunc(s.table.Scales, (*conditional.Scale).Supplied); shape.Wary {
			shape.Evidence += min(1200/float64(own.Subjects.Among(task.Rows)), 8)
		}
		donors, err := conditional.FitDonors(ctx, s.table, task, shape)
		if err != nil {
			return nil, nil, err
		}
		part, grown = conditional.Dealt{Donors: donors}, donors.Forest
	} else {
		part = s.likeARow(draw, nil)
	}
	return s.confine(draw, part), grown, nil
}

// likeARow draws a cell after that of a training row, with no forest. That is one that
// alike offers, if it offers any. Otherwise it is a peer that needed the draw, or else any row that did, or else any row.
func (s *sampler) likeARow(draw recode.Draw, alike func(c *sweep.Chains, i int32) []int32) sweep.Conditional {
	own, rows := s.table.Scales[draw.Column], s.amongPeers(draw.Rows)
	if len(rows) == 0 {
		rows = draw.Rows
	}
	if len(rows) == 0 {
		rows = random.Sequence(s.table.Rows())
	}
	return sweep.Each(func(c *sweep.Chains, i int32) {
		r := &c.Streams[i]
		row := rows[r.Below(len(rows))]
		if alike != nil {
			if offered := alike(c, i); len(offered) > 0 {
				other := offered[r.Below(len(offered))]
				if _, needed := slices.BinarySearch(draw.Rows, other); needed {
					row = other
				}
			}
		}
		s.table.Set(c, i, draw.Column, own.Fresh(row, r))
	})
}

// confine keeps a draw within its column's limit, and to the chains that want it.
func (s *sampler) confine(draw recode.Draw, part sweep.Conditional) sweep.Conditional {
	j := draw.Column
	if j < len(s.limits) {
		part = s.limits[j].restrict(s.table, j, part, s.allowed[j])
	}
	if draw.Again != nil {
		const times = 8
		again := sweep.Where{Wanted: func(c *sweep.Chains, i int32) bool { return draw.Again(c.Row(i)) }, Conditional: part}
		part = sweep.Sweep{part, sweep.Repeat{Where: again, Times: times}}
	}
	if draw.Wanted != nil {
		part = sweep.Where{Wanted: func(c *sweep.Chains, i int32) bool { return draw.Wanted(c.Row(i)) }, Conditional: part}
	}
	return part
}

func (s *sampler) decoder(step *recode.Step) sweep.Conditional {
	writes := step.Writes()
	return sweep.Each(func(c *sweep.Chains, i int32) {
		row := c.Row(i)
		step.Decode(row, &c.Streams[i])
		for _, j := range writes {
			s.table.Set(c, i, j, row[j])
		}
	})
}

// shapeFor gives a large table fewer trees, as each of them is more certain.
// Its pools are no smaller, so its rows are as well hidden.
func shapeFor(rows, columns int) conditional.Shape {
	const mostRows, mostCells = 160_000, 2_000_000 // in all trees together
	trees := min(mostRows, mostCells/columns) / rows
	room := max(columns-2, 1)
	// In a small table the trends learn from every row, and tell more of each. Coarser trees make up for that.
	evidence := 4 + min(4000/float64(rows), 2)
	return conditional.Shape{
		Trees: min(max(trees, 2), 32), MinLeaf: min(population.Crowd, max(rows/8, 2)), Evidence: evidence, Share: 0.6,
		Rivals: min(2+room*room, 32), // with few columns, a row has less room to be far from its donor
	}
}
