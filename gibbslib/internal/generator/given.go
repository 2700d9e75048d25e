package generator

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	// fewRealRows is how many real rows must meet conditions, or keep rules, for the output to rest on them.
	fewRealRows = 30
	// topUp is about how many rows are learned from where too few do.
	topUp = 200
)

// NotesGiven checks conditions, and says if few rows of the real table meet them.
func NotesGiven(g Generator, real []table.Column, conditions []string) ([]string, error) {
	limits, err := g.limits(conditions)
	if err != nil || len(conditions) == 0 {
		return nil, err
	}
	people, all := "rows", len(real[0].Values)
	if subjects := real[0].Subjects; subjects != nil {
		people, all = "subjects", subjects.Count
	}
	switch n := countMeeting(real, limits); {
	case n == 0:
		return []string{fmt.Sprintf("no real row meets %s, so the output is an extrapolation", quoteAll(conditions))}, nil
	case n < fewRealRows:
		return []string{fmt.Sprintf("%s: met by only %d of %d real %s, so the output leans on other %[4]s too", quoteAll(conditions), n, all, people)}, nil
	}
	return nil, nil
}

// countMeeting returns how many people have a row within the limits.
func countMeeting(columns []table.Column, limits []limit) int {
	rows := random.Sequence(len(columns[0].Values))
	for j, l := range limits {
		if len(l) > 0 {
			rows = slices.DeleteFunc(rows, func(i int32) bool { return !l.allows(columns[j].Values[i]) })
		}
	}
	return columns[0].Subjects.Among(rows)
}

// limits implements Generator. If the declared rules are what stands in the way, its error says so.
func (d *Default) limits(conditions []string) ([]limit, error) {
	limits, err := parseLimits(d.scales, conditions)
	if err != nil && len(d.lawful.rules) > 0 {
		real, _ := newScales(context.Background(), d.lawful.real) // only its context can fail it
		if _, err := parseLimits(real, conditions); err == nil {
			return nil, fmt.Errorf("no real row both meets %s and keeps %s", quoteAll(conditions), d.lawful.rules)
		}
	}
	return limits, err
}

// tryGiven finds out, before the whole table is fitted, whether any row can meet the
// conditions. If no real row does, it takes a trial, which learns from few rows and is quick.
func (d *Default) tryGiven(ctx context.Context, conditions []string) error {
	const trialRows = 64
	if len(conditions) == 0 {
		return nil
	}
	l, err := d.lessonGiven(conditions, &sampler{recoding: d.structure.Recode(nil)})
	if err != nil || !d.lawful.diluted && countMeeting(d.lawful.columns, l.limits) > 0 {
		return err
	}
	s, err := d.newSampler(ctx, l)
	if err != nil {
		return err
	}
	return d.planOf(s, Request{Given: conditions}).run(ctx, &sweep.Chains{}, 0, trialRows)
}

// samplerGiven learns the rows that meet some conditions.
//
// Trees miss weak dependences, so those of the whole table would pull the output
// toward it. The conditioned columns are drawn first, and the rest follow them.
func (d *Default) samplerGiven(ctx context.Context, conditions []string) (*sampler, error) {
	l, err := d.lessonGiven(conditions, d.whole)
	if err != nil {
		return nil, err
	}
	return d.newSampler(ctx, l)
}

// lessonGiven adapts what the whole table's sampler learns to some conditions.
func (d *Default) lessonGiven(conditions []string, whole *sampler) (lesson, error) {
	limits, err := d.limits(conditions)
	if err != nil {
		return lesson{}, err
	}
	return d.lessonWithin(limits, whole)
}

