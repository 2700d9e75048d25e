package csvfile

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// ReadLike reads more rows of a known table, verbatim. It infers nothing from the
// cells, as they may be few: the file has a header if that table's had, unless opts
// say otherwise, and without one it has the same columns in the same order.
func ReadLike(r io.Reader, opts Options, known []table.Column, noHeader bool) (dataframe.DataFrame, schema.Format, error) {
	names := table.Names(known)
	t, err := readLike(r, opts, names, noHeader)
	if err != nil {
		return dataframe.DataFrame{Err: err}, schema.Format{}, err
	}
	t.format.Looks, t.format.Kinds = map[string]spelling.Look{}, map[string]table.Kind{}
	for j, name := range t.names {
		var c table.Column
		if k := slices.Index(names, name); k >= 0 {
			c = known[k]
		}
		c.Look.Unnamed = t.header[j] == "" && !t.format.NoHeader
		t.format.Looks[name], t.format.Kinds[name] = c.Look, c.Kind
	}
	types := slices.Repeat([]series.Type{series.String}, len(t.names))
	df := frame.New(t.names, types, len(t.lines), func(j int) func(int) any { return verbatim(t.walk(j)) })
	return df, t.format, df.Err
}

// keepEmptyRows takes rows of bare separators for data again, apart from any that
// trail after other rows, and reports whether the file has no other rows.
func (g *grid) keepEmptyRows() (only bool) {
	only = len(g.lines) == 0
	for len(g.empty) > 0 && (only || g.empty[0] < len(g.lines)) {
		g.lines, g.empty = slices.Insert(g.lines, g.empty[0], 0), g.empty[1:]
	}
	return only
}

func readLike(r io.Reader, opts Options, names []string, noHeader bool) (*file, error) {
	f := opts.Format
	if opts.Header && f.NoHeader {
		return nil, errors.New("a file cannot both have a header and have none")
	}
	if err := f.Validate(); err != nil {
		return nil, err
	}
	f.NoHeader = f.NoHeader || noHeader && !opts.Header
	t, err := readText(r, f, true)
	if t != nil && len(t.empty) > 0 && t.keepEmptyRows() {
		err = nil // it was that there are no rows
	}
	isKnown := func(name string) bool { return slices.Contains(names, name) }
	switch {
	case t != nil && len(t.names) > 0 && !f.NoHeader && !slices.ContainsFunc(t.names, isKnown):
		return nil, fmt.Errorf("the first line names none of the model's columns: %w", ErrHeader)
	case err != nil || !f.NoHeader:
		return t, err
	}
	// Last columns that are empty were taken for trailing separators.
	if width := len(t.header); len(t.columns) <= len(names) && len(names) <= width {
		t.columns, t.format.TrailingSeparator = t.columns[:len(names)], len(names) < width
		t.names = names
		return t, nil
	}
	return nil, fmt.Errorf("the file has no header and %s in a row, and the model has %d columns", countCells(len(t.header)), len(names))
}
