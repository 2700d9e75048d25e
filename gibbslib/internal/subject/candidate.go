package subject

import (
	"cmp"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A candidate is a way to group the rows, with what speaks for it.
type candidate struct {
	by     []int // the key, or a seed and the columns that go with it
	basis  basis
	groups [][]int32
	recur  float64   // the share of them that have several different records
	sample [][]int32 // some of those
	ties   []tie     // by column
	fixed  []int     // the other columns that it holds still
}

// A basis is what a candidate goes by, the surest first.
type basis int

const (
	clientID    basis = iota // patient_id, or e-mail addresses
	otherID                  // order_id, or any identifier that the schema knew
	fullName                 // which two people may share
	code                     // labels with digits, or whole numbers
	word                     // other labels, which are worth keeping unless they are people's
	combination              // values that recur together
	looseCode                // a code that holds nothing still
	none
)

// own lists the columns that have one value for each group.
func (c *candidate) own() []int { return slices.Concat(c.by, c.fixed) }

// shareIn returns the share of the rows that are in groups of at least some size.
func (c *candidate) shareIn(size int) float64 {
	some, all := 0, 0
	for _, rows := range c.groups {
		some, all = some+len(rows)*count(len(rows) >= size), all+len(rows)
	}
	return float64(some) / float64(all)
}

// isFewForMany reports whether the groups are few, and many rows refer to most of them.
func (c *candidate) isFewForMany() bool {
	large := 0
	for _, rows := range c.groups {
		large += count(len(rows) > min(len(c.groups), 50))
	}
	return 2*large > len(c.groups)
}

// chanceOf returns how often two groups would agree in all of some of their own columns, were those independent.
func (s *search) chanceOf(c *candidate, columns ...int) float64 {
	chance := 1.0
	for _, j := range columns {
		counts, equal, present := make([]int32, len(s.columns[j].levels)), 0.0, 0
		for _, rows := range c.groups {
			if level := s.columns[j].ranks[rows[0]]; level >= 0 {
				equal, present = equal+float64(counts[level]), present+1
				counts[level]++
			}
		}
		chance *= (equal + 1) / (pairsOf(present) + 1)
	}
	return chance
}

// collisions returns how many other groups should share one's values in some columns.
func (s *search) collisions(c *candidate, columns []int) float64 {
	return float64(len(c.groups)) * s.chanceOf(c, columns...)
}

// servesOthers reports whether a group's rows are different people, as a doctor's are. A household's
// are too, but they are few and share what is private.
func (s *search) servesOthers(c *candidate) bool {
	const household = 8
	is := s.columns[c.by[0]].referent
	if is == lexicon.Client || is != lexicon.Provider && len(c.own()) > 1 && c.shareIn(household+1) < 0.1 {
		return false
	}
	for j, t := range c.ties {
		o := &s.columns[j]
		personal := o.referent == lexicon.Client && o.Kind == table.Identifier || o.referent == lexicon.Innate || is == lexicon.Provider && o.referent == lexicon.Trait
		if personal && t.pairs > 0 && 1-t.agreement() > (1-t.rate(t.strangers))/2 {
			return true
		}
	}
	return false
}

// isCatalogue reports whether the groups are things or days: one of their columns has a name or a date for each.
func (s *search) isCatalogue(c *candidate) bool {
	namesThem := func(o *column) bool {
		share := float64(len(o.levels)) / float64(len(c.groups))
		thing := o.referent == lexicon.Catalogue || c.basis == combination && (o.referent == lexicon.Provider || o.Kind == table.Category)
		return thing && share >= 0.98 || c.basis >= code && o.isCalendar() && share >= 0.8
	}
	isBorn := func(o *column) bool { return o.referent == lexicon.Innate }
	return s.has(c.own(), namesThem) && !s.has(c.own(), isBorn)
}

// outranks reports whether a is likelier than b to be the person.
func (s *search) outranks(a, b *candidate) bool {
	traits := func(c *candidate) int { return len(s.those(c.own(), (*column).isTrait)) }
	return cmp.Or(
		count(a.basis == clientID)-count(b.basis == clientID),
		traits(a)-traits(b),
		count(s.isAbove(a, b))-count(s.isAbove(b, a)),
		int(b.basis-a.basis),
		count(s.contains(b, a))-count(s.contains(a, b)),
		len(a.fixed)-len(b.fixed),
	) > 0
}

// contains reports whether each of a's groups is made of b's, and of more than chance would merge.
func (s *search) contains(a, b *candidate) bool {
	merged := 0.02 // as a share of b's
	switch a.basis {
	case combination:
		merged += s.collisions(a, a.by)
	case fullName:
		merged = 0.2
	}
	outside := slices.ContainsFunc(a.by, func(j int) bool { return !slices.Contains(b.own(), j) })
	return !outside && float64(len(a.groups)) < (1-merged)*float64(len(b.groups))
}

// isAbove reports whether a is to b as a customer is to orders: it contains them, and is a person or has fine values of its own.
func (s *search) isAbove(a, b *candidate) bool {
	isValue := func(o *column) bool { return o.Kind != table.Category && o.isFine() }
	person := a.basis == clientID || s.columns[a.by[0]].referent == lexicon.Client || s.has(a.own(), (*column).isTrait)
	return s.contains(a, b) && (person || a.basis != combination && s.has(a.fixed, isValue))
}
