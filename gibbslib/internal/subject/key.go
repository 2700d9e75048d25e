package subject

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A sort is what a column would be as a key. Each needs evidence of its own.
type sort int

const (
	notAKey  sort = iota
	clientID      // patient_id, or e-mail addresses: its name is evidence enough
	otherID       // order_id, or any identifier that the schema knew
	fullName      // which two people may share
	code          // labels with digits, or numbers that were counted out
	word          // other labels, which are worth keeping unless they are people's
)

func (c *column) sort() sort {
	signal := lexicon.SignalOf(c.Name)
	saysID := signal == lexicon.PrivateID || signal == lexicon.AnyID || signal == lexicon.Numbered || c.referent == lexicon.Client
	form := schema.CodeForm
	if c.Kind == table.Identifier && len(c.Labels) > 0 {
		form, _ = schema.FormOf(c.Name, c.Labels, c.LabelCounts())
	}
	const fewest = 5
	switch {
	case form == schema.EmailForm && c.referent != lexicon.Provider && c.referent != lexicon.Catalogue:
		return clientID
	case c.referent == lexicon.Catalogue, form == schema.TextForm, form == schema.URLForm:
		return notAKey
	case form == schema.NameForm, form == schema.ItemForm:
		return fullName
	case c.Kind == table.Identifier && c.referent == lexicon.Client:
		return clientID
	case len(c.levels) < fewest:
		return notAKey
	case c.Kind == table.Identifier:
		return otherID
	case c.Kind == table.Date, c.isTrait(), c.referent == lexicon.Time, signal == lexicon.Measure:
		return notAKey
	case c.Kind == table.Number && slices.ContainsFunc(c.levels, func(v float64) bool { return v != math.Trunc(v) || v < 0 }):
		return notAKey
	case saysID:
		return otherID
	case c.Kind == table.Number && (c.isDealtOut() || c.countsUp()):
		return code
	case c.Kind == table.Number:
		return notAKey
	case spelling.Share(spelling.Sample(c.Labels, 200), func(label string) bool { return strings.ContainsAny(label, "0123456789") }) > still:
		return code
	}
	return word
}

// countsUp reports whether each new value is the largest so far.
func (c *column) countsUp() bool {
	latest := int32(-1)
	for _, rank := range c.ranks {
		if rank > latest+1 {
			return false
		}
		latest = max(latest, rank)
	}
	return len(c.levels) >= 10
}

// bestKey returns the column that names the subjects best, or nil.
func (s *search) bestKey() (best *candidate) {
	for _, j := range s.likeliest(func(c *column) bool { return c.sort() != notAKey }) {
		key := &s.columns[j]
		c := s.examine([]int{j}, groupsOf(key.ranks, len(key.levels)))
		if s.isKey(c, key) && (best == nil || s.outranks(c, best)) {
			best = c
		}
	}
	return best
}

func (s *search) isKey(c *candidate, key *column) bool {
	if len(c.pairs) == 0 || s.pointsToRows(c) {
		return false
	}
	is := key.sort()
	c.sort, c.client = is, is == clientID
	fixed := s.those(c.fixed, func(o *column) bool { return o.Kind != table.Identifier })
	alike := func(k control) bool {
		for j, t := range c.ties {
			if s.columns[j].Ordered() && s.isAlike(t, k) {
				return true
			}
		}
		return slices.ContainsFunc(fixed, func(j int) bool { return s.holds(c.ties[j], k) })
	}
	shown := len(c.fixed) > 0 || s.hasClock(c) || slices.ContainsFunc(c.ties, func(t tie) bool { return s.isAlike(t, strangers) })
	personal := len(s.traits(c)) > 0
	if is == clientID || is == otherID && strings.EqualFold(key.Name, "id") {
		// A few identifiers may be the same by mistake.
		return shown || 20*key.repeated >= len(key.levels)
	}
	if !shown || s.servesOthers(c) || s.isCatalogue(c) {
		return false
	}
	switch is {
	case otherID:
		return key.Kind == table.Identifier && key.referent != lexicon.Provider || key.referent == lexicon.Client || personal || !c.isFewForMany()
	case fullName: // a given name alone holds sex still
		return s.chanceOf(c, fixed) < 0.1 || s.hasClock(c) || 2*c.usualSize() <= len(c.groups) && key.isFullNames() && alike(strangers)
	case word:
		return len(c.groups) >= fineLevels && personal && (s.chanceOf(c, fixed) < 0.1 || s.hasClock(c))
	}
	counted := key.Kind == table.Category || key.filled > still || key.countsUp()
	holds := slices.ContainsFunc(fixed, func(j int) bool { return s.holds(c.ties[j], neighbours) || key.Kind == table.Category })
	ownLevel := holds || counted && key.isFine() && alike(neighbours) || s.hasClock(c) && (alike(strangers) || counted && len(c.groups) >= 5*fineLevels)
	return ownLevel && (!c.isFewForMany() || personal && s.chanceOf(c, fixed) < 0.1)
}

