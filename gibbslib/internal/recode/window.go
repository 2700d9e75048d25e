package recode

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A binding is what the rules ask of one cell, once some others are known.
type binding struct {
	*Structure
	column  int
	orders  []rules.Rule // with a known column
	budgets []budget
	lookups []*lookup // whose other column is known
	period  float64   // of a date with calendar parts, which a move by whole periods keeps; else 0
}

// A budget is a sum or a product with cells still to come. They have windows of
// their own, and this cell must leave them room: of shares that add up to 100,
// the second may take only what the first has left.
type budget struct {
	rules.Rule
	later []binding
}

func (s *Structure) bind(j int, known func(int) bool) binding {
	b := s.bindOrders(j, known)
	if j >= len(s.orders) { // hidden, and in no rule
		return b
	}
	for _, rule := range s.equations[j] {
		e := budget{Rule: rule}
		for _, f := range rule.Columns() {
			if f != j && !known(f) {
				e.later = append(e.later, s.bindOrders(f, known))
			}
		}
		if len(e.later) == 1 || len(e.later) > 1 && rule.Kind == rules.Sum {
			b.budgets = append(b.budgets, e)
		}
	}
	for _, l := range s.lookups[j] {
		if known(l.Target + l.Sources[0] - j) {
			b.lookups = append(b.lookups, l)
		}
	}
	return b
}

func (s *Structure) bindOrders(j int, known func(int) bool) binding {
	b := binding{Structure: s, column: j}
	if j < len(s.orders) {
		b.orders = slices.DeleteFunc(slices.Clone(s.orders[j]), func(r rules.Rule) bool { return !known(r.Target + r.Sources[0] - j) })
	}
	return b
}

func (b *binding) narrows() bool { return len(b.orders)+len(b.budgets)+len(b.lookups) > 0 }

// window returns the lowest and the highest value that the cell may have.
// A missing cell sets no bound, as no comparison with it is true.
func (b *binding) window(row []float64) (low, high float64) {
	low, high = b.grids[b.column].Range()
	narrow := func(from, to float64) {
		if from > low {
			low = from
		}
		if to < high {
			high = to
		}
	}
	for _, rule := range b.orders {
		if source, target := row[rule.Sources[0]], row[rule.Target]; rule.Target == b.column {
			narrow(source+rule.Least, source+rule.Most)
		} else {
			narrow(target-rule.Most, target-rule.Least)
		}
	}
	for k := range b.budgets {
		narrow(b.budgets[k].room(row, b.column))
	}
	return low, high
}

// room returns the values of cell j for which the later cells can balance the rule.
func (e *budget) room(row []float64, j int) (low, high float64) {
	type end struct{ kept, low, high float64 }
	ends := make([]end, 0, 8)
	for k := range e.later {
		f := e.later[k].column
		from, to := e.later[k].window(row)
		ends, row[f] = append(ends, end{row[f], from, to}), from
	}
	// The solution is monotonic in each later cell, so try each at its other end.
	start := e.Solve(row, j)
	low, high = start, start
	for k, end := range ends {
		f := e.later[k].column
		row[f] = end.high
		change := e.Solve(row, j) - start
		row[f], low, high = end.low, low+min(change, 0), high+max(change, 0)
		if e.Kind == rules.Product && (f != e.Target && end.low*end.high <= 0 || math.IsInf(change, 0)) {
			low, high = math.NaN(), math.NaN() // a divisor that can be 0 leaves any room
		}
	}
	for k, end := range ends {
		row[e.later[k].column] = end.kept
	}
	return low, high
}

// settle moves the cell into its window, and onto a value that suits the lookups.
func (b *binding) settle(row []float64, r *random.Stream) {
	j := b.column
	if j >= len(b.grids) || math.IsNaN(row[j]) {
		return
	}
	low, high := math.Inf(-1), math.Inf(1)
	if b.Columns[j].Ordered() {
		low, high = b.window(row)
		slack := noise(b.grids[j].Range())
		if low, high = low-slack, high+slack; row[j] < low || row[j] > high {
			row[j] = b.fold(row[j], low, high)
		}
	}
	drawn := row[j]
	suits := func(v float64) bool {
		row[j] = v
		return v >= low && v <= high && !slices.ContainsFunc(b.lookups, func(l *lookup) bool { return !l.holds(row) })
	}
	if len(b.lookups) > 0 && !suits(drawn) && !b.seek(drawn, suits, r) {
		row[j] = drawn
	}
}

// fold reflects v at the ends of a window until it lies within. Clamping would
// pile values up on the ends.
func (b *binding) fold(v, low, high float64) float64 {
	grid := b.grids[b.column]
	if width := high - low; width > 0 {
		drawn := v
		v = low + math.Abs(math.Remainder(v-low, 2*width))
		if b.period > 0 {
			fewest, most := math.Ceil((low-drawn)/b.period), math.Floor((high-drawn)/b.period)
			if periods := math.Round((v - drawn) / b.period); fewest <= most {
				v = drawn + min(max(periods, fewest), most)*b.period
			}
		}
	}
	// Rounding may step outside, and so may every value on a coarse grid.
	for _, near := range [...]float64{v, v + grid.Step, v - grid.Step, low/2 + high/2} {
		if near = grid.Round(near); near >= low && near <= high {
			return near
		}
	}
	return b.Columns[b.column].Round(v)
}

// seek tries values for the cell until one suits: a lookup's target, any label,
// or the nearest numbers and dates.
func (b *binding) seek(v float64, suits func(float64) bool, r *random.Stream) bool {
	const day, reach = 86400, 800
	j, levels := b.column, b.levels(b.column)
	if !b.Columns[j].Ordered() || b.Keyed(j) || slices.ContainsFunc(b.lookups, func(l *lookup) bool { return l.Target == j }) {
		first := r.Below(len(levels))
		return slices.ContainsFunc(levels[first:], suits) || slices.ContainsFunc(levels[:first], suits)
	}
	step := b.grids[j].Step
	if b.Columns[j].Kind == table.Date && !slices.ContainsFunc(b.lookups, func(l *lookup) bool { return l.Part == rules.Hour }) {
		step = day
	} else if b.Columns[j].Kind == table.Date {
		step = day / 24
	}
	for k := 1.0; k <= reach; k++ {
		if suits(b.grids[j].Round(v+k*step)) || suits(b.grids[j].Round(v-k*step)) {
			return true
		}
	}
	return false
}
