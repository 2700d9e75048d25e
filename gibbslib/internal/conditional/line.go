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
	values       []float64 // by level: the number itself, its normal score, or the target's mean for the label
	raw          bool      // they are the numbers themselves
	least, most  float64   // of those, in the rows that it was fitted on
	mean, weight float64
}

// at returns the line's value for a row. A new row's own numbers, if given, may lie beyond all levels.
// One that is ranges away is more likely a slip or a code such as 999, and counts as the nearest known.
func (l line) at(levels []int32, row []float64) (sum float64) {
	const furthest = 3 // ranges
	for _, s := range l {
		v := s.values[levels[s.column]]
		if s.raw && row != nil {
			v = row[s.column]
			if known := min(max(v, s.least), s.most); math.Abs(v-known) > furthest*(s.most-s.least) {
				v = known
			}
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
		s, x := t.slopeOf(j, rows, y)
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

// slopeOf returns predictor j's slope without a weight, and its values in the rows, less their mean.
func (t *Table) slopeOf(j int, rows []int32, y []float64) (slope, []float64) {
	const evidence = 9 // twice the log of a likelihood ratio
	ranks, levels := t.features[j].Ranks, t.features[j].Levels
	other := slope{column: j, values: make([]float64, len(levels))}
	if !t.Scales[j].Ordered() {
		counts := make([]float64, len(levels))
		for n, row := range rows {
			other.values[ranks[row]] += y[n]
			counts[ranks[row]]++
		}
		floats.AddConst(rowsPerSlope, counts) // which shrinks a rare label's mean
		floats.Div(other.values, counts)
		return other.centred(ranks, rows)
	}
	// Where an effect flattens along a long tail, a line in the number itself would overshoot.
	for level, v := range levels {
		other.values[level] = float64(t.Scales[j].Score[level]) + 0*v // which keeps a missing one so
	}
	raw, numbers := slope{column: j, values: levels, raw: true}.centred(ranks, rows)
	other, scores := other.centred(ranks, rows)
	unexplained := func(x []float64) float64 { return 1 - math.Pow(stat.Correlation(x, y, nil), 2) }
	if float64(len(rows))*math.Log(unexplained(numbers)/unexplained(scores)) > evidence {
		return other, scores
	}
	return raw, numbers
}

// centred returns the slope with its mean and range in the rows, and its values there, less that mean.
func (s slope) centred(ranks, rows []int32) (slope, []float64) {
	present := 0.0
	s.least, s.most = math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		if v := s.values[ranks[row]]; !math.IsNaN(v) {
			s.mean, present = s.mean+v, present+1
			s.least, s.most = min(s.least, v), max(s.most, v)
		}
	}
	s.mean /= present
	x := make([]float64, len(rows))
	for n, row := range rows {
		if v := s.values[ranks[row]]; !math.IsNaN(v) {
			x[n] = v - s.mean
		}
	}
	return s, x
}
