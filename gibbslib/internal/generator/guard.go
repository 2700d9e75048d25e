package generator

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A guard keeps training rows out of the output.
//
// That cannot be absolute. Where the columns allow few combinations, fresh real
// rows match training rows too, and stopping them all would bend the shares and
// show by absence who is there. So it goes by what sort of row was matched.
type guard struct {
	scales    []*conditional.Scale
	sorts     map[uint64]rowSort // of training rows, by hash
	repeats   []int32            // the rows that enter a record again
	natural   float64            // how often a fresh real row would match an unusual one
	tolerance float64            // the chance that a match with an unusual row may pass
	idle      bool               // it stops nothing
	crowded   bool               // the table holds most rows that its columns allow, so a likely row is common
}

type rowSort uint8

const (
	// A common row is one that chance would make anyway, and a match passes.
	common rowSort = iota
	// A likely row is one that chance would make in some tables. It counts as
	// unusual, unless stopping such rows would bend the table.
	likely
	// An unusual row may or may not be, and matches pass at their natural rate.
	unusual
	// A record holds measurements that could hardly meet by chance. However often
	// it was entered it is one person, and no match passes.
	record
)

func newGuard(structure *recode.Structure, scales []*conditional.Scale, l *lawful) *guard {
	hashes := rowhash.All(structure.Columns[:len(scales)])
	counts := rowhash.Count(table.OncePerSubject(hashes, scales[0].Subjects))
	g := &guard{scales: scales, sorts: make(map[uint64]rowSort, len(counts))}
	var derived []int
	for j := range scales {
		if structure.Derived(j) {
			derived = append(derived, j)
		}
	}
	partial := slices.DeleteFunc(slices.Clone(structure.Rules), func(r *rules.Rule) bool { return r.Kind != rules.Equation || r.When == nil })
	twins, row := 0.0, make([]float64, len(structure.Columns))
	for i, hash := range hashes {
		sort, seen := g.sorts[hash]
		if !seen {
			given := slices.Clip(derived)
			if len(partial)+len(l.workedOut) > 0 {
				readRow(structure.Columns, int32(i), row)
			}
			for _, rule := range partial {
				if rule.Binds(row) {
					given = append(given, rule.Target)
				}
			}
			sort = g.sortOf(i, l.addGiven(given, row, scales), counts[hash], len(counts))
		}
		if sort != common {
			g.sorts[hash] = sort
		}
		if seen && sort == record {
			g.repeats = append(g.repeats, int32(i))
		}
		// Without this row, its twins would be ones that the guard may stop.
		guarded := sort == likely || sort == unusual || sort == common && counts[hash] == population.Crowd
		if guarded && counts[hash] > 1 {
			twins++
		}
	}
	// Good and Turing: leave one row out, and it matches the rest if it has a twin.
	g.natural = max(twins-math.Sqrt(2*twins), 0) / float64(len(hashes))
	return g
}

// sortOf judges a training row, which the table holds `count` times among so many distinct ones.
// The given cells follow from its others, and make a match no less likely.
func (g *guard) sortOf(row int, given []int, count int32, distinct int) rowSort {
	const rare, unlikely, usual = 0.1, 0.05, 0.5
	// How many such rows independent columns would give, by all cells and by the rare measurements.
	expected, expectedMeasured, measured := float64(len(g.scales[0].Values)), float64(distinct), 0
	seen := make([]float64, 0, 32)
	for j, s := range g.scales {
		if slices.Contains(given, j) {
			continue
		}
		level := s.Ranked.Ranks[row]
		share := float64(s.Count[level]) / float64(len(s.Values))
		isRare := s.Ordered() && share < rare && level >= s.First
		isMeasured := isRare && len(s.Count) > rules.MaxCodes
		if isMeasured && measured < 2 && slices.Contains(seen, s.Values[row]) {
			continue // an amount due and the same amount paid are one measurement
		}
		expected *= share
		if isRare {
			expectedMeasured *= share
		}
		if isMeasured {
			measured, seen = measured+1, append(seen, s.Values[row])
		}
	}
	switch {
	case measured > 1 && expectedMeasured < unlikely:
		return record
	case count >= population.Crowd || expected >= usual:
		return common
	case expected >= unlikely:
		return likely
	}
	return unusual
}

// match returns the sort that a row counts as. One that is no training row is common.
func (g *guard) match(row []float64) rowSort {
	hash := uint64(0)
	for j, s := range g.scales {
		if s.Kind != table.Identifier {
			hash = rowhash.Add(hash, row[j])
		}
	}
	switch sort := g.sorts[hash]; {
	case sort != likely:
		return sort
	case g.crowded:
		return common
	}
	return unusual
}

func (g *guard) hasLikelyRows() bool {
	for _, sort := range g.sorts {
		if sort == likely {
			return true
		}
	}
	return false
}

// calibrate sets the tolerance from chains that have met no guard.
func (g *guard) calibrate(pilot *sweep.Chains) {
	matches := 0.0
	for i := range int32(len(pilot.Streams)) {
		if g.match(pilot.Row(i)) == unusual {
			matches++
		}
	}
	// A stopped chain tries again, so the odds of a match are what must be natural.
	rate := (matches + 1) / float64(len(pilot.Streams)+2)
	g.tolerance = min(g.natural/(1-g.natural)/(rate/(1-rate)), 1)
}

// stops reports whether chain i may not be output.
func (g *guard) stops(c *sweep.Chains, i int32) bool {
	if g.idle {
		return false
	}
	sort := g.match(c.Row(i))
	return sort == record || sort == unusual && c.Streams[i].Uniform() >= g.tolerance
}
