package generator

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// An imputer carries out one Order on some rows.
//
// A cell is unknown if it is missing, or holds a label that the teacher lacks.
// Every unknown cell is drawn, since the others depend on it, but only a missing
// one in a wanted column is given out.
type imputer struct {
	*teacher
	Order
	given  []table.Column // the rows
	absent []bool         // by column, of new rows; nil for the teacher's own
	seed   uint64

	loose    *recode.Structure // the teacher's, for rows that cannot keep it as it is
	declared declared.Rules
	wanted   []bool            // by column
	blanks   [][]rules.Blank   // the teacher's, less those that the order overrides
	gated    [][]int           // by column: those that it is a gate of
	drawn    []int             // the columns to draw: gates before what they gate, and else the coarsest first
	valued   [][]int32         // by drawn column: the teacher's rows that have it
	grids    []population.Grid // by drawn column of numbers or dates
	gappy    []int32           // the rows with a cell to draw
	asked    []int32           // those of them with one to give out
	gapRank  [][]int32         // by drawn column that is wanted, and row: how many gaps lie above
	needs    []need

	history *history       // of the rows, or nil
	ends    []table.Column // likewise

	mu    sync.Mutex
	stuck []map[int32]bool // by column: the rows in which no value kept the rules
}

func newImputer(t *teacher, rows Job, stated declared.Rules, order Order, absent []bool) (*imputer, error) {
	n := len(rows.Columns)
	im := &imputer{
		teacher: t, loose: t.structure.Loosened(), Order: order, declared: stated, given: rows.Columns, absent: absent, seed: rows.Seed,
		wanted: make([]bool, n), blanks: slices.Clone(t.blanks), gated: make([][]int, len(t.gates)),
		valued: make([][]int32, n), grids: make([]population.Grid, n), gapRank: make([][]int32, n), stuck: make([]map[int32]bool, n),
	}
	for _, j := range order.Columns {
		if why := im.unfillable(j); why != "" {
			return nil, fmt.Errorf("column %q cannot be filled, because %s", im.given[j].Name, why)
		}
		im.blanks[j] = nil
	}
	var fillable []int
	for j := range n {
		im.wanted[j] = (order.Columns == nil || slices.Contains(order.Columns, j)) && (absent == nil || !absent[j])
		for _, g := range slices.Concat(im.blanks[j]...) {
			im.gated[g.Column] = append(im.gated[g.Column], j)
		}
		if im.unfillable(j) == "" {
			fillable = append(fillable, j)
		}
	}
	im.meetSubjects()
	im.findGaps(im.gatesFirst(fillable))
	im.findNeeds()
	return im, nil
}

// unfillable says why column j cannot be filled, if it cannot.
func (im *imputer) unfillable(j int) string {
	switch s := im.table.Scales[j]; {
	case s.Present() == 0:
		return "it has no values to learn from"
	case s.Kind == table.Identifier:
		return "it is taken for an identifier"
	case im.absent != nil && tooFew(s):
		return "fewer than three of the model's rows have a value"
	}
	return ""
}

// gatesFirst sorts columns into the order of a sweep.
func (im *imputer) gatesFirst(columns []int) (sorted []int) {
	slices.SortStableFunc(columns, func(a, b int) int { return len(im.table.Scales[a].Count) - len(im.table.Scales[b].Count) })
	waiting := make([]bool, len(im.gates))
	for _, j := range columns {
		waiting[j] = true
	}
	var place func(j int)
	place = func(j int) {
		if waiting[j] {
			waiting[j] = false
			for _, g := range slices.Concat(im.blanks[j]...) {
				place(g.Column)
			}
			sorted = append(sorted, j)
		}
	}
	for _, j := range columns {
		place(j)
	}
	return sorted
}

// findGaps lists the rows and the columns that have cells to draw.
func (im *imputer) findGaps(columns []int) {
	isDrawn := make([]bool, len(im.given))
	for i := range int32(len(im.given[0].Values)) {
		gaps := im.gapsOf(i, columns)
		asked := slices.ContainsFunc(gaps, func(j int) bool { return im.givesOut(i, j) })
		if len(gaps) == 0 || !asked && im.absent != nil { // a new row teaches nothing
			continue
		}
		if im.gappy = append(im.gappy, i); asked {
			im.asked = append(im.asked, i)
		}
		for _, j := range gaps {
			isDrawn[j] = true
		}
	}
	im.drawn = slices.DeleteFunc(columns, func(j int) bool { return !isDrawn[j] })
	for _, j := range im.drawn {
		s := im.table.Scales[j]
		if s.Ordered() {
			im.grids[j] = population.NewGrid(s.Ranked.Levels[s.First:], s.Round, s.Odd...)
		}
		if im.valued[j] = rowsWithValues(s); !im.wanted[j] {
			continue
		}
		im.gapRank[j] = make([]int32, len(im.given[j].Values)+1)
		for i, v := range im.given[j].Values {
			if im.gapRank[j][i+1] = im.gapRank[j][i]; math.IsNaN(v) {
				im.gapRank[j][i+1]++
			}
		}
	}
}

