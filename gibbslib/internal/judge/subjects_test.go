package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// visits draws people with up to so many rows: two columns are fixed, and the last is noise.
func visits(people, most int, r *rand.Rand) []table.Column {
	var owners []int32
	for s := range int32(people) {
		owners = append(owners, slices.Repeat([]int32{s}, 1+r.IntN(most))...)
	}
	columns, subjects := table.Subset(mixed(people, r)[:3], owners), table.NewSubjects(owners, nil)
	columns[2] = column(table.Number, len(owners), func(int) float64 { return r.NormFloat64() })
	for j := range columns {
		columns[j].Subjects = subjects
	}
	return columns
}

func TestWorth(t *testing.T) {
	owners := make([]int, 1000)
	for i := range owners {
		owners[i] = i / 10
	}
	subjects := table.NewSubjects(owners, nil)
	alike := ShareOf(1000, subjects, func(i int) bool { return owners[i]%4 == 0 })
	unalike := ShareOf(1000, subjects, func(i int) bool { return i%2 == 0 })
	if none := ShareOf(1000, subjects, func(int) bool { return false }); none != (Share{0, 100}) {
		t.Errorf("none: %v", none)
	}
	if alike.Value != 0.25 || alike.Rows < 97 || alike.Rows > 100 || unalike.Rows != 1000 || worthAtWorst(500, subjects) != 50 {
		t.Errorf("%v, %v, %v", alike, unalike, worthAtWorst(500, subjects))
	}
}

func TestTalliesOfSubjectsDifferByChanceAsOftenAsTheySay(t *testing.T) {
	const trials = 400
	r := rand.New(rand.NewPCG(1, 2))
	bins := Bins{Names: make([]string, 5), edges: []float64{-0.7, 0, 0.7}}
	for name, pair := range map[string][2]int{"fixed": {0, 0}, "fixed with noise": {0, 2}, "noise": {2, 2}} {
		draw := func() Tally {
			v := visits(100, 16, r)
			return NewGroups(v).CountPairs(bins.Of(v[pair[0]].Values), bins.Of(v[pair[1]].Values), 4)
		}
		var alarms, distance, chance float64
		for range trials {
			d := draw().Differ(draw())
			if distance, chance = distance+d.Distance, chance+d.Chance; d.PValue < 0.1 {
				alarms++
			}
		}
		if alarms < 0.02*trials || alarms > 0.15*trials || math.Abs(distance/chance-1) > 0.15 {
			t.Errorf("%s: %v alarms at 10%%, and %v of the distance that chance predicts", name, alarms/trials, distance/chance)
		}
	}
}

func TestAdversaryKnowsNoPeople(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	c, err := Adversary(t.Context(), visits(150, 16, r), visits(150, 16, r), 1)
	if err != nil || math.Abs(c.Accuracy-0.5) > 0.12 || c.Rows < 150 || c.Rows > 900 {
		t.Errorf("%v on %d rows, %v", c.Accuracy, c.Rows, err)
	}
}

// As many random rows of a larger table would be more people, and so lie nearer to anyone.
func TestClosenessIsFairToASmallHoldoutOfSubjects(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 2))
	fixed := func(people int) []table.Column { return visits(people, 16, r)[:2] }
	if n, err := Near(t.Context(), fixed(2000), fixed(200), fixed(300), 1); err != nil || math.Abs(n.Closeness-0.5) > 0.13 || n.Noise < 0.04 {
		t.Errorf("%+v, %v", n, err)
	}
}

func TestASubjectRepeatsNobodyByItself(t *testing.T) {
	rows := NewRows([]table.Column{{Values: []float64{1, 1, 2, 2, 3}, Subjects: table.NewSubjects([]int{0, 0, 0, 1, 1}, nil)}})
	if rows.Repeats().Value != 0.4 || rows.Distinct().Len() != 4 {
		t.Errorf("%v, %d", rows.Repeats(), rows.Distinct().Len())
	}
}

func TestRangesHoldAHandfulOfPeople(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 2))
	for range 300 {
		v := visits(5+r.IntN(30), 30, r)
		c := v[0]
		for i := range c.Values {
			c.Values[i] += v[2].Values[i] / 10
		}
		bins := NewBins(c, 10)
		if people := bins.People(c); slices.Min(people[:len(people)-2]) < Handful {
			t.Fatalf("edges %v hold %v", bins.edges, people)
		}
	}
}
