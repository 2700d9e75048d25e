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
		c := s.examineColumn(j)
		if c.basis = s.columns[j].asKey(); s.isKey(c) && (best == nil || s.outranks(c, best)) {
			best = c
		}
	}
	return best
}

// asKey returns what a column would be as a key, going by its own name and values.
func (c *column) asKey() basis {
	const fewest = 5 // subjects, unless the name leaves no doubt
	signal, form := lexicon.SignalOf(c.Name), schema.CodeForm
	if c.Kind == table.Identifier && len(c.Labels) > 0 {
		form, _ = schema.FormOf(c.Name, c.Labels, c.LabelCounts())
	}
	isAmount := func(v float64) bool { return v != math.Trunc(v) || v < 0 }
	switch {
	case c.referent == lexicon.Catalogue, form == schema.TextForm, form == schema.URLForm:
		return none
	case form == schema.EmailForm && c.referent != lexicon.Provider:
		return clientID
	case form == schema.NameForm, form == schema.ItemForm:
		return fullName
	case c.Kind == table.Identifier && c.referent == lexicon.Client:
		return clientID
	case len(c.levels) < fewest:
		return none
	case c.Kind == table.Identifier:
		return otherID
	case c.isTime(), c.isTrait(), signal == lexicon.Measure, c.Kind == table.Number && slices.ContainsFunc(c.levels, isAmount):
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
	if len(c.sample) == 0 || s.pointsToRows(c) {
		return false
	}
	clock, alike := s.hasClock(c), slices.ContainsFunc(c.ties, s.isAlike)
	shown := len(c.fixed) > 0 || clock || alike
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
		known := key.Kind == table.Identifier && key.referent != lexicon.Provider || key.referent == lexicon.Client
		return known || personal || !c.isFewForMany()
	case fullName:
		return telling || key.labelsHave(" ") && !c.isFewForMany() && s.hasOwnLevel(c)
	case word:
		return key.isFine() && personal && telling
	}
	if c.isFewForMany() && (len(c.fixed) == 0 || !clock && (!personal || !telling)) {
		return false
	}
	return s.isCode(c, clock)
}

// isCode tells a key from a measurement or a factor, which may hold other columns still too.
func (s *search) isCode(c *candidate, clock bool) bool {
	key := &s.columns[c.by[0]]
	apart := slices.DeleteFunc(slices.Clone(c.fixed), func(j int) bool { return key.Kind == table.Number && c.ties[j].follows() })
	if key.Kind == table.Number && !key.isCounted() {
		// Had the subjects drawn their numbers, as with an income, some would have drawn the same.
		const drawnTwice = 7
		neverMerges := func(j int) bool { return 1-c.ties[j].agreement() < key.filled/20 }
		shown := clock && len(c.fixed) == 0 || len(apart) > 0 && neverMerges(s.finestFirst(apart)[0]) && s.chanceOf(c, apart...) < 0.6
		return float64(len(c.sample))*key.filled/2 >= drawnTwice && shown
	}
	if len(apart) > 0 || len(c.fixed) > 0 && clock {
		return true
	}
	c.basis = looseCode
	inRuns := !slices.ContainsFunc(c.groups, func(rows []int32) bool { return int(rows[len(rows)-1]-rows[0]) >= len(rows) })
	return (clock || key.isFine()) && s.hasOwnLevel(c) || clock && (inRuns || len(c.groups) >= 5*fineLevels)
}

// hasOwnLevel reports whether each group has a level of its own in some changing measurement.
func (s *search) hasOwnLevel(c *candidate) bool {
	for j, t := range c.ties {
		if s.columns[j].Ordered() && s.isAlike(t) && !t.follows() && !slices.Contains(c.fixed, j) {
			return true
		}
	}
	return false
}

// pointsToRows reports whether a key holds the identifier of one row in each group, as that of a matched case does.
func (s *search) pointsToRows(c *candidate) bool {
	key := &s.columns[c.by[0]]
	return slices.ContainsFunc(s.columns, func(id column) bool {
		found := 0
		if id.Kind == table.Identifier && id.repeated == 0 && len(id.Labels)+len(key.Labels) == 0 {
			for _, rows := range c.sample {
				found += count(slices.ContainsFunc(rows, func(i int32) bool { return id.Values[i] == key.Values[i] }))
			}
		}
		return len(c.sample) >= fineLevels && float64(found) > still*float64(len(c.sample))
	})
}

// unnamedKeys returns the rows' keys when some lack one. If the key's fixed columns tell people apart, such rows go together
// by those, or one person could count as many. They stay apart from the rows that have a key, which thus remains fixed.
func unnamedKeys(columns []table.Column, j int) []uint64 {
	keys, s := keysOf(columns, []int{j}), newSearch(columns)
	if c := s.examineColumn(j); len(c.fixed) > 0 && s.collisions(c, c.fixed) < 0.05 {
		for i, byFixed := range keysOf(columns, s.finestFirst(c.fixed)) {
			if math.IsNaN(columns[j].Values[i]) {
				keys[i] = ^byFixed
			}
		}
	}
	return keys
}
