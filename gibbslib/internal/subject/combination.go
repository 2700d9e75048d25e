package subject

import (
	"cmp"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// bestCombination returns the columns whose values recur together as a person's would, or nil.
// They are found from a seed: a fine column whose values repeat more than their spacing explains, as a map's grid does not.
func (s *search) bestCombination() (best *candidate) {
	isSeed := func(c *column) bool {
		return c.Kind != table.Category && c.referent != lexicon.Catalogue && c.isFine() && (c.heaped || !c.Ordered()) && 2*c.present > len(c.ranks)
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
	c := s.examineColumn(j)
	if partner := s.partnerOf(c); partner >= 0 && !s.pointsToRows(c) {
		c = s.examine(s.split(c, partner))
	} else if !s.standsAlone(c) {
		return nil
	}
	grown := *c
	further := slices.Clone(c.fixed)
	for k, t := range c.ties {
		if s.columns[k].referent == lexicon.Innate && s.exceeds(t.same, t.pairs, t.rate(t.strangers)) && !slices.Contains(further, k) {
			further = append(further, k)
		}
	}
	for _, k := range s.finestFirst(further) {
		o := &s.columns[k]
		splits := 0
		for _, rows := range grown.groups {
			splits += count(slices.ContainsFunc(rows, func(i int32) bool { return o.ranks[i] != o.ranks[rows[0]] }))
		}
		// A coarse column that splits more groups than chance has merged is one that changes.
		merged := s.collisions(&grown, grown.by) * float64(len(grown.groups))
		if len(grown.by) == 1 {
			merged = s.columns[j].filled / 2 * float64(len(grown.groups))
		}
		steady := o.isFine() && 10*c.ties[k].gaps <= c.ties[k].pairs || float64(splits) <= 2*merged+1
		if steady && (splits > 0 || len(grown.by) == 1) {
			grown.by, grown.groups = s.split(&grown, k)
		}
	}
	c = s.examine(grown.by, grown.groups)
	c.basis = combination
	return c
}

func (s *search) finestFirst(list []int) []int {
	return slices.SortedStableFunc(slices.Values(list), func(a, b int) int { return cmp.Compare(len(s.columns[b].levels), len(s.columns[a].levels)) })
}

func (s *search) split(c *candidate, k int) (by []int, groups [][]int32) {
	by = append(slices.Clone(c.by), k)
	return by, table.NewSubjects(keysOf(s.table, by), nil).Rows()
}

// partnerOf returns the fine column that best repeats with the seed, or -1. It does so far more often than it
// comes near at the seed's next value, as it would if it were worked out from the seed.
func (s *search) partnerOf(c *candidate) int {
	best, most := -1, 0.0
	for k, t := range c.ties {
		o, chance := &s.columns[k], t.rate(t.neighbours)
		fine := o.isFine() && t.rate(t.strangers) < 0.15 && (o.Ordered() || s.columns[c.by[0]].isInnate())
		together := t.agreement() >= min(max(0.3, 3*chance), chance+0.35) && s.exceeds(t.same, t.pairs, chance)
		if fine && together && t.agreement()-chance > most {
			best, most = k, t.agreement()-chance
		}
	}
	return best
}

// standsAlone reports whether a seed is as good as a key, with only coarse columns to show it. A survey weight holds
// sex and race still because it is worked out from them. That is little to hold, and most of its values are a single row's.
func (s *search) standsAlone(c *candidate) bool {
	seed, recurs := &s.columns[c.by[0]], c.recur > 0.5
	if !seed.Ordered() {
		return false
	}
	apart := slices.DeleteFunc(slices.Clone(c.fixed), func(j int) bool { return c.ties[j].follows() })
	if seed.isInnate() {
		return len(apart) > 0 || recurs && (seed.referent == lexicon.Innate || s.hasOwnLevel(c))
	}
	shown := s.chanceOf(c, apart...) < 0.2 || len(apart) > 0 && seed.isTrait() || (len(apart) > 0 || s.hasOwnLevel(c)) && s.hasClock(c)
	return seed.isVeryFine() && recurs && shown
}

// isPerson reports whether values that recur together are a subject's. Unless one of them is innate, it takes more.
func (s *search) isPerson(c *candidate) bool {
	if len(c.sample) == 0 || s.collisions(c, c.by) > 1 || s.isWorkedOut(c) || s.isCatalogue(c) || s.servesOthers(c) {
		return false
	}
	own := c.own()
	if s.has(own, (*column).isInnate) {
		return true
	}
	telling := s.those(own, func(o *column) bool { return o.Ordered() && 4*len(o.levels) >= len(c.groups) })
	// One telling value with several that are less so is what a formula gives, as humidity from two temperatures.
	several := len(telling) > 1 || len(telling) == 1 && (len(s.those(own, (*column).isFine)) <= 2 || s.has(own, (*column).isTrait))
	// Chance has a few popular values meet, such as simple fractions, and leaves the rest single.
	common := c.recur > 0.2
	// If one is on a full grid and yet is no two groups', the others are looked up from it.
	lookup := s.has(telling, func(o *column) bool { return o.filled > 0.5 && 5*len(o.levels) >= 4*len(c.groups) })
	return several && !lookup && s.has(telling, (*column).isVeryFine) && common && (!c.isFewForMany() || s.hasClock(c))
}

// isWorkedOut reports whether the fine values follow from coarse ones that meet by chance, as a body mass index does from
// height and weight. The coarse ones then tell the groups apart, though many subjects would have had them in common.
func (s *search) isWorkedOut(c *candidate) bool {
	expected, keys := pairsOf(len(c.groups)), make([]uint64, len(c.groups))
	left := len(c.by) // with all of these, the groups are apart by construction
	for _, j := range slices.Backward(s.finestFirst(c.own())) {
		expected, left = expected*s.chanceOf(c, j), left-count(slices.Contains(c.by, j))
		if expected < 5 || left == 0 {
			break
		}
		for g, rows := range c.groups {
			keys[g] = rowhash.Add(keys[g], s.columns[j].Values[rows[0]])
		}
		if shared := len(keys) - len(rowhash.Count(keys)); 10*float64(shared) < min(expected, float64(len(keys))) {
			return true
		}
	}
	return false
}
