package sweep

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
)

const (
	trendLevels   = 4096 // trees see the trend on a grid this fine
	trendReach    = 4.5  // of normal scores this far from 0
	trendRows     = 4000 // a trend has few terms, so this many rows fix it
	trendPartners = 16
	trendCurved   = 5
)

// A Trend is a smooth guess at a column's normal score from the other columns.
// Trees cut along one column at a time, and so blur a relation that runs
// diagonally. They split on the trend too, which follows it.
type Trend struct {
	Partners []int
	// Effects holds, for a partner that is a category, a score for each level.
	// Other partners enter by their normal scores.
	Effects [][]float32
	// Weights are for 1, for each partner, and for each product of two among
	// the first Curved partners.
	Weights []float32
	Curved  int
}

// scores returns partner k's score for each of its levels.
func (t *Trend) scores(k int, scales []scale) []float32 {
	if effects := t.Effects[k]; effects != nil {
		return effects
	}
	return scales[t.Partners[k]].score
}

// terms appends the terms that Weights multiply, for a row of levels.
func (t *Trend) terms(terms []float32, scales []scale, levels []int32) []float32 {
	terms = append(terms[:0], 1)
	for k, j := range t.Partners {
		terms = append(terms, t.scores(k, scales)[levels[j]])
	}
	for a := 1; a <= t.Curved; a++ {
		for b := 1; b <= a; b++ {
			terms = append(terms, terms[a]*terms[b])
		}
	}
	return terms
}

// at returns the trend's level for a row of levels. The conversions forbid
// fused multiply-adds, which would make it differ between processors.
func (t *Trend) at(scales []scale, levels []int32) int32 {
	var scores [trendPartners]float32
	sum, weights := t.Weights[0], t.Weights[1:]
	for k, j := range t.Partners {
		scores[k] = t.scores(k, scales)[levels[j]]
		sum += float32(weights[k] * scores[k])
	}
	weights = weights[len(t.Partners):]
	for a, score := range scores[:t.Curved] {
		var inner float32
		for b, w := range weights[:a+1] {
			inner += float32(w * scores[b])
		}
		sum += float32(inner * score)
		weights = weights[a+1:]
	}
	return max(0, min(trendLevels-1, int32(float32(sum*(trendLevels/(2*trendReach)))+trendLevels/2)))
}

// fitTrend regresses column j's scores on the columns that say most about it.
func (m *Model) fitTrend(j int, rows []int32, features []int) Trend {
	own := &m.scales[j]
	sample := thin(rows, trendRows)
	y := make([]float64, len(sample))
	for n, row := range sample {
		y[n] = float64(own.score[own.ranked.Ranks[row]])
	}
	if len(y) < 20 {
		return Trend{Weights: []float32{0}}
	}
	type candidate struct {
		column   int
		effects  []float32
		strength float64
	}
	candidates, x := make([]candidate, len(features)), make([]float64, len(y))
	for k, f := range features {
		c, other := candidate{column: f}, &m.scales[f]
		scores := other.score
		if !other.ordered() {
			c.effects = labelEffects(m.features[f], sample, y)
			scores = c.effects
		}
		for n, row := range sample {
			x[n] = float64(scores[m.features[f].Ranks[row]])
		}
		if r := stat.Correlation(x, y, nil); !math.IsNaN(r) {
			c.strength = math.Abs(r)
		}
		candidates[k] = c
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.strength, a.strength) })
	var t Trend
	for _, c := range candidates[:min(len(candidates), trendPartners, len(y)/10)] {
		t.Partners, t.Effects = append(t.Partners, c.column), append(t.Effects, c.effects)
	}
	t.Curved = min(len(t.Partners), trendCurved, int(math.Sqrt(float64(len(y))/20)))
	t.Weights = m.ridge(&t, sample, y)
	return t
}

// labelEffects returns the mean of y for each level, shrunk where rows are few.
func labelEffects(c forest.Column, rows []int32, y []float64) []float32 {
	const shrink = 10
	sums, counts := make([]float32, len(c.Levels)), make([]float32, len(c.Levels))
	for n, row := range rows {
		sums[c.Ranks[row]] += float32(y[n])
		counts[c.Ranks[row]]++
	}
	for level, count := range counts {
		if sums[level] /= count + shrink; count < shrink/2 {
			sums[level] = 0
		}
	}
	return sums
}

func (m *Model) ridge(t *Trend, rows []int32, y []float64) []float32 {
	var terms []float32
	var design []float64
	for _, row := range rows {
		terms = t.terms(terms, m.scales, m.levelsOf(row))
		design = slices.Grow(design, len(terms)*len(rows)-len(design))
		for _, term := range terms {
			design = append(design, float64(term))
		}
	}
	x := mat.NewDense(len(rows), len(terms), design)
	var gram mat.SymDense
	gram.SymOuterK(1, x.T())
	for k := range terms {
		gram.SetSym(k, k, gram.At(k, k)+0.5)
	}
	var moments, solution mat.VecDense
	moments.MulVec(x.T(), mat.NewVecDense(len(y), y))
	var factors mat.Cholesky
	weights := make([]float32, len(terms))
	if factors.Factorize(&gram) && factors.SolveVecTo(&solution, &moments) == nil {
		for k := range weights {
			weights[k] = float32(solution.AtVec(k))
		}
	}
	return weights
}
