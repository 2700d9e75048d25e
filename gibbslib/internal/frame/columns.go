// Package frame is the boundary with gota. It takes a dataframe through spelling,
// schema and disguise to columns of numbers, and makes dataframes of rows.
package frame

import (
	"context"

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
	Format   schema.Format
	Kinds    map[string]table.Kind // by column name; they win over those of Format
	Subject  subject.Choice
	KeepRare bool // keep labels that fewer than three rows hold
}

// kind returns the kind that is given for a series, or Auto.
func (o Options) kind(name string, t series.Type) table.Kind {
	if kind, ok := o.Kinds[name]; ok {
		return kind
	}
	return schema.KindIn(o.Format, name, t)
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
		decoded[j] = spelling.Decoded{}
		return nil
	})
	subjects, err := subject.Find(columns, opts.Subject)
	if err != nil {
		return nil, err
	}
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		columns[j].Subjects = subjects
		hideIdentifier(&columns[j], opts.KeepRare)
		return nil
	})
	schema.SetOddValuesApart(columns)
	if !opts.KeepRare {
		disguise.RemoveRareLabels(columns)
	}
	return columns, nil
}

func hideIdentifier(c *table.Column, keepRare bool) {
	if c.Kind == table.Identifier || !keepRare && disguise.IsStranded(c) {
		disguise.ReplaceIdentifier(c)
	} else if c.Kind == table.Category {
		c.TidyLabels()
	}
}
