// Package frame is the boundary with gota. It takes a dataframe through spelling,
// schema and disguise to columns of numbers, and makes dataframes of rows.
package frame

import (
	"context"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/disguise"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Options steer the reading of a table.
type Options struct {
	Format      schema.Format
	Kinds       map[string]table.Kind // by column name; they win over those of Format
	Subject     subject.Choice
	KeepRare    bool // keep labels that fewer than three people hold
	KeepPrivate bool // keep the kind of a column that singles people out only once they are counted
}

// kind returns the kind that is given for a series, or Auto.
func (o Options) kind(name string, t series.Type) table.Kind {
	if kind, ok := o.Kinds[name]; ok {
		return kind
	}
	return schema.KindIn(o.Format, name, t)
}

// isChosen reports whether a column's kind is the user's own.
func (o Options) isChosen(name string) bool {
	if kind, ok := o.Kinds[name]; ok {
		return kind != table.Auto
	}
	return schema.IsChosen(o.Format, name)
}

// subjects goes by the options, then by the format if that still fits, and then by the values.
func (o Options) subjects(columns []table.Column) (*table.Subjects, error) {
	if open := !o.Subject.None && o.Subject.By == nil; open && len(o.Format.Subject) > 0 {
		if subjects, err := subject.Find(columns, subject.Choice{By: o.Format.Subject}); err == nil {
			return subjects, nil
		}
	} else if open && schema.WasSearched(o.Format, columns) {
		return nil, nil
	}
	return subject.Find(columns, o.Subject)
}

// ToColumns turns a dataframe into columns, and settles the kinds that opts leave open.
func ToColumns(df dataframe.DataFrame, opts Options) ([]table.Column, error) {
	decoded, err := decodeFrame(df, opts)
	if err != nil {
		return nil, err
	}
	names, types := df.Names(), df.Types()
	columns := make([]table.Column, len(names))
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		columns[j] = schema.NewColumn(names[j], decoded[j], opts.kind(names[j], types[j]))
		return nil
	})
	subjects, err := opts.subjects(columns)
	if err != nil {
		return nil, err
	}
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		c := &columns[j]
		c.Subjects = subjects
		guessed := subjects != nil && c.Kind != table.Identifier && c.Kind != table.Date && !opts.isChosen(c.Name)
		if guessed && (c.IsKey() || subject.IsKeyWithin(c) || !opts.KeepPrivate && schema.IsPrivateAmong(subjects, c.Name, decoded[j])) {
			*c = schema.NewColumn(c.Name, decoded[j], table.Identifier)
			c.Subjects = subjects
		}
		decoded[j] = spelling.Decoded{}
		hideIdentifier(c, opts.KeepRare)
		return nil
	})
	schema.SetOddValuesApart(columns)
	if !opts.KeepRare {
		disguise.RemoveRareLabels(columns)
	}
	return columns, nil
}

// AddSubjects looks for subjects in columns that were disguised without them, and disguises those again if it finds any.
// A column that one of the rules may name keeps its kind.
func AddSubjects(columns []table.Column, rules []string) (found bool) {
	subjects := subject.Search(columns)
	if subjects == nil {
		return false
	}
	for j := range columns {
		c := &columns[j]
		c.Subjects = subjects
		named := slices.ContainsFunc(rules, func(rule string) bool { return strings.Contains(rule, c.Name) })
		_, most := spelling.Bounds(c.Values)
		switch key := c.IsKey() && c.Kind != table.Date && most < spelling.ExactBelow/2; {
		case c.Kind == table.Identifier:
			disguise.Renumber(c)
		case !named && (key || c.Kind == table.Category && disguise.IsStranded(c)):
			c.Kind = table.Identifier
			disguise.ReplaceIdentifier(c)
		}
	}
	disguise.RemoveRareLabels(columns)
	return true
}

func hideIdentifier(c *table.Column, keepRare bool) {
	if c.Kind == table.Identifier || !keepRare && disguise.IsStranded(c) {
		disguise.ReplaceIdentifier(c)
	} else if c.Kind == table.Category {
		c.TidyLabels()
	}
}
