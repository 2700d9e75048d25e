package declared

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A compiler turns expr's syntax tree into terms.
type compiler struct {
	columns  []table.Column
	anyLabel bool // a label need not be one of its column's
}

func (c *compiler) compile(node ast.Node) (term, error) {
	if name, ok := columnName(node); ok {
		return c.column(name)
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(null, unknown), nil
	case *ast.BoolNode:
		return constant(truth, truthOf(n.Value)), nil
	case *ast.IntegerNode:
		return constant(number, value{v: float64(n.Value)}), nil
	case *ast.FloatNode:
		return constant(number, rounded(n.Value, 0)), nil
	case *ast.StringNode:
		return constant(text, value{text: n.Value}), nil
	case *ast.UnaryNode:
		if n.Operator == "-" || n.Operator == "+" {
			return c.compile(&ast.BinaryNode{Operator: n.Operator, Left: &ast.IntegerNode{}, Right: n.Node})
		}
		t, err := c.compileAs(truth, n.Node)
		return not(t), err
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.BinaryNode:
		if n.Operator == "in" {
			return c.membership(n)
		}
	}
	if isOperation(node) {
		return c.operation(node)
	}
	return c.call(node)
}

func (c *compiler) compileAs(k kind, node ast.Node) (term, error) {
	t, err := c.compile(node)
	if err != nil {
		return t, err
	}
	return t.as(k)
}

func (c *compiler) compileAll(nodes ...ast.Node) (terms []term, err error) {
	terms = make([]term, len(nodes))
	for k := 0; k < len(nodes) && err == nil; k++ {
		terms[k], err = c.compile(nodes[k])
	}
	return terms, err
}

// columnName reads $env["name"].
func columnName(node ast.Node) (string, bool) {
	if member, ok := node.(*ast.MemberNode); ok {
		_, ofEnv := member.Node.(*ast.IdentifierNode)
		if name, ok := member.Property.(*ast.StringNode); ok && ofEnv {
			return name.Value, true
		}
	}
	return "", false
}

func (c *compiler) column(name string) (term, error) {
	names := table.Names(c.columns)
	j := slices.Index(names, name)
	if j < 0 {
		j = slices.IndexFunc(names, func(padded string) bool { return strings.TrimSpace(padded) == name })
	}
	if j < 0 {
		return term{}, table.NoColumn(name, names)
	}
	return cell(&c.columns[j], j), nil
}

// isOperation reports whether a node is an operator or a function that is worked out here, and not by expr.
func isOperation(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryNode:
		return !slices.Contains([]string{"matches", "contains", "startsWith", "endsWith"}, n.Operator)
	case *ast.BuiltinNode:
		return functions[n.Name] != nil
	}
	return false
}

func (c *compiler) operation(node ast.Node) (term, error) {
	if n, ok := node.(*ast.BuiltinNode); ok {
		return c.function(n)
	}
	n := node.(*ast.BinaryNode)
	operands, err := c.compileAll(n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	switch a, b := operands[0], operands[1]; n.Operator {
	case "&&", "and":
		return connect(0, a, b)
	case "||", "or":
		return connect(1, a, b)
	case "==", "!=", "<", "<=", ">", ">=":
		return c.compare(n.Operator, a, b)
	case "??":
		a, b, err := c.alike(a, b)
		a.nilTests = a.reads
		return derived(a.kind, func(row []float64) value {
			if x := a.at(row); !x.missing() {
				return x
			}
			return b.at(row)
		}, a, b), err
	default:
		return calculate(n.Operator, a, b)
	}
}

func not(t term) term {
	return derived(truth, func(row []float64) value { return value{v: 1 - t.at(row).v} }, t)
}

// connect joins truths by "and" if the decisive value is 0, and by "or" if it is 1.
func connect(decisive float64, parts ...term) (t term, err error) {
	for k := range parts {
		if parts[k], err = parts[k].as(truth); err != nil {
			return t, err
		}
	}
	t = derived(truth, func(row []float64) value {
		result := 1 - decisive
		for k := range parts {
			if v := parts[k].at(row).v; v == decisive {
				return value{v: v}
			} else if math.IsNaN(v) {
				result = v
			}
		}
		return value{v: result}
	}, parts...)
	for _, part := range parts {
		if decisive == 1 {
			// In died == 0 || date != nil, the first branch picks the rows that the last is about.
			t.equations = slices.DeleteFunc(t.equations, func(e equation) bool { return len(e.test.reads) < 2 })
			part.equations = within(t, part.equations)
		}
		t.equations = append(t.equations, part.equations...)
	}
	return t, nil
}

func (c *compiler) conditional(n *ast.ConditionalNode) (term, error) {
	test, err := c.compileAs(truth, n.Cond)
	if err != nil {
		return term{}, err
	}
	branches, err := c.compileAll(n.Exp1, n.Exp2)
	if err != nil {
		return term{}, err
	}
	yes, no, err := c.alike(branches[0], branches[1])
	t := derived(yes.kind, func(row []float64) value {
		switch test.at(row).v {
		case 1:
			return yes.at(row)
		case 0:
			return no.at(row)
		}
		return unknown
	}, test, yes, no)
	t.equations = within(t, slices.Concat(yes.equations, no.equations))
	return t, err
}

// membership reads "x in [a, b]" as x == a || x == b, and "x in a..b" as a <= x <= b.
func (c *compiler) membership(n *ast.BinaryNode) (term, error) {
	var items []ast.Node
	operators, decisive := []string{"=="}, 1.0
	if list, ok := n.Right.(*ast.ArrayNode); ok {
		items = list.Nodes
	} else if ends, ok := n.Right.(*ast.BinaryNode); ok && ends.Operator == ".." {
		items, operators, decisive = []ast.Node{ends.Left, ends.Right}, []string{">=", "<="}, 0
	} else {
		return term{}, errors.New(`"in" takes a list such as ['a', 'b'] or a range such as 1..5`)
	}
	terms, err := c.compileAll(append([]ast.Node{n.Left}, items...)...)
	if err != nil {
		return term{}, err
	}
	x, tests := terms[0], terms[1:]
	if x.steps*len(tests) > maxSteps { // x is run for each item, and may hold such a test itself
		return term{}, errors.New("it would take too long to test")
	}
	for k := range tests {
		if tests[k], err = c.compare(operators[k%len(operators)], x, tests[k]); err != nil {
			return term{}, err
		}
		tests[k].equations = nil // no item has a better claim than another
	}
	return connect(decisive, tests...)
}
