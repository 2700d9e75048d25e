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

// largerThan counts the groups that have more than so many rows.
func (c *candidate) largerThan(size int) (n int) {
	for _, rows := range c.groups {
		n += count(len(rows) > size)
	}
	return n
}

// isFewForMany reports whether the groups are few, and many rows refer to most of them.
func (c *candidate) isFewForMany() bool {
	return 2*c.largerThan(min(len(c.groups), 50)) > len(c.groups)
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
	if is == lexicon.Client || is != lexicon.Provider && 30*c.largerThan(household) < len(c.groups) {
		return false
	}
	for j, t := range c.ties {
		o := &s.columns[j]
		personal := o.referent == lexicon.Client && o.Kind == table.Identifier || o.referent == lexicon.Innate
		if personal && t.pairs > 0 && 1-t.agreement() > (1-t.rate(t.strangers))/2 {
			return true
		}
	}
	return false
}

// isCatalogue reports whether the groups are things: a column names each, or they have only sizes and nothing of a person.
func (s *search) isCatalogue(c *candidate) bool {
	own := c.own()
	namesThem := func(o *column) bool {
		thing := o.referent == lexicon.Catalogue || c.basis == combination && o.Kind == table.Category
		return thing && float64(len(o.levels)) >= 0.98*float64(len(c.groups))
	}
	if s.has(own, namesThem) {
		return !s.has(own, func(o *column) bool { return o.referent == lexicon.Innate })
	}
	values := s.those(own[count(c.basis != combination):], (*column).isValue) // without a key
	sizes := len(s.those(values, (*column).isSize))
	onlySizes := sizes > 1 && sizes == len(values) || sizes > 0 && c.isFewForMany()
	return onlySizes && !s.has(own, (*column).isTrait) && !s.hasClock(c) && !s.hasOwnLevel(c)
}

// outranks reports whether a is likelier than b, which may be nil, to be the person. A customer is above her orders.
func (s *search) outranks(a, b *candidate) bool {
	isAbove := func(a, b *candidate) bool { return s.contains(a, b) && s.has(a.own(), (*column).isTrait) }
	named := func(c *candidate) int { return count(c.basis == clientID) * len(slices.Concat(c.groups...)) } // of two such keys, the fuller
	return b == nil || cmp.Or(
		named(a)-named(b),
		len(s.those(a.own(), (*column).isInnate))-len(s.those(b.own(), (*column).isInnate)),
		count(isAbove(a, b))-count(isAbove(b, a)),
		int(b.basis-a.basis),
		count(s.contains(b, a))-count(s.contains(a, b)),
		len(a.fixed)-len(b.fixed),
	) > 0
}

// contains reports whether each of a's groups is made of b's, and of more than chance would merge.
func (s *search) contains(a, b *candidate) bool {
	outside := slices.ContainsFunc(a.by, func(j int) bool { return !slices.Contains(b.own(), j) })
	return !outside && float64(len(a.groups)) < (0.98-s.collisions(a, a.by))*float64(len(b.groups))
}
