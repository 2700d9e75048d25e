package frame

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Fill returns a copy of df with values in its gaps. The columns are df's, as read,
// and each has a value for every gap from the top down, or none. NaN leaves a gap.
//
// A series keeps its type if that can hold the values. New rows can have been given
// one that cannot, since a few cells or none say little about a column.
func Fill(df dataframe.DataFrame, columns []table.Column, values [][]float64) dataframe.DataFrame {
	filled, names := df.Copy(), df.Names()
	for k := range columns {
		if len(values[k]) == 0 {
			continue
		}
		c := &columns[k]
		j := slices.Index(names, c.Name)
		was := df.Elem(0, j).Type()
		t := typeFor(c, was, values[k])
		if t != was {
			filled = filled.Mutate(retyped(df, j, c, t))
		}
		next := values[k]
		for i, given := range c.Values {
			if !math.IsNaN(given) {
				continue
			}
			if v := next[0]; !math.IsNaN(v) {
				cell, _ := cellOf(c, t, v)
				filled.Elem(i, j).Set(cell)
			}
			next = next[1:]
		}
	}
	return filled
}

// typeFor returns the type for a series that is now of type was, and is to take the values.
func typeFor(c *table.Column, was series.Type, values []float64) series.Type {
	if was == series.String {
		return was
	}
	if len(values) == len(c.Values) { // it is empty, so its type means nothing
		was = cmp.Or(c.Look.Type, was)
	}
	for _, t := range []series.Type{was, series.Float} {
		misfits := func(v float64) bool {
			if math.IsNaN(v) {
				return false
			}
			_, fits := cellOf(c, t, v)
			return !fits
		}
		if !slices.ContainsFunc(values, misfits) {
			return t
		}
	}
	return series.String
}

// cellOf returns v in the form that a series of type t takes, and whether it can hold it.
func cellOf(c *table.Column, t series.Type, v float64) (cell any, fits bool) {
	if c.Kind == table.Number && t == series.Float {
		return v, true
	}
	text := c.Text(v)
	switch t {
	case series.String:
		return text, true
	case series.Bool:
		return strings.EqualFold(text, "true"), strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	v, fits = c.Look.Number.Parse(text)
	if t == series.Int {
		return int(v), fits && float64(int(v)) == v
	}
	return v, fits
}

// retyped returns df's column j, which c describes, as a series of type t.
func retyped(df dataframe.DataFrame, j int, c *table.Column, t series.Type) series.Series {
	cells := make([]any, df.Nrow())
	for i, v := range c.Values {
		switch {
		case math.IsNaN(v):
		case t == series.String:
			cells[i] = c.Text(v)
		default:
			cells[i] = df.Elem(i, j).Float()
		}
	}
	return series.New(cells, t, c.Name)
}

// SetSubjects says whose each of df's rows is, which columns hold as NewRows read them. Rows that
// agree in the named columns share a subject. One that lacks any of them is its own.
func SetSubjects(columns []table.Column, df dataframe.DataFrame, by []string) {
	keys, names := make([]string, df.Nrow()), df.Names()
	for i := range keys {
		known := len(by) > 0
		for _, name := range by {
			j, k := slices.Index(names, name), slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == name })
			switch {
			case j < 0 || df.Elem(i, j).IsNA() || k >= 0 && math.IsNaN(columns[k].Values[i]):
				known = false
			case k >= 0 && columns[k].Kind != table.Identifier:
				keys[i] += strconv.FormatFloat(columns[k].Values[i], 'g', -1, 64) + ","
			default:
				text := strings.TrimSpace(df.Elem(i, j).String())
				keys[i], known = keys[i]+strconv.Quote(text), known && !spelling.IsMissing(text)
			}
		}
		if !known {
			keys[i] = strconv.Itoa(i)
		}
	}
	subjects := table.NewSubjects(keys, by)
	for j := range columns {
		columns[j].Subjects = subjects
	}
}
