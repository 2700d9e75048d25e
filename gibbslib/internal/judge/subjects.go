package judge

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	keyed "github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// ShareOf returns the share of a table's first rows that have some property.
func ShareOf(rows int, subjects *table.Subjects, has func(row int) bool) Share {
	if rows == 0 {
		return Share{Rows: 1}
	}
	values := make([]float64, rows)
	for i := range values {
		if has(i) {
			values[i] = 1
		}
	}
	mean := stat.Mean(values, nil)
	if subjects != nil && (mean == 0 || mean == 1) { // nothing shows how alike a subject's rows are
		return Share{mean, min(rows, subjects.Count)}
	}
	return Share{mean, worth(values, mean, subjects)}
}

// worth returns how many independent rows would give as sure a mean as these values of a table's
// first rows. The jackknife measures that: how far the mean moves as each subject is left out.
// Where chance has a known mean, give that: a few subjects may all be alike by luck.
func worth(values []float64, mean float64, subjects *table.Subjects) int {
	if subjects == nil {
		return len(values)
	}
	variance := stat.MomentAbout(2, values, mean, nil)
	pulls, sizes := make([]float64, subjects.Count), make([]int, subjects.Count)
	for i, v := range values {
		pulls[subjects.Of[i]] += v - mean
		sizes[subjects.Of[i]]++
	}
	noise := 0.0
	for s, pull := range pulls {
		move := pull / float64(max(len(values)-sizes[s], 1))
		noise += move * move
	}
	if noise*float64(len(values)) <= variance {
		return len(values)
	}
	return int(math.Ceil(variance / noise))
}

// worthAtWorst is the worth of a table's first rows if each subject's are all alike. It is Kish's effective size.
func worthAtWorst(rows int, subjects *table.Subjects) float64 {
	if subjects == nil {
		return float64(rows)
	}
	sizes, squares := make([]float64, subjects.Count), 0.0
	for _, s := range subjects.Of[:rows] {
		squares += 2*sizes[s] + 1
		sizes[s]++
	}
	return float64(rows) * float64(rows) / squares
}

// pickSubjects is Pick that takes one subject after another, so that as many rows of two tables
// are about as many people. The usual rows come first, and then the rest of very long subjects,
// who would crowd out everyone else.
func pickSubjects(columns []table.Column, n int, random *rand.Rand) (picked []table.Column, usual int) {
	if columns[0].Subjects == nil {
		return Pick(columns, n, random), min(n, len(columns[0].Values))
	}
	subjects := shuffledSubjects(columns[0], random)
	byLength := slices.SortedFunc(slices.Values(subjects), func(a, b []int32) int { return len(a) - len(b) })
	most := min(10*len(byLength[len(byLength)/2]), n/100)
	var first, rest []int32
	for _, rows := range subjects {
		shuffle(rows, random)
		cut := min(len(rows), most)
		first, rest = append(first, rows[:cut]...), append(rest, rows[cut:]...)
	}
	rows := append(first, rest...)
	return table.Subset(columns, rows[:min(n, len(rows))]), min(n, len(first))
}

// shuffledSubjects lists the rows of each subject, with the subjects in random order.
func shuffledSubjects(c table.Column, random *rand.Rand) (subjects [][]int32) {
	if c.Subjects == nil {
		subjects = slices.Collect(slices.Chunk(keyed.Sequence(len(c.Values)), 1))
	} else {
		subjects = c.Subjects.Rows()
	}
	shuffle(subjects, random)
	return subjects
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
}