func (c *column) isFullNames() bool {
	return spelling.Share(spelling.Sample(c.Labels, 200), func(label string) bool { return strings.Contains(label, " ") }) > still
}

// pointsToRows reports whether a key holds the identifier of one row in each group, as that of a matched case or a head of household does.
func (s *search) pointsToRows(c *candidate) bool {
	key := &s.columns[c.by[0]]
	return slices.ContainsFunc(s.columns, func(id column) bool {
		found := 0
		if id.Kind == table.Identifier && id.repeated == 0 && len(id.Labels)+len(key.Labels) == 0 {
			for _, rows := range c.groups {
				found += count(slices.ContainsFunc(rows, func(i int32) bool { return id.Values[i] == key.Values[i] }))
			}
		}
		return float64(found) > still*float64(len(c.groups))
	})
}

// traits returns the columns of a group's own that are a person's.
func (s *search) traits(c *candidate) []int {
	return s.those(c.own(), (*column).isTrait)
}

// servesOthers reports whether a group's rows are different people, as a doctor's are. A household's
// are too, but they are few and share what is private.
func (s *search) servesOthers(c *candidate) bool {
	const household = 6
	key := &s.columns[c.by[0]]
	if key.referent == lexicon.Client || key.referent != lexicon.Provider && len(c.own()) > 1 && c.rowsSize() <= household {
		return false
	}
	for j, t := range c.ties {
		o := &s.columns[j]
		person := o.referent == lexicon.Client && o.Kind == table.Identifier || o.referent == lexicon.Innate || key.referent == lexicon.Provider && o.referent == lexicon.Trait
		if person && t.pairs > 0 && 1-t.agreement() > (1-t.byChance(strangers))/2 {
			return true
		}
	}
	return false
}

// isCatalogue reports whether the groups are things or days: another column has one name or date for each.
func (s *search) isCatalogue(c *candidate) bool {
	own := c.own()
	naming := s.those(own, func(o *column) bool {
		calendar := (o.Kind == table.Date || o.referent == lexicon.Time) && !o.isTrait() && o.isDealtOut()
		thing := o.referent == lexicon.Catalogue || len(c.by) > 1 && (o.referent == lexicon.Provider || o.Kind == table.Category)
		return (calendar || thing) && float64(len(o.levels)) >= 0.98*float64(len(c.groups))
	})
	return len(naming) > 0 && len(s.those(own, func(o *column) bool { return o.referent == lexicon.Innate })) == 0
}

// outranks reports whether a is likelier than b to be the person.
func (s *search) outranks(a, b *candidate) bool {
	if a.client != b.client {
		return a.client
	}
	if more := len(s.traits(a)) - len(s.traits(b)); more != 0 {
		return more > 0
	}
	switch {
	case s.isAbove(a, b):
		return true
	case s.isAbove(b, a), len(a.by) > len(b.by):
		return false
	}
	return cmp.Or(count(s.contains(b, a))-count(s.contains(a, b)), int(b.sort-a.sort), len(a.fixed)-len(b.fixed)) > 0
}

// contains reports whether each of a's groups is made of b's, and of more than chance would merge.
func (s *search) contains(a, b *candidate) bool {
	outside := slices.ContainsFunc(a.by, func(j int) bool { return !slices.Contains(b.fixed, j) && !slices.Contains(b.by, j) })
	return !outside && 5*len(a.groups) < 4*len(b.groups)
}

// isAbove reports whether a is to b as a customer is to orders: it contains them, and has values of its own.
func (s *search) isAbove(a, b *candidate) bool {
	fine := s.those(a.fixed, func(o *column) bool { return o.Kind != table.Category && len(o.levels) >= fineLevels })
	return s.contains(a, b) && (a.client || s.columns[a.by[0]].referent == lexicon.Client || len(s.traits(a)) > 0 || len(fine) > 0 && len(a.by) == 1)
}
