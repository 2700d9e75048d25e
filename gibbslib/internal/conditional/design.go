package conditional

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	rowsPerTerm = 10
	designRows  = 4000 // a trend has few terms, so this many rows fix it
	mostFactors = 32
)

// A factor is a number that a trend reads off one column: a number's normal score,
// whether the cell is missing or of some class, or the effect of its label.
type factor struct {
	column      int
	scores      []float32 // by level
	mean, scale float32   // which standardise them
	strength    float64   // its squared correlation with the target, but for a constant
}

func (f *factor) of(level int32) float32 { return (f.scores[level] - f.mean) * f.scale }

// A design holds what a column's trends are fitted on.
type design struct {
	rows    []int32
	factors []factor
	x       [][]float64 // by factor: its value in each of the rows
	tried   int         // how many factors they were picked from
	wary    bool        // as in Shape
}

// newDesign picks the factors that say most about a target.
func (t *Table) newDesign(target trait, rows []int32, predictors []int) *design {
	d := &design{rows: random.Thin(rows, designRows)}
	if len(d.rows) < 2*rowsPerTerm {
		return d
	}
	all := t.factors(predictors, d.rows, valuesOf(target, d.rows))
	slices.SortStableFunc(all, func(a, b factor) int { return cmp.Compare(b.strength, a.strength) })
	d.factors, d.tried = all[:min(len(all), mostFactors, len(d.rows)/rowsPerTerm)], len(all)
	for _, f := range d.factors {
		x, ranks := make([]float64, len(d.rows)), t.features[f.column].Ranks
		for n, row := range d.rows {
			x[n] = float64(f.of(ranks[row]))
		}
		d.x = append(d.x, x)
	}
	return d
}

func valuesOf(target trait, rows []int32) []float64 {
	values := make([]float64, len(rows))
	for n, row := range rows {
		values[n] = float64(target(row))
	}
	return values
}

// factors lists the predictors' factors that vary in the rows, with their strengths for y.
func (t *Table) factors(predictors []int, rows []int32, y []float64) (factors []factor) {
	mean, count := stat.Mean(y, nil), float64(len(rows))
	for _, j := range predictors {
		ranks := t.features[j].Ranks
		for _, scores := range t.codings(j, rows, y, mean) {
			var sum, xx, xy float64
			for n, row := range rows {
				x := float64(scores[ranks[row]])
				sum, xx, xy = sum+x, xx+float64(x*x), xy+float64(x*(y[n]-mean))
			}
			if spread := xx - sum*sum/count; spread > 1e-6*xx {
				factors = append(factors, factor{j, scores, float32(sum / count), float32(math.Sqrt(count / spread)), xy * xy / spread})
			}
		}
	}
	return factors
}

// codings lists the ways to read column j as a number, each by level. A label's
// effects on y say the most in one number, but only its classes can each have
// a slope of their own.
func (t *Table) codings(j int, rows []int32, y []float64, mean float64) [][]float32 {
	const fewClasses, mostClasses = 4, 12
	s := t.Scales[j]
	only := func(level int) []float32 {
		scores := make([]float32, len(s.Count))
		scores[level] = 1
		return scores
	}
	switch {
	case s.IsClock:
		return append(calendarEffects(s, t.features[j], rows, y, mean), s.Score)
	case s.Ordered() && s.First > 0:
		return [][]float32{s.Score, only(0)}
	case s.Ordered():
		return [][]float32{s.Score}
	case len(s.Count) <= 2:
		return [][]float32{only(0)}
	}
	var codings [][]float32
	if len(s.Count) > fewClasses {
		codings = append(codings, labelEffects(t.features[j], rows, y, mean))
	}
	for level, count := range s.Count {
		if len(s.Count) <= mostClasses && count >= rowsPerTerm {
			codings = append(codings, only(level))
		}
	}
	return codings
}

// calendarEffects returns the effects of a clock's own times, if many rows share each, and otherwise
// those of its months and its weekdays. What all subjects do at one time would be lost behind their pasts.
func calendarEffects(s *Scale, c forest.Column, rows []int32, y []float64, mean float64) (codings [][]float32) {
	const rowsATime = 30
	if rowsATime*len(c.Levels) <= len(rows) {
		return [][]float32{labelEffects(c, rows, y, mean)}
	}
	for _, part := range []rules.Part{rules.Month, rules.Weekday} {
		if s.Kind != table.Date {
			break
		}
		parts := make([]float64, len(c.Levels))
		for level, v := range c.Levels {
			parts[level] = part.Of(s.Column, v)
		}
		byLevel := forest.NewColumn(parts)
		byRow := forest.Column{Levels: byLevel.Levels, Ranks: table.Gather(byLevel.Ranks, c.Ranks)}
		codings = append(codings, table.Gather(labelEffects(byRow, rows, y, mean), byLevel.Ranks))
	}
	return codings
}

// labelEffects returns how far each level's y lies from the mean, shrunk where rows are few.
func labelEffects(c forest.Column, rows []int32, y []float64, mean float64) []float32 {
	const shrink = 10
	sums, counts := make([]float32, len(c.Levels)), make([]float32, len(c.Levels))
	for n, row := range rows {
		sums[c.Ranks[row]] += float32(y[n] - mean)
		counts[c.Ranks[row]]++
	}
	for level, count := range counts {
		if sums[level] /= count + shrink; count < shrink/2 {
			sums[level] = 0
		}
	}
	return sums
}
