package declared

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// An equation is an == of numbers or dates in a rule. Chance would hardly meet one, so a cell is worked out.
type equation struct {
	left, right term // if one side is a bare column, it is the left
	test        term
	unknowns    []unknownCell // the cells to solve for, where the left is not free to be set
	// scope is the "or" that the equation is a branch of, or nil. It need hold only where that is false.
	scope *term
}

type unknownCell struct {
	index       int
	column      *table.Column
	least, most float64
}

func (c *compiler) newEquation(left, right, test term) equation {
	e := equation{left: left, right: right, test: test}
	for _, j := range slices.Backward(test.reads) {
		if column := &c.columns[j]; column.Ordered() && len(test.reads) > 1 {
			least, most := spelling.Bounds(column.Values)
			e.unknowns = append(e.unknowns, unknownCell{j, column, least, most})
		}
	}
	return e
}

// within returns equations as branches of a wider test.
func within(scope term, equations []equation) []equation {
	equations = slices.Clone(equations)
	for k := range equations {
		equations[k].scope = &scope
	}
	return equations
}

// selects reports whether the equation only picks rows out, as in cylinders == 4, and says nothing of how a cell comes about.
func (e *equation) selects() bool {
	return len(e.test.reads) < 2 && (e.scope == nil || len(e.scope.reads) < 2 || !e.left.bare)
}

// WorksOut reports whether Mend may change column j.
func (rules Rules) WorksOut(j int) bool {
	return slices.ContainsFunc(rules, func(r *Rule) bool {
		return slices.ContainsFunc(r.test.equations, func(e equation) bool {
			return !e.selects() && slices.Contains(e.test.reads, j) && (!e.left.bare || e.left.reads[0] == j)
		})
	})
}

// Mend works out cells of a row from the equations in the rules that it breaks, such as
// total == a + b or plan != 'free' || fee == 0. It changes only cells that are free, and
// reports whether the row then keeps every rule.
func (rules Rules) Mend(row []float64, free func(j int) bool) bool {
	// One equation may feed another that comes before it.
	for range len(rules) + 1 {
		broken, changed := false, false
		for _, r := range rules {
			if r.Holds(row) {
				continue
			}
			broken = true
			// In "if this then that", the consequence comes last.
			for k := len(r.test.equations) - 1; k >= 0; k-- {
				changed = r.test.equations[k].mend(row, free) || changed
			}
		}
		if !changed {
			return !broken
		}
	}
	return rules.Hold(row)
}

func (e *equation) mend(row []float64, free func(j int) bool) bool {
	if e.selects() || e.test.at(row).v != 0 || e.scope != nil && e.scope.at(row).v != 0 {
		return false
	}
	// set keeps a value only if it meets the equation, and the equation was the one to meet.
	set := func(j int, v float64) bool {
		old := row[j]
		if row[j] = v; e.test.at(row).v == 1 && (e.scope == nil || e.scope.at(row).v != 0) {
			return true
		}
		row[j] = old
		return false
	}
	if e.left.bare && free(e.left.reads[0]) {
		v, ok := writable(e.left.column, e.right.at(row).v)
		return ok && set(e.left.reads[0], v)
	}
	return slices.ContainsFunc(e.unknowns, func(u unknownCell) bool {
		if !free(u.index) {
			return false
		}
		v, ok := writable(u.column, e.solve(row, u))
		return ok && v >= u.least && v <= u.most && set(u.index, v)
	})
}

// writable rounds v to a column's precision, and reports whether the column can
// hold it. A time past midnight, for one, would be written as another.
func writable(c *table.Column, v float64) (float64, bool) {
	switch {
	case math.IsNaN(v):
		return v, true
	case math.IsInf(v, 0), c.Kind == table.Date && math.Abs(v) > lastDate:
		return v, false
	}
	if v = c.Round(v) + 0; c.Kind != table.Date { // adding 0 clears the sign of -0
		return v, true
	}
	read, err := c.Parse(c.Text(v))
	return v, err == nil && math.Abs(read-v) < 1
}

// solve seeks the value of a cell that balances the equation, by the secant method.
func (e *equation) solve(row []float64, u unknownCell) float64 {
	const steps = 12
	start := row[u.index]
	gap := func(x float64) float64 {
		row[u.index] = x
		return e.left.at(row).v - e.right.at(row).v
	}
	a, b := start, start+(u.most-u.least)/16
	gapA, gapB := gap(a), gap(b)
	for k := 0; k < steps && math.Abs(gapB) > 0 && gapA != gapB; k++ {
		a, b, gapA = b, b-gapB*(b-a)/(gapB-gapA), gapB
		gapB = gap(b)
	}
	row[u.index] = start
	return b
}
