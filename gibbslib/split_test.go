package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func TestSplitBySubject(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	usual := slices.Repeat([]int{1, 2, 3, 6}, 50) // 600 rows
	for _, test := range []struct {
		lengths      []int
		share, slack float64
	}{
		{usual, 0.5, 0.01}, {usual, 0.1, 0.01}, {usual, 0.002, 0.01}, {usual, 0.998, 0.01},
		{append([]int{400}, usual...), 0.5, 0.02},
		{append([]int{400}, usual...), 0.2, 0.02},
		{append([]int{2000, 2000}, usual...), 0.5, 0.02},
		{append([]int{5000}, usual...), 0.5, 0.42},
		{[]int{30, 2}, 0.5, 0.45},
	} {
		var owners []int
		for s, length := range test.lengths {
			owners = append(owners, slices.Repeat([]int{s}, length)...)
		}
		r.Shuffle(len(owners), func(a, b int) { owners[a], owners[b] = owners[b], owners[a] })
		df := newSheet("who,place", len(owners), func(i int) string { return fmt.Sprintf("P%d,%d", owners[i], i) }).frame(t)
		for seed := range uint64(5) {
			train, held, err := gibbslib.SplitBySubject(df, test.share, seed, gibbslib.SplitOptions{Subject: "who"})
			if err != nil {
				t.Fatal(err)
			}
			a, b := distinctCells(train.Col("who").Records()), distinctCells(held.Col("who").Records())
			share := float64(held.Nrow()) / float64(df.Nrow())
			fewest := int(float64(len(test.lengths)) * min(test.share, 1-test.share) / 4)
			if a+b != len(test.lengths) || min(a, b) < max(fewest, 1) || train.Nrow()+held.Nrow() != df.Nrow() || math.Abs(share-test.share) > test.slack {
				t.Errorf("longest %d, share %v: got %.3f, and %d and %d subjects", slices.Max(test.lengths), test.share, share, a, b)
			}
			if !slices.IsSorted(train.Col("place").Float()) || !slices.IsSorted(held.Col("place").Float()) {
				t.Error("the rows are out of order")
			}
		}
	}
}

func distinctCells(cells []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(cells))))
}

func TestSplitBySubjectWithoutAny(t *testing.T) {
	_, want, _ := gibbslib.Split(datasets.Penguins(), 0.3, 7)
	if _, got, err := gibbslib.SplitBySubject(datasets.Penguins(), 0.3, 7, gibbslib.SplitOptions{}); err != nil || !reflect.DeepEqual(got.Records(), want.Records()) {
		t.Errorf("not as Split: %v", err)
	}
	one := newSheet("who,x", 20, func(i int) string { return fmt.Sprint("Ann,", i) }).frame(t)
	for _, name := range []string{"who", "whom"} {
		if _, _, err := gibbslib.SplitBySubject(one, 0.5, 1, gibbslib.SplitOptions{Subject: name}); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
