package rules

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Keeper keeps a table's rules. Where it can, it works a rule's target out
// from the sources, since a chain that had to guess it would never move.
type Keeper struct {
	columns  []table.Column
	rules    []kept  // a rule that derives a column comes before those that read it
	touching [][]int // by column: the rules that a change to it can upset
	derived  []bool  // by column: whether rules alone always settle it
}

type kept struct {
	Rule
	derives bool
	lookup  map[float64]float64
	total   bool // a Lookup that covers missing cells too
	open    bool // a Lookup that allows sources it has no target for
}

// NewKeeper prepares to keep rules that hold in the given training columns.
// When filling, missing cells are unknown values, and so are never derived.
func NewKeeper(rules []Rule, columns []table.Column, filling bool) *Keeper {
	k := &Keeper{columns: columns, touching: make([][]int, len(columns)), derived: make([]bool, len(columns))}
	sources, gaps := make([][]int, len(columns)), make([]bool, len(columns))
	for j, c := range columns {
		gaps[j] = slices.ContainsFunc(c.Values, math.IsNaN)
	}
	// upstream lists the columns that these follow from, themselves included.
	upstream := func(from ...int) []int {
		all := slices.Clone(from)
		for i := 0; i < len(all); i++ {
			for _, j := range sources[all[i]] {
				if !slices.Contains(all, j) {
					all = append(all, j)
				}
			}
		}
		return all
	}
	for _, rule := range rules {
		if rule.Kind == Together && filling {
			continue
		}
		r := kept{Rule: rule}
		r.derives = r.Kind != Order && r.Kind != Together && sources[r.Target] == nil && !slices.Contains(upstream(r.Sources...), r.Target)
		if r.Kind == Lookup {
			r.learn(r.Part.ofAll(&columns[r.Sources[0]]), columns[r.Target].Values)
			r.total, r.open = r.total && !filling, filling
		}
		if r.derives {
			sources[r.Target] = r.Sources
			k.derived[r.Target] = r.total || !gaps[r.Target] && !slices.ContainsFunc(r.Sources, func(j int) bool { return gaps[j] })
		}
		k.rules = append(k.rules, r)
	}
	depth := func(r kept) int {
		if r.derives {
			return len(upstream(r.Target))
		}
		return len(columns) + 1
	}
	slices.SortStableFunc(k.rules, func(a, b kept) int { return depth(a) - depth(b) })
	for i, r := range k.rules {
		for _, j := range upstream(append([]int{r.Target}, r.Sources...)...) {
			k.touching[j] = append(k.touching[j], i)
		}
	}
	return k
}

// learn fills a Lookup's table, with missing as one more value if that is consistent.
func (r *kept) learn(source, target []float64) {
	r.lookup, r.total = map[float64]float64{}, true
	for i, from := range source {
		known, ok := r.lookup[key(from)]
		r.total = r.total && (!ok || key(known) == key(target[i]))
		if !ok || math.IsNaN(known) {
			r.lookup[key(from)] = target[i]
		}
	}
}

// key stands in for NaN, which equals nothing.
func key(v float64) float64 {
	if math.IsNaN(v) {
		return math.Inf(1)
	}
	return v
}

// Derived reports whether column j always follows from other columns.
func (k *Keeper) Derived(j int) bool { return k.derived[j] }

// Keyed reports whether column j is looked up, so that only its known values will do.
func (k *Keeper) Keyed(j int) bool {
	return slices.ContainsFunc(k.touching[j], func(i int) bool {
		return k.rules[i].Kind == Lookup && k.rules[i].Part == whole && k.rules[i].Sources[0] == j
	})
}

// Binds reports whether any rule limits column j.
func (k *Keeper) Binds(j int) bool { return len(k.touching[j]) > 0 }

// Followers returns the columns that are worked out from column j.
func (k *Keeper) Followers(j int) (followers []int) {
	for _, i := range k.touching[j] {
		if r := &k.rules[i]; r.derives && r.Target != j &&
			slices.ContainsFunc(r.Sources, func(s int) bool { return s == j || slices.Contains(followers, s) }) {
			followers = append(followers, r.Target)
		}
	}
	return followers
}

