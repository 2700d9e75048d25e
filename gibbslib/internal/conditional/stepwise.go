package conditional

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A stepwise is a regression that takes in candidates one by one, the most useful
// first, while they have the evidence. It builds the Cholesky factor of the chosen
// ones a row at a time, and so never needs the products of two that stay out.
type stepwise struct {
	y           []float64 // less its mean
	mean        float64
	unexplained float64 // the sum of the squared residuals
	candidates  []*candidate
	chosen      []*candidate
}

// A candidate is a regressor, split into what the chosen ones explain and a rest.
type candidate struct {
	offer  int       // its number
	x      []float64 // less its mean
	mean   float64
	needed float64   // the F statistic that lets it in
	along  []float64 // its coordinates on the rests of those chosen before it
	xx, xy float64   // its rest's products with itself and with y
	chosen bool
}

// newStepwise centers y in place.
func newStepwise(y []float64) *stepwise {
	mean := center(y)
	return &stepwise{y: y, mean: mean, unexplained: floats.Dot(y, y)}
}

func center(x []float64) (mean float64) {
	mean = stat.Mean(x, nil)
	floats.AddConst(-mean, x)
	return mean
}

// offer adds a candidate, and centers x in place.
func (s *stepwise) offer(x []float64, needed float64) {
	const ridge = 0.5 // keeps the weights of near twins small
	c := &candidate{offer: len(s.candidates), x: x, mean: center(x), needed: needed}
	c.xx, c.xy = floats.Dot(x, x)+ridge, floats.Dot(x, s.y)
	if restsOnFewRows(x) {
		c.needed = math.Inf(1)
	}
	for _, earlier := range s.chosen {
		c.discount(earlier)
	}
	s.candidates = append(s.candidates, c)
}

// restsOnFewRows reports whether a few rows make up most of a centered regressor, as
// they do where two rare labels meet. Its weight would hand out those rows' values.
func restsOnFewRows(x []float64) bool {
	const fewest = 4
	var squares, fourths float64
	for _, v := range x {
		squares, fourths = squares+float64(v*v), fourths+float64(v*v*v*v)
	}
	return squares*squares <= fewest*fourths // the ratio is about k, if k rows stand out
}

// discount takes the next chosen candidate out of c's rest.
func (c *candidate) discount(chosen *candidate) {
	shared := floats.Dot(c.x, chosen.x) - floats.Dot(c.along, chosen.along)
	c.along = append(c.along, shared/math.Sqrt(chosen.xx))
	c.xx, c.xy = c.xx-shared*shared/chosen.xx, c.xy-shared*chosen.xy/chosen.xx
}

func (c *candidate) gain() float64 { return c.xy * c.xy / c.xx }

// grow chooses candidates until no other has the evidence.
func (s *stepwise) grow() {
	const clearly = 1 + 1e-6 // so that rounding, which differs between processors, settles no tie
	for len(s.chosen) < len(s.y)/rowsPerTerm {
		var best *candidate
		noise := s.unexplained / float64(len(s.y)-len(s.chosen)-1)
		for _, c := range s.candidates {
			if !c.chosen && c.gain() > c.needed*noise && (best == nil || c.gain() > clearly*best.gain()) {
				best = c
			}
		}
		if best == nil {
			return
		}
		best.chosen, s.chosen, s.unexplained = true, append(s.chosen, best), s.unexplained-best.gain()
		for _, c := range s.candidates {
			if !c.chosen {
				c.discount(best)
			}
		}
	}
}

// solve returns the intercept, and the weights of the chosen candidates.
func (s *stepwise) solve() (intercept float64, weights []float64) {
	intercept, weights = s.mean, make([]float64, len(s.chosen))
	byLater := make([]float64, len(s.chosen))
	for k, c := range slices.Backward(s.chosen) {
		weights[k] = c.xy/c.xx - byLater[k]/math.Sqrt(c.xx)
		floats.AddScaled(byLater[:k], weights[k], c.along)
		intercept -= float64(weights[k] * c.mean)
	}
	return intercept, weights
}

func (s *stepwise) residuals() []float64 {
	residuals := slices.Clone(s.y)
	_, weights := s.solve()
	for k, c := range s.chosen {
		floats.AddScaled(residuals, -weights[k], c.x)
	}
	return residuals
}
