package plots

import (
	"image/color"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
)

// maxPairColumns keeps a pair plot within what an image viewer opens.
const maxPairColumns = 60

// Pair draws every pair of a table's columns as a scatter plot, with each
// column's histogram on the diagonal. One generated table may be laid over it.
//
// All rows are drawn. Categories and small whole numbers are spread out a
// little, rare categories are pooled, and missing values have their own place
// on the axis. Identifiers and free text are left out, and the legend says so.
// The limit is 60 columns.
//
// It guesses the columns' kinds. For a table with a Format, use [Tables.Pair].
func Pair(real dataframe.DataFrame, generated ...dataframe.DataFrame) *Figure {
	return Tables{}.Pair(real, generated...)
}

// Pair is the function [Pair] for tables of this format.
func (t Tables) Pair(real dataframe.DataFrame, generated ...dataframe.DataFrame) *Figure {
	if len(generated) > 1 {
		return failed("a pair plot takes one generated table, not %d", len(generated))
	}
	if real.Ncol() > maxPairColumns {
		return failed("a pair plot takes at most %d columns, not %d; select some first", maxPairColumns, real.Ncol())
	}
	vars, identifiers, err := variables(append([]dataframe.DataFrame{real}, generated...), nil, t.Format)
	if err != nil {
		return failed("%w", err)
	}
	side := vg.Length(min(max(900/len(vars)-tightGap, 100), 240))
	if len(generated) == 0 {
		return pairs(vars, []int{0}, side, leftOut(identifiers)...)
	}
	return pairs(vars, []int{0, 1}, side, append(realAndGenerated(), leftOut(identifiers)...)...)
}

// tableColors are those of the real table and the generated one.
var tableColors = [2]color.NRGBA{orange, blue}

func realAndGenerated() []key { return []key{patch("real", orange), patch("generated", blue)} }

func leftOut(identifiers []string) []key {
	if len(identifiers) == 0 {
		return nil
	}
	return []key{{name: "not drawn (identifiers or free text): " + strings.Join(identifiers, ", ")}}
}

// pairs lays out the lower triangle for one or two of the variables' tables.
// The upper triangle would only repeat it.
func pairs(vars []variable, tables []int, side vg.Length, legend ...key) *Figure {
	n := len(vars)
	panels := make([]*panel, n*n)
	for row, y := range vars {
		for column, x := range vars[:row+1] {
			var p *panel
			if column == row {
				p = x.histogram(tables)
			} else {
				p = against(x, y, tables)
			}
			p.x.bare, p.y.bare = row < n-1, column > 0
			panels[row*n+column] = p
		}
	}
	if n > 1 { // every row is named at its left
		panels[0].y.label = vars[0].axis.label
	}
	f := tiled(n, side, side, panels, legend...)
	f.grid.tight = true
	return f
}

func against(x, y variable, tables []int) *panel {
	var clouds []cloud
	for i, t := range tables {
		clouds = append(clouds, cloud{x.places[t], y.places[t], tableColors[i]})
	}
	return &panel{x: x.axis, y: y.axis, layers: []layer{scatter(clouds...)}}
}

// histogram draws shares of rows, on a scale that suits all of v's tables, shown or not.
func (v variable) histogram(tables []int) *panel {
	shares := make([][]float64, len(v.places))
	for t, places := range v.places {
		shares[t] = v.bins.counts(places)
		floats.Scale(1/float64(len(places)), shares[t])
	}
	p := &panel{x: v.axis, y: fromZero("", shares...)}
	p.y.hidden = true
	for i, t := range tables {
		if !v.slots {
			p.add(v.bins.bars(shares[t], tableColors[i], false))
			continue
		}
		width := 0.8 / float64(len(tables))
		for slot, share := range shares[t] {
			x := v.bins.edge(slot) + 0.1 + float64(i)*width
			p.add(box(x, 0, x+width, share, translucent(tableColors[i], 0.8)))
		}
	}
	return p
}
