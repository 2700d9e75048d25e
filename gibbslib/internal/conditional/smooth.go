package conditional

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Smooth estimates the column's population. The rows that repeats lists are no
// evidence of a spike. With fewestKeyRows above 0 the values are keys, and stay
// exact if that many rows hold them.
func (s *Scale) Smooth(repeats []int32, fewestKeyRows int32) {
	s.exact = random.Sequence(len(s.Count))
	if !s.Ordered() || s.Present() == 0 {
		return
	}
	people := s.people(repeats)
	tally := population.Tally{Levels: s.Ranked.Levels[s.First:], Rows: s.Count[s.First:], People: people[s.First:], Round: s.Round, Odd: s.Odd}
	if s.Subjects != nil {
		tally.Weights = s.onceInTails(people)[s.First:]
	}
	if s.Kind == table.Date {
		tally.Calendar = &population.Calendar{Offset: s.Look.Date.Offset}
	}
	if fewestKeyRows > 0 {
		for _, people := range tally.People {
			tally.Known = append(tally.Known, people >= fewestKeyRows)
		}
	}
	s.Population = population.Fit(tally)
	for k, exact := range s.Population.Exact {
		if level := k + int(s.First); exact == population.InBody {
			s.exact[level] = exact
			s.bodyRows += int(s.Count[level])
		} else {
			s.exact[level] = exact + s.First
		}
	}
	s.placeInBody()
}

// people returns, by level, how many hold it.
func (s *Scale) people(repeats []int32) []int32 {
	if s.Subjects != nil {
		return s.Subjects.People(len(s.Values), len(s.Count), func(row int) int { return int(s.Ranked.Ranks[row]) })
	}
	people := slices.Clone(s.Count)
	for _, row := range repeats {
		people[s.Ranked.Ranks[row]]--
	}
	return people
}

// onceInTails counts a subject only at its outermost value, until a crowd of them have been
// met. Otherwise one person's rows could pass for a crowd there.
func (s *Scale) onceInTails(people []int32) []int32 {
	people = slices.Clone(people)
	low, high := s.First, int32(len(s.Count)-1)
	for _, end := range []struct {
		level  *int32
		inward int32
	}{{&low, 1}, {&high, -1}} {
		for seen := map[int32]bool{}; low < high; *end.level += end.inward {
			before := len(seen)
			for _, row := range s.RowsAt(*end.level) {
				seen[s.Subjects.Of[row]] = true
			}
			if len(seen) >= min(population.Crowd, (s.Subjects.Count+1)/2) {
				break
			}
			people[*end.level] = int32(len(seen) - before)
		}
	}
	return people
}

// Withhold makes every value of a smoothed column with gaps come out as missing.
func (s *Scale) Withhold() {
	clear(s.exact)
	s.Population, s.bodyRows = nil, 0
}

// placeInBody gives each level of the body its place: the share of the body
// that lies below its middle row.
//
// Places follow the smooth curve from afar, so that a row comes out near its own
// value. Close up they go by rank, and so lie evenly. Chance clumps and gaps in
// the column, which would show where its rows are, then vanish from the output.
// The outermost rows go by rank alone: between them they stand for the curve's
// whole tail, which keeps the total.
func (s *Scale) placeInBody() {
	const fewestLevels, fewestRows = 4, 20 // on each side, that count as close up
	const tailRows = 40
	var levels []int
	var byRank []float64
	offsets := []float64{0} // running sums of the place on the curve less the place by rank
	below, rows := 0.0, float64(s.bodyRows)
	for level, v := range s.Ranked.Levels {
		if s.exact[level] == population.InBody {
			from, to := s.Population.Shares(v)
			place := (below + float64(s.Count[level])/2) / rows
			levels, byRank = append(levels, level), append(byRank, place)
			offsets = append(offsets, offsets[len(offsets)-1]+(from+to)/2-place)
			below += float64(s.Count[level])
		}
	}
	s.bodyScore = make([]float32, len(s.Count))
	for k, level := range levels {
		reach := min(max(fewestLevels, fewestRows*len(levels)/s.bodyRows), k, len(levels)-1-k)
		inland := min(min(byRank[k], 1-byRank[k])*rows/tailRows, 1)
		place := byRank[k] + inland*(offsets[k+reach+1]-offsets[k-reach])/float64(2*reach+1)
		s.bodyScore[level] = float32(mathext.NormalQuantile(min(max(place, 0.5/rows), 1-0.5/rows)))
	}
}

// InBody reports whether a level is smoothed, rather than exact.
func (s *Scale) InBody(level int32) bool { return s.exact[level] == population.InBody }

// IsExact reports whether a value, whose nearest level is given, is a label, a spike or missing.
func (s *Scale) IsExact(v float64, level int32) bool {
	const noise = 1e-12 // a formula's last digits are not the table's
	return level < s.First || !s.InBody(level) && math.Abs(v-s.Ranked.Levels[level]) <= noise*math.Abs(v)
}

// Fresh returns a value of the population that stands for a training row.
func (s *Scale) Fresh(row int32, r *random.Stream) float64 {
	level := s.Ranked.Ranks[row]
	if !s.InBody(level) {
		return s.Ranked.Levels[s.exact[level]]
	}
	return s.fromBody(float64(s.bodyScore[level]), level, r)
}

// fromBody returns the body's value at about a normal score, which came from a
// row of the given level. It moves across the ranks that the level's rows hold,
// and at least a few, and ends as they do.
func (s *Scale) fromBody(score float64, level int32, r *random.Stream) float64 {
	const fewestRanks = 4
	width := min(float64(max(s.Count[level], fewestRanks))/float64(s.bodyRows), 1)
	share := math.Erfc(-score/math.Sqrt2)/2 + float64(width*(r.Uniform()-0.5))
	v := s.Population.Quantile(1 - math.Abs(1-math.Abs(share))) // mirrored at 0 and 1
	return s.Population.EndLike(v, s.Ranked.Levels[level], s.Count[level], r)
}