func (d *Default) lessonWithin(limits []limit, whole *sampler) (lesson, error) {
	l := lesson{limits: limits, allowed: make([][]float64, len(limits)), peers: choosePeers(distancesOf(d.scales, limits))}
	l.unseen = countMeeting(d.lawful.columns, limits) == 0
	var ranges []int
	for j, limit := range limits {
		s := d.scales[j]
		if v, pinned := limit.pinned(); pinned {
			if d.structure.Keyed(j) && !slices.Contains(s.Values, v) && !math.IsNaN(v) {
				return l, fmt.Errorf("no value of column %q in the training table meets %s", s.Name, limit)
			}
			l.pinned = append(l.pinned, j)
		} else if len(limit) > 0 {
			if l.allowed[j] = freshWithin(s, limit); len(l.allowed[j]) == 0 {
				return l, fmt.Errorf("too few rows meet %s: a value of column %q there would be someone's own", limit, s.Name)
			}
			// A column with a formula keeps it, or its sources would have to give way.
			// Its peers keep it mostly within range, and the other rows are refused.
			if !whole.worksOut(j) {
				ranges = append(ranges, j)
			}
		}
	}
	moved := slices.DeleteFunc(slices.Clone(whole.first), func(j int) bool { return slices.Contains(l.pinned, j) || slices.Contains(ranges, j) })
	l.first = slices.Concat(l.pinned, ranges, moved)
	return l, nil
}

// worksOut reports whether column j has a formula.
func (s *sampler) worksOut(j int) bool {
	return slices.ContainsFunc(s.recoding.Steps, func(step *recode.Step) bool { return step.Column == j && len(step.Sources) > 0 })
}

// freshWithin returns values of a column's population that meet a limit.
func freshWithin(s *conditional.Scale, l limit) (values []float64) {
	const draws = 4000
	rows := slices.DeleteFunc(random.Sequence(len(s.Values)), func(i int32) bool { return !l.allows(s.Values[i]) })
	r := random.Stream(0)
	for k := range draws {
		if v := s.Fresh(rows[k*len(rows)/draws], &r); l.allows(v) {
			values = append(values, v)
		}
	}
	return values
}

// distancesOf returns how far each training row is from meeting the limits.
func distancesOf(scales []*conditional.Scale, limits []limit) []float64 {
	distance := make([]float64, len(scales[0].Values))
	for j, l := range limits {
		if len(l) > 0 {
			gaps := distancesTo(scales[j], l)
			for i, level := range scales[j].Ranked.Ranks {
				distance[i] += gaps[level]
			}
		}
	}
	return distance
}

// choosePeers marks the people who stand for the conditions, by their distances. If few meet
// them, the nearest others join, so that the output does not hang on a handful.
func choosePeers(distance []float64) []bool {
	const enough, plenty = 100, 50_000
	rows := slices.DeleteFunc(random.Sequence(len(distance)), func(i int32) bool { return distance[i] > 0 })
	if len(rows) < enough {
		rows = random.Sequence(len(distance))
		slices.SortFunc(rows, func(a, b int32) int {
			if distance[a] != distance[b] {
				return cmp.Compare(distance[a], distance[b])
			}
			return cmp.Compare(random.Hash(uint64(a)), random.Hash(uint64(b)))
		})
		rows = rows[:min(len(rows), topUp+int(math.Sqrt(float64(len(rows)))))]
	}
	peers := make([]bool, len(distance))
	for _, i := range random.Thin(rows, plenty) {
		peers[i] = true
	}
	return peers
}

// distancesTo returns, by level, how far it is from meeting a limit: 0 if it
// does, the gap in normal scores for a number, and a wide gap otherwise.
func distancesTo(s *conditional.Scale, l limit) []float64 {
	const far = 3
	gaps := make([]float64, len(s.Score))
	for level, v := range s.Ranked.Levels {
		for k, c := range l {
			switch {
			case l[k : k+1].allows(v):
			case !s.Ordered() || math.IsNaN(v+c.value) || c.operator == "!=":
				gaps[level] += far
			default:
				gaps[level] += 1e-9 + math.Abs(float64(s.Score[level]-s.Score[s.Ranked.Rank(c.value)]))
			}
		}
	}
	return gaps
}
