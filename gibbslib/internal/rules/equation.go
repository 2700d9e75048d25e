package rules

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Term is a weight times some powers of columns. With none, it is a constant.
type Term struct {
	Weight  float64
	Factors []Factor
}

// A Factor is a power of a column.
type Factor struct {
	Column int
	Power  float64
}

func (t Term) power(j int) float64 {
	for _, f := range t.Factors {
		if f.Column == j {
			return f.Power
		}
	}
	return 0
}

// Rounding says how an Equation's target was made to fit its column.
type Rounding uint8

// The roundings.
const (
	Exact Rounding = iota
	Nearest
	Down
	Up
	Loose // the sources were rounded too, as shares that add up to 99.9 were
)

// A scale is a column of numbers or dates, with the grid that it is rounded to.
type scale struct {
	*table.Column
	origin, step float64
	fine         bool // it has more values than a short scale, so they are measured
	gappy        bool
}

func newScale(c *table.Column, levels []float64) scale {
	s := scale{Column: c, origin: levels[0], fine: len(levels) > shortScale}
	if s.fine || c.Kind == table.Date {
		s.step = population.NewGrid(levels, c.Round, c.Odd...).Step
	}
	if c.Kind == table.Number {
		s.step = max(s.step, math.Pow10(-c.Decimals))
	}
	return s
}

func (s *scale) stepAt(v float64) float64 {
	if s.Digits > 0 {
		return max(s.step, math.Pow10(spelling.Magnitude(v)-s.Digits))
	}
	return s.step
}

func raise(v, power float64) float64 {
	switch power {
	case 1:
		return v
	case -1:
		return 1 / v
	case 0.5:
		return math.Sqrt(v)
	case 2:
		return v * v
	}
	return math.Pow(v, power)
}

// cutOff returns how far the target's true value lay above v, on average.
func (r *Rule) cutOff(v float64) float64 {
	if r.Rounding != Down && r.Rounding != Up {
		return 0
	}
	half := r.scales[r.Target].stepAt(v) / 2
	if r.Rounding == Up {
		return -half
	}
	return half
}

// read returns a cell as the terms take it.
func (r *Rule) read(j int, v float64) float64 {
	if j == r.Target {
		v += r.cutOff(v)
	} else if r.blankIsZero && math.IsNaN(v) && r.scales[j].Kind == table.Number {
		return 0
	}
	if r.Part == Whole {
		return v
	}
	return r.Part.Of(r.scales[j].Column, v)
}

// Solve returns the value of column j that meets an Equation, given the rest of
// the row. It is not finite if a cell is missing, a divisor is 0, or no one value does.
func (r *Rule) Solve(row []float64, j int) float64 {
	v, _ := r.solve(row, j)
	return v
}

// solve also returns the error that floating point may add.
func (r *Rule) solve(row []float64, j int) (v, noise float64) {
	var with, without, size, power float64 // with × j^power + without = 0
	for _, t := range r.Terms {
		value, own := t.Weight, 0.0
		for _, f := range t.Factors {
			if f.Column == j {
				own = f.Power
			} else {
				value = float64(value * raise(r.read(f.Column, row[f.Column]), f.Power)) // the conversion forbids a fused multiply-add
			}
		}
		switch {
		case own == 0:
			without, size = without+value, size+math.Abs(value)
		case power != 0 && own != power || math.Abs(own) != 1 && r.scales[j].origin < 0:
			return math.NaN(), 0
		default:
			with, power = with+value, own
		}
	}
	if v = raise(-without/with, 1/power); r.Part != Whole {
		v = r.Part.date(r.scales[j].Column, v)
	}
	if power == 1 {
		return v, 1e-13 * size / math.Abs(with)
	}
	return v, 1e-12 * math.Abs(v)
}

// Result is Solve, rounded as the column is.
func (r *Rule) Result(row []float64, j int) float64 {
	v, noise := r.solve(row, j)
	s := &r.scales[j]
	if step := s.stepAt(v); j == r.Target && r.Rounding != Exact && step > noise {
		if cut := r.cutOff(v); cut != 0 {
			v -= cut - math.Copysign(noise, cut)
		}
		if step == s.step {
			v = s.origin + float64(math.Round((v-s.origin)/step)*step)
		}
	}
	return s.Round(v) + 0 // and never -0
}

