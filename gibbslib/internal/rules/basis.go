package rules

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A basis does least squares one vector at a time, by Gram and Schmidt's method.
type basis struct {
	directions [][]float64 // of length 1, and at right angles
	recipes    [][]float64 // recipes[k] weighs the vectors that were added to give directions[k]
}

// reduce takes from v all that the added vectors explain, and returns their weights.
func (b *basis) reduce(v []float64) (weights []float64) {
	weights = make([]float64, len(b.directions), len(b.directions)+1)
	for k, direction := range b.directions {
		along := floats.Dot(v, direction)
		floats.AddScaled(v, -along, direction)
		floats.AddScaled(weights[:k+1], along, b.recipes[k])
	}
	return weights
}

// extend adds a vector by the residue and the weights that reduce gave for it.
func (b *basis) extend(residue, weights []float64) {
	left := length(residue)
	floats.Scale(1/left, residue)
	floats.Scale(-1/left, weights)
	b.directions, b.recipes = append(b.directions, residue), append(b.recipes, append(weights, 1/left))
}

// add reports whether v, which it spoils, was more than a mix of the vectors before it.
func (b *basis) add(v []float64) bool {
	before := length(v)
	weights := b.reduce(v)
	if !(length(v) > 1e-11*before) {
		return false
	}
	b.extend(v, weights)
	return true
}

// standardError returns that of the kth weight, for noise of standard deviation 1.
func (b *basis) standardError(k int) float64 {
	sum := 0.0
	for _, recipe := range b.recipes[k:] {
		sum += recipe[k] * recipe[k]
	}
	return math.Sqrt(sum)
}

// A fit is a regression with a weight for each row.
type fit struct {
	basis
	weights []float64
	residue []float64 // times the rows' weights
	noise   float64   // the standard deviation of that
}

// regress fits y on xs. Rows of weight 0 may hold anything. It fails if the xs are dependent.
func regress(y []float64, xs [][]float64, rows []float64) (_ fit, ok bool) {
	weighted := func(v []float64) []float64 {
		v = slices.Clone(v)
		for i, weight := range rows {
			if v[i] *= weight; weight == 0 {
				v[i] = 0
			}
		}
		return v
	}
	f := fit{residue: weighted(y)}
	for _, x := range xs {
		if !f.add(weighted(x)) {
			return f, false
		}
	}
	used := float64(floats.Count(func(weight float64) bool { return weight != 0 }, rows))
	floor := 1e-14 * length(f.residue) // below this, a residue is the arithmetic's own
	f.weights = f.reduce(f.residue)
	f.noise = max(length(f.residue)/math.Sqrt(used-float64(len(xs))), floor)
	return f, finite(f.noise)
}

func length(v []float64) float64 { return math.Sqrt(floats.Dot(v, v)) }
