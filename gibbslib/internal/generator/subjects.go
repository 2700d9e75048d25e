package generator

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/panel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// subjects is a Request worked out against a Panel.
type subjects struct {
	*Panel
	Request
	headSampler, rowSampler *sampler
	headPlan, rowPlan       *plan
	deck                    *deck
	sieve                   []limit // the conditions, if any is on a changing column
}

// A stretch is one subject's place in a batch.
type stretch struct {
	first, length int // in rows
	drawn, tries  int
}

func (s *subjects) batchAt(row int64) (first int64, rows int) {
	from, to := s.deck.around(row)
	return from.row, int(to.row - from.row)
}

func (s *subjects) draw(ctx context.Context, c *sweep.Chains, first int64, rows int) ([]float64, error) {
	from, to := s.deck.around(first)
	values, stretches, err := s.drawWhole(ctx, c, s.deck.lengths[from.subject:to.subject], random.Hash(s.Seed, uint64(first)))
	if err != nil {
		return nil, err
	}
	runs := slices.Repeat([]int64{first}, s.width())
	for k, h := range stretches {
		s.recoding.Number(s.rowsOf(h, values), from.number+int64(k), runs)
	}
	return values[:rows*s.width()], nil
}

func (s *subjects) width() int { return len(s.lawful.columns) }

func (s *subjects) rowsOf(h stretch, values []float64) []float64 {
	return values[h.first*s.width():][:h.length*s.width()]
}

// drawWhole draws subjects of the given lengths, and returns their rows and where each lies.
//
// A subject can come to a row that no draw suits, as when its age would pass the highest. Another
// then takes its place. Where several have failed, two shorter ones share its rows.
func (s *subjects) drawWhole(ctx context.Context, c *sweep.Chains, lengths []int, seed uint64) (values []float64, done []stretch, err error) {
	const triesAtFullLength, patience, hopeless = 8, 400, 500
	pending, rows := make([]stretch, len(lengths)), 0
	for k, length := range lengths {
		pending[k], rows = stretch{first: rows, length: length}, rows+length
	}
	values = make([]float64, rows*s.width())
	for round := uint64(0); len(pending) > 0; round++ {
		heads := &sweep.Chains{}
		if err := s.drawHeads(ctx, heads, pending, random.Hash(seed, round)); err != nil {
			return nil, nil, err
		}
		if err := s.drawRows(ctx, c, heads, pending, values); err != nil {
			return nil, nil, err
		}
		var again []stretch
		for i, h := range pending {
			switch half := h.length / 2; {
			case h.drawn == h.length && s.summarise(heads, int32(i), s.rowsOf(h, values)):
				done = append(done, h)
			case h.tries == patience || len(done) == 0 && int(round)*len(pending) > hopeless:
				return nil, nil, s.failure()
			case h.tries >= triesAtFullLength && h.drawn < h.length && half > 0:
				again = append(again, stretch{first: h.first, length: half}, stretch{first: h.first + half, length: h.length - half})
			default:
				again = append(again, stretch{first: h.first, length: h.length, tries: h.tries + 1})
			}
		}
		if pending = again; len(done)+len(pending) > mostSubjects(len(lengths), rows) {
			return nil, nil, s.failure()
		}
	}
	slices.SortFunc(done, func(a, b stretch) int { return a.first - b.first })
	return values, done, nil
}

func (s *subjects) drawHeads(ctx context.Context, c *sweep.Chains, stretches []stretch, seed uint64) error {
	p := *s.headPlan
	p.Seed = seed
	active := p.seed(c, 0, len(stretches))
	for i, h := range stretches {
		for j, column := range s.recoding.Heads {
			if column.Supplied() {
				c.Set(int32(i), j, math.NaN(), 0)
			}
		}
		s.headSampler.table.Set(c, int32(i), s.width(), float64(h.length))
	}
	if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
		return err
	}
	return p.finish(ctx, c, active)
}

// drawRows takes a chain for each head through its rows, all side by side, for as long as it can go on.
func (s *subjects) drawRows(ctx context.Context, c, heads *sweep.Chains, stretches []stretch, values []float64) error {
	const rounds = 3 // for a refused row, before its subject is given up
	p, walks := *s.rowPlan, make([]panel.Walk, len(stretches))
	p.refuses = func(c *sweep.Chains, i int32) bool { return walks[i].Refuses() || s.rowPlan.refuses(c, i) }
	active := p.seed(c, 0, len(stretches))
	for i, h := range stretches {
		c.Streams[i] = random.Stream(heads.Streams[i].Uint64())
		copy(c.Row(int32(i)), heads.Row(int32(i))[:s.width()])
		walks[i] = s.recoding.Begin(c.Row(int32(i)), h.length)
	}
	for first := true; len(active) > 0; first = false {
		for j := range s.recoding.Rows {
			moved := s.recoding.Rows[j].Supplied() && (first || j >= s.width() || !s.recoding.IsFixed(j))
			for k := 0; k < len(active) && moved; k++ {
				s.rowSampler.table.Set(c, active[k], j, c.Row(active[k])[j])
			}
		}
		stuck := slices.Clone(active)
		for round := 0; round < rounds && len(stuck) > 0; round++ {
			if err := sweep.Run(ctx, c, stuck, p.sweeps...); err != nil {
				return err
			}
			stuck = p.mend(ctx, c, stuck)
		}
		active = slices.DeleteFunc(active, func(i int32) bool {
			if _, found := slices.BinarySearch(stuck, i); found {
				return true
			}
			h := &stretches[i]
			copy(s.rowsOf(*h, values)[h.drawn*s.width():], c.Row(i)[:s.width()])
			walks[i].Advance()
			h.drawn++
			return h.drawn == h.length
		})
	}
	return ctx.Err()
}

// summarise puts the true summaries of a subject's rows, and what follows from them, in place
// of those that its head was drawn with. It reports whether the head still passes.
func (s *subjects) summarise(heads *sweep.Chains, i int32, rows []float64) bool {
	if len(s.recoding.Summaries) == 0 {
		return true
	}
	s.recoding.Summarise(heads.Row(i), rows)
	for _, step := range s.headSampler.recoding.Steps {
		if slices.ContainsFunc(s.recoding.Summaries, func(m panel.Summary) bool { return m.Column == step.Column }) {
			for _, follower := range s.headSampler.followers(step) {
				follower.Decode(heads.Row(i), &heads.Streams[i])
			}
		}
	}
	s.headSampler.mender(s.headPlan.rules).Draw(heads, []int32{i})
	for row := range slices.Chunk(rows, s.width()) {
		for j := range row {
			if s.recoding.IsFixed(j) {
				row[j] = heads.Row(i)[j]
			}
		}
		if !s.rowPlan.rules.Hold(row) {
			return false
		}
	}
	return !s.headPlan.refuses(heads, i)
}

func (s *subjects) failure() error {
	return (&plan{Request: s.Request, rules: s.lawful.rules}).failure()
}
