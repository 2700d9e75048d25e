// Package frame is the boundary with gota. It takes a dataframe through spelling,
// schema and disguise to columns of numbers, and makes dataframes of rows.
package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/disguise"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Options steer the reading of a table.
type Options struct {
	Format   schema.Format
	Kinds    map[string]table.Kind // overrides, by column name
	KeepRare bool                  // keep labels that fewer than three rows hold
}

// ToColumns turns a dataframe into columns, and decides what kind each is.
func ToColumns(df dataframe.DataFrame, opts Options) ([]table.Column, error) {
	decoded, err := decodeFrame(df, opts)
	if err != nil {
		return nil, err
	}
	names := df.Names()
	columns := make([]table.Column, len(names))
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		columns[j] = newColumn(names[j], decoded[j], opts.Kinds[names[j]], opts.KeepRare)
		decoded[j] = spelling.Decoded{}
		return nil
	})
	schema.SetOddValuesApart(columns)
	if !opts.KeepRare {
		disguise.RemoveRareLabels(columns)
	}
	return columns, nil
}

func newColumn(name string, d spelling.Decoded, kind table.Kind, keepRare bool) table.Column {
	c := schema.NewColumn(name, d, kind)
	if c.Kind == table.Identifier || !keepRare && disguise.IsStranded(&c) {
		disguise.ReplaceIdentifier(&c)
	} else if c.Kind == table.Category {
		c.TidyLabels()
	}
	return c
}

func decodeFrame(df dataframe.DataFrame, opts Options) ([]spelling.Decoded, error) {
	switch {
	case df.Err != nil:
		return nil, df.Err
	case df.Nrow() == 0 || df.Ncol() == 0:
		return nil, errors.New("the table has no rows")
	case df.Ncol() > table.MaxColumns:
		return nil, fmt.Errorf("the table has %d columns, and the limit is %d", df.Ncol(), table.MaxColumns)
	case df.Nrow() > table.MaxRows:
		return nil, fmt.Errorf("the table has %d rows, and the limit is %d", df.Nrow(), table.MaxRows)
	}
	names, types := df.Names(), df.Types()
	for j, name := range names {
		if slices.Contains(names[:j], name) {
			return nil, fmt.Errorf("two columns are named %q", name)
		}
	}
	if err := cmp.Or(schema.CheckKinds(opts.Kinds, names), opts.Format.Validate()); err != nil {
		return nil, err
	}
	return spelling.DecodeAll(len(names), df.Nrow(), schema.Hints(opts.Format), func(j int, cells []string, h spelling.Hints) (spelling.Decoded, error) {
		return decodeSeries(df, j, cells, names[j], types[j], opts.Kinds[names[j]].Reading(), h)
	})
}

// decodeSeries reads column j, with cells as scratch. What the file's look says
// comes first, so that any part of a table is read as the whole was.
func decodeSeries(df dataframe.DataFrame, j int, cells []string, name string, t series.Type, as spelling.Reading, h spelling.Hints) (spelling.Decoded, error) {
	look, known := h.Looks[name]
	if (t == series.Int || t == series.Float) && as != spelling.Dates {
		values := make([]float64, df.Nrow())
		for i := range values {
			if values[i] = df.Elem(i, j).Float(); math.IsInf(values[i], 0) {
				return spelling.Decoded{}, &spelling.CellError{Row: i, Column: name, Err: spelling.ErrInfinite}
			}
		}
		if t == series.Float || !spelling.HasLong(values) {
			if least, most := spelling.Bounds(values); !known && max(-least, most) >= 1e21 {
				look.Number.Exponent = "e"
			}
			look.Type = t
			return spelling.Decoded{As: spelling.Numbers, Look: look, Values: values}, nil
		}
	}
	for i := range cells {
		switch e := df.Elem(i, j); {
		case e.IsNA():
			cells[i] = ""
		case t == series.Float:
			cells[i] = strconv.FormatFloat(e.Float(), 'f', -1, 64)
		default:
			cells[i] = e.String()
		}
	}
	if look.HoldsNumbers() && as != spelling.Dates {
		as = spelling.Any // as a typed series is read, whatever kind it is to become
	} else if known && as == spelling.Any && look.Date.Layout == "" && !slices.ContainsFunc(cells, overflows) {
		as = spelling.Text
	}
	d, err := spelling.Decode(name, cells, as, h)
	if known && d.Look.Type == look.Type && (d.As == spelling.Dates) == (look.Date.Layout != "") {
		d.Look = look
		if look.Type == series.Bool {
			for i, label := range d.Labels {
				d.Labels[i] = look.Spell(strings.EqualFold(label, "true"))
			}
		}
	}
	if !known || t != series.String {
		d.Look.Type = t
	}
	if known {
		d.Look.Unnamed, d.Look.Missing = look.Unnamed, look.Missing
	}
	return d, err
}

// overflows reports whether a cell may be text only because no Int series could hold it.
func overflows(cell string) bool { return len(cell) > 18 && spelling.IsLongWhole(cell) }