// known returns a row's cell, or NaN if it is unknown.
func (im *imputer) known(row int32, j int) float64 {
	s, v := im.table.Scales[j], im.given[j].Values[row]
	if im.absent != nil && (s.Present() == 0 || !s.Ordered() && s.Ranked.Levels[s.Ranked.Rank(v)] != v) {
		return math.NaN()
	}
	return v
}

// gapsOf lists a row's unknown cells among the columns, less those that its known cells leave blank.
func (im *imputer) gapsOf(row int32, columns []int) (gaps []int) {
	cells := make([]float64, im.width, len(im.gates))
	for j := range cells {
		cells[j] = im.known(row, j)
	}
	for _, end := range im.ends {
		cells = append(cells, end.Values[row])
	}
	for _, j := range columns {
		// A declared rule may yet ask for the cell, once the others are drawn.
		asks := func(r *declared.Rule) bool { return r.AsksIfMissing(j) }
		if math.IsNaN(cells[j]) && (slices.ContainsFunc(im.declared, asks) || !im.closed(cells, j)) {
			gaps = append(gaps, j)
		}
	}
	return gaps
}

func (im *imputer) givesOut(row int32, j int) bool {
	return im.wanted[j] && math.IsNaN(im.given[j].Values[row])
}

func (im *imputer) newFilling() Filling {
	filling := make(Filling, len(im.given))
	for j, ranks := range im.gapRank {
		if ranks != nil {
			filling[j] = slices.Repeat([]float64{math.NaN()}, int(ranks[len(ranks)-1]))
		}
	}
	return filling
}

// notes says how many rows break each declared rule, which gaps a filling leaves and why, and how many it fills.
func (im *imputer) notes(filling Filling) []string {
	var left, filled []string
	if im.history != nil && len(im.asked) > 0 && im.history.Count < len(im.history.Of) {
		left = append(subject.Notes(im.history.Subjects), "each gap is filled from its subject's other rows too")
	}
	for _, rule := range im.declared {
		left = append(left, fmt.Sprintf("rule %q: broken by %d of the %d rows as they came", rule.Text, rule.Broken(im.given), len(im.given[0].Values)))
	}
	for j, c := range im.given {
		gaps, done, designed := 0, 0, 0
		for i, v := range c.Values {
			if !math.IsNaN(v) || !im.wanted[j] {
				continue
			}
			if filling[j] != nil && !math.IsNaN(filling[j][gaps]) {
				done++
			} else if !im.stuck[j][int32(i)] {
				designed++
			}
			gaps++
		}
		leave := func(cells int, why string) {
			if cells > 0 {
				left = append(left, fmt.Sprintf("column %q: left %d of %d cells %s", c.Name, cells, len(c.Values), why))
			}
		}
		if why := im.unfillable(j); why != "" {
			if c.Kind == table.Identifier && im.absent == nil {
				why += " (see ImputeOptions.Kinds)"
			}
			leave(gaps, "missing, because "+why)
			continue
		}
		var wheres []string
		for _, b := range im.blanks[j] {
			wheres = append(wheres, "where "+b.Describe(im.gates))
		}
		for _, rule := range im.declared {
			if rule.AsksIfMissing(j) {
				wheres = append(wheres, fmt.Sprintf("where the rule %q allows none", rule.Text))
			}
		}
		leave(designed, "blank by design, because it has no values "+strings.Join(wheres, " or ")+" (see ImputeOptions.Columns)")
		leave(len(im.stuck[j]), "missing, because no value was found that keeps the rules with the rest of "+listRows(im.stuck[j]))
		if done > 0 {
			filled = append(filled, fmt.Sprintf("column %q: filled %d of %d cells", c.Name, done, len(c.Values)))
		}
	}
	return append(left, filled...)
}

// listRows names the first few rows, counting from 1.
func listRows(rows map[int32]bool) string {
	const most = 3
	var names []string
	for _, row := range slices.Sorted(maps.Keys(rows))[:min(len(rows), most)] {
		names = append(names, strconv.Itoa(int(row)+1))
	}
	switch list := strings.Join(names, ", "); {
	case len(rows) == 1:
		return "row " + list
	case len(rows) <= most:
		return "rows " + list
	default:
		return "rows " + list + " and others"
	}
}
