package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// Options steer the reading of a table.
type Options struct {
	Format   Format
	Kinds    map[string]Kind // overrides, by column name
	KeepRare bool            // keep labels that fewer than three rows hold
}

// Check reports options that do not fit a table with these columns.
func (o Options) Check(names []string) error {
	for _, name := range slices.Sorted(maps.Keys(o.Kinds)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("a kind is set for column %q, which the table does not have", name)
		}
		if o.Kinds[name] > Identifier {
			return fmt.Errorf("column %q: unknown kind %d", name, o.Kinds[name])
		}
	}
	return o.Format.Validate()
}

// FromFrame turns a dataframe into columns, and decides what kind each is.
func FromFrame(df dataframe.DataFrame, opts Options) ([]Column, error) {
	decoded, err := decodeFrame(df, opts)
	if err != nil {
		return nil, err
	}
	names := df.Names()
	columns := make([]Column, len(names))
	_ = parallel.Each(context.Background(), len(names), func(j int) error { // no job fails
		columns[j] = newColumn(names[j], decoded[j], opts)
		decoded[j] = Decoded{}
		return nil
	})
	setOddValuesApart(columns)
	if !opts.KeepRare {
		removeRareLabels(columns)
	}
	return columns, nil
}

func decodeFrame(df dataframe.DataFrame, opts Options) ([]Decoded, error) {
	switch {
	case df.Err != nil:
		return nil, df.Err
	case df.Nrow() == 0 || df.Ncol() == 0:
		return nil, errors.New("the table has no rows")
	case df.Ncol() > MaxColumns:
		return nil, fmt.Errorf("the table has %d columns, and the limit is %d", df.Ncol(), MaxColumns)
	case df.Nrow() > MaxRows:
		return nil, fmt.Errorf("the table has %d rows, and the limit is %d", df.Nrow(), MaxRows)
	}
	names, types := df.Names(), df.Types()
	for j, name := range names {
		if slices.Contains(names[:j], name) {
			return nil, fmt.Errorf("two columns are named %q", name)
		}
	}
	if err := opts.Check(names); err != nil {
		return nil, err
	}
	return decodeAll(len(names), df.Nrow(), opts.Format, func(j int, cells []string, f Format) (Decoded, error) {
		return decodeSeries(df, j, cells, names[j], types[j], opts.Kinds[names[j]], f)
	})
}

// decodeSeries reads column j, with cells as scratch. What the file's look says
// comes first, so that any part of a table is read as the whole was.
func decodeSeries(df dataframe.DataFrame, j int, cells []string, name string, t series.Type, kind Kind, f Format) (Decoded, error) {
	look, known := f.Looks[name]
	if (t == series.Int || t == series.Float) && kind != Date {
		values := make([]float64, df.Nrow())
		for i := range values {
			if values[i] = df.Elem(i, j).Float(); math.IsInf(values[i], 0) {
				return Decoded{}, &CellError{i, name, errInfinite}
			}
		}
		if t == series.Float || !hasLong(values) {
			if least, most := bounds(values); !known && max(-least, most) >= 1e21 {
				look.Number.Exponent = "e"
			}
			look.Type = t
			return Decoded{Kind: Number, Look: look, Values: values}, nil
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
	isNumber := look.Type == series.Int || look.Type == series.Float
	if known && isNumber && kind != Date {
		kind = Auto // as a typed series is read, whatever kind it is to become
	} else if known && kind == Auto && look.Date.Layout == "" && !slices.ContainsFunc(cells, overflows) {
		kind = Category
	}
	d, err := decode(name, cells, kind, f)
	if known && d.Look.Type == look.Type && (d.Kind == Date) == (look.Date.Layout != "") {
		d.Look = look
		if look.Type == series.Bool {
			for i, label := range d.Labels {
				d.Labels[i] = look.spell(strings.EqualFold(label, "true"))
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
func overflows(cell string) bool { return len(cell) > 18 && isLongWhole(cell) }

func newColumn(name string, d Decoded, opts Options) Column {
	c := Column{Name: name, Kind: opts.Kinds[name], Look: d.Look, Note: d.Look.Note, Values: d.Values, Labels: d.Labels}
	switch d.Kind {
	case Date:
		c.Kind, c.Precision = Date, datePrecision(d.Values, d.Look.Date)
	case Number:
		c.fromNumbers(d, opts.KeepRare)
	default:
		c.fromLabels(opts.KeepRare)
	}
	return c
}

func (c *Column) fromNumbers(d Decoded, keepRare bool) {
	c.Precision = numberPrecision(c.Values, c.Look.Number.Exponent != "")
	if c.Kind == Auto {
		c.Kind = numberKind(c, d.Cells)
	}
	switch _, most := bounds(c.Values); {
	case c.Kind == Number:
		c.Least, c.Most = exactBounds(d.Cells)
	case c.Kind == Date:
		c.Look.Date, c.Values = compactDates(c.Values)
		c.Precision = datePrecision(c.Values, c.Look.Date)
	case c.Kind == Identifier && d.Cells == nil && most < exactBelow/2:
		c.replaceNumbers()
	default:
		c.Labels, c.Values = d.asLabels(c.Look.Number)
		c.Precision = Precision{}
		c.fromLabels(keepRare)
	}
}

func (c *Column) fromLabels(keepRare bool) {
	if len(c.Labels) == 0 {
		c.Kind = cmp.Or(c.Kind, Number)
		return
	}
	counts := c.labelCounts()
	form, private := formOf(c.Name, c.Labels, counts)
	// Rare codes give way to common ones, since "Other" is no number. That takes a common one.
	stranded := !keepRare && slices.Max(counts) < minLabelRows && c.Look.Type != series.Bool && !c.takesWords()
	if c.Kind == Identifier || c.Kind == Auto && private || stranded {
		c.replaceText(form)
		return
	}
	c.Kind = Category
	c.tidyLabels()
}

// ToFrame turns rows into a dataframe with the series types that came in.
func ToFrame(columns []Column, b Block) dataframe.DataFrame {
	names, types := make([]string, len(columns)), make([]series.Type, len(columns))
	for j := range columns {
		names[j], types[j] = columns[j].Name, cmp.Or(columns[j].Look.Type, series.String)
	}
	return NewFrame(names, types, b.Rows, func(j int) func(int) any {
		c := &columns[j]
		labels := make([]any, len(c.Labels))
		return func(i int) any {
			switch v := b.Values[i*len(columns)+j]; {
			case math.IsNaN(v):
				return nil
			case c.Kind == Number && c.Most == "" && types[j] == series.Float:
				return v
			case c.Kind == Number && c.Most == "" && types[j] == series.Int:
				return int(math.Round(v))
			case c.Kind == Category:
				if labels[int(v)] == nil {
					labels[int(v)] = c.element(c.Labels[int(v)])
				}
				return labels[int(v)]
			default:
				return c.element(string(c.appendText(nil, v, b.First+int64(i), b.Seed)))
			}
		}
	})
}

// element returns a cell's text in a form that the column's series takes.
func (c *Column) element(text string) any {
	if c.Look.Type == series.Int || c.Look.Type == series.Float {
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		if v, ok := c.Look.Number.parse(text); ok {
			return v
		}
	}
	return text
}

// NewFrame makes a dataframe whose cell (i, j) is column(j)(i), nil being
// missing; i counts up from 0. It fills the frame in place, where dataframe.New would copy it all.
func NewFrame(names []string, types []series.Type, rows int, column func(j int) func(i int) any) dataframe.DataFrame {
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
