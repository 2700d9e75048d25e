package declared

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// The functions and methods that expr runs for a rule. The others read the clock or the
// machine's time zones, or can be made to take any amount of time.
var allowed = strings.Fields(`int float string len lower upper trim trimPrefix trimSuffix hasPrefix hasSuffix indexOf lastIndexOf
	split mean median log2 date duration Year Month Day YearDay Weekday Hour Minute Second Hours Minutes Seconds Before After Equal Add AddDate Sub Format String`)

// arguments is what expr sees: the values of the terms in a call, by their type.
type arguments struct {
	Numbers []float64
	Labels  []string
	Truths  []bool
	Dates   []time.Time
	Spans   []time.Duration
}

// add appends a term's value, and returns how expr finds it.
func (a *arguments) add(t *term, x value) (field string, index int) {
	switch {
	case t.kind == text:
		a.Labels = append(a.Labels, x.text)
		return "Labels", len(a.Labels) - 1
	case t.kind == truth:
		a.Truths = append(a.Truths, x.v == 1)
		return "Truths", len(a.Truths) - 1
	case t.kind == date:
		a.Dates = append(a.Dates, t.time(x))
		return "Dates", len(a.Dates) - 1
	case t.span:
		a.Spans = append(a.Spans, time.Duration(math.Round(x.v*secondsInDay*1e6))*time.Microsecond)
		return "Spans", len(a.Spans) - 1
	}
	a.Numbers = append(a.Numbers, x.v)
	return "Numbers", len(a.Numbers) - 1
}

// A call is a part of a rule that expr runs, such as lower(city) or born.Year().
type call struct {
	terms   []term
	slots   arguments // one for each term
	program *vm.Program
}

func (c *compiler) call(node ast.Node) (term, error) {
	k := &call{}
	if err := c.detach(k, &node, false); err != nil {
		return term{}, err
	}
	var err error
	if k.program, err = expr.Compile(node.String(), expr.Env(&arguments{})); err != nil {
		return term{}, plainly(err)
	}
	t := derived(number, func(row []float64) value {
		x, _ := k.run(row) // where it fails, the rule is unknown
		return x
	}, k.terms...)
	function, _ := node.(*ast.BuiltinNode)
	switch result := k.program.Node().Type(); {
	case function != nil && (function.Name == "mean" || function.Name == "median"): // expr leaves their type open
	case result == reflect.TypeFor[time.Time]():
		instant := derived(date, t.at, k.terms...)
		t = derived(date, func(row []float64) value { return instant.onClock(instant.at(row)) }, instant)
	case result == reflect.TypeFor[time.Duration]():
		t.span = true
	case result.Kind() == reflect.String:
		t.kind = text
	case result.Kind() == reflect.Bool:
		t.kind = truth
	case !result.ConvertibleTo(reflect.TypeFor[float64]()):
		return t, errors.New("a function in it gives no single number, date or label")
	}
	if t.constant() {
		x, err := k.run(nil)
		t.at = constant(t.kind, x).at
		return t, err
	}
	return t, c.try(k, t.reads)
}

// try runs a call on the table's first rows, so that one that fails is found out.
func (c *compiler) try(k *call, reads []int) (err error) {
	const rows = 100
	row := make([]float64, len(c.columns))
	for i := 0; i < min(len(c.columns[0].Values), rows) && err == nil; i++ {
		for _, j := range reads {
			row[j] = c.columns[j].Values[i]
		}
		_, err = k.run(row)
	}
	return err
}

// detach replaces the parts of a node that are worked out here with their places among the arguments.
func (c *compiler) detach(k *call, node *ast.Node, receiver bool) error {
	parts, foreign, err := partsOf(*node)
	for _, part := range parts {
		if member, ok := (*node).(*ast.MemberNode); err == nil {
			err = c.detach(k, part, ok && member.Method)
		}
	}
	if foreign || err != nil {
		return err
	}
	t, err := c.compile(*node)
	if t.kind == identifier {
		_, err = t.as(text)
	}
	t.span = t.span && receiver // to a function it is a number of days
	field, index := k.slots.add(&t, value{})
	*node = &ast.MemberNode{Node: &ast.IdentifierNode{Value: field}, Property: &ast.IntegerNode{Value: index}}
	k.terms = append(k.terms, t)
	return err
}

// partsOf reports whether a node is for expr to run, and if so lists the nodes in it.
func partsOf(node ast.Node) (parts []*ast.Node, foreign bool, err error) {
	if _, isColumn := columnName(node); isColumn || isOperation(node) {
		return nil, false, nil
	}
	var name string
	var list []ast.Node
	switch n := node.(type) {
	case *ast.UnaryNode, *ast.ConditionalNode:
		return nil, false, nil
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.NilNode:
	case *ast.BinaryNode:
		parts = []*ast.Node{&n.Left, &n.Right}
	case *ast.ArrayNode:
		list = n.Nodes
	case *ast.BuiltinNode:
		name, list = n.Name, n.Arguments
	case *ast.CallNode:
		parts, list = []*ast.Node{&n.Callee}, n.Arguments
		for i := 0; i < len(list) && strings.HasSuffix(n.Callee.String(), ".AddDate"); i++ { // it takes no floats
			list[i] = &ast.BuiltinNode{Name: "int", Arguments: []ast.Node{list[i]}}
		}
	case *ast.MemberNode:
		if parts = []*ast.Node{&n.Node, &n.Property}; n.Method {
			name = strings.Trim(n.Property.String(), `"`)
		}
	case *ast.SliceNode:
		parts = slices.DeleteFunc([]*ast.Node{&n.Node, &n.From, &n.To}, func(part *ast.Node) bool { return *part == nil })
	case *ast.IdentifierNode:
		return nil, true, fmt.Errorf("there is no function %s", n.Value)
	default:
		return nil, true, errors.New("a rule takes no variables, maps or loops")
	}
	if name == "now" {
		return nil, true, errors.New("now() would change the rule from day to day: write a date")
	} else if name != "" && !slices.Contains(allowed, name) {
		return nil, true, fmt.Errorf("a rule cannot use %s()", name)
	}
	for i := range list {
		parts = append(parts, &list[i])
	}
	return parts, true, nil
}

func (k *call) run(row []float64) (value, error) {
	var in arguments
	for i := range k.terms {
		x := k.terms[i].at(row)
		if math.IsNaN(x.v) {
			return unknown, nil
		}
		in.add(&k.terms[i], x)
	}
	out, err := expr.Run(k.program, &in)
	switch out := out.(type) {
	case string:
		return value{text: out}, nil
	case bool:
		return truthOf(out), nil
	case time.Time:
		return rounded(float64(out.UnixMicro())/1e6, 0), nil
	case time.Duration:
		return rounded(out.Seconds()/secondsInDay, 0), nil
	}
	switch v := reflect.ValueOf(out); {
	case v.CanInt():
		return value{v: float64(v.Int())}, nil
	case v.CanFloat():
		return rounded(v.Float(), 0), nil
	}
	return unknown, plainly(err)
}
