package rules

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// tight is the most of a target's spread that a draft may leave unexplained.
const tight = 0.2

// A draft is an Equation with rough weights, and the rows that suggested it.
type draft struct {
	*Rule
	rows  []int
	noise float64 // of its target in those rows
}

func (f *finder) newDraft(target int, terms []Term) *Rule {
	r := f.newEquation(target, terms)
	if slices.ContainsFunc(r.Columns(), f.isPlaced) {
		r.Part = Instant
	}
	return r
}

// pursueAll drafts short equations of any form, in all rows or in most.
func (f *finder) pursueAll(ctx context.Context, rows, targets []int, keeps ...float64) ([]draft, error) {
	const promising = 0.3 // of the spread of a logarithm
	cells, logs, squares := f.newSheet(rows, 1), f.newSheet(rows, 0), f.newSheet(rows, 2)
	drafts := make([][]draft, len(targets))
	err := parallel.Each(ctx, len(targets), func(n int) error {
		j := targets[n]
		// finds returns where a pursuit ends, and whether there is no need to look further.
		finds := func(s *sheet, keep float64, start ...Term) ([]Term, bool) {
			if s.centred[j] == nil {
				return nil, false
			}
			p := s.pursuit(j, keep)
			at, ok := p.run(start...)
			if !ok {
				return nil, false
			}
			if s.power == 0 {
				if at.noise > promising*p.spread(at) {
					return nil, false
				}
				return at.products(), false
			}
			d, near := p.draft(at)
			if near {
				drafts[n] = append(drafts[n], d)
			}
			return at.terms[1:], near && d.noise <= f.scales[j].step/3 && len(at.terms) <= 3
		}
		// Leaving rows out hides a weak term, so each pursuit starts where the one with more rows ended.
		var reached []Term
		for _, keep := range keeps {
			var done bool
			if reached, done = finds(cells, keep, reached...); !done && keep == 1 && len(keeps) > 1 {
				_, done = finds(squares, keep)
			}
			if done {
				break
			}
			products, _ := finds(logs, keep)
			if slices.ContainsFunc(products, func(t Term) bool { _, done := finds(cells, keep, t); return done }) {
				break
			}
		}
		return nil
	})
	return slices.Concat(drafts...), err
}

// spread returns the standard deviation of the target in a path's rows.
func (p *pursuit) spread(at path) float64 {
	var kept []float64
	for i, v := range p.y {
		if at.kept[i] != 0 {
			kept = append(kept, v)
		}
	}
	return stat.StdDev(kept, nil)
}

// draft reports too whether rounding could be all that the path leaves unexplained.
func (p *pursuit) draft(at path) (d draft, near bool) {
	if len(at.terms) < 2 || !(at.noise < tight*p.spread(at)) {
		return d, false
	}
	terms := append([]Term{plain(-1, p.target)}, at.terms...)
	if d.noise = at.noise; p.power != 1 {
		for k, t := range terms {
			for _, f := range t.Factors {
				terms[k] = t.times(f.Column, p.power-1)
			}
		}
		d.noise /= p.power * math.Sqrt(stat.Mean(slices.DeleteFunc(slices.Clone(p.y), math.IsNaN), nil))
	}
	if needless := math.Abs(at.weights[0]) < math.Sqrt(worthATerm)*at.noise*at.standardError(0); needless && !p.newEquation(p.target, terms).Linear() {
		at, _ = p.follow(at.terms[1:], at.kept)
		terms = slices.Delete(terms, 1, 2)
		for k, weight := range at.weights {
			terms[k+1].Weight = weight
		}
	}
	// Odd powers can mimic any curve, so they get no second term.
	if d.Rule = p.newDraft(p.target, terms); d.hasOddPower() && !d.isPowerLaw() {
		return d, false
	}
	for n, i := range p.rows {
		if at.kept[n] != 0 {
			d.rows = append(d.rows, i)
		}
	}
	return d, p.couldBeRounding(d)
}

