package conditional

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

const rowsPerSlope = 10

// A line is a linear regression of a column on others, less its intercept.
type line []slope

// A slope is one predictor's part in a line.
type slope struct {
	column       int
	ordered      bool
	values       []float64 // by level: the number itself, or the target's mean for the label
	mean, weight float64
}

// at returns the line's value for a row. A new row's own numbers, if given, may lie beyond all levels.
func (l line) at(levels []int32, row []float64) (sum float64) {
	for _, s := range l {
		v := s.values[levels[s.column]]
		if s.ordered && row != nil {
			v = row[s.column]
		}
		if !math.IsNaN(v) {
			sum += float64(s.weight * (v - s.mean))
		}
	}
	return sum
}

// fitLine regresses a column on the few predictors that correlate with it most, and beyond chance.
func (t *Table) fitLine(own *Scale, rows []int32, predictors []int) line {
	const enoughRows, mostSlopes, standardErrors = 1000, 8, 3
	const penalty = 0.01 // keeps predictors that nearly repeat each other from cancelling wildly
	rows = random.Thin(rows, enoughRows)
	y := make([]float64, len(rows))
	for n, row := range rows {
		y[n] = own.Values[row]
	}
	floats.AddConst(-stat.Mean(y, nil), y)
	type candidate struct {
		slope
		x []float64 // centred, and of length 1
	}
	var candidates []candidate
	for _, j := range predictors {
		s, x := t.centred(j, rows, y)
		if length := floats.Norm(x, 2); math.Abs(floats.Dot(x, y))/length > standardErrors*stat.StdDev(y, nil) {
			s.weight = 1 / length
			candidates = append(candidates, candidate{s, floats.ScaleTo(x, s.weight, x)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Compare(math.Abs(floats.Dot(b.x, y)), math.Abs(floats.Dot(a.x, y)))
	})
	n := min(len(candidates), mostSlopes, len(rows)/rowsPerSlope)
	if n == 0 {
		return nil
	}
	gram, moments := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for a, c := range candidates[:n] {
		moments.SetVec(a, floats.Dot(c.x, y))
		for b := range a {
			gram.SetSym(a, b, floats.Dot(c.x, candidates[b].x))
		}
		gram.SetSym(a, a, 1+penalty)
	}
	var weights mat.VecDense
	if weights.SolveVec(gram, moments) != nil {
		return nil
	}
	fitted := make(line, n)
	for a := range fitted {
		fitted[a] = candidates[a].slope
		fitted[a].weight *= weights.AtVec(a)
	}
	return fitted
}

// centred returns predictor j's slope without a weight, and its values in the rows, less their mean.
func (t *Table) centred(j int, rows []int32, y []float64) (s slope, x []float64) {
	ranks := t.features[j].Ranks
	s = slope{column: j, ordered: t.Scales[j].Ordered(), values: t.features[j].Levels}
	if !s.ordered {
		counts := make([]float64, len(s.values))
		s.values = make([]float64, len(counts))
		for n, row := range rows {
			s.values[ranks[row]] += y[n]
			counts[ranks[row]]++
		}
		floats.AddConst(rowsPerSlope, counts) // which shrinks a rare label's mean
		floats.Div(s.values, counts)
	}
	present := 0.0
	for _, row := range rows {
		if v := s.values[ranks[row]]; !math.IsNaN(v) {
			s.mean, present = s.mean+v, present+1
		}
	}
	s.mean, x = s.mean/present, make([]float64, len(rows))
	for n, row := range rows {
		if v := s.values[ranks[row]]; !math.IsNaN(v) {
			x[n] = v - s.mean
		}
	}
	return s, x
}
