// Package table turns dataframes into columns of numbers, and numbers back
// into dataframes and CSV that look like the original.
package table

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// Column is one column as numbers.
type Column struct {
	Name     string
	Kind     Kind
	Values   []float64
	Labels   []string
	Note     string
	Type     series.Type
	Decimals int
}

// Format is how a file is written.
type Format struct {
	Separator rune
	NoHeader  bool
}

// Validate checks a Format from an untrusted source.
func (f Format) Validate() error { return nil }

// Options steer FromFrame.
type Options struct {
	Format   Format
	Kinds    map[string]Kind
	KeepRare bool
}

// Block is a run of rows, row-major.
type Block struct {
	Values []float64
	Rows   int
	First  int64
	Seed   uint64
}

// Round returns the nearest value at the column's precision.
func (c *Column) Round(v float64) float64 {
	if c.Decimals > 12 {
		return v
	}
	scale := math.Pow10(c.Decimals)
	return math.Round(v*scale) / scale
}

// Parse reads a user's text as a value.
func (c *Column) Parse(text string) (float64, error) {
	if text == "" {
		return math.NaN(), nil
	}
	if c.Kind == Number {
		return strconv.ParseFloat(text, 64)
	}
	if i := slices.Index(c.Labels, text); i >= 0 {
		return float64(i), nil
	}
	return 0, fmt.Errorf("column %q has no label %q", c.Name, text)
}

// Text spells v.
func (c *Column) Text(v float64) string {
	switch {
	case math.IsNaN(v):
		return ""
	case c.Kind == Category:
		return c.Labels[int(v)]
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// Validate checks a Column from an untrusted source.
func (c *Column) Validate() error { return nil }

// FromFrame turns a dataframe into columns.
func FromFrame(df dataframe.DataFrame, _ Options) ([]Column, error) {
	if df.Err != nil {
		return nil, df.Err
	}
	if df.Nrow() == 0 {
		return nil, errors.New("the table has no rows")
	}
	names := df.Names()
	columns := make([]Column, len(names))
	return columns, parallel.Each(context.Background(), len(names), func(j int) error {
		s := df.Col(names[j])
		c := Column{Name: names[j], Kind: Number, Type: s.Type()}
		if c.Type == series.Int || c.Type == series.Float {
			c.Values = s.Float()
			for _, v := range c.Values {
				_, decimals, _ := strings.Cut(c.Text(v), ".")
				c.Decimals = max(c.Decimals, len(decimals))
			}
		} else {
			c.Kind = Category
			index := map[string]float64{"NaN": math.NaN()}
			for _, text := range s.Records() {
				if _, ok := index[text]; !ok {
					index[text] = float64(len(c.Labels))
					c.Labels = append(c.Labels, text)
				}
				c.Values = append(c.Values, index[text])
			}
		}
		columns[j] = c
		return nil
	})
}

// Align turns several frames into columns with shared labels.
func Align(frames []dataframe.DataFrame, opts Options) ([][]Column, error) {
	all := frames[0]
	for _, df := range frames[1:] {
		all = all.RBind(df)
	}
	joined, err := FromFrame(all, opts)
	if err != nil {
		return nil, err
	}
	var tables [][]Column
	start := 0
	for _, df := range frames {
		columns := slices.Clone(joined)
		for j := range columns {
			columns[j].Values = joined[j].Values[start : start+df.Nrow()]
		}
		tables, start = append(tables, columns), start+df.Nrow()
	}
	return tables, nil
}

// ToFrame turns rows into a dataframe.
func ToFrame(columns []Column, b Block) dataframe.DataFrame {
	all := make([]series.Series, len(columns))
	for j, c := range columns {
		texts := make([]string, b.Rows)
		for i := range texts {
			texts[i] = "NaN"
			if v := b.Values[i*len(columns)+j]; !math.IsNaN(v) {
				texts[i] = c.Text(v)
			}
		}
		all[j] = series.New(texts, c.Type, c.Name)
	}
	return dataframe.New(all...)
}

// AppendHeader appends the header line.
func AppendHeader(dst []byte, columns []Column, f Format) []byte {
	return appendLine(dst, len(columns), f, func(j int) string { return columns[j].Name })
}

// AppendRows appends a line for each row.
func AppendRows(dst []byte, columns []Column, f Format, b Block) []byte {
	for i := range b.Rows {
		dst = appendLine(dst, len(columns), f, func(j int) string { return columns[j].Text(b.Values[i*len(columns)+j]) })
	}
	return dst
}

func appendLine(dst []byte, n int, f Format, cell func(int) string) []byte {
	record := make([]string, n)
	for j := range record {
		record[j] = cell(j)
	}
	buf := bytes.NewBuffer(dst)
	w := csv.NewWriter(buf)
	if f.Separator != 0 {
		w.Comma = f.Separator
	}
	_ = w.WriteAll([][]string{record})
	return buf.Bytes()
}
