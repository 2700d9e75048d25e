// Package declared reads the rules that a user declares, and tests rows against them.
//
// A rule is written in the language of expr-lang/expr, which parses it and runs its
// functions. Its operators are worked out here, on a row's own numbers, since a table
// asks more of them: cells may be missing, cents must add up, and dates differ by days.
// As in SQL, what depends on a missing cell is unknown, and only a false rule is broken.
package declared

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Bounds on the work that a model file can ask for.
const (
	maxRules = 1000
	maxBytes = 20_000 // in a rule
	maxSteps = 20_000 // in one of its tests
)

// A Rule is a statement about one row. It is safe for concurrent use.
type Rule struct {
	Text    string // as the user wrote it
	Columns []int  // those that it reads, in rising order

	test term
}

// Rules are all that a row must keep. A row is one value for each column, as in
// table.Column, and any further cells are ignored.
type Rules []*Rule

// Parse reads rules over the columns. A label that its column lacks is an error,
// since a slip would leave the rule without effect.
func Parse(texts []string, columns []table.Column) (Rules, error) {
	return parseAll(texts, columns, false)
}

// Restore is Parse for rules that have passed it before, on columns that may since
// have lost labels, as the rare ones are lost. No cell equals such a label.
func Restore(texts []string, columns []table.Column) (Rules, error) {
	return parseAll(texts, columns, true)
}

func parseAll(texts []string, columns []table.Column, anyLabel bool) (rules Rules, err error) {
	if len(texts) > maxRules {
		return nil, fmt.Errorf("there are %d rules, and at most %d are taken", len(texts), maxRules)
	}
	for _, text := range texts {
		if len(text) > maxBytes {
			return nil, fmt.Errorf("a rule has %d bytes, and may have %d", len(text), maxBytes)
		}
		test, err := (&compiler{columns: columns, anyLabel: anyLabel}).rule(text)
		if err != nil {
			return nil, fmt.Errorf("rule %q: %w", text, err)
		}
		rules = append(rules, &Rule{Text: text, Columns: test.reads, test: test})
	}
	return rules, nil
}

func (c *compiler) rule(text string) (term, error) {
	source, err := quoteNames(text, table.Names(c.columns))
	if err != nil {
		return term{}, err
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return term{}, plainly(err)
	}
	test, err := c.compileAs(truth, tree.Node)
	if err == nil && len(test.reads) == 0 {
		err = errors.New("it names no column; a name goes bare or in `backticks`, and a label in 'quotes'")
	}
	return test, err
}

// plainly drops the excerpt from one of expr's errors, as it shows a rewritten rule.
func plainly(err error) error {
	if located := (*file.Error)(nil); errors.As(err, &located) {
		return errors.New(located.Message)
	}
	return err
}

// String names the rules in a message.
func (rules Rules) String() string {
	texts := make([]string, len(rules))
	for k, r := range rules {
		texts[k] = strconv.Quote(r.Text)
	}
	if len(rules) == 1 {
		return "the rule " + texts[0]
	}
	return "the rules " + strings.Join(texts, " and ")
}

// Holds reports whether a row keeps the rule.
func (r *Rule) Holds(row []float64) bool { return r.test.at(row).v != 0 }

// Hold reports whether a row keeps every rule.
func (rules Rules) Hold(row []float64) bool {
	return !slices.ContainsFunc(rules, func(r *Rule) bool { return !r.Holds(row) })
}

// HoldAt reports whether a row keeps the rules that read its cell j.
func (rules Rules) HoldAt(row []float64, j int) bool {
	return !slices.ContainsFunc(rules, func(r *Rule) bool { return slices.Contains(r.Columns, j) && !r.Holds(row) })
}

// Asks reports whether the rest of a row leaves the rules no choice but a blank in cell j,
// or none but a value. The row is changed while it runs.
func (rules Rules) Asks(row []float64, j int) (blank, value bool) {
	own := row[j]
	for _, r := range rules {
		if r.AsksIfMissing(j) {
			row[j] = math.NaN()
			asBlank := r.Holds(row)
			row[j] = math.Float64frombits(someValue)
			asValue := r.Holds(row)
			blank, value = blank || asBlank && !asValue, value || asValue && !asBlank
		}
	}
	row[j] = own
	return blank, value
}

// AsksIfMissing reports whether the rule tests column j with nil or ??.
func (r *Rule) AsksIfMissing(j int) bool { return slices.Contains(r.test.nilTests, j) }

// Broken counts the rows of a table that break the rule.
func (r *Rule) Broken(columns []table.Column) (count int) {
	row := make([]float64, len(columns))
	for i := range columns[0].Values {
		for _, j := range r.Columns {
			row[j] = columns[j].Values[i]
		}
		if !r.Holds(row) {
			count++
		}
	}
	return count
}
