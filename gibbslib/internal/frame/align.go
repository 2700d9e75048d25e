package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Align turns tables with the same column names into columns that can be
// compared: in the order and of the kinds of the first, with one list of
// labels for all, rare ones included. The others may spell their values
// differently, and any further columns in them are ignored. Each has its own
// subjects, told apart by the same columns as those of the first.
func Align(frames []dataframe.DataFrame, opts Options) ([][]table.Column, error) {
	if len(frames) == 0 {
		return nil, errors.New("there are no tables")
	}
	opts.KeepRare = true
	first, err := ToColumns(frames[0], opts)
	if err != nil {
		return nil, err
	}
	tables := [][]table.Column{first}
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
func alignWith(first []table.Column, df dataframe.DataFrame, f schema.Format) ([]table.Column, error) {
	if df.Err != nil {
		return nil, df.Err
	}
	if df.Nrow() == 0 {
		return nil, errors.New("it has no rows")
	}
	names, types := df.Names(), df.Types()
	hints := schema.Hints(f)
	hints.Looks = map[string]spelling.Look{}
	for _, c := range first {
		if !slices.Contains(names, c.Name) {
			return nil, fmt.Errorf("it has no column %q", c.Name)
		}
		// Only what settles an ambiguity carries over.
		hints.Looks[c.Name] = spelling.Look{Number: spelling.NumberStyle{Comma: c.Look.Number.Comma}, Date: c.Look.Date, NAIsLabel: c.Look.NAIsLabel}
	}
	decoded, err := spelling.DecodeAll(len(first), df.Nrow(), hints, func(j int, cells []string, h spelling.Hints) (spelling.Decoded, error) {
		c := &first[j]
		kind := c.Kind
		if least, most := spelling.Bounds(c.Values); least > most && kind != table.Identifier {
			kind = table.Auto // an empty column says nothing of its kind
		}
		at := slices.Index(names, c.Name)
		return decodeSeries(df, at, cells, c.Name, types[at], kind.Reading(), h)
	})
	if err != nil {
		return nil, err
	}
	subjects, err := subjectsLike(first, decoded)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(first)
	for j, d := range decoded {
		columns[j].Values = adopt(&first[j], d)
		columns[j].Labels, columns[j].Subjects = first[j].Labels, subjects
	}
	return columns, nil
}

// subjectsLike returns another table's subjects, or nil if it lacks the columns that tell them apart in first.
func subjectsLike(first []table.Column, decoded []spelling.Decoded) (*table.Subjects, error) {
	if first[0].Subjects == nil {
		return nil, nil
	}
	by := first[0].Subjects.By
	var keys []table.Column
	for j, c := range first {
		if d := decoded[j]; slices.Contains(by, c.Name) && !d.IsEmpty() {
			keys = append(keys, table.Column{Name: c.Name, Kind: c.Kind, Values: d.Values})
		}
	}
	switch {
	case len(keys) == 0 || len(keys) < len(by):
		return nil, nil
	case len(keys) == 1: // it may name a single subject here; a missing value equals no other
		return table.NewSubjects(keys[0].Values, by), nil
	}
	return subject.Find(keys, subject.Choice{By: by})
}

// adopt returns another table's column in the terms of c.
func adopt(c *table.Column, d spelling.Decoded) []float64 {
	if d.As != spelling.Text && c.Ordered() {
		return d.Values
	}
	if d.As != spelling.Text {
		d.Labels, d.Values = d.AsLabels(c.Look.Number)
	}
	index := spelling.NewLabelIndex(c.Labels)
	moved := make([]float64, len(d.Labels))
	for i, label := range d.Labels {
		if label == c.Look.Missing {
			moved[i] = math.NaN()
		} else if c.Kind != table.Identifier {
			moved[i], c.Kind = float64(index.Add(label)), table.Category
		}
	}
	for row, v := range d.Values {
		if !math.IsNaN(v) {
			d.Values[row] = moved[int(v)]
		}
	}
	c.Labels = index.Labels
	return d.Values
}

// Like reads df in the terms of columns that are already known. Labels that
// they lack get numbers past theirs.
func Like(known []table.Column, df dataframe.DataFrame, f schema.Format) ([]table.Column, error) {
	known = slices.Clone(known)
	for j := range known {
		known[j].Labels = slices.Clip(known[j].Labels)
	}
	return alignWith(known, df, f)
}

// NewRows is Like for rows that may lack some of the known columns, which then
// come out empty and are marked absent.
func NewRows(known []table.Column, df dataframe.DataFrame, f schema.Format) (columns []table.Column, absent []bool, err error) {
	if df.Err != nil {
		return nil, nil, df.Err
	}
	names := df.Names()
	var shared []table.Column
	for _, c := range known {
		if absent = append(absent, !slices.Contains(names, c.Name)); !absent[len(absent)-1] {
			shared = append(shared, c)
		}
	}
	switch {
	case df.Nrow() == 0:
		return nil, nil, errors.New("the table has no rows")
	case len(shared) == 0:
		return nil, nil, errors.New("the table has none of the model's columns")
	}
	if shared, err = Like(shared, df, f); err != nil {
		return nil, nil, err
	}
	columns, subjects := slices.Clone(known), shared[0].Subjects
	for j := range columns {
		if absent[j] {
			columns[j].Values, columns[j].Subjects = slices.Repeat([]float64{math.NaN()}, df.Nrow()), subjects
		} else {
			columns[j], shared = shared[0], shared[1:]
		}
	}
	return columns, absent, nil
}
