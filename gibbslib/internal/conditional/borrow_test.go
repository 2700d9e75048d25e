package conditional_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// In a large table a rank is a tiny step, so moving by a few would hide nobody.
func TestSmallPoolDoesNotPileUpOnItsDonors(t *testing.T) {
	const draws, near = 4000, 0.005
	r := newRandom()
	for people := 5; people <= 8; people++ {
		rows := rowsOf(2000, func() []float64 { return []float64{0, r.NormFloat64()} })
		for k := range people {
			rows[k] = []float64{1, 0.1*float64(k) + 0.001*r.Float64()} // not round, which would be an ending
		}
		tab := tableOf("ln", rows)
		d := fitDonors(t, tab, conditional.Shape{Trees: 1, MinLeaf: 5, Share: 1})
		cells, piles := redrawn(tab, d, slices.Repeat(rows[:1], draws), 0), map[float64]int{}
		if slices.Min(cells) < -0.5 || slices.Max(cells) > 1.2 {
			t.Fatalf("%d people: draws from %.2f to %.2f have left the group", people, slices.Min(cells), slices.Max(cells))
		}
		for _, v := range cells {
			piles[math.Floor(v/near)]++
		}
		// Spread evenly over the group's range, a bin would hold this many.
		even := draws * near / (0.1 * float64(people-1))
		for bin, pile := range piles {
			if float64(pile) > 2*even+4*math.Sqrt(2*even) {
				t.Errorf("%d people: %d draws pile up at %.3f, and %.0f would be even", people, pile, bin*near, even)
				break
			}
		}
	}
}

func TestDealtUsesDonorsEvenly(t *testing.T) {
	const labels, each = 50, 40
	var rows [][]float64
	for _, i := range newRandom().Perm(labels * each) {
		rows = append(rows, []float64{float64(i % labels)})
	}
	tab := tableOf("l", rows)
	counts := make([]float64, labels)
	for _, label := range redrawn(tab, conditional.Dealt{Donors: fitDonors(t, tab, stump)}, rows, 0) {
		counts[int(label)]++
	}
	if miss := rootMeanSquare(counts, slices.Repeat([]float64{each}, labels)); miss > math.Sqrt(each)/2 {
		t.Errorf("counts miss by %.1f rows, and those of independent draws by %.1f", miss, math.Sqrt(each))
	}
}

func TestBlurDoesNotSmearATightPool(t *testing.T) {
	const people = 40
	r := newRandom()
	rows := rowsOf(2000, func() []float64 { return []float64{0, r.NormFloat64()} })
	for k := range people {
		rows[k] = []float64{1, 0.5 + 0.02*r.NormFloat64()}
	}
	tab := tableOf("ln", rows)
	cells := redrawn(tab, fitDonors(t, tab, conditional.Shape{Trees: 1, MinLeaf: 5, Share: 1}), slices.Repeat(rows[:1], 2000), 0)
	if sd, real := stat.StdDev(cells, nil), stat.StdDev(lastOf(rows[:people]), nil); sd > 3*real {
		t.Errorf("draws spread by %.3f, and the group by %.3f", sd, real)
	}
}

// Each subject has a label of its own, which a column gives away.
func TestAPoolHoldsSeveralSubjects(t *testing.T) {
	const subjects, each = 40, 25
	var rows [][]float64
	var owners []int
	for i := range subjects * each {
		rows, owners = append(rows, []float64{float64(i / each), float64(i / each)}), append(owners, i/each)
	}
	tab := tableOf("nl", rows)
	tab.Scales[1].Subjects = table.NewSubjects(owners, nil)
	own := 0
	for i, label := range redrawn(tab, fitDonors(t, tab, conditional.Shape{Trees: 4, MinLeaf: 5, Share: 0.6}), rows, 0) {
		if label == rows[i][1] {
			own++
		}
	}
	if own > len(rows)/4 {
		t.Errorf("%d of %d chains borrow from their own subject", own, len(rows))
	}
}