// couldBeRounding takes every column of a draft for rounded, as it is not yet known which is.
func (f *finder) couldBeRounding(d draft) bool {
	const glance = 8
	row, rows, squares := make([]float64, len(f.columns)), d.rows[:min(len(d.rows), glance)], 0.0
	for _, i := range rows {
		want, noise := d.solve(f.row(d.Rule, i, row), d.Target)
		most := 10*noise + f.scales[d.Target].stepAt(want)/2
		for _, j := range d.Sources {
			v := row[j]
			if math.IsNaN(v) {
				continue
			}
			row[j] += f.scales[j].stepAt(v) / 2
			most += math.Abs(d.Solve(row, d.Target) - want)
			row[j] = v
		}
		squares += most * most
	}
	return d.noise <= 1.2*math.Sqrt(squares/float64(len(rows)))
}

// groups returns the rows of each large class, and of the ends of a few scales. An equation may hold there that does not in all.
func (f *finder) groups(size, most int) (groups [][]int) {
	const fewestRows, mostClasses, mostScales = 20, 8, 3
	add := func(so func(i int) bool) {
		rows := slices.DeleteFunc(slices.Clone(f.pool), func(i int) bool { return !so(i) })
		if len(rows) >= fewestRows && 10*len(rows) < 9*len(f.pool) {
			groups = append(groups, rows[:min(len(rows), size)])
		}
	}
	scales := 0
	for _, j := range slices.Backward(f.varied) { // those with the fewest values first
		values, classes := f.columns[j].Values, f.classes[j]
		if len(groups) >= most {
			break
		}
		for class := 0; class < classes.Count() && len(classes.Values) <= mostClasses; class++ {
			add(func(i int) bool { return classes.Of(values[i]) == class })
		}
		if f.columns[j].Ordered() && len(f.present(j)) > mostClasses && scales < mostScales {
			sorted := spelling.SortedPresent(f.gather(j, f.pool))
			if scales++; len(sorted) > 0 {
				add(func(i int) bool { return values[i] <= sorted[len(sorted)/4] })
				add(func(i int) bool { return values[i] >= sorted[3*len(sorted)/4] })
			}
		}
	}
	return groups[:min(len(groups), most)]
}

// ratios proposes that a column equals another, or a round multiple of it, in some of the rows.
func (f *finder) ratios(target int, rows []int) (found []*Rule) {
	const fewestRows, mostRatios = 6, 3
	const fewestSteps = 200 // a smaller number is a round multiple of many others
	own, ys := &f.scales[target], f.gather(target, rows)
	for n, y := range ys {
		if f.classes[target].Of(y) != Rest {
			ys[n] = math.NaN()
		}
	}
	counts := map[float64]int{}
	for _, j := range f.numbers {
		if j == target || !f.scales[j].fine || f.columns[j].Kind != own.Kind {
			continue
		}
		clear(counts)
		for n, y := range ys {
			x, step := f.columns[j].Values[rows[n]], own.stepAt(y)
			if ratio := y / x; x == y && j < target {
				counts[1]++
			} else if own.Kind == table.Number && math.Abs(y) >= fewestSteps*step && ratio > 0 && finite(ratio) {
				ratio = spelling.RoundTo(ratio, 3-spelling.Magnitude(ratio))
				if ratio != 1 && math.Abs(ratio*x-y) <= 0.501*step+1e-13*math.Abs(y) {
					counts[ratio]++
				}
			}
		}
		maps.DeleteFunc(counts, func(_ float64, count int) bool { return count < fewestRows })
		common := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		for _, ratio := range common[:min(len(common), mostRatios)] {
			r := f.newEquation(target, []Term{plain(-1, target), plain(ratio, j)})
			if ratio != 1 {
				r.Rounding = Nearest
			}
			found = append(found, r)
		}
	}
	return found
}
