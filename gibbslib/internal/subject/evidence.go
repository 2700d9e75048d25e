package subject

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	falseAlarms = 1e-3 // the share of tables of independent columns in which some test may pass
	still       = 0.9  // the share of pairs that must agree in a fixed column; the rest are slips
	mostTried   = 24   // columns, as keys and again as seeds
	mostGroups  = 400  // that a test looks at
	mostRows    = 6400 // in all of them
)

// A search looks for one table's subjects.
type search struct {
	table   []table.Column
	columns []column
	records []uint64 // by row: a hash of all but its identifiers
	bar     float64  // the log likelihood ratio that a test must reach
}

func newSearch(columns []table.Column) *search {
	tests := 3 * float64(len(columns)*min(len(columns), 2*mostTried))
	s := &search{table: columns, columns: make([]column, len(columns)), records: rowhash.All(columns), bar: math.Log(tests / falseAlarms)}
	_ = parallel.Each(context.Background(), len(columns), func(j int) error { // no job fails
		s.columns[j] = newColumn(&columns[j])
		return nil
	})
	return s
}

// likeliest returns the columns with repeats that pass a test, but of a wide table only the most promising.
func (s *search) likeliest(pass func(*column) bool) []int {
	var list []int
	promise := make([]float64, len(s.columns))
	for j := range s.columns {
		if c := &s.columns[j]; c.repeated > 0 && len(c.levels) > 1 && pass(c) {
			list, promise[j] = append(list, j), c.promise()
		}
	}
	slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	return slices.Sorted(slices.Values(list[:min(len(list), mostTried)]))
}

// those returns the columns of a list that pass a test.
func (s *search) those(list []int, pass func(*column) bool) []int {
	return slices.DeleteFunc(slices.Clone(list), func(j int) bool { return !pass(&s.columns[j]) })
}

func (s *search) has(list []int, pass func(*column) bool) bool { return len(s.those(list, pass)) > 0 }

// A tie is how one column compares in pairs of rows from the same group. Each pair has two controls: a
// stranger, which is a row of any other group, and a neighbour, which is one of the next.
type tie struct {
	pairs, same int   // of the pairs with both values
	strangers   int   // that have the first row's value
	neighbours  int   // that have it, or the next
	alike       score // of the second row against the stranger
	smooth      score // of the neighbour against the stranger
}

// A score counts which of two rows is nearer to a third.
type score struct{ won, lost int }

func (s *score) add(ours, theirs int32) {
	s.won, s.lost = s.won+count(ours < theirs), s.lost+count(ours > theirs)
}

type pair struct{ a, b, stranger, neighbour int32 }

func (c *column) tie(pairs []pair) (t tie) {
	near := int32(count(c.isValue())) // in levels
	for _, p := range pairs {
		if min(c.ranks[p.a], c.ranks[p.b], c.ranks[p.stranger], c.ranks[p.neighbour]) < 0 {
			continue
		}
		own, stranger, neighbour := c.distance(p.a, p.b), c.distance(p.a, p.stranger), c.distance(p.a, p.neighbour)
		t.pairs, t.same = t.pairs+1, t.same+count(own == 0)
		t.strangers, t.neighbours = t.strangers+count(stranger == 0), t.neighbours+count(neighbour <= near)
		t.alike.add(own, stranger)
		t.smooth.add(neighbour, stranger)
	}
	return t
}

func (t tie) agreement() float64 { return float64(t.same) / float64(max(t.pairs, 1)) }

// rate estimates how often a control matches.
func (t tie) rate(matches int) float64 { return float64(matches+1) / float64(t.pairs+2) }

// holds reports whether a column is fixed, and not just the same in nearly all rows.
func (s *search) holds(t tie) bool {
	chance := t.rate(t.strangers)
	return t.agreement() >= max(still, (3+chance)/4) && s.exceeds(t.same, t.pairs, chance)
}

// recurs reports whether a group's rows often share a value that strangers hardly ever have, as trips from home do.
func (s *search) recurs(t tie) bool {
	const often, times = 0.05, 20
	return t.agreement() >= often && s.exceeds(t.same, t.pairs, times*t.rate(t.strangers))
}

// isAlike is a sign test of whether a group's rows are nearer to each other than to strangers.
func (s *search) isAlike(t tie) bool {
	return t.alike.won >= 2*t.alike.lost && s.exceeds(t.alike.won, t.alike.won+t.alike.lost, 0.5)
}

// follows reports whether a column goes with the value that makes the groups, as with a measurement. Neighbours are then alike too.
func (t tie) follows() bool { return 2*(t.smooth.won-t.smooth.lost) > t.alike.won-t.alike.lost }

