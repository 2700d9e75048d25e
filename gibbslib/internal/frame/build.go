package frame

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// FromBlock turns rows into a dataframe with the series types that came in.
func FromBlock(columns []table.Column, b table.Block) dataframe.DataFrame {
	names, types := make([]string, len(columns)), make([]series.Type, len(columns))
	for j := range columns {
		names[j], types[j] = columns[j].Name, cmp.Or(columns[j].Look.Type, series.String)
	}
	return New(names, types, b.Rows, func(j int) func(int) any {
		c := &columns[j]
		labels := make([]any, len(c.Labels))
		return func(i int) any {
			switch v := b.Values[i*len(columns)+j]; {
			case math.IsNaN(v):
				return nil
			case c.Kind == table.Number && c.Most == "" && types[j] == series.Float:
				return v
			case c.Kind == table.Number && c.Most == "" && types[j] == series.Int:
				return int(math.Round(v))
			case c.Kind == table.Category:
				if labels[int(v)] == nil {
					labels[int(v)] = element(c, c.Labels[int(v)])
				}
				return labels[int(v)]
			default:
				return element(c, string(c.AppendText(nil, v, b.First+int64(i), b.Seed)))
			}
		}
	})
}

// element returns a cell's text in a form that the column's series takes.
func element(c *table.Column, text string) any {
	if c.Look.HoldsNumbers() {
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		if v, ok := c.Look.Number.Parse(text); ok {
			return v
		}
	}
	return text
}

// New makes a dataframe whose cell (i, j) is column(j)(i), nil being
// missing; i counts up from 0. It fills the frame in place, where dataframe.New would copy it all.
func New(names []string, types []series.Type, rows int, column func(j int) func(i int) any) dataframe.DataFrame {
	blanks := map[series.Type]series.Series{}
	all := make([]series.Series, len(names))
	for j, t := range types {
		if _, ok := blanks[t]; !ok {
			blanks[t] = series.New(make([]bool, rows), t, "")
		}
		all[j] = blanks[t]
		all[j].Name = names[j]
	}
	df := dataframe.New(all...)
	if df.Err != nil {
		return df
	}
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		cell := column(j)
		for i := range rows {
			df.Elem(i, j).Set(cell(i))
		}
		return nil
	})
	return df
}
