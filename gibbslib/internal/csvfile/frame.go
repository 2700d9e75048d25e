package csvfile

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Options settle what a file leaves open.
type Options struct {
	Format   table.Format // as far as it is known
	Kinds    map[string]table.Kind
	Header   bool // the first row is the header, whatever it looks like
	Verbatim bool // every cell stays text
}

// Read returns the table in r, and how it was written.
func Read(r io.Reader, opts Options) (dataframe.DataFrame, table.Format, error) {
	t, decoded, err := readColumns(r, opts)
	if err != nil {
		return dataframe.DataFrame{Err: err}, table.Format{}, err
	}
	t.format.Looks = make(map[string]table.Look, len(decoded))
	types := make([]series.Type, len(decoded))
	for j, d := range decoded {
		d.Look.Unnamed = t.header[j] == "" && !t.format.NoHeader
		t.format.Looks[t.names[j]], types[j] = d.Look, d.Look.Type
		if opts.Verbatim {
			decoded[j], types[j] = table.Decoded{}, series.String
		}
	}
	if !opts.Verbatim {
		t.columns = nil // frees the text of the numbers
	}
	df := table.NewFrame(t.names, types, len(t.lines), func(j int) func(int) any {
		if opts.Verbatim {
			return verbatim(t.walk(j))
		}
		d := decoded[j]
		decoded[j] = table.Decoded{}
		return typed(d)
	})
	return df, t.format, df.Err
}

func readColumns(r io.Reader, opts Options) (*file, []table.Decoded, error) {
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
	tableOpts := table.Options{Format: t.format, Kinds: opts.Kinds}
	if err := tableOpts.Check(t.names); err != nil {
		return nil, nil, err
	}
	decoded, err := table.DecodeAll(t.names, len(t.lines), t.fill, tableOpts)
	if cell, ok := errors.AsType[*table.CellError](err); ok {
		err = fmt.Errorf("line %d, column %q: %w", t.lines[cell.Row], cell.Column, cell.Err)
	}
	return t, decoded, err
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

func typed(d table.Decoded) func(int) any {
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
