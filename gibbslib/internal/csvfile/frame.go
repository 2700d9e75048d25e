package csvfile

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Options settle what a file leaves open.
type Options struct {
	Format   schema.Format // as far as it is known
	Kinds    map[string]table.Kind
	Header   bool // the first row is the header, whatever it looks like
	Verbatim bool // every cell stays text
}

// Read returns the table in r, with how it was written and what its columns are.
func Read(r io.Reader, opts Options) (dataframe.DataFrame, schema.Format, error) {
	t, decoded, err := readColumns(r, opts)
	if err != nil {
		return dataframe.DataFrame{Err: err}, schema.Format{}, err
	}
	t.settle(decoded, opts.Kinds)
	types := make([]series.Type, len(decoded))
	for j, d := range decoded {
		types[j] = d.Look.Type
		if opts.Verbatim {
			decoded[j], types[j] = spelling.Decoded{}, series.String
		}
	}
	if !opts.Verbatim {
		t.columns = nil // frees the text of the numbers
	}
	df := frame.New(t.names, types, len(t.lines), func(j int) func(int) any {
		if opts.Verbatim {
			return verbatim(t.walk(j))
		}
		d := decoded[j]
		decoded[j] = spelling.Decoded{}
		return typed(d)
	})
	return df, t.format, df.Err
}

func readColumns(r io.Reader, opts Options) (*file, []spelling.Decoded, error) {
	if opts.Header && opts.Format.NoHeader {
		return nil, nil, errors.New("a file cannot both have a header and have none")
	}
	if err := opts.Format.Validate(); err != nil {
		return nil, nil, err
	}
	t, err := readText(r, opts.Format, opts.Header)
	if err != nil {
		return nil, nil, err
	}
	if err := schema.CheckKinds(opts.Kinds, t.names); err != nil {
		return nil, nil, err
	}
	decoded, err := spelling.DecodeAll(len(t.names), len(t.lines), schema.Hints(t.format), func(j int, cells []string, h spelling.Hints) (spelling.Decoded, error) {
		t.fill(j, cells)
		return spelling.Decode(t.names[j], cells, opts.Kinds[t.names[j]].Reading(), h)
	})
	if cell, ok := errors.AsType[*spelling.CellError](err); ok {
		cell.Line = t.lines[cell.Row]
	}
	return t, decoded, err
}

// settle puts each column's look and kind, and the subject, in the file's format.
func (t *file) settle(decoded []spelling.Decoded, given map[string]table.Kind) {
	columns := make([]table.Column, len(decoded))
	_ = parallel.Each(context.Background(), len(decoded), func(j int) error { // no job fails
		decoded[j].Look.Unnamed = t.header[j] == "" && !t.format.NoHeader
		columns[j] = schema.BareColumn(t.names[j], decoded[j], given[t.names[j]])
		return nil
	})
	t.format.Looks, t.format.Kinds = map[string]spelling.Look{}, map[string]table.Kind{}
	for j, name := range t.names {
		t.format.Looks[name], t.format.Kinds[name] = decoded[j].Look, columns[j].Kind
	}
	if subjects := subject.Search(columns); subjects != nil {
		t.format.Subject = subjects.By
	}
	t.format = schema.Recognised(t.format, given, columns)
}

// carrier hands gota one value after another without allocating. gota takes
// the string "NaN" for missing, but keeps it when an element carries it.
type carrier struct {
	series.Element
	text   string
	number float64
}

func (c *carrier) String() string    { return c.text }
func (c *carrier) Float() float64    { return c.number }
func (c *carrier) Int() (int, error) { return int(c.number), nil }

func verbatim(next func() string) func(int) any {
	c := &carrier{}
	return func(int) any {
		c.text = next()
		return c
	}
}

func typed(d spelling.Decoded) func(int) any {
	c := &carrier{}
	labels := make([]any, len(d.Labels))
	for i, label := range d.Labels {
		labels[i] = label
	}
	return func(i int) any {
		switch c.number = d.Values[i]; {
		case math.IsNaN(c.number):
			return nil
		case d.Labels != nil:
			return labels[int(c.number)]
		case d.Cells != nil:
			return d.Cells[i]
		}
		return c
	}
}
