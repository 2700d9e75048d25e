package generator

import (
	"reflect"
	"slices"
	"strings"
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

func TestARuleThatWasGivenUpStaysSo(t *testing.T) {
	r := newRandom()
	rows := rowsOf(400, func() []float64 {
		a, b, c := float64(r.IntN(900)), float64(r.IntN(900)), float64(r.IntN(900))
		return []float64{a, b, a + b, c, 3 * c}
	})
	d := fitted(t, "nnnnn", rows)
	if !d.giveUp(d.blame([]drift{{column: 2}})) {
		t.Fatal("no rule is to blame")
	}
	again, err := FitDefault(t.Context(), Job{Columns: columnsOf("nnnnn", rows), Done: &Work{GivenUp: d.Work().GivenUp}})
	if err != nil {
		t.Fatal(err)
	}
	out := sampled(t, again, 400, Request{})
	sums, multiples := shareOf(out, func(v []float64) bool { return v[2] == v[0]+v[1] }), shareOf(out, func(v []float64) bool { return v[4] == 3*v[3] })
	told := slices.ContainsFunc(again.Notes(), func(note string) bool { return strings.HasPrefix(note, "rule not kept") })
	if sums > 0.5 || multiples < 1 || !told {
		t.Errorf("the sum holds in %v of the rows and the multiple in %v, with the notes %q", sums, multiples, again.Notes())
	}
	if _, err := FitDefault(t.Context(), Job{Columns: columnsOf("nnnnn", rows), Done: &Work{GivenUp: []int{99}}}); err == nil {
		t.Error("a rule that the table lacks was given up")
	}
}
