package subject

import (
	"cmp"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// bestCombination returns the columns whose values recur together as a person's would, or nil. Each fine column is tried as a seed.
func (s *search) bestCombination() (best *candidate) {
	var tried []int // seeds that would give the same groups again
	for _, j := range s.likeliest(func(c *column) bool { return c.Kind != table.Category && c.isFine() }) {
		if slices.Contains(tried, j) {
			continue
		}
		if c := s.growFrom(j); c != nil {
			tried = append(tried, s.those(c.own(), func(o *column) bool { return len(o.levels) >= len(c.groups) })...)
			if s.isPerson(c) && s.outranks(c, best) {
				best = c
			}
		}
	}
	return best
}

// growFrom adds to a seed the columns that it takes to tell subjects apart, since two people may share
// a birth date, and a third value to go by where one has a slip.
func (s *search) growFrom(j int) *candidate {
	c := s.examineColumn(j)
	if partner := s.partnerOf(c); partner >= 0 && !s.pointsToRows(c) {
		c = s.examine(s.split(c, partner))
	} else if !s.standsAlone(c) {
		return nil
	}
	for _, k := range s.finestFirst(c.fixed) {
		o := &s.columns[k]
		splits := slices.ContainsFunc(c.groups, func(rows []int32) bool {
			return slices.ContainsFunc(rows, func(i int32) bool { return o.ranks[i] != o.ranks[rows[0]] })
		})
		if len(c.by) == 1 || o.isValue() && (splits || len(c.by) == 2) {
			c.by, c.groups = s.split(c, k)
		}
	}
	c = s.examine(c.by, c.groups)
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
	best, most, innate := -1, 0.0, s.columns[c.by[0]].isInnate()
	least := 0.3 * float64(count(!innate)) // most who share a birth date may be strangers
	for k, t := range c.ties {
		o, chance := &s.columns[k], t.rate(t.neighbours)
		fine := o.isFine() && t.rate(t.strangers) < 0.15 && (o.Ordered() || innate)
		together := t.agreement() >= min(max(least, 3*chance), chance+0.35) && s.exceeds(t.same, t.pairs, chance)
		if fine && together && t.agreement()-chance > most {
			best, most = k, t.agreement()-chance
		}
	}
	return best
}

// standsAlone reports whether a seed is as good as a key, with only coarse columns to show it. A survey weight holds
// sex and race still because it is worked out from them. That is little to hold, and most of its values are a single row's.
func (s *search) standsAlone(c *candidate) bool {
	seed, apart := &s.columns[c.by[0]], c.fixedApart()
	if seed.isInnate() {
		return seed.heaped && (len(apart) > 0 || s.hasOwnLevel(c))
	}
	return seed.precise && c.recur > 0.5 && (s.chanceOf(c, apart...) < 0.2 || len(apart) > 0 && s.hasClock(c))
}

// isPerson reports whether values that recur together are a subject's. Unless one of them is innate, it takes more.
func (s *search) isPerson(c *candidate) bool {
	if s.collisions(c, c.by) > 1 || s.isWorkedOut(c) || s.isCatalogue(c) || s.servesOthers(c) {
		return false
	}
	own := c.own()
	telling := s.those(own, func(o *column) bool { return o.Ordered() && 4*len(o.levels) >= len(c.groups) && o.chance < 0.1 })
	exact := s.has(telling, func(o *column) bool { return o.precise }) || len(telling) > 3
	// One telling value with several that are less so is what a formula gives, as humidity from two temperatures.
	formula := len(telling) == 1 && len(s.those(own, (*column).isFine)) > 2
	// If one is on a full grid and yet is no two groups', the others are looked up from it, as rates from a date.
	lookup := s.has(telling, func(o *column) bool { return o.filled > 0.5 && 5*len(o.levels) >= 4*len(c.groups) })
	// Chance has a few popular values meet, such as simple fractions.
	common := c.recur > 0.2 || len(telling) > 1 && len(c.sample) >= fineLevels
	return s.has(own, (*column).isInnate) || exact && common && !formula && !lookup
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
