package subject

import (
	"cmp"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// bestCombination returns the columns whose values recur together as a person's would, or nil.
// Each fine column is tried as the seed from which they are found.
func (s *search) bestCombination() (best *candidate) {
	isSeed := func(c *column) bool {
		return c.Kind != table.Category && c.referent != lexicon.Catalogue && c.isFine() && 2*c.present > len(c.ranks)
	}
	var tried []int
	for _, j := range s.likeliest(isSeed) {
		if slices.Contains(tried, j) {
			continue
		}
		c := s.growFrom(j)
		if c == nil {
			continue
		}
		tried = append(tried, s.those(c.own(), func(o *column) bool { return 5*len(o.levels) > 4*len(c.groups) })...)
		if s.isPerson(c) && (best == nil || s.outranks(c, best)) {
			best = c
		}
	}
	return best
}

// growFrom adds to a seed the columns that it takes to tell subjects apart, since two people may share a birth date.
func (s *search) growFrom(j int) *candidate {
	c := s.examine([]int{j}, groupsOf(s.columns[j].ranks, len(s.columns[j].levels)))
	if partner := s.partnerOf(c); partner >= 0 {
		c = s.examine(s.split(c, partner))
	} else if !s.standsAlone(c) {
		return nil
	}
	grown := *c
	for _, k := range slices.SortedStableFunc(slices.Values(c.fixed), func(a, b int) int { return cmp.Compare(s.columns[a].chance, s.columns[b].chance) }) {
		o := &s.columns[k]
		splits := 0
		for _, rows := range grown.groups {
			splits += count(slices.ContainsFunc(rows, func(i int32) bool { return o.ranks[i] != o.ranks[rows[0]] }))
		}
		// A coarse column that splits more groups than chance has merged is one that changes.
		merged := s.collisions(&grown) * float64(len(grown.groups))
		steady := o.isFine() && 10*c.ties[k].gaps <= c.ties[k].pairs || float64(splits) <= 2*merged+1
		if steady && (splits > 0 || len(grown.by) == 1) {
			grown.by, grown.groups = s.split(&grown, k)
		}
	}
	return s.examine(grown.by, grown.groups)
}

func (s *search) split(c *candidate, k int) (by []int, groups [][]int32) {
	by = append(slices.Clone(c.by), k)
	return by, table.NewSubjects(keysOf(s.table, by), nil).Rows()
}

// partnerOf returns the fine column that best repeats with the seed, or -1. It does so far more often than it
// comes near at the seed's next value, as it would if it were worked out from the seed, or were a map's other coordinate.
func (s *search) partnerOf(c *candidate) int {
	best, most := -1, 0.0
	for k, t := range c.ties {
		o, chance := &s.columns[k], t.byChance(neighbours)
		fine := o.isFine() && t.byChance(strangers) < 0.15 && (o.Ordered() || s.columns[c.by[0]].isInnate())
		together := t.agreement() >= max(0.3, 3*chance) && s.exceeds(t.same, t.pairs, chance)
		if fine && together && t.agreement()-chance > most {
			best, most = k, t.agreement()-chance
		}
	}
	return best
}

// standsAlone reports whether a seed is as good as a key, with only coarse columns to show it. A survey weight
// holds sex and race still because it is worked out from them, but most of its values are a single row's.
func (s *search) standsAlone(c *candidate) bool {
	seed := &s.columns[c.by[0]]
	if seed.Kind == table.Identifier || !seed.isInnate() && (!seed.isVeryFine() || c.usualSize() == 1) {
		return false
	}
	holds := slices.ContainsFunc(c.ties, func(t tie) bool { return s.holds(t, neighbours) })
	alike := slices.ContainsFunc(c.ties, func(t tie) bool { return s.isAlike(t, neighbours) })
	return holds || seed.Kind == table.Date && c.usualSize() > 1 && (seed.isInnate() && alike || s.hasClock(c))
}

// isPerson reports whether values that recur together are a subject's. Unless one of them is innate, it takes more.
func (s *search) isPerson(c *candidate) bool {
	if len(c.pairs) == 0 || s.collisions(c) > 1 || s.isWorkedOut(c) || s.isCatalogue(c) || s.servesOthers(c) {
		return false
	}
	own := c.own()
	if len(s.those(own, (*column).isInnate)) > 0 {
		return true
	}
	fine := len(s.those(own, (*column).isVeryFine)) > 0 || len(s.those(own, (*column).isFine)) > 2
	return fine && c.rowsSize() > 1 && (!c.isFewForMany() || s.hasClock(c))
}

// collisions returns how many others a group should expect to share its values.
func (s *search) collisions(c *candidate) float64 {
	return float64(len(c.groups)) * s.chanceOf(c, c.by)
}

// isWorkedOut reports whether the fine values follow from coarse ones that meet by chance, as a body mass index does from
// height and weight. The coarse ones then tell the groups apart, though many subjects would have had them in common.
func (s *search) isWorkedOut(c *candidate) bool {
	own := slices.SortedStableFunc(slices.Values(c.own()), func(a, b int) int { return len(s.columns[a].levels) - len(s.columns[b].levels) })
	groups, keys := float64(len(c.groups)), make([]uint64, len(c.groups))
	expected := groups * groups / 2
	for _, j := range own {
		if expected *= s.chanceOf(c, []int{j}); expected < 5 {
			return false
		}
		for g, rows := range c.groups {
			keys[g] = rowhash.Add(keys[g], s.columns[j].Values[rows[0]])
		}
		if shared := groups - float64(len(rowhash.Count(keys))); shared < min(expected, groups)/10 {
			return true
		}
	}
	return false
}
