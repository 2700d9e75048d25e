package rules

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	// MaxCodes is how many values a numeric column can have and still pass for
	// a set of codes. With more, it is a measurement.
	MaxCodes = 50

	falseAlarms = 1e-4 // the chance of a false rule of one form that is shared out among all pairs of columns
)

type finder struct {
	columns []table.Column
	ranked  []forest.Column // by column, like the next two
	classes []Classes
	scales  []scale

	varied  []int // the columns with more than one value, those with most values first
	numbers []int // those of them that hold numbers or dates, in the table's order

	rows     []int   // shuffled, and without repeated records, which are no evidence
	place    []int32 // by row of the table: where it is among those
	pool     []int   // a few thousand of them, those with fewest gaps first
	distinct int     // how many different rows there are

	limit  float64 // the log of the largest chance that counts as ruled out
	effort int     // how many cells a search that could go on for long may look at
}

// Find returns the table's rules. ranked holds the same columns, ranked.
func Find(ctx context.Context, columns []table.Column, ranked []forest.Column) ([]*Rule, error) {
	f := newFinder(columns, ranked)
	equations, err := f.allEquations(ctx)
	openings, openingErr := f.openings(ctx, equations)
	pairs := make([][]*Rule, len(f.varied))
	pairErr := parallel.Each(ctx, len(pairs), func(n int) error {
		pairs[n] = f.rulesFrom(f.varied[n])
		return nil
	})
	found := slices.Concat(pairs...)
	equations = slices.DeleteFunc(equations, func(r *Rule) bool { return f.lookedUp(r, found) })
	found = slices.Concat(equations, openings, found, slices.DeleteFunc(f.sharedGaps(), f.isIdle))
	twoKeys, keyErr := f.lookupsByTwo(ctx, found)
	found = append(found, twoKeys...)
	apart, apartErr := f.allApart(ctx, found)
	return f.withPast(append(found, apart...)), cmp.Or(err, openingErr, pairErr, keyErr, apartErr)
}

func newFinder(columns []table.Column, ranked []forest.Column) *finder {
	n := len(columns)
	f := &finder{columns: columns, ranked: ranked, classes: make([]Classes, n), scales: make([]scale, n)}
	f.limit, f.effort = math.Log(falseAlarms/float64(n*n)), 100_000+2*n*len(columns[0].Values)
	_ = parallel.Each(context.Background(), n, func(j int) error { // no job fails
		f.classes[j], f.scales[j].Column = NewClasses(j, &columns[j], ranked[j]), &columns[j]
		if levels := f.present(j); columns[j].Ordered() && len(levels) > 1 && columns[j].Role <= table.Previous {
			f.scales[j] = newScale(&columns[j], levels)
			f.scales[j].gappy = len(levels) < len(ranked[j].Levels)
		}
		return nil
	})
	for j, c := range columns {
		if c.Role > table.Previous {
			continue
		}
		if c.Kind != table.Identifier && len(ranked[j].Levels) > 1 {
			f.varied = append(f.varied, j)
		}
		if c.Ordered() && len(f.present(j)) > 1 {
			f.numbers = append(f.numbers, j)
		}
	}
	// Sources with more values come first, so they are the ones that derive.
	slices.SortStableFunc(f.varied, func(a, b int) int { return len(ranked[b].Levels) - len(ranked[a].Levels) })
	f.chooseRows()
	return f
}

