package subject

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	falseAlarms = 1e-3 // the share of tables of independent rows in which some test may pass
	still       = 0.9  // the share of pairs that must agree in a fixed column; the rest are slips
	fineLevels  = 20   // a column with fewer values is coarse
	mostTried   = 24   // columns, as keys and again as seeds
	mostGroups  = 400  // that a test looks at
	mostRows    = 64   // of each of them
)

// A search looks for one table's subjects.
type search struct {
	table   []table.Column
	columns []column
	records []uint64 // by row: a hash of all but its identifiers
	bar     float64  // the log likelihood ratio that a test must pass
}

// A column is one of the table's, with what the tests ask of it.
type column struct {
	*table.Column
	referent lexicon.Referent
	ranks    []int32   // by row: its index into levels, or -1 where it is missing
	levels   []float64 // the distinct values, in rising order
	present  int       // rows
	repeated int       // how many of them several rows hold
	chance   float64   // that two rows agree
	filled   float64   // the share of the grid between its ends that the levels take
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

func newColumn(of *table.Column) column {
	ranked := forest.NewColumn(of.Values)
	c := column{Column: of, referent: lexicon.ReferentOf(of.Name), ranks: ranked.Ranks, levels: table.WithoutMissing(ranked.Levels)}
	counts, pairs, present := make([]int32, len(c.levels)), 0.0, 0.0
	for i := range c.ranks {
		if c.ranks[i] -= int32(len(ranked.Levels) - len(c.levels)); c.ranks[i] >= 0 {
			pairs, present = pairs+float64(counts[c.ranks[i]]), present+1
			if counts[c.ranks[i]]++; counts[c.ranks[i]] == 2 {
				c.repeated++
			}
		}
	}
	c.present, c.chance = int(present), pairs/max(present*(present-1)/2, 1)
	if last := len(c.levels) - 1; last > 0 {
		step := math.Inf(1)
		for k := range last {
			step = min(step, c.levels[k+1]-c.levels[k])
		}
		c.filled = step * float64(last) / (c.levels[last] - c.levels[0])
	}
	return c
}

// isDealtOut reports whether values would have collided, had each of so many subjects drawn its own.
func (c *column) isDealtOut() bool { return float64(len(c.levels))*c.filled/2 > 5 }

func (c *column) isFine() bool { return len(c.levels) >= fineLevels }

// isVeryFine reports whether a column's values lie too far apart to meet often by chance.
func (c *column) isVeryFine() bool { return c.Ordered() && c.isFine() && c.filled < 0.1 }

// isInnate reports whether a column holds what a person is born with: by its name, or as dates scattered over decades.
func (c *column) isInnate() bool {
	const decades = 20 * 365 * 86400
	scattered := c.Kind == table.Date && c.isFine() && c.levels[len(c.levels)-1]-c.levels[0] > decades && c.filled < 0.5
	return c.referent == lexicon.Innate || scattered
}

func (c *column) isTrait() bool { return c.referent == lexicon.Trait || c.isInnate() }

// A candidate is a way to group the rows, with what speaks for it.
type candidate struct {
	by     []int
	groups [][]int32 // a key's are in the order of its values
	sample [][]int32 // some groups that have several different records
	pairs  []pair
	ties   []tie // by column
	fixed  []int // the columns that it holds still
	sort   sort
	client bool // its name says that it is whom the table is about
}

// A pair is two rows of one group, with rows of other groups to compare.
type pair struct {
	a, b      int32
	stranger  int32 // of any other group
	neighbour int32 // of the next group
}

// A tie counts how one column's values compare in the pairs.
type tie struct {
	pairs, same int      // with both values
	gaps        int      // with one
	against     [2]rival // by control
}

// A rival counts how often a control row does as well as a pair's second.
type rival struct{ matches, beaten, beats int }

// A control is what a group's own rows are compared with. For a measurement it must be the rows
// of the next value, since a column that follows it smoothly is alike in those too.
type control int

const (
	strangers control = iota
	neighbours
)

// groupsOf lists the rows of each of n classes. A row whose class is negative is in none.
func groupsOf(classes []int32, n int) [][]int32 {
	shifted := &table.Subjects{Of: make([]int32, len(classes)), Count: n + 1}
	for i, class := range classes {
		shifted.Of[i] = class + 1
	}
	return shifted.Rows()[1:]
}

// examine gathers the evidence for a grouping. Large groups count for no more than small ones.
func (s *search) examine(by []int, groups [][]int32) *candidate {
	c := &candidate{by: by, groups: groups, ties: make([]tie, len(s.columns))}
	var several []int32
	for g, rows := range groups {
		if slices.ContainsFunc(rows, func(i int32) bool { return s.records[i] != s.records[rows[0]] }) {
			several = append(several, int32(g))
		}
	}
	if len(groups) < 2 {
		return c
	}
	several = random.Thin(several, mostGroups)
	var r random.Stream
	anyOf := func(g int) int32 { return groups[g%len(groups)][r.Below(len(groups[g%len(groups)]))] }
	for _, g := range several {
		// The order of the hashes owes nothing to time, and brings repeated records together.
		rows := slices.Clone(random.Thin(groups[g], mostRows))
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(s.records[a], s.records[b]) })
		rows = slices.CompactFunc(rows, func(a, b int32) bool { return s.records[a] == s.records[b] })
		c.sample = append(c.sample, rows)
		for k := range min(len(rows)-1, max(3, mostGroups/len(several))) {
			c.pairs = append(c.pairs, pair{rows[k], rows[k+1], anyOf(int(g) + 1 + r.Below(len(groups)-1)), anyOf(int(g) + 1)})
		}
	}
	for j := range s.columns {
		if slices.Contains(by, j) {
			continue
		}
		if c.ties[j] = s.columns[j].tie(c.pairs); s.holds(c.ties[j], strangers) {
			c.fixed = append(c.fixed, j)
		}
	}
	return c
}

