package judge

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const groupCount = 64

// Groups puts each row in one of a few random groups of whole subjects. How the groups differ
// shows how much chance moves a table's counts. It is nil for a table without subjects.
type Groups []uint8

// NewGroups deals a table's subjects into groups.
func NewGroups(columns []table.Column) Groups {
	subjects := columns[0].Subjects
	if subjects == nil {
		return nil
	}
	groups, places := make(Groups, len(subjects.Of)), rand.New(rand.NewPCG(0, 0)).Perm(subjects.Count)
	for i, s := range subjects.Of {
		groups[i] = uint8(places[s] % groupCount)
	}
	return groups
}

// A Tally is Counts, and each group's part of them.
type Tally struct {
	Counts
	byGroup []Counts
}

// Count is the function Count, group by group.
func (g Groups) Count(bins []uint8, size int) Tally {
	return g.tally(Count(bins, size), func(i int) int { return int(bins[i]) })
}

// CountPairs is the function CountPairs, group by group.
func (g Groups) CountPairs(a, b []uint8, side int) Tally {
	return g.tally(CountPairs(a, b, side), func(i int) int { return int(a[i])*side + int(b[i]) })
}

func (g Groups) tally(counts Counts, binOf func(row int) int) Tally {
	t := Tally{Counts: counts}
	for i, group := range g {
		for len(t.byGroup) <= int(group) {
			t.byGroup = append(t.byGroup, make(Counts, len(counts)))
		}
		t.byGroup[group][binOf(i)]++
	}
	return t
}

// Differ is the function Differ, with the room for chance that subjects need: their rows
// come and go together. This is Rao and Scott's second-order correction. The jackknife gives the
// covariance of the gaps between the tables' shares, and Pearson's statistic is compared with
// the multiple of a χ² that has the mean and variance which that covariance implies.
func (t Tally) Differ(other Tally) Difference {
	d := Differ(t.Counts, other.Counts)
	if t.byGroup == nil || other.byGroup == nil {
		return d
	}
	var moves []float64 // by bin and group, in units of the bin's spread
	var statistic, chance, mean float64
	na, nb, groups := floats.Sum(t.Counts), floats.Sum(other.Counts), len(t.byGroup)+len(other.byGroup)
	sizes := [2][]float64{t.sizes(), other.sizes()}
	for bin, count := range t.Counts {
		pooled := (count + other.Counts[bin]) / (na + nb)
		if pooled == 0 {
			continue
		}
		moves = t.appendMoves(moves, bin, pooled, sizes[0])
		moves = other.appendMoves(moves, bin, pooled, sizes[1])
		own := moves[len(moves)-groups:]
		gap, variance := count/na-other.Counts[bin]/nb, floats.Dot(own, own)
		statistic, mean, chance = statistic+gap*gap/pooled, mean+variance/pooled, chance+math.Sqrt(variance/(2*math.Pi))
		floats.Scale(1/math.Sqrt(pooled), own)
	}
	if mean > tiny {
		var covariance mat.SymDense
		covariance.SymOuterK(1, mat.NewDense(len(moves)/groups, groups, moves))
		scale := math.Pow(covariance.Norm(2), 2) / mean
		d.Chance, d.PValue = max(d.Chance, chance), max(d.PValue, mathext.GammaIncRegComp(mean/scale/2, statistic/scale/2))
	}
	return d
}

func (t Tally) sizes() (rows []float64) {
	for _, counts := range t.byGroup {
		rows = append(rows, floats.Sum(counts))
	}
	return rows
}

// appendMoves adds how far a bin's share moves as each group is left out. Measuring from the
// pooled share keeps the test safe for a few subjects, who may all be alike by luck.
func (t Tally) appendMoves(moves []float64, bin int, pooled float64, sizes []float64) []float64 {
	rows := floats.Sum(sizes)
	for group, counts := range t.byGroup {
		moves = append(moves, (counts[bin]-sizes[group]*pooled)/max(rows-sizes[group], 1))
	}
	return moves
}
