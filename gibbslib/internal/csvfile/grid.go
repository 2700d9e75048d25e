package csvfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// grid holds the cells of a file by column, without a string for each.
type grid struct {
	columns []gridColumn
	lines   []int // where each row starts
	empty   []int // the rows of bare separators
}

type gridColumn struct {
	text    strings.Builder
	lengths []uint32
	gaps    int // blank cells
}

// add appends a row. Any cells that it lacks are empty.
func (g *grid) add(cells []string, line int) error {
	if len(g.lines) == table.MaxRows {
		return fmt.Errorf("line %d: the table has more rows than the limit of %d", line, table.MaxRows)
	}
	blanks := 0
	for j := range g.columns {
		c, cell := &g.columns[j], ""
		if j < len(cells) {
			cell = cells[j]
		}
		if len(cell) > spelling.MaxCellBytes {
			return fmt.Errorf("line %d, column %d: the cell is longer than the limit of %d bytes", line, j+1, spelling.MaxCellBytes)
		}
		if cell == "" || cell[0] <= ' ' && isBlank(cell) {
			blanks++
			c.gaps++
		}
		c.text.Grow(len(cell)) // doubles, where append would copy far more often
		c.text.WriteString(cell)
		c.lengths = append(c.lengths, uint32(len(cell)))
	}
	if blanks == len(g.columns) && blanks > 1 {
		g.empty = append(g.empty, len(g.lines))
	}
	g.lines = append(g.lines, line)
	return nil
}

// settleEmptyRows tells rows with every value missing from a spreadsheet's
// spacing, and leaves only the spacing in g.empty. The rows count as data when
// every column has gaps elsewhere too, or when there are several. A run at the
// end is spacing unless the table has as long a run inside it.
func (g *grid) settleEmptyRows() {
	inside := len(g.empty)
	for inside > 0 && g.empty[inside-1] == len(g.lines)-1-(len(g.empty)-inside) {
		inside--
	}
	longest, run := 0, 0
	for i, row := range g.empty[:inside] {
		if run++; i > 0 && row != g.empty[i-1]+1 {
			run = 1
		}
		longest = max(longest, run)
	}
	gapsEverywhere := true
	for j := range g.columns {
		gapsEverywhere = gapsEverywhere && g.columns[j].gaps > len(g.empty)
	}
	if gapsEverywhere || inside >= 3 {
		if g.empty = g.empty[inside:]; len(g.empty) <= longest {
			g.empty = nil
		}
	}
	for _, row := range g.empty {
		g.lines[row] = 0
	}
	g.lines = slices.DeleteFunc(g.lines, func(line int) bool { return line == 0 })
}

// fill puts column j in cells, which has room for its rows.
func (g *grid) fill(j int, cells []string) {
	next := g.walk(j)
	for i := range cells {
		cells[i] = next()
	}
}

// walk returns a function that gives the cells of column j one after another.
func (g *grid) walk(j int) func() string {
	text, lengths, empty := g.columns[j].text.String(), g.columns[j].lengths, g.empty
	row := -1
	return func() (cell string) {
		for {
			row++
			cell, text = text[:lengths[row]], text[lengths[row]:]
			if len(empty) == 0 || empty[0] != row {
				return cell
			}
			empty = empty[1:]
		}
	}
}
