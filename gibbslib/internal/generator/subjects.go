package generator

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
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
	if int64(len(stretches)) > to.number-from.number {
		return nil, s.failure()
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
// then takes its place. If several have failed, it ends there, and a new one gets the rows that are left.
func (s *subjects) drawWhole(ctx context.Context, c *sweep.Chains, lengths []int, seed uint64) (values []float64, done []stretch, err error) {
	const triesAtFullLength, patience = 8, 200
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
			kept := stretch{first: h.first, length: h.drawn}
			enough := h.drawn == h.length || h.drawn > 0 && h.tries >= triesAtFullLength
			switch {
			case enough && s.summarise(heads, int32(i), s.rowsOf(kept, values)):
				if done = append(done, kept); h.drawn < h.length {
					again = append(again, stretch{first: h.first + h.drawn, length: h.length - h.drawn})
				}
			case h.tries == patience:
				return nil, nil, s.failure()
			default:
				again = append(again, stretch{first: h.first, length: h.length, tries: h.tries + 1})
			}
		}
		pending = again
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
	p, seen := *s.rowPlan, map[uint64]bool{}
	p.refuses = func(c *sweep.Chains, i int32) bool {
		return slices.ContainsFunc(s.recoding.Unique, func(set []int) bool { return seen[uniqueKey(c, i, set)] }) || s.rowPlan.refuses(c, i)
	}
	active := p.seed(c, 0, len(stretches))
	for i, h := range stretches {
		c.Streams[i] = random.Stream(heads.Streams[i].Uint64())
		copy(c.Row(int32(i)), heads.Row(int32(i))[:s.width()])
		s.recoding.Begin(c.Row(int32(i)), h.length)
	}
	for from := 0; len(active) > 0; from = s.width() {
		for j := from; j < len(s.recoding.Rows); j++ {
			for k := 0; k < len(active) && s.recoding.Rows[j].Supplied(); k++ {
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
			for _, set := range s.recoding.Unique {
				if !slices.ContainsFunc(set, func(j int) bool { return math.IsNaN(c.Row(i)[j]) }) {
					seen[uniqueKey(c, i, set)] = true
				}
			}
			s.recoding.Advance(c.Row(i))
			h.drawn++
			return h.drawn == h.length
		})
	}
	return ctx.Err()
}

// uniqueKey hashes a chain's number with its values in a set of columns.
func uniqueKey(c *sweep.Chains, i int32, set []int) uint64 {
	key := random.Hash(uint64(i))
	for _, j := range set {
		key = rowhash.Add(key+uint64(j), c.Row(i)[j])
	}
	return key
}

// summarise puts the true summaries of a subject's rows, and what follows from them, in place
// of those that its head was drawn with. It reports whether the head still passes.
func (s *subjects) summarise(heads *sweep.Chains, i int32, rows []float64) bool {
	if len(s.recoding.Summaries) == 0 {
		return true
	}
	s.recoding.Summarise(heads.Row(i), rows)
	for _, step := range s.headSampler.recoding.Steps {
		if len(step.Sources) > 0 {
			step.Decode(heads.Row(i), &heads.Streams[i])
		}
	}
	s.headSampler.mender(s.headPlan.rules).Draw(heads, []int32{i})
	for row := range slices.Chunk(rows, s.width()) {
		for j, fixed := range s.recoding.Fixed {
			if fixed {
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

// sieved is subjects under a condition on a changing column. How many of a subject's
// rows pass is not known beforehand, so a batch draws subjects until it is full.
type sieved struct{ *subjects }

const sievedBatch = 2048

func (s sieved) batchAt(row int64) (first int64, rows int) { return row - row%sievedBatch, sievedBatch }

func (s sieved) draw(ctx context.Context, c *sweep.Chains, first int64, rows int) (passed []float64, err error) {
	const leastYield, fairTrial = 2000, 100_000 // rows drawn, to each that passes and in all
	number, runs := first, slices.Repeat([]int64{first}, s.width())
	r := random.Stream(random.Hash(s.Seed, uint64(first)))
	for drawn := 0; len(passed) < rows*s.width(); {
		if drawn > fairTrial && drawn > leastYield*len(passed)/s.width() {
			return nil, fmt.Errorf("hardly any row of a whole subject meets %s: ask for a wider range", quoteAll(s.Given))
		}
		var lengths []int
		for k, goal := r.Below(len(s.deck.lengths)), drawn+2*sievedBatch; drawn < goal; k = (k + 1) % len(s.deck.lengths) {
			lengths, drawn = append(lengths, s.deck.lengths[k]), drawn+s.deck.lengths[k]
		}
		values, stretches, err := s.drawWhole(ctx, c, lengths, r.Uint64())
		if err != nil {
			return nil, err
		}
		for _, h := range stretches {
			before := len(passed)
			passed = s.recoding.AppendSome(passed, s.rowsOf(h, values), func(row []float64) bool { return meets(s.sieve, row) })
			if len(passed) > before {
				s.recoding.Number(passed[before:], number, runs)
				number++
			}
		}
	}
	return passed[:rows*s.width()], nil
}
