package rules

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Meeting says whether two classes may share a row.
type Meeting uint8

// The meetings.
const (
	May Meeting = iota
	Never
	// NeverByGaps is Never where a cell is missing, or always is beside the other. It does not bind a cell that is being filled.
	NeverByGaps
)

// Meeting returns how a row's two cells stand to an Apart.
func (r *Rule) Meeting(row []float64) Meeting {
	source := r.Part.Of(r.scales[r.Sources[0]].Column, row[r.Sources[0]])
	return r.meeting[r.Classes[0].Of(source)*r.Classes[1].Count()+r.Classes[1].Of(row[r.Target])]
}

// A sorting is the class of each of the finder's rows.
type sorting struct {
	Classes
	part   Part
	rows   []int32
	counts []float64 // by class
	held   int       // how many classes have rows
}

func (f *finder) sortRows(j int, part Part) *sorting {
	s, ranked := &sorting{Classes: f.classes[j], part: part, rows: make([]int32, len(f.rows))}, f.ranked[j]
	if part != Whole {
		ranked = forest.NewColumn(part.ofAll(&f.columns[j]))
		s.Values = slices.DeleteFunc(slices.Clone(ranked.Levels), math.IsNaN)
	}
	s.counts = make([]float64, s.Count())
	byLevel := make([]int32, len(ranked.Levels))
	for level, v := range ranked.Levels {
		byLevel[level] = int32(s.Of(v))
	}
	for n, i := range f.rows {
		s.rows[n] = byLevel[ranked.Ranks[i]]
		if s.counts[s.rows[n]]++; s.counts[s.rows[n]] == 1 {
			s.held++
		}
	}
	return s
}

// allApart tries each pair of columns that no known rule ties together.
func (f *finder) allApart(ctx context.Context, known []*Rule) ([]*Rule, error) {
	if float64(len(f.rows)) < -2*f.limit {
		return nil, nil
	}
	tied := map[[2]int]bool{}
	for _, r := range known {
		if r.Kind == Order || !r.Always() || r.Kind == Lookup && len(r.Sources) > 1 || r.Kind == Apart && r.Part != Whole {
			continue
		}
		for _, a := range r.Columns() {
			for _, b := range r.Columns() {
				// Columns with the same gaps may have more in common.
				tied[[2]int{a, b}] = tied[[2]int{a, b}] || r.Kind != Together || len(f.classes[a].Values)+len(f.classes[b].Values) == 0
			}
		}
	}
	var sortings []*sorting
	for _, j := range slices.Sorted(slices.Values(f.varied)) {
		if len(f.classes[j].Values) > 0 || math.IsNaN(f.ranked[j].Levels[0]) {
			sortings = append(sortings, f.sortRows(j, Whole))
		}
	}
	found := make([][]*Rule, len(sortings))
	err := parallel.Each(ctx, len(sortings), func(n int) error {
		for _, b := range sortings[n+1:] {
			if a := sortings[n]; !tied[[2]int{a.Column, b.Column}] && f.mayBeApart(a.Column, b.Column) {
				if r := f.apart(a, b, false); r != nil {
					found[n] = append(found[n], r)
				}
			}
		}
		return nil
	})
	return slices.Concat(found...), err
}

// mayBeApart takes two columns in the table's order, in which context comes last.
func (f *finder) mayBeApart(a, b int) bool {
	return !f.allSupplied(a, b) && (!f.isPrevious(b) || f.isPast(b, a))
}

// apart returns the rule that some classes never meet, or nil.
//
// A pair counts if chance would have had it meet many times. All unseen pairs count if
// the list of pairs is closed: chance would have put many rows on them, and yet hardly
// any pair was seen just once, which by Good and Turing says that few are left to see.
func (f *finder) apart(a, b *sorting, closed bool) *Rule {
	const mostCells, times = 1 << 18, 10
	width := int32(b.Count())
	if a.Count()*b.Count() > mostCells {
		return nil
	}
	counts, unseen := make([]int32, a.Count()*b.Count()), a.held*b.held
	for n := 0; n < len(a.rows) && unseen > 0; n++ {
		cell := a.rows[n]*width + b.rows[n]
		if counts[cell]++; counts[cell] == 1 {
			unseen--
		}
	}
	if unseen == 0 {
		return nil
	}
	if subjects := f.columns[0].Subjects; subjects != nil {
		counts = subjects.People(len(f.place), len(counts), func(i int) int {
			if n := f.place[i]; f.rows[n] == i {
				return int(a.rows[n]*width + b.rows[n])
			}
			return -1
		})
	}
	rows, inA, inB := 0.0, make([]float64, a.Count()), make([]float64, b.Count())
	for cell, count := range counts {
		rows += float64(count)
		inA[cell/int(width)] += float64(count)
		inB[cell%int(width)] += float64(count)
	}
	expected := func(cell int) float64 { return inA[cell/int(width)] * inB[cell%int(width)] / rows }
	var once, missed float64
	fringe := false                                                       // some pair is far rarer than chance would have it
	valued := [2][]bool{make([]bool, a.Count()), make([]bool, b.Count())} // by class: it has met a value of the other column
	for cell, count := range counts {
		if count == 0 {
			missed += expected(cell)
			continue
		}
		if count == 1 {
			once++
		}
		fringe = fringe || times*float64(count) < expected(cell)
		if x, y := cell/int(width), cell%int(width); x != Missing && y != Missing {
			valued[0][x], valued[1][y] = true, true
		}
	}
	// Two scales that merely go together have empty corners too, with a fringe of rare pairs.
	labels := f.columns[a.Column].Kind == table.Category || f.columns[b.Column].Kind == table.Category
	flag := min(a.held, b.held) == 2
	if !closed && !labels && !flag && fringe {
		return nil
	}
	closed = closed || missed >= times*once-f.limit && (labels || once <= rows/100)
	r := &Rule{Kind: Apart, Sources: []int{a.Column}, Target: b.Column, Part: a.part, Classes: [2]Classes{a.Classes, b.Classes}, scales: f.scales}
	r.meeting = make([]Meeting, len(counts))
	var most, banned float64
	for cell, count := range counts {
		certain := expected(cell) >= math.Log(float64(len(counts)))-f.limit
		if count > 0 || expected(cell) == 0 || !closed && !certain {
			continue
		}
		if r.meeting[cell] = NeverByGaps; valued[0][cell/int(width)] && valued[1][cell%int(width)] {
			r.meeting[cell] = Never
		}
		if expected(cell) > most {
			most, r.example = expected(cell), [2]int{cell / int(width), cell % int(width)}
		}
		banned += expected(cell)
	}
	if banned == 0 {
		return nil
	}
	r.Telling = labels && a.part == Whole && banned >= rows/50 && (most >= -f.limit || banned >= rows/4)
	return r
}
