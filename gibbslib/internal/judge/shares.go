package judge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Counts is how many rows fall in each bin, or in each pair of bins.
type Counts []float64

// Count counts the rows in each of size bins.
func Count(bins []uint8, size int) Counts {
	counts := make(Counts, size)
	for _, bin := range bins {
		counts[bin]++
	}
	return counts
}

// CountPairs counts the rows in each pair of bins, as a square with the given side.
func CountPairs(a, b []uint8, side int) Counts {
	counts := make(Counts, side*side)
	for i := range a {
		counts[int(a[i])*side+int(b[i])]++
	}
	return counts
}

// A Difference compares two tables' counts.
type Difference struct {
	Distance float64 // total variation: the share of rows that would have to change bins
	Chance   float64 // the mean distance between two samples of these sizes from one source
	PValue   float64 // of Pearson's test that the source is the same
}

// Differ compares counts over the same bins.
func Differ(a, b Counts) Difference {
	d, na, nb := Difference{PValue: 1}, floats.Sum(a), floats.Sum(b)
	chiSquared, used := 0.0, 0.0
	for i := range a {
		if pooled := (a[i] + b[i]) / (na + nb); pooled > 0 {
			gap, variance := a[i]/na-b[i]/nb, pooled*(1/na+1/nb)
			d.Distance += math.Abs(gap) / 2
			d.Chance += math.Sqrt(variance * (1 - pooled) / (2 * math.Pi))
			chiSquared, used = chiSquared+gap*gap/variance, used+1
		}
	}
	if used > 1 {
		d.PValue = mathext.GammaIncRegComp((used-1)/2, chiSquared/2)
	}
	return d
}

// Association says how strongly the two columns behind CountPairs go together,
// from 0 to 1. It is Linfoot's coefficient, which is the size of the correlation
// for Gaussians, from their mutual information less its small-sample bias.
func (c Counts) Association(side int) float64 {
	rows, across, down := floats.Sum(c), make([]float64, side), make([]float64, side)
	for i, count := range c {
		across[i/side] += count
		down[i%side] += count
	}
	used := func(count float64) bool { return count > 0 }
	information := -float64((floats.Count(used, across)-1)*(floats.Count(used, down)-1)) / (2 * rows)
	for i, count := range c {
		if count > 0 {
			information += count / rows * math.Log(count*rows/(across[i/side]*down[i%side]))
		}
	}
	return math.Sqrt(1 - math.Exp(-2*max(information, 0)))
}

// A Share is a proportion, and the number of independent rows that it is worth.
type Share struct {
	Value float64
	Rows  int
}

// Exceeds reports whether s is above other by more than the margin, and by more
// than three standard errors.
func (s Share) Exceeds(other Share, margin float64) bool {
	n, m, pooled := float64(s.Rows), float64(other.Rows), s.With(other).Value
	return s.Value-other.Value > max(margin, 3*math.Sqrt(pooled*(1-pooled)*(1/n+1/m)))
}

// With pools two measures of one share.
func (s Share) With(other Share) Share {
	rows := s.Rows + other.Rows
	return Share{(s.Value*float64(s.Rows) + other.Value*float64(other.Rows)) / float64(rows), rows}
}