func (c *column) tie(pairs []pair) (t tie) {
	var near [2]int32 // by control: how many levels away a value still matches
	if c.Ordered() && c.isFine() {
		near[neighbours] = max(int32(len(c.levels))/50, 1)
	}
	for _, p := range pairs {
		if c.ranks[p.a] < 0 || c.ranks[p.b] < 0 {
			t.gaps += count(c.ranks[p.a] != c.ranks[p.b])
			continue
		}
		own := c.distance(p.a, p.b)
		t.pairs, t.same = t.pairs+1, t.same+count(own == 0)
		for k, row := range [2]int32{p.stranger, p.neighbour} {
			r, other := &t.against[k], c.distance(p.a, row)
			if c.ranks[row] < 0 { // a gap tells nothing
				other = own
			}
			r.matches, r.beaten, r.beats = r.matches+count(other <= near[k]), r.beaten+count(own+near[k] < other), r.beats+count(other+near[k] < own)
		}
	}
	return t
}

func (c *column) distance(a, b int32) int32 {
	if d := c.ranks[a] - c.ranks[b]; c.Ordered() {
		return max(d, -d)
	}
	return int32(count(c.ranks[a] != c.ranks[b]))
}

func count(event bool) int {
	if event {
		return 1
	}
	return 0
}

func (t tie) agreement() float64 { return float64(t.same) / float64(max(t.pairs, 1)) }

func (t tie) byChance(k control) float64 { return float64(t.against[k].matches+1) / float64(t.pairs+2) }

// holds reports whether a column is fixed, and not just the same in nearly all rows.
func (s *search) holds(t tie, k control) bool {
	chance := t.byChance(k)
	return t.agreement() >= max(still, (3+chance)/4) && s.exceeds(t.same, t.pairs, chance)
}

// isAlike is a sign test: a row is nearer to one of its group than to the control, in two of three cases that differ.
func (s *search) isAlike(t tie, k control) bool {
	r := t.against[k]
	return r.beaten >= 2*r.beats && s.exceeds(r.beaten, r.beaten+r.beats, 0.5)
}