// exceeds reports whether so many hits are beyond chance, by Chernoff's bound on the binomial tail.
func (s *search) exceeds(hits, trials int, chance float64) bool {
	k, n := float64(hits), float64(trials)
	return k > n*chance && k*math.Log(k/n/chance)+(n-k)*math.Log(max(n-k, 1)/n/(1-chance)) >= s.bar
}

// examine gathers the evidence for a grouping. A large group counts for no more than a small one, and a repeated record for nothing.
func (s *search) examine(by []int, groups [][]int32) *candidate {
	c := &candidate{by: by, groups: groups, ties: make([]tie, len(s.columns))}
	var several []int32
	for g, rows := range groups {
		if len(groups) > 1 && slices.ContainsFunc(rows, func(i int32) bool { return s.records[i] != s.records[rows[0]] }) {
			several = append(several, int32(g))
		}
	}
	c.recur, several = float64(len(several))/float64(max(len(groups), 1)), random.Thin(several, mostGroups)
	var r random.Stream
	anyOf := func(g int) int32 { return groups[g%len(groups)][r.Below(len(groups[g%len(groups)]))] }
	var pairs []pair
	for _, g := range several {
		// The order of the hashes owes nothing to time, and brings repeated records together.
		rows := slices.Clone(random.Thin(groups[g], mostRows/max(len(several), fineLevels)))
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(s.records[a], s.records[b]) })
		rows = slices.CompactFunc(rows, func(a, b int32) bool { return s.records[a] == s.records[b] })
		c.sample = append(c.sample, rows)
		for k := range min(len(rows)-1, max(3, mostGroups/len(several))) {
			pairs = append(pairs, pair{rows[k], rows[k+1], anyOf(int(g) + 1 + r.Below(len(groups)-1)), anyOf(int(g) + 1)})
		}
	}
	for j := range s.columns {
		if slices.Contains(by, j) {
			continue
		}
		if c.ties[j] = s.columns[j].tie(pairs); s.holds(c.ties[j]) {
			c.fixed = append(c.fixed, j)
		}
	}
	return c
}

// examineColumn is examine for the groups of one column's values, in their order.
func (s *search) examineColumn(j int) *candidate {
	c := &s.columns[j]
	levels := table.Subjects{Of: make([]int32, len(c.ranks)), Count: len(c.levels) + 1}
	for i, rank := range c.ranks {
		levels.Of[i] = rank + 1
	}
	groups := levels.Rows()[1:]
	if c.Kind == table.Category {
		slices.SortFunc(groups, func(a, b []int32) int {
			return strings.Compare(c.Labels[int(c.Values[a[0]])], c.Labels[int(c.Values[b[0]])])
		})
	}
	return s.examine([]int{j}, groups)
}

// hasClock reports whether some time hardly ever repeats within a group, where chance would often have it do so.
func (s *search) hasClock(c *candidate) bool {
	for j := range s.columns {
		clock := &s.columns[j]
		if !clock.isTime() && !strings.EqualFold(clock.Name, "age") {
			continue
		}
		pairs, equal := 0, 0
		for _, rows := range c.sample {
			times := slices.DeleteFunc(table.Gather(clock.ranks, rows), func(rank int32) bool { return rank < 0 })
			slices.Sort(times)
			for k, time := range times {
				first, _ := slices.BinarySearch(times, time)
				pairs, equal = pairs+k, equal+k-first
			}
		}
		if float64(equal) <= (1-still)*clock.chance*float64(pairs) && s.exceeds(pairs-equal, pairs, 1-clock.chance) {
			return true
		}
	}
	return false
}

// hasOwnLevel reports whether each group has a level of its own in some changing measurement.
// The level must not follow from what is fixed, as a total does from a price.
func (s *search) hasOwnLevel(c *candidate) bool {
	var levels []int
	for j, t := range c.ties {
		if s.columns[j].Ordered() && s.isAlike(t) && !slices.Contains(c.fixed, j) && (len(c.by) > 1 || !t.follows()) {
			levels = append(levels, j)
		}
	}
	for _, k := range s.those(c.own(), (*column).Ordered) {
		if ranks := s.columns[k].ranks; len(levels) > 0 {
			inOrder := slices.SortedStableFunc(slices.Values(c.sample), func(a, b []int32) int { return int(ranks[a[0]] - ranks[b[0]]) })
			ties := s.examine(c.by, inOrder).ties
			levels = slices.DeleteFunc(levels, func(j int) bool { return ties[j].follows() })
		}
	}
	return len(levels) > 0
}

// fixedApart lists the fixed columns that do not follow from the value that makes the groups, as a rate does from a grade.
func (c *candidate) fixedApart() []int {
	return slices.DeleteFunc(slices.Clone(c.fixed), func(j int) bool { return c.ties[j].follows() })
}
