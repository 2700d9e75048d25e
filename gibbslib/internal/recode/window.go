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
	orders  []*rules.Rule // whose other columns are known, like the next two
	apart   []*rules.Rule
	lookups []*lookup
	budgets []budget
	period  float64 // of a date with calendar parts, which a move by whole periods keeps; else 0
}

// A budget is an equation with cells still to come. They have windows of
// their own, and this cell must leave them room: of shares that add up to 100,
// the second may take only what the first has left.
type budget struct {
	*rules.Rule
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
		if rule.Mostly() && (len(e.later) == 1 || len(e.later) > 1 && rule.Linear()) {
			b.budgets = append(b.budgets, e)
		}
	}
	b.apart = slices.DeleteFunc(slices.Clone(s.apart[j]), func(rule *rules.Rule) bool { return waits(rule, j, known) })
	b.lookups = slices.DeleteFunc(slices.Clone(s.lookups[j]), func(l *lookup) bool { return waits(l.Rule, j, known) })
	return b
}

// waits reports whether a rule has a column other than j that is not known.
func waits(rule *rules.Rule, j int, known func(int) bool) bool {
	unknown := func(f int) bool { return f != j && !known(f) }
	return unknown(rule.Target) || slices.ContainsFunc(rule.Sources, unknown)
}

func (s *Structure) bindOrders(j int, known func(int) bool) binding {
	b := binding{Structure: s, column: j}
	if j < len(s.orders) {
		b.orders = slices.DeleteFunc(slices.Clone(s.orders[j]), func(rule *rules.Rule) bool { return waits(rule, j, known) })
	}
	return b
}

func (b *binding) narrows() bool { return len(b.orders)+len(b.budgets)+len(b.lookups) > 0 }

// reads lists the columns that the window depends on.
func (b *binding) reads() (columns []int) {
	for _, rule := range b.orders {
		columns = append(columns, rule.Columns()...)
	}
	for _, l := range b.lookups {
		columns = append(columns, l.Columns()...)
	}
	for _, e := range b.budgets {
		columns = append(columns, e.Columns()...)
		for k := range e.later {
			columns = append(columns, e.later[k].reads()...)
		}
	}
	return columns
}

// bounds returns the values that an order leaves the cell.
func (b *binding) bounds(rule *rules.Rule, row []float64) (low, high float64) {
	if source := row[rule.Sources[0]]; rule.Target == b.column {
		return source + rule.Least, source + rule.Most
	}
	return row[rule.Target] - rule.Most, row[rule.Target] - rule.Least
}

// An interval is a window in the making.
type interval struct{ low, high float64 }

// narrow takes no bound from a missing cell, as no comparison with it is true.
func (w interval) narrow(low, high float64) interval {
	if low > w.low {
		w.low = low
	}
	if high < w.high {
		w.high = high
	}
	return w
}

// window returns the lowest and the highest value that the cell may have on a side.
// What holds only nearly always gives way to what always does.
func (b *binding) window(row []float64, side int) (low, high float64) {
	low, high = b.grids[b.column].Range()
	firm, usual := interval{low, high}, interval{math.Inf(-1), math.Inf(1)}
	add := func(rule *rules.Rule, low, high float64) {
		if rule.Always() {
			firm = firm.narrow(low, high)
		} else {
			usual = usual.narrow(low, high)
		}
	}
	for _, rule := range b.orders {
		low, high := b.bounds(rule, row)
		add(rule, low, high)
	}
	for k := range b.budgets {
		low, high := b.budgets[k].room(row, b.column)
		add(b.budgets[k].Rule, low, high)
	}
	for _, l := range b.lookups {
		if l.Edges != nil && l.Target != b.column {
			firm = firm.narrow(l.band(row[l.Target]))
		}
	}
	switch step := b.grids[b.column].Step; side {
	case belowLow:
		usual = interval{math.Inf(-1), usual.low - step}
	case aboveHigh:
		usual = interval{usual.high + step, math.Inf(1)}
	}
	if both := firm.narrow(usual.low, usual.high); both.low <= both.high+noise(both.low, both.high) && finite(both.low+both.high) {
		return both.low, both.high
	}
	return firm.low, firm.high
}

// room returns the values of cell j for which the later cells can balance the rule, or NaN for any.
func (e *budget) room(row []float64, j int) (low, high float64) {
	type end struct{ kept, low, high float64 }
	ends := make([]end, 0, 8)
	for k := range e.later {
		f := e.later[k].column
		from, to := e.later[k].window(row, inside)
		if f == e.Target {
			below, _ := e.Leeway(f, from)
			_, above := e.Leeway(f, to)
			from, to = from-below, to+above
		}
		ends, row[f] = append(ends, end{row[f], from, to}), from
	}
	// Where the solution is monotonic in each later cell, it is enough to try each at its other end.
	start := e.Solve(row, j)
	low, high = start, start
	for k, end := range ends {
		f := e.later[k].column
		row[f] = end.high
		change := e.Solve(row, j) - start
		if row[f] = end.low/2 + end.high/2; !e.Linear() {
			// Past a divisor of 0, a value between the ends gives no solution between theirs.
			if halfway := (e.Solve(row, j) - start) / change; !(halfway > 0 && halfway < 1) {
				change = math.NaN()
			}
		}
		row[f], low, high = end.low, low+min(change, 0), high+max(change, 0)
	}
	for k, end := range ends {
		row[e.later[k].column] = end.kept
	}
	below, above := e.Leeway(j, start)
	return low - below, high + above
}

// settle moves the cell into its window and its column's pattern, and onto a value that suits the lookups.
func (b *binding) settle(row []float64, side int, r *random.Stream) {
	j := b.column
	if j >= len(b.grids) || math.IsNaN(row[j]) {
		return
	}
	low, high := math.Inf(-1), math.Inf(1)
	if b.Columns[j].Ordered() {
		low, high = b.window(row, side)
		slack := noise(b.grids[j].Range())
		if low, high = low-slack, high+slack; row[j] < low || row[j] > high {
			row[j] = b.fold(row[j], low, high)
		}
		row[j] = b.patterns[j]().nearest(row[j], low, high, r)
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