// exceeds reports whether so many hits are beyond chance, by Chernoff's bound on the binomial tail.
func (s *search) exceeds(hits, trials int, chance float64) bool {
	k, n := float64(hits), float64(trials)
	return k > n*chance && k*math.Log(k/n/chance)+(n-k)*math.Log(max(n-k, 1)/n/(1-chance)) >= s.bar
}

// hasClock reports whether some time hardly ever repeats within a group, where chance would often have it do so.
func (s *search) hasClock(c *candidate) bool {
	for j := range s.columns {
		clock := &s.columns[j]
		if slices.Contains(c.by, j) || clock.Kind != table.Date && clock.referent != lexicon.Time && !strings.EqualFold(clock.Name, "age") {
			continue
		}
		pairs, differ := 0, 0
		for _, rows := range c.sample {
			for k, a := range rows {
				for _, b := range rows[:k] {
					if clock.ranks[a] >= 0 && clock.ranks[b] >= 0 {
						pairs, differ = pairs+1, differ+count(clock.ranks[a] != clock.ranks[b])
					}
				}
			}
		}
		if float64(pairs-differ) <= (1-still)*clock.chance*float64(pairs) && s.exceeds(differ, pairs, 1-clock.chance) {
			return true
		}
	}
	return false
}

// own lists the columns that have one value for each group.
func (c *candidate) own() []int { return slices.Concat(c.by, c.fixed) }

// usualSize returns the number of rows in the median group.
func (c *candidate) usualSize() int { return c.sizes()[len(c.groups)/2] }

// rowsSize returns the number of rows in the median row's group.
func (c *candidate) rowsSize() int {
	sizes := c.sizes()
	low, high, lead := 0, len(sizes)-1, 0
	for low < high {
		if lead+sizes[low] < sizes[high] {
			lead, low = lead+sizes[low], low+1
		} else {
			lead, high = lead-sizes[high], high-1
		}
	}
	return sizes[low]
}

func (c *candidate) sizes() []int {
	sizes := make([]int, len(c.groups))
	for g, rows := range c.groups {
		sizes[g] = len(rows)
	}
	slices.Sort(sizes)
	return sizes
}

// isFewForMany reports whether the groups are few, and many rows refer to each.
func (c *candidate) isFewForMany() bool { return c.usualSize() > min(len(c.groups), 50) }

// chanceOf returns how often two groups agree in all of some columns that they hold still, were those independent.
func (s *search) chanceOf(c *candidate, columns []int) float64 {
	chance := 1.0
	for _, j := range columns {
		counts, pairs, present := make([]int32, len(s.columns[j].levels)), 0.0, 0.0
		for _, rows := range c.groups {
			if level := s.columns[j].ranks[rows[0]]; level >= 0 {
				pairs, present = pairs+float64(counts[level]), present+1
				counts[level]++
			}
		}
		chance *= (pairs + 1) / (present*(present-1)/2 + 1)
	}
	return chance
}

// those returns the columns of a list that pass a test.
func (s *search) those(list []int, pass func(*column) bool) []int {
	return slices.DeleteFunc(slices.Clone(list), func(j int) bool { return !pass(&s.columns[j]) })
}

// likeliest returns the columns that pass a test, but of a wide table only those
// with most repeated values that lie too far apart to repeat by chance.
func (s *search) likeliest(pass func(*column) bool) []int {
	var list []int
	for j := range s.columns {
		if s.columns[j].repeated > 0 && len(s.columns[j].levels) > 1 && pass(&s.columns[j]) {
			list = append(list, j)
		}
	}
	if len(list) > mostTried {
		slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(s.columns[b].promise(), s.columns[a].promise()) })
		list = list[:mostTried]
		slices.Sort(list)
	}
	return list
}

func (c *column) promise() float64 {
	if c.Kind == table.Identifier || c.isTrait() {
		return float64(len(c.ranks) + c.repeated)
	}
	return float64(c.repeated) * float64(c.repeated) / float64(len(c.levels)) * max(1-c.filled, 0.1)
}
