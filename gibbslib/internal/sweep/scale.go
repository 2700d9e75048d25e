package sweep

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A scale is one training column with its distribution: where each of its
// distinct values, its levels, lies among the rows.
type scale struct {
	*table.Column
	ranked  forest.Column
	first   int32     // the first level that is not missing
	below   []int32   // by level, and one past: how many present values are lower
	present int       // how many values are not missing
	score   []float32 // by level: the normal score of its middle; 0 for missing
	exact   []bool    // by level: whether it comes out as it is, unsmoothed
	step    float64   // the grid that the values lie on, if coarser than their precision
}

func newScale(c *table.Column) scale {
	s := scale{Column: c, ranked: forest.NewColumn(c.Values)}
	levels := s.ranked.Levels
	if math.IsNaN(levels[0]) {
		s.first = 1
	}
	s.below, s.score = make([]int32, len(levels)+1), make([]float32, len(levels))
	for _, level := range s.ranked.Ranks {
		if level >= s.first {
			s.below[level+1]++
		}
	}
	for level := range levels {
		s.below[level+1] += s.below[level]
	}
	s.present = int(s.below[len(levels)])
	for level := s.first; int(level) < len(levels); level++ {
		s.score[level] = float32(mathext.NormalQuantile((s.middle(level) + 0.5) / float64(s.present+1)))
	}
	s.exact = make([]bool, len(levels))
	for level := range int32(len(levels)) {
		s.exact[level] = !s.ordered() || level < s.first
	}
	if s.ordered() {
		s.step = gridStep(levels[s.first:])
		s.findSpikes()
	}
	return s
}

// ordered reports whether values between two of the column's make sense.
func (s *scale) ordered() bool { return s.Kind == table.Number || s.Kind == table.Date }

// count returns how many rows hold a level.
func (s *scale) count(level int32) int {
	if level < s.first {
		return len(s.Values) - s.present
	}
	return int(s.below[level+1] - s.below[level])
}

// middle returns the mean rank of a level's rows among the present values.
func (s *scale) middle(level int32) float64 { return float64(s.below[level]+s.below[level+1]) / 2 }

// findSpikes marks the levels that more rows hold than their neighbours would
// explain, such as zeros and round numbers. Other ties are an accident of the
// precision, and smoothing may part them.
func (s *scale) findSpikes() {
	const (
		window = 5    // levels on each side that set the expected count
		plenty = 30   // rows that make a level worth keeping anyway
		chance = 0.02 // of a Poisson count this high
	)
	levels, last := s.ranked.Levels, int32(len(s.ranked.Levels)-1)
	// In a nearly unique column, a pair is likely one record entered twice.
	fewest := 2
	if 10*len(levels) > 8*s.present {
		fewest = 3
	}
	for level := s.first; level <= last; level++ {
		count := s.count(level)
		if count < fewest {
			continue
		}
		low, high := max(s.first, level-window), min(last, level+window)
		others := -count
		for near := low; near <= high; near++ {
			others += min(s.count(near), count)
		}
		expected := float64(others) * s.step / (levels[high] - levels[low])
		s.exact[level] = count >= plenty || others == 0 || expected == 0 || mathext.GammaIncReg(float64(count-1), expected) < chance
	}
}

// smooth returns a value for a level. Unless the level is kept exact, it stands
// for the stretch halfway to its neighbours, and u in [0, 1) picks a place there.
func (s *scale) smooth(level int32, u float64) float64 {
	levels := s.ranked.Levels
	v := levels[level]
	if s.exact[level] {
		return v
	}
	down, up := v-levels[max(level-1, s.first)], levels[min(int(level)+1, len(levels)-1)]-v
	if down > 0 && up > 0 { // stay out of a gap that parts two groups
		down, up = min(down, 8*up), min(up, 8*down)
	}
	return s.move(v, (float64(u*(down+up))-down)/2)
}

// move returns v moved by about the given amount, on the column's grid.
func (s *scale) move(v, by float64) float64 {
	if s.step > 0 {
		by = float64(math.Round(by/s.step) * s.step)
	}
	if moved := s.Round(v + by); s.inRange(moved) && !math.IsNaN(moved) {
		return moved
	}
	return v
}

// inRange reports whether v is missing or within the observed range.
func (s *scale) inRange(v float64) bool {
	levels := s.ranked.Levels
	return math.IsNaN(v) || s.present > 0 && v >= levels[s.first] && v <= levels[len(levels)-1]
}

// gridStep returns the greatest common divisor of the gaps between levels, such
// as 25 for weights given to the nearest 25 g, or 0 if there is none to see.
func gridStep(levels []float64) float64 {
	if len(levels) < 3 {
		return 0
	}
	slack := 1e-9 * (levels[len(levels)-1] - levels[0])
	step := 0.0
	for i := 1; i < len(levels); i++ {
		for gap := levels[i] - levels[i-1]; gap > slack; {
			step, gap = gap, math.Abs(math.Remainder(step, gap))
		}
		if step < 100*slack {
			return 0
		}
	}
	return step
}
