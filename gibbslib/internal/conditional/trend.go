package conditional

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

const (
	trendLevels    = 4096 // trees see the trend on a grid this fine
	trendReach     = 4.5  // of normal scores this far from 0
	rowsPerTerm    = 10
	trendRows      = 4000 // a trend has few terms, so this many rows fix it
	trendPartners  = 16
	curvedPartners = 5 // the strongest, whose products are terms too
)

// trendGrid stands for the trend's levels, of which a forest needs only the number.
var trendGrid [trendLevels]float64

// A trend is a smooth guess at a column's normal score from the other columns.
// Trees cut along one column at a time, and so blur a relation that runs
// diagonally. They split on the trend too, which follows it.
type trend struct {
	partners []int
	scores   [][]float32 // by partner and level: a number's normal score, or a label's effect
	// weights are for 1, for each partner, and for each product of two among
	// the first `curved` partners.
	weights []float32
	curved  int
	// signal is the part of its variance that is not noise fitted by chance, from 0 to 1.
	signal float64
}

// terms appends the terms that the weights multiply, for a row of levels.
func (t *trend) terms(terms []float64, levels []int32) []float64 {
	first := len(terms)
	terms = append(terms, 1)
	for k, j := range t.partners {
		terms = append(terms, float64(t.scores[k][levels[j]]))
	}
	for a := 1; a <= t.curved; a++ {
		for b := 1; b <= a; b++ {
			terms = append(terms, terms[first+a]*terms[first+b])
		}
	}
	return terms
}

// at returns the trend's level for a row of levels. The conversions forbid
// fused multiply-adds, which would make it differ between processors.
func (t *trend) at(levels []int32) int32 {
	var scores [trendPartners]float32
	sum, weights := t.weights[0], t.weights[1:]
	for k, j := range t.partners {
		scores[k] = t.scores[k][levels[j]]
		sum += float32(weights[k] * scores[k])
	}
	weights = weights[len(t.partners):]
	for a, score := range scores[:t.curved] {
		var inner float32
		for b, w := range weights[:a+1] {
			inner += float32(w * scores[b])
		}
		sum += float32(inner * score)
		weights = weights[a+1:]
	}
	return max(0, min(trendLevels-1, int32(float32(sum*(trendLevels/(2*trendReach)))+trendLevels/2)))
}

// fitTrend regresses column j's scores, given by level, on the columns that say most about it.
func (t *Table) fitTrend(j int, score []float32, rows []int32, predictors []int) trend {
	rows = random.Thin(rows, trendRows)
	if len(rows) < 2*rowsPerTerm {
		return trend{weights: []float32{0}}
	}
	y := make([]float64, len(rows))
	for n, row := range rows {
		y[n] = float64(score[t.Scales[j].Ranked.Ranks[row]])
	}
	type candidate struct {
		column   int
		scores   []float32
		strength float64
	}
	candidates, x := make([]candidate, len(predictors)), make([]float64, len(y))
	for k, f := range predictors {
		c := candidate{column: f, scores: t.Scales[f].Score}
		if !t.Scales[f].Ordered() {
			c.scores = labelEffects(t.features[f], rows, y)
		}
		for n, row := range rows {
			x[n] = float64(c.scores[t.features[f].Ranks[row]])
		}
		if r := stat.Correlation(x, y, nil); !math.IsNaN(r) {
			c.strength = math.Abs(r)
		}
		candidates[k] = c
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.strength, a.strength) })
	var fitted trend
	for _, c := range candidates[:min(len(candidates), trendPartners, len(y)/rowsPerTerm)] {
		fitted.partners, fitted.scores = append(fitted.partners, c.column), append(fitted.scores, c.scores)
	}
	fitted.curved = min(len(fitted.partners), curvedPartners, int(math.Sqrt(float64(len(y))/(2*rowsPerTerm))))
	var design []float64
	for _, row := range rows {
		design = fitted.terms(design, t.Levels(row))
	}
	terms := len(design) / len(rows)
	weights, explained := ridge(mat.NewDense(len(rows), terms, design), y)
	fitted.weights = weights
	// One less the inverse of the F statistic, as James and Stein shrink.
	if byChance := (1 - explained) * float64(terms-1) / float64(len(rows)-terms); explained > byChance {
		fitted.signal = 1 - byChance/explained
	}
	return fitted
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

// ridge regresses y on x, and returns the share of its variance that is explained too.
func ridge(x *mat.Dense, y []float64) (weights []float32, explained float64) {
	const penalty = 0.5
	_, terms := x.Dims()
	var gram mat.SymDense
	gram.SymOuterK(1, x.T())
	for k := range terms {
		gram.SetSym(k, k, gram.At(k, k)+penalty)
	}
	var moments, solution mat.VecDense
	moments.MulVec(x.T(), mat.NewVecDense(len(y), y))
	var factors mat.Cholesky
	weights = make([]float32, terms)
	if factors.Factorize(&gram) && factors.SolveVecTo(&solution, &moments) == nil {
		for k := range weights {
			weights[k] = float32(solution.AtVec(k))
		}
		var fit mat.VecDense
		fit.MulVec(x, &solution)
		explained = stat.RSquaredFrom(fit.RawVector().Data, y, nil)
	}
	return weights, explained
}
