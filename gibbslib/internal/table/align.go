package table

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
)

// Align turns tables with the same column names into columns that can be
// compared: in the order and of the kinds of the first, with one list of
// labels for all, rare ones included. The others may spell their values
// differently, and any further columns in them are ignored.
func Align(frames []dataframe.DataFrame, opts Options) ([][]Column, error) {
	if len(frames) == 0 {
		return nil, errors.New("there are no tables")
	}
	opts.KeepRare = true
	first, err := FromFrame(frames[0], opts)
	if err != nil {
		return nil, err
	}
	tables := [][]Column{first}
	for i, df := range frames[1:] {
		columns, err := alignWith(first, df, opts.Format)
		if err != nil {
			return nil, fmt.Errorf("table %d of %d: %w", i+2, len(frames), err)
		}
		tables = append(tables, columns)
	}
	for _, columns := range tables {
		for j := range columns {
			columns[j].Kind, columns[j].Labels = first[j].Kind, first[j].Labels
		}
	}
	return tables, nil
}

// alignWith reads df like first, to which it adds any new labels.
func alignWith(first []Column, df dataframe.DataFrame, f Format) ([]Column, error) {
	if df.Err != nil {
		return nil, df.Err
	}
	if df.Nrow() == 0 {
		return nil, errors.New("it has no rows")
	}
	names, types := df.Names(), df.Types()
	f.Looks = map[string]Look{}
	for _, c := range first {
		if !slices.Contains(names, c.Name) {
			return nil, fmt.Errorf("it has no column %q", c.Name)
		}
		// Only what settles an ambiguity carries over.
		f.Looks[c.Name] = Look{Number: NumberStyle{Comma: c.Look.Number.Comma}, Date: c.Look.Date, NAIsLabel: c.Look.NAIsLabel}
	}
	decoded, err := decodeAll(len(first), df.Nrow(), f, func(j int, cells []string, f Format) (Decoded, error) {
		c := &first[j]
		kind := c.Kind
		if least, most := bounds(c.Values); least > most {
			kind = Auto // an empty column says nothing of its kind
		}
		at := slices.Index(names, c.Name)
		return decodeSeries(df, at, cells, c.Name, types[at], kind, f)
	})
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(first)
	for j, d := range decoded {
		columns[j].Values = first[j].adopt(d)
	}
	return columns, nil
}

// adopt returns another table's column in the terms of c.
func (c *Column) adopt(d Decoded) []float64 {
	if d.Kind != Category && (c.Kind == Number || c.Kind == Date) {
		return d.Values
	}
	if d.Kind != Category {
		d.Labels, d.Values = d.asLabels(c.Look.Number)
	}
	index := newLabelIndex(c.Labels)
	moved := make([]float64, len(d.Labels))
	for i, label := range d.Labels {
		if label == c.Look.Missing {
			moved[i] = math.NaN()
		} else if c.Kind != Identifier {
			moved[i], c.Kind = float64(index.add(label)), Category
		}
	}
	for row, v := range d.Values {
		if !math.IsNaN(v) {
			d.Values[row] = moved[int(v)]
		}
	}
	c.Labels = index.labels
	return d.Values
}

// Like reads df in the terms of columns that are already known. Labels that
// they lack get numbers past theirs.
func Like(known []Column, df dataframe.DataFrame, f Format) ([]Column, error) {
	known = slices.Clone(known)
	for j := range known {
		known[j].Labels = slices.Clip(known[j].Labels)
	}
	return alignWith(known, df, f)
}
