package conditional

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// A trait is a number that describes a training row's cell.
type trait func(row int32) float32

// spread is the trait of a number: its squared distance from the trend, whose levels are
// given by row. A spike or a gap has the mean distance of some rows of the body.
func (s *Scale) spread(trends, bodyRows []int32) trait {
	const furthest = 6 // so that no outlier weighs much
	ofBody := func(row int32) float32 {
		miss := s.bodyScore[s.Ranked.Ranks[row]] - float32(float32(trends[row]-trendLevels/2)*(2*trendReach/trendLevels))
		return min(miss*miss, furthest)
	}
	usual := float32(stat.Mean(valuesOf(ofBody, bodyRows), nil))
	return func(row int32) float32 {
		if s.InBody(s.Ranked.Ranks[row]) {
			return ofBody(row)
		}
		return usual
	}
}

// exactScore is the trait of a count or of two classes: the normal score. The body
// has one score for all its rows, as they move along the trend already.
func (s *Scale) exactScore() trait {
	var ofBody float32
	for level, score := range s.Score {
		if s.InBody(int32(level)) {
			ofBody += score * float32(s.Count[level]) / float32(s.bodyRows)
		}
	}
	return func(row int32) float32 {
		if level := s.Ranked.Ranks[row]; !s.InBody(level) {
			return s.Score[level]
		}
		return ofBody
	}
}

// commonClasses returns the traits of a label: whether it is each of its commonest classes.
func (s *Scale) commonClasses() (traits []trait) {
	const most = 4
	classes := random.Sequence(len(s.Count))
	slices.SortStableFunc(classes, func(a, b int32) int { return cmp.Compare(s.Count[b], s.Count[a]) })
	for _, class := range classes[:min(len(classes), most)] {
		traits = append(traits, func(row int32) float32 {
			if s.Ranked.Ranks[row] == class {
				return 1
			}
			return 0
		})
	}
	return traits
}