// Balances reports whether a row meets an Equation, or lacks what it takes to tell.
func (r *Rule) Balances(row []float64) bool { return !(r.miss(row) > 0) }

// miss returns by how much more than its rounding the target is off, or NaN.
func (r *Rule) miss(row []float64) float64 {
	want, noise := r.solve(row, r.Target)
	if !finite(want) {
		return math.NaN()
	}
	v := row[r.Target]
	step, off := r.scales[r.Target].stepAt(v), want-v
	switch r.Rounding {
	case Exact:
		return math.Abs(off) - noise
	case Down:
		return max(-off-noise, off-step+noise)
	case Up:
		return max(off-noise, -off-step+noise)
	case Loose:
		if math.Abs(off) > step/2 {
			noise += r.carried(row, want)
		}
	}
	if !r.roundWeights {
		noise += step / 50 // a fitted weight cannot settle a near tie
	}
	return math.Abs(off) - step/2 - noise
}

// carried returns how far the rounding of the sources can move the target.
func (r *Rule) carried(row []float64, want float64) (total float64) {
	for _, j := range r.Sources {
		if s, v := &r.scales[j], row[j]; s.fine && s.Kind == table.Number && !math.IsNaN(v) {
			row[j] = v - math.Copysign(s.stepAt(v)/2, v) // toward 0, where a quotient is steeper
			total += math.Abs(r.Solve(row, r.Target) - want)
			row[j] = v
		}
	}
	return total * 1.01 // for curvature
}

// CanGive reports whether a new row's cell j may be worked out. It may not if that takes a choice between 0 and
// a blank, or if the cell decides whether the rule binds.
func (r *Rule) CanGive(j int) bool {
	return j == r.Target || !r.TakesBlankForZero(j) && !slices.ContainsFunc(r.When, func(c Condition) bool { return c.Column == j })
}

// TakesBlankForZero reports whether an Equation reads the gaps in column j as 0.
func (r *Rule) TakesBlankForZero(j int) bool {
	return r.blankIsZero && j != r.Target && r.scales[j].gappy && r.scales[j].Kind == table.Number
}

// Linear reports whether each term of an Equation is a multiple of one column, or a constant.
func (r *Rule) Linear() bool {
	return !slices.ContainsFunc(r.Terms, func(t Term) bool {
		return len(t.Factors) > 1 || len(t.Factors) == 1 && t.Factors[0].Power != 1
	})
}

// newEquation returns the rule that the terms add up to zero, with no division and no common factor.
func (f *finder) newEquation(target int, terms []Term) *Rule {
	r := &Rule{Kind: Equation, Target: target, Terms: slices.Clone(terms), scales: f.scales, roundWeights: true}
	for _, t := range terms {
		for _, factor := range t.Factors {
			if factor.Column != target && !slices.Contains(r.Sources, factor.Column) {
				r.Sources = append(r.Sources, factor.Column)
			}
		}
	}
	slices.Sort(r.Sources)
	for _, j := range r.Columns() {
		least := math.Inf(1)
		for _, t := range terms {
			least = min(least, t.power(j))
		}
		for k := 0; k < len(terms) && least != 0; k++ {
			r.Terms[k] = r.Terms[k].times(j, -least)
		}
	}
	r.Sources = slices.DeleteFunc(r.Sources, func(j int) bool { return r.termsWith(j) == 0 })
	return r
}

func plain(weight float64, j int) Term { return Term{weight, []Factor{{j, 1}}} }

// Leeway returns how far below and above a solution column j can lie, and still give the same result.
func (r *Rule) Leeway(j int, v float64) (below, above float64) {
	switch {
	case j == r.Target && r.Rounding != Exact:
		half := 0.499 * r.scales[j].stepAt(v)
		return half, half
	case r.scales[j].Kind == table.Date && r.Part != Whole:
		return 0, [...]float64{Midnight: day, Anniversary: day, FirstOfMonth: month, FirstOfYear: year}[r.Part] - 1
	}
	return 0, 0
}
