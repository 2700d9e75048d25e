package conditional

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Scale is one training column with its distribution. Its distinct values are
// its levels, and a missing value is the lowest.
type Scale struct {
	*table.Column
	Ranked forest.Column
	First  int32                         // the first level that is not missing
	Count  []int32                       // by level: how many rows hold it
	Score  []float32                     // by level: the normal score of its middle rank; 0 for missing
	sorted func() (rows, starts []int32) // the rows by level, and where each level's begin

	// Smooth sets the rest.
	Population *population.Population // nil for labels
	exact      []int32                // by level: the level that it comes out as, or population.InBody
	bodyScore  []float32              // by level in the body: the normal score of its place there
	bodyRows   int
}

// NewScale takes a column and the same column, ranked.
func NewScale(c *table.Column, ranked forest.Column) *Scale {
	s := &Scale{Column: c, Ranked: ranked, Count: make([]int32, len(ranked.Levels)), Score: make([]float32, len(ranked.Levels))}
	if math.IsNaN(ranked.Levels[0]) {
		s.First = 1
	}
	for _, level := range ranked.Ranks {
		s.Count[level]++
	}
	s.sorted = sync.OnceValues(func() (rows, starts []int32) {
		starts = make([]int32, len(s.Count)+1)
		for level, count := range s.Count {
			starts[level+1] = starts[level] + count
		}
		return s.byValue(random.Sequence(len(ranked.Ranks))), starts
	})
	below, present := 0.0, float64(s.Present())
	for level := int(s.First); level < len(s.Count); level++ {
		count := float64(s.Count[level])
		s.Score[level] = float32(mathext.NormalQuantile((below + count/2 + 0.5) / (present + 1)))
		below += count
	}
	return s
}

// RowsAt lists the rows that hold a level.
func (s *Scale) RowsAt(level int32) []int32 {
	rows, starts := s.sorted()
	return rows[starts[level]:starts[level+1]]
}

// Present returns how many values are not missing.
func (s *Scale) Present() int { return len(s.Values) - int(s.First*s.Count[0]) }

// Holders returns how many people have a value.
func (s *Scale) Holders() int {
	if s.Subjects == nil {
		return s.Present()
	}
	return int(s.Subjects.People(len(s.Values), 1, func(row int) int { return min(int(s.Ranked.Ranks[row]-s.First), 0) })[0])
}

// Varies reports whether the column has more than one level.
func (s *Scale) Varies() bool { return len(s.Count) > 1 }

// levelsAsClasses returns each row's level, as a target for trees.
func (s *Scale) levelsAsClasses() []float64 {
	y := make([]float64, len(s.Values))
	for i, level := range s.Ranked.Ranks {
		y[i] = float64(level)
	}
	return y
}

// evenRanks is a target that spreads the rows evenly from -1 to 1, with the missing ones well below.
func (s *Scale) evenRanks() []float64 {
	byLevel := make([]float64, len(s.Score))
	for level, score := range s.Score {
		if byLevel[level] = math.Erf(float64(score) / math.Sqrt2); level < int(s.First) {
			byLevel[level] = -2
		}
	}
	y := make([]float64, len(s.Values))
	for i, level := range s.Ranked.Ranks {
		y[i] = byLevel[level]
	}
	return y
}

// byValue returns the rows in rising order of value, by a counting sort.
func (s *Scale) byValue(rows []int32) []int32 {
	next := make([]int32, len(s.Count)+1)
	for _, row := range rows {
		next[s.Ranked.Ranks[row]+1]++
	}
	for level := range s.Count {
		next[level+1] += next[level]
	}
	sorted := make([]int32, len(rows))
	for _, row := range rows {
		level := s.Ranked.Ranks[row]
		sorted[next[level]] = row
		next[level]++
	}
	return sorted
}
