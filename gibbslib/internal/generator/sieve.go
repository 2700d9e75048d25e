package generator

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// learnGiven learns the subjects that have a row which meets some conditions, and returns those
// that lend their lengths. Conditions on fixed columns bind the heads. The others are
// left as a sieve: a subject is drawn whole, and shows the rows that pass.
func (s *subjects) learnGiven(ctx context.Context, scales []*conditional.Scale, limits []limit) (lenders []int32, err error) {
	onHeads, magnets := make([]limit, len(s.heads.scales)), map[int]magnet{}
	for j, l := range limits {
		if s.recoding.IsFixed(j) {
			onHeads[j] = l
		} else if len(l) > 0 {
			s.sieve = limits
		}
		if v, pinned := l.pinned(); pinned && !s.rows.scales[j].Supplied() && !math.IsNaN(v) {
			magnets[j] = magnetAt(s.rows.scales[j], v)
		}
	}
	l, err := s.heads.lessonWithin(onHeads, s.heads.whole)
	if err != nil {
		return nil, err
	}
	byRow, distance := distancesOf(scales, limits), make([]float64, len(s.recoding.Histories))
	for subject, own := range s.recoding.Histories {
		distance[subject] = slices.Min(table.Gather(byRow, own))
	}
	l.peers = choosePeers(distance)
	if s.headSampler, err = s.heads.newSampler(ctx, l); err != nil {
		return nil, err
	}
	peers := table.Gather(l.peers, s.recoding.Rows[0].Subjects.Of)
	s.rowSampler, err = s.rows.newSampler(ctx, lesson{first: s.rows.whole.first, peers: peers, magnets: magnets, unseen: l.unseen})

	// A length is drawn before all else, so it must suit the conditions closely.
	lenders = random.Sequence(len(distance))
	slices.SortStableFunc(lenders, func(a, b int32) int { return cmp.Compare(distance[a], distance[b]) })
	furthest := distance[lenders[min(population.Crowd, len(lenders))-1]]
	return slices.DeleteFunc(lenders, func(subject int32) bool { return distance[subject] > furthest }), err
}

// A magnet pulls the values from low to high onto one that a condition asks for. Hardly any row would hit that by chance.
type magnet struct{ at, low, high float64 }

// magnetAt reaches about one row in a hundred on either side, and no label or spike.
func magnetAt(s *conditional.Scale, v float64) magnet {
	m, nearest := magnet{v, v, v}, s.Ranked.Rank(v)
	reach := func(step int32) float64 {
		level, rows := nearest, int(s.Count[nearest])/2
		for 100*rows < len(s.Values) && level+step >= s.First && int(level+step) < len(s.Count) && s.InBody(level+step) {
			level += step
			rows += int(s.Count[level])
		}
		return s.Ranked.Levels[level]
	}
	if s.Ordered() && s.InBody(nearest) {
		m.low, m.high = min(reach(-1), v), max(reach(1), v)
	}
	return m
}

func (m magnet) pull(t *conditional.Table, j int) sweep.Conditional {
	return sweep.Each(func(c *sweep.Chains, i int32) {
		if v := c.Row(i)[j]; v >= m.low && v <= m.high {
			t.Set(c, i, j, m.at)
		}
	})
}

// sieved is subjects under a condition on a changing column. How many of a subject's
// rows pass is not known beforehand, so a batch draws subjects until it is full.
type sieved struct {
	*subjects
	batch int // its end may cut a subject short, so it holds many
}

func newSieved(s *subjects) sieved { return sieved{s, max(8192, 8*slices.Max(s.deck.lengths))} }

func (s sieved) batchAt(row int64) (first int64, rows int) { return row - row%int64(s.batch), s.batch }

func (s sieved) draw(ctx context.Context, c *sweep.Chains, first int64, rows int) (passed []float64, err error) {
	const leastYield, fairTrial, atOnce = 2000, 100_000, 4096 // rows drawn: to each that passes, before judging that, and side by side
	number, runs := first, slices.Repeat([]int64{first}, s.width())
	r := random.Stream(random.Hash(s.Seed, uint64(first)))
	for drawn := 0; len(passed) < rows*s.width(); {
		if drawn > fairTrial && drawn > leastYield*len(passed)/s.width() {
			return nil, fmt.Errorf("hardly any row of a whole subject meets %s: ask for a wider range", quoteAll(s.Given))
		}
		var lengths []int
		for k, goal := r.Below(len(s.deck.lengths)), drawn+atOnce; drawn < goal; k = (k + 1) % len(s.deck.lengths) {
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
