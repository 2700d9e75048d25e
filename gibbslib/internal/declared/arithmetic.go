package declared

import (
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"
)

var operators = map[string]func(x, y value) value{
	"+": plus, "-": minus, "*": times, "/": over, "%": modulo, "^": power, "**": power,
}

func plus(x, y value) value  { return rounded(x.v+y.v, x.noise+y.noise) }
func minus(x, y value) value { return rounded(x.v-y.v, x.noise+y.noise) }

func times(x, y value) value {
	return rounded(float64(x.v*y.v), float64(math.Abs(x.v)*y.noise)+float64(math.Abs(y.v)*x.noise))
}

func over(x, y value) value {
	v := x.v / y.v
	return rounded(v, (x.noise+float64(math.Abs(v)*y.noise))/math.Abs(y.v))
}

func modulo(x, y value) value { return minus(x, times(y, whole(over(x, y), math.Trunc))) }

func power(x, y value) value {
	v := math.Pow(x.v, y.v)
	if math.IsNaN(x.v + y.v) { // Pow(NaN, 0) is 1
		return unknown
	}
	return rounded(v, 2*math.Abs(math.Pow(x.v+math.Copysign(x.noise, x.v), y.v)-v))
}

// whole rounds x. A hair under 3 counts as 3, and a hair under 2.5 as 2.5.
func whole(x value, round func(float64) float64) value {
	if half := math.Round(2*x.v) / 2; math.Abs(x.v-half) <= x.noise {
		x.v = half
	}
	return value{v: round(x.v)}
}

// calculate applies an operator to numbers, or to dates and days.
func calculate(operator string, a, b term) (t term, err error) {
	apply := operators[operator]
	if apply == nil {
		return t, fmt.Errorf("%s has no use here", operator)
	}
	if operator == "+" && b.kind == date {
		a, b = b, a
	}
	switch adds := operator == "+" || operator == "-"; {
	case operator == "-" && b.kind == date:
		a, err = a.as(date)
		t = daysBetween(a, b)
	case adds && a.kind == date:
		b, err = b.as(number)
		t = moved(a, b, apply)
	case operator == "+" && a.kind == text && b.kind == text && (!a.bare || !b.bare):
		t = derived(text, func(row []float64) value {
			x, y := a.at(row), b.at(row)
			return value{v: x.v + y.v, text: x.text + y.text}
		}, a, b)
	default:
		a, b, err = both(number, a, b)
		t = derived(number, func(row []float64) value { return apply(a.at(row), b.at(row)) }, a, b)
		t.span = adds && (a.span || b.span)
	}
	return t, err
}

// functions are those of expr's that must know of noise or of dates. Each takes its arguments two at a time.
var functions = map[string]func(x, y value) value{
	"abs":   func(x, _ value) value { return value{v: math.Abs(x.v), noise: x.noise} },
	"floor": func(x, _ value) value { return whole(x, math.Floor) },
	"ceil":  func(x, _ value) value { return whole(x, math.Ceil) },
	"round": func(x, decimals value) value {
		scale := value{v: math.Pow(10, decimals.v)}
		return over(whole(times(x, scale), math.Round), scale)
	},
	"min": func(x, y value) value { return value{v: min(x.v, y.v), noise: max(x.noise, y.noise)} },
	"max": func(x, y value) value { return value{v: max(x.v, y.v), noise: max(x.noise, y.noise)} },
	"sum": plus,
}

func (c *compiler) function(n *ast.BuiltinNode) (term, error) {
	nodes, folds := n.Arguments, n.Name == "min" || n.Name == "max" || n.Name == "sum"
	if len(nodes) == 1 && folds {
		list, ok := nodes[0].(*ast.ArrayNode)
		if !ok {
			return term{}, fmt.Errorf("a rule sees one row, so %s takes a list, as in %[1]s([a, b])", n.Name)
		}
		nodes = list.Nodes
	} else if len(nodes) == 1 {
		nodes = []ast.Node{nodes[0], &ast.IntegerNode{}}
	} else if !folds && (n.Name != "round" || len(nodes) != 2) {
		nodes = nil
	}
	if len(nodes) == 0 {
		return term{}, fmt.Errorf("%s has the wrong number of arguments", n.Name)
	}
	arguments, err := c.compileAll(nodes...)
	if err != nil {
		return term{}, err
	}
	t, apply := arguments[0], functions[n.Name]
	for _, next := range arguments[1:] {
		a, b, err := both(number, t, next)
		if t.kind == date && (n.Name == "min" || n.Name == "max") {
			a, b, err = c.alike(t, next)
		}
		if err != nil {
			return term{}, err
		}
		t = derived(a.kind, func(row []float64) value { return apply(a.at(row), b.at(row)) }, a, b)
		t.span = a.span
	}
	return t, nil
}
