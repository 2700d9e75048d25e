package forest_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/forest"
)

var groupsSeed uint64 = 1

func TestALeafHoldsSeveralGroups(t *testing.T) {
	const groups, each, fewest = 60, 20, 5
	r := rand.New(rand.NewPCG(groupsSeed, 0))
	var x, y []float64
	var of, every []int32
	for group := range int32(groups) {
		level := 100 * r.Float64()
		for range each {
			x, y, of, every = append(x, float64(group)), append(y, level+r.Float64()), append(of, group), append(every, int32(len(every)))
		}
	}
	column := forest.NewColumn(x)
	f, err := forest.Fit(t.Context(), []forest.Column{column}, y, forest.Options{Trees: 1, MinLeaf: fewest, Groups: of, Rows: func(int) []int32 { return every }})
	if err != nil {
		t.Fatal(err)
	}
	leaves, rows := make([]int32, len(x)), map[int32]int{}
	f.Descend(column.Ranks, 1, every, leaves)
	for _, leaf := range leaves {
		rows[leaf]++
	}
	for leaf, count := range rows {
		if count < fewest*each || len(rows) < 4 {
			t.Errorf("leaf %d of %d holds %d groups", leaf, len(rows), count/each)
		}
	}
}