func (f *finder) chooseRows() {
	const poolRows = 2000
	hashes := rowhash.All(f.columns)
	counts := rowhash.Count(hashes)
	f.distinct, f.place = len(counts), make([]int32, len(hashes))
	for i, hash := range hashes {
		if count := counts[hash]; count > 0 {
			f.rows = append(f.rows, i)
			if count < population.Crowd {
				counts[hash] = 0
			}
		}
	}
	random := rand.New(rand.NewPCG(0, 0))
	random.Shuffle(len(f.rows), func(a, b int) { f.rows[a], f.rows[b] = f.rows[b], f.rows[a] })
	for n, i := range f.rows {
		f.place[i] = int32(n)
	}
	f.pool = slices.Clone(f.rows[:min(len(f.rows), poolRows+len(f.numbers))])
	gaps := make([]int, len(f.pool))
	for _, j := range f.numbers {
		for n, i := range f.pool {
			if math.IsNaN(f.columns[j].Values[i]) {
				gaps[n]++
			}
		}
	}
	slices.SortStableFunc(f.pool, func(a, b int) int { return gaps[f.place[a]] - gaps[f.place[b]] })
}

// rulesFrom returns the lookups and orders that have the given source.
func (f *finder) rulesFrom(source int) (found []*Rule) {
	if len(f.present(source)) < 2 {
		return nil
	}
	keys := f.keysOf(source)
	useless := make([]bool, len(keys))
	for part, key := range keys {
		useless[part] = f.picksOutRecords(source, key)
	}
	seen := make([]int32, len(keys[Whole].Levels))
	for _, target := range f.varied {
		if target == source || len(f.present(target)) < 2 || f.allSupplied(source, target) {
			continue
		}
		// A piece of a date goes first, as it covers dates that were never seen.
		part := len(keys) - 1
		for part >= 0 && (useless[part] || !f.determines(keys[part], f.ranked[target], seen)) {
			part--
		}
		var rule *Rule
		if part <= int(Whole) {
			rule = f.bands(source, target)
		}
		if rule == nil && part >= 0 {
			rule = &Rule{Kind: Lookup, Target: target, Sources: []int{source}, Part: Part(part)}
		}
		if rule == nil || f.isIdle(rule) {
			rule = f.order(source, target)
		}
		if rule != nil && !f.isIdle(rule) {
			found = append(found, rule)
		}
	}
	return found
}

// present returns column j's distinct values, without the missing one.
func (f *finder) present(j int) []float64 { return table.WithoutMissing(f.ranked[j].Levels) }

func (f *finder) gather(j int, rows []int) []float64 {
	values := make([]float64, len(rows))
	for n, i := range rows {
		values[n] = f.columns[j].Values[i]
	}
	return values
}

// instants is gather, but with times that daylight saving does not move.
func (f *finder) instants(j int, rows []int) []float64 {
	values := f.gather(j, rows)
	for n := 0; n < len(values) && f.isPlaced(j); n++ {
		values[n] = Instant.Of(&f.columns[j], values[n])
	}
	return values
}

func (f *finder) isPlaced(j int) bool { return f.columns[j].Look.Date.Place != "" }

// row fills in the cells of row i that the rule reads.
func (f *finder) row(rule *Rule, i int, row []float64) []float64 {
	row[rule.Target] = f.columns[rule.Target].Values[i]
	for _, j := range rule.Sources {
		row[j] = f.columns[j].Values[i]
	}
	return row
}

// shuffledShare returns how often a check holds between each of some rows and another. It is never 0.
func shuffledShare(rows []int, holds func(i, other int) bool) float64 {
	const enough = 2000
	rounds := min(1+enough/len(rows), len(rows)-1)
	tried, held := 1.0, 1.0
	for n, i := range rows[:min(len(rows), 2*enough)] {
		for round := range rounds {
			if tried++; holds(i, rows[(n+round+1)%len(rows)]) {
				held++
			}
		}
	}
	return held / tried
}

// setExceptions records that some of the rows break the rule. Less than a crowd
// are a few people's slips, and imitating them would show those people.
func (r *Rule) setExceptions(broken, rows int) {
	const rare = 20 // rows to each that breaks it
	r.Broken, r.Strays = float64(broken)/float64(max(rows, 1)), 0
	if broken < population.Crowd && rare*broken <= rows {
		r.Broken, r.Strays = 0, broken
	}
}