// Settle mends a row whose column j has changed, altering only cells that are
// not fixed. It reports whether every rule on that column then holds.
//
// For a row that is still being built, known marks the columns that count, and
// those of them that are Derived get worked out. For a whole row it is nil.
func (k *Keeper) Settle(row []float64, known, fixed []bool, j int) bool {
	building, unknown := known != nil, func(f int) bool { return !known[f] }
	for _, i := range k.touching[j] {
		r := &k.rules[i]
		if building && (unknown(r.Target) || slices.ContainsFunc(r.Sources, unknown)) {
			continue
		}
		if r.derives && (building && k.derived[r.Target] || !k.holds(r, row)) {
			k.derive(r, row, fixed, j)
		}
		if !k.holds(r, row) {
			return false
		}
	}
	return true
}

// Move is Settle for a cell that was from before. A date that leaves the small
// gap to its neighbours takes them along, since none of them could go alone.
func (k *Keeper) Move(row []float64, fixed []bool, j int, from float64) bool {
	shift := row[j] - from
	if k.columns[j].Kind != table.Date || math.IsNaN(shift) {
		return k.Settle(row, nil, fixed, j)
	}
	moved := append(make([]int, 0, 8), j)
	for n := 0; n < len(moved); n++ {
		for _, i := range k.touching[moved[n]] {
			if r := &k.rules[i]; r.Kind == Order && r.Offset > 0 && !k.holds(r, row) {
				for _, end := range [2]int{r.Target, r.Sources[0]} {
					if !fixed[end] && !k.derived[end] && !slices.Contains(moved, end) {
						row[end], moved = k.columns[end].Round(row[end]+shift), append(moved, end)
					}
				}
			}
		}
	}
	return !slices.ContainsFunc(moved, func(f int) bool { return !k.Settle(row, nil, fixed, f) })
}

// Hold reports whether the row keeps every rule.
func (k *Keeper) Hold(row []float64) bool {
	for i := range k.rules {
		if !k.holds(&k.rules[i], row) {
			return false
		}
	}
	return true
}

func (k *Keeper) holds(r *kept, row []float64) bool {
	target, source := row[r.Target], row[r.Sources[0]]
	switch r.Kind {
	case Together:
		return math.IsNaN(target) == math.IsNaN(source)
	case Order:
		near := r.Offset == 0 || target-source <= r.Offset
		return near && (target > source || target == source && !r.Strict) || math.IsNaN(target+source)
	case Lookup:
		want, ok := k.lookUp(r, row)
		return ok && key(want) == key(target) || !r.total && math.IsNaN(target+source) || r.open && (!ok || math.IsNaN(want))
	}
	want, slack := r.sum(row)
	return math.Abs(want-target) <= slack || math.IsNaN(want+target)
}

func (k *Keeper) lookUp(r *kept, row []float64) (float64, bool) {
	j := r.Sources[0]
	target, ok := r.lookup[key(r.Part.of(&k.columns[j], row[j]))]
	return target, ok
}

func (k *Keeper) derive(r *kept, row []float64, fixed []bool, changed int) {
	if r.Kind == Lookup {
		if want, ok := k.lookUp(r, row); ok && !fixed[r.Target] {
			row[r.Target] = want
		}
		return
	}
	want, _ := r.sum(row)
	if !fixed[r.Target] {
		row[r.Target] = k.columns[r.Target].Round(want)
		return
	}
	// The total is given, so one of its parts makes up the difference.
	pivot := -1
	for n, j := range r.Sources {
		if !fixed[j] && (pivot < 0 || j != changed) {
			pivot = n
		}
	}
	if pivot < 0 {
		return
	}
	if j := r.Sources[pivot]; r.Kind == Sum {
		row[j] = k.columns[j].Round(row[j] + (row[r.Target]-want)/r.Weights[pivot])
	} else if other := row[r.Sources[1-pivot]]; other != 0 {
		row[j] = k.columns[j].Round(row[r.Target] / other)
	}
}
