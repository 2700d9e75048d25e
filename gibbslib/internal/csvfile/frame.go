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
			return verbatim(t.cells(j))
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
	decoded, err := table.DecodeAll(t.names, t.cells, tableOpts)
	if cell, ok := errors.AsType[*table.CellError](err); ok {
		err = fmt.Errorf("line %d, column %q: %w", t.lines[cell.Row], cell.Column, cell.Err)
	}
	return t, decoded, err
}

func verbatim(cells []string) func(int) any {
	// gota takes the string "NaN" for missing, but keeps it when it comes from an element.
	nan := series.Strings([]string{"NaN"}).Elem(0)
	return func(i int) any {
		if cells[i] == "NaN" {
			return nan
		}
		return cells[i]
	}
}

func typed(d table.Decoded) func(int) any {
	return func(i int) any {
		switch {
		case d.Cells == nil && !math.IsNaN(d.Values[i]):
			return d.Values[i]
		case d.Cells == nil || d.Cells[i] == "":
			return nil
		}
		return d.Cells[i]
	}
}
