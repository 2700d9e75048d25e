package generator

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A drift is a figure of a column that differs between the table and a pilot by more than chance.
type drift struct {
	column     int
	name, what string
}

func (f drift) Error() string {
	return fmt.Sprintf("column %q cannot be imitated without bending it: %s: fit the table without it", f.name, f.what)
}

// A figure is a share or a mean, in the table and in a pilot.
type figure struct {
	real, made float64
	spread     float64 // the standard deviation of one row's part in it
	slack      float64 // a difference too small to count
	reach      float64 // the furthest that one row's part in it can lie
	describe   func() string
}

// drifts returns the first drift of each column that has one, in the order that they are drawn.
func (d *Default) drifts(pilot *sweep.Chains) (found []drift) {
	const falseAlarms, usualFigures = 0.001, 30 // in a table, and in a column
	z := mathext.NormalQuantile(falseAlarms / 2 / usualFigures / float64(len(d.scales)))
	people, ofFew := d.people()
	for _, step := range d.whole.recoding.Steps {
		j := step.Column
		// Once the others follow a column that a declared rule works out, the rest is the rule's doing.
		ruled := d.lawful.diluted || d.lawful.rules.WorksOut(j) && slices.Contains(d.whole.first, j)
		if j >= len(d.scales) || ruled {
			continue
		}
		s := d.scales[j]
		// The pilot's own noise must not raise an alarm. Beyond that, a figure may be
		// three standard errors off, as that of another sample of the population may.
		allowed := math.Hypot(z/math.Sqrt(float64(len(pilot.Streams))), 3/math.Sqrt(float64(people)))
		for f := range figuresOf(s, pilot, j) {
			if math.Abs(f.real-f.made) > allowed*f.spread+f.slack+ofFew*f.reach {
				found = append(found, drift{j, s.Name, f.describe()})
				break
			}
		}
	}
	return found
}

// people returns how many the table has. With subjects it also returns the share of the rows that
// less than a crowd of them may hold. What only those show is not imitated, and is no drift.
func (d *Default) people() (count int, ofFew float64) {
	rows, subjects := len(d.scales[0].Values), d.scales[0].Subjects
	if subjects == nil {
		return rows, 0
	}
	longest := slices.SortedFunc(slices.Values(subjects.Rows()), func(a, b []int32) int { return len(b) - len(a) })
	return subjects.Count, float64(len(slices.Concat(longest[:min(len(longest), population.Crowd-1)]...))) / float64(rows)
}

// figuresOf yields the share of each label and spike of column j, the shares up to some twenty ranks, and the mean.
func figuresOf(s *conditional.Scale, pilot *sweep.Chains, j int) iter.Seq[figure] {
	n, m := float64(len(s.Values)), float64(len(pilot.Streams))
	share := func(real, made float64, before string, v float64) figure {
		p := (real + made) / 2
		return figure{real, made, math.Sqrt(p * (1 - p)), 2/n + 2/m, 1, func() string {
			what := "missing"
			if !math.IsNaN(v) {
				what = fmt.Sprintf("%s%q", before, s.Text(v))
			}
			return fmt.Sprintf("%.1f%% of its values are %s, and %.1f%% would be", 100*real, what, 100*made)
		}}
	}
	return func(yield func(figure) bool) {
		nearest, equal, values := make([]float64, len(s.Count)), make([]float64, len(s.Count)), make([]float64, int(m))
		for i := range int32(m) {
			level := pilot.RowLevels(i)[j]
			values[i] = pilot.Row(i)[j]
			if nearest[level]++; s.IsExact(values[i], level) {
				equal[level]++
			}
		}
		var realUpTo, madeUpTo, checked float64
		for level, v := range s.Ranked.Levels {
			real := float64(s.Count[level]) / n
			if !s.InBody(int32(level)) && !yield(share(real, equal[level]/m, "", v)) {
				return
			}
			realUpTo, madeUpTo = realUpTo+real, madeUpTo+nearest[level]/m
			if s.Ordered() && realUpTo >= checked+0.05 {
				if checked = realUpTo; !yield(share(realUpTo, madeUpTo, "at most ", v)) {
					return
				}
			}
		}
		if s.Ordered() && s.Varies() {
			yield(meanOf(s, slices.DeleteFunc(values, math.IsNaN)))
		}
	}
}

func meanOf(s *conditional.Scale, made []float64) figure {
	present := slices.DeleteFunc(slices.Clone(s.Values), math.IsNaN)
	real, sd := stat.MeanStdDev(present, nil)
	f := figure{real: real, made: stat.Mean(made, nil), spread: sd * math.Sqrt(float64(len(s.Values))/float64(len(present)))}
	f.describe = func() string {
		return fmt.Sprintf("its mean is %s, and would be %s", s.Text(s.Round(f.real)), s.Text(s.Round(f.made)))
	}
	f.reach = max(real-slices.Min(present), slices.Max(present)-real)
	f.slack = 1e-9 * math.Abs(real) // the sums' own error
	return f
}
