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
	if d.Rule = p.newEquation(p.target, terms); d.hasOddPower() && !d.isPowerLaw() {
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
			row[j] += f.scales[j].stepAt(v) / 2
			most += math.Abs(d.Solve(row, d.Target) - want)
			row[j] = v
		}
		squares += most * most
	}
	return d.noise <= 1.2*math.Sqrt(squares/float64(len(rows)))
}

// groups returns the rows of each large class, in which an equation may hold that does not in all.
func (f *finder) groups(size, most int) (groups [][]int) {
	const fewestRows, mostClasses = 20, 8
	coarse := slices.DeleteFunc(slices.Clone(f.varied), func(j int) bool { return len(f.classes[j].Values) > mostClasses })
	// Labels come first, and of them those with the fewest classes.
	slices.SortStableFunc(coarse, func(a, b int) int { return len(f.ranked[a].Levels) - len(f.ranked[b].Levels) })
	for _, j := range coarse {
		byClass := make([][]int, f.classes[j].Count())
		for _, i := range f.pool {
			class := f.classes[j].Of(f.columns[j].Values[i])
			byClass[class] = append(byClass[class], i)
		}
		for _, rows := range byClass {
			if len(rows) >= fewestRows && 10*len(rows) < 9*len(f.pool) && len(groups) < most {
				groups = append(groups, rows[:min(len(rows), size)])
			}
		}
	}
	return groups
}

// eliminate drafts sums of any length: a column that those before it leave no residue of.
func (f *finder) eliminate(ctx context.Context) (drafts []draft, err error) {
	const spareRows = 10
	// It needs rows without gaps, so it takes what columns it can.
	gaps, spread := make([]int, len(f.columns)), make([]float64, len(f.columns))
	for _, j := range f.numbers {
		values := slices.DeleteFunc(f.gather(j, f.pool), math.IsNaN)
		spread[j], gaps[j] = stat.PopVariance(values, nil), len(f.pool)-len(values)
	}
	// Totals vary more than their parts, so they come last and get derived.
	numbers, rows := slices.Clone(f.numbers), f.pool
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Or(gaps[a]-gaps[b], cmp.Compare(spread[a], spread[b])) })
	for n, j := range numbers {
		filled := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(f.columns[j].Values[i]) })
		if gaps[j] > 0 && len(filled) < n+spareRows {
			numbers = numbers[:n]
			break
		}
		rows = filled
	}
	var b basis
	b.add(slices.Repeat([]float64{1}, len(rows)))
	terms := []Term{{}}
	for _, j := range numbers {
		if err := ctx.Err(); err != nil || len(terms)+2 >= len(rows) {
			return drafts, err
		}
		residue := f.gather(j, rows)
		size, weights := length(residue), b.reduce(residue)
		d := draft{rows: rows, noise: max(length(residue)/math.Sqrt(float64(len(rows)-len(terms))), 1e-14*size)}
		if exact := length(residue) <= 1e-11*size; exact || d.noise < tight*math.Sqrt(spread[j]) {
			needed := []Term{plain(-1, j)}
			for k, t := range terms {
				if k == 0 || math.Abs(weights[k]) > math.Sqrt(worthATerm)*d.noise*b.standardError(k) {
					needed = append(needed, Term{weights[k], t.Factors})
				}
			}
			if d.Rule = f.newEquation(j, needed); len(d.Sources) > 0 && f.couldBeRounding(d) {
				drafts, exact = append(drafts, d), true
			}
			if exact {
				continue
			}
		}
		b.extend(residue, weights)
		terms = append(terms, plain(0, j))
	}
	return drafts, nil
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
