package generator

import (
	"reflect"
	"testing"
)

// Another seed would grow other trees, so equal work shows that none was done again.
func TestWorkIsReused(t *testing.T) {
	r := newRandom()
	columns := columnsOf("lnn", rowsOf(200, func() []float64 { return []float64{float64(r.IntN(3)), r.Float64(), r.Float64()} }))
	for name, fit := range map[string]func(Job) (Generator, error){
		"default": func(job Job) (Generator, error) { return FitDefault(t.Context(), job) },
		"article": func(job Job) (Generator, error) { return FitArticle(t.Context(), job) },
	} {
		work := func(seed uint64, done *Work) Work {
			g, err := fit(Job{Columns: columns, Seed: seed, Done: done})
			if err != nil {
				t.Fatal(err)
			}
			return g.Work()
		}
		done := work(testSeed, nil)
		if name == "default" {
			done = work(testSeed, &Work{First: []int{2}, Tolerance: 0.25})
			if !reflect.DeepEqual(done.First, []int{2}) || done.Tolerance != 0.25 {
				t.Errorf("the pilot's results became %v and %v", done.First, done.Tolerance)
			}
		}
		if reflect.DeepEqual(work(testSeed+1, &Work{First: done.First}).Trees, done.Trees) {
			t.Fatalf("%s: the seed does not change the trees", name)
		}
		if !reflect.DeepEqual(work(testSeed+1, &done), done) {
			t.Errorf("%s: the work was done again", name)
		}
	}
}
