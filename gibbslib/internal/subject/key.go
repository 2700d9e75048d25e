package subject

import (
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// bestKey returns the column that names the subjects best, or nil.
func (s *search) bestKey() (best *candidate) {
	for _, j := range s.likeliest(func(c *column) bool { return c.asKey() != none }) {
		c := s.withSite(s.examineColumn(j))
		if c.basis = s.columns[j].asKey(); !s.pointsToRows(c) && s.isKey(c) && s.outranks(c, best) {
			best = c
		}
	}
	return best
}

// withSite joins a key that counts up anew at each site, and not to the same end, to the column of the sites.
// Together they must hold something still that neither does alone.
func (s *search) withSite(c *candidate) *candidate {
	key := &s.columns[c.by[0]]
	if len(c.fixed) > 0 || !key.isFine() || !key.isCounted() {
		return c
	}
	for _, j := range s.likeliest(func(o *column) bool { return !o.isTime() && len(o.levels)*len(key.levels) < 2*len(o.ranks) }) {
		ends, numbers := make([]int, len(s.columns[j].levels)+1), 0
		for i, site := range s.columns[j].ranks {
			further := max(0, int(key.ranks[i])+1-ends[site+1])
			ends[site+1], numbers = ends[site+1]+further, numbers+further
		}
		if by, groups := s.split(c, j); float64(len(groups)) > still*float64(numbers) && slices.Min(ends[1:]) < len(key.levels) {
			if both := s.examine(by, groups); len(both.fixed) > len(s.examineColumn(j).fixed) {
				return both
			}
		}
	}
	return c
}

// IsKeyWithin reports whether a column numbers the subjects within each value of a second column.
func IsKeyWithin(of *table.Column) bool {
	if by := of.Subjects.By; len(by) != 2 || by[0] != of.Name {
		return false
	}
	c := newColumn(of)
	return c.filled > still && c.isCounted() && c.asKey() != none
}

// asKey returns what a column would be as a key, going by its own name and values.
func (c *column) asKey() basis {
	const fewest = 5 // subjects, unless the name leaves no doubt
	signal, form := lexicon.SignalOf(c.Name), schema.CodeForm
	if c.Kind == table.Identifier && len(c.Labels) > 0 {
		form, _ = schema.FormOf(c.Name, c.Labels, c.LabelCounts())
	}
	isAmount := func(v float64) bool { return v != math.Trunc(v) }
	switch {
	case c.referent == lexicon.Catalogue, form == schema.TextForm, form == schema.URLForm:
		return none
	case form == schema.NameForm, form == schema.ItemForm:
		return fullName
	case form == schema.EmailForm && c.referent != lexicon.Provider, c.Kind == table.Identifier && c.referent == lexicon.Client:
		return clientID
	case len(c.levels) < fewest:
		return none
	case c.Kind == table.Identifier:
		return otherID
	case c.isTime(), c.isTrait(), signal == lexicon.Measure, slices.ContainsFunc(c.levels, isAmount):
		return none
	case c.Kind == table.Category && !c.labelsHave("0123456789"):
		return word
	case signal == lexicon.PrivateID, signal == lexicon.AnyID, signal == lexicon.Numbered, c.referent == lexicon.Client:
		return otherID
	}
	return code
}

// labelsHave reports whether nearly all labels have one of some characters.
func (c *column) labelsHave(chars string) bool {
	return spelling.Share(spelling.Sample(c.Labels, 200), func(label string) bool { return strings.ContainsAny(label, chars) }) > still
}

// isKey weighs the evidence. The less a column looks like an identifier, the more it takes, since a key loses its values.
func (s *search) isKey(c *candidate) bool {
	key := &s.columns[c.by[0]]
	clock, alike := s.hasClock(c), slices.ContainsFunc(c.ties, s.isAlike)
	shown := len(c.fixed) > 0 || clock || alike || slices.ContainsFunc(c.ties, s.recurs)
	if c.basis == clientID || key.Kind == table.Identifier && strings.EqualFold(key.Name, "id") {
		return shown || c.recur >= 0.05 // a few may be the same by mistake
	}
	if !shown || s.servesOthers(c) || s.isCatalogue(c) {
		return false
	}
	personal := s.has(c.fixed, (*column).isTrait)
	// A given name holds sex still, and a species its island.
	telling := clock || s.chanceOf(c, s.those(c.fixed, func(o *column) bool { return o.Kind != table.Identifier })...) < 0.1
	switch c.basis {
	case otherID:
		return key.referent == lexicon.Client || clock || personal || !c.isFewForMany()
	case fullName:
		return telling || key.labelsHave(" ")
	case word:
		return personal && telling
	}
	return (!c.isFewForMany() || personal || clock && len(c.fixed) > 0) && s.isCode(c, clock)
}

// isCode tells a key from a measurement or a factor, which may hold other columns still too.
func (s *search) isCode(c *candidate, clock bool) bool {
	key := &s.columns[c.by[0]]
	apart := c.fixedApart()
	holds := s.chanceOf(c, apart...) < 0.75 // what nearly all groups share tells nothing
	if key.Kind == table.Number && !key.isCounted() {
		// Had the subjects drawn their numbers, as with an income, some would have drawn the same.
		const drawnTwice = 7
		neverMerges := holds && 1-c.ties[s.finestFirst(apart)[0]].agreement() < key.filled/20
		return neverMerges && float64(len(c.sample))*key.filled/2 >= drawnTwice
	}
	if holds {
		return true
	}
	c.basis = looseCode
	inRuns := !slices.ContainsFunc(c.groups, func(rows []int32) bool { return int(rows[len(rows)-1]-rows[0]) >= len(rows) })
	return (clock || key.isFine()) && s.hasOwnLevel(c) || clock && (inRuns || len(c.groups) >= 5*fineLevels)
}

// pointsToRows reports whether a key holds the identifier of one row in each group, as that of a matched case does.
func (s *search) pointsToRows(c *candidate) bool {
	key := &s.columns[c.by[0]]
	return slices.ContainsFunc(s.columns, func(id column) bool {
		found := 0
		for _, rows := range c.sample {
			found += count(id.repeated == 0 && slices.ContainsFunc(rows, func(i int32) bool { return id.Values[i] == key.Values[i] }))
		}
		return float64(found) > still*float64(max(len(c.sample), fineLevels))
	})
}
