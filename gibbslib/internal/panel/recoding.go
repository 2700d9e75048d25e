package panel

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Recoding is the two tables, and the way from one row's context to the next.
// Both tables begin with the panel's own columns, so those keep their places.
type Recoding struct {
	*Shape
	// Heads has a row for each subject. Its changing columns are blank, and its last is the number of rows.
	Heads []table.Column
	// Rows has the rows to learn from, subject after subject, with their context.
	Rows []table.Column
	// Summaries are the fixed columns that are worked out from a subject's rows.
	Summaries []Summary

	own                    []table.Column
	position, left, length int
	unique                 [][]int // sets of columns in which no subject has the same values twice
	memories               []memory
	clock                  clock
	topic                  topic
	topicMemories          []memory // of the topic's numbers
	topicCells             int      // how many columns those have, which are the last
}

// Recode takes a table that has subjects.
func Recode(columns []table.Column) *Recoding {
	r := &Recoding{Shape: ShapeOf(columns), own: columns, Rows: slices.Clone(columns)}
	for j := range columns {
		switch c := &r.Rows[j]; {
		case r.isNested(columns, j):
			*c = r.runsOf(c)
		case c.Kind == table.Identifier:
			c.Values = presenceOf(c.Values)
		}
		if r.IsFixed(j) {
			r.Rows[j].Role = table.Given
		}
	}
	r.findHeads()
	r.findSummaries()
	count := func(name string, role table.Role) int {
		return r.add(table.Column{Name: name, Kind: table.Number}, role, None)
	}
	r.position, r.left = count("the number of earlier rows", table.Position), count("the number of later rows", table.Count)
	r.length, r.clock = count("the number of rows", table.Level), r.newClock()
	if r.topic = r.findTopic(); r.topic.column != None {
		r.addTopic()
	}
	for j := range columns {
		if !r.IsFixed(j) && r.Rows[j].Kind != table.Identifier && !slices.Contains(r.topic.numbers, j) {
			r.memories = append(r.memories, r.remember(j, nil))
		}
	}
	before := len(r.Rows)
	for _, j := range r.topic.numbers {
		r.topicMemories = append(r.topicMemories, r.remember(j, &columns[r.topic.column]))
	}
	r.topicCells = len(r.Rows) - before
	r.fillRows()
	r.findUnique()
	return r
}

// add appends a column of context to the table of rows, and returns its place.
func (r *Recoding) add(c table.Column, role table.Role, of int) int {
	c.Context = table.Context{Role: role, Of: of}
	r.Rows = append(r.Rows, c)
	return len(r.Rows) - 1
}

// runsOf recodes a nested identifier as whether each row goes on with the one before.
func (r *Recoding) runsOf(c *table.Column) table.Column {
	runs := table.Column{Name: "the change of " + c.Name, Kind: table.Category, Labels: []string{"yes", "no"}, Values: presenceOf(c.Values)}
	for _, rows := range r.Histories {
		for n, i := range rows[1:] {
			runs.Values[i] += indicator(c.Values[i] == c.Values[rows[n]])
		}
	}
	return runs
}

// presenceOf returns 0 for each value, and a gap for each gap.
func presenceOf(values []float64) []float64 {
	presence := make([]float64, len(values))
	for i, v := range values {
		presence[i] = 0 * v
	}
	return presence
}

func (r *Recoding) findHeads() {
	lengths := table.Column{Name: "the number of rows", Kind: table.Number, Context: table.Context{Role: table.Count}}
	for _, rows := range r.Histories {
		lengths.Values = append(lengths.Values, float64(len(rows)))
	}
	blank := slices.Repeat([]float64{math.NaN()}, len(lengths.Values))
	for j, c := range r.Rows {
		head := c
		head.Subjects, head.Context, head.Values = nil, table.Context{Role: table.Hint, Of: None}, blank
		if r.IsFixed(j) {
			head.Context, head.Values = table.Context{}, OwnValues(&c, r.Histories)
		}
		r.Heads = append(r.Heads, head)
	}
	r.Heads = append(r.Heads, lengths)
}

// fillRows walks through each subject's rows as sampling will. No subject gives more rows
// than a crowd of them do, or the longest would be most of what is learned.
func (r *Recoding) fillRows() {
	const fewest = 20 // that a subject may always give
	lengths := slices.Sorted(slices.Values(r.Heads[len(r.own)].Values))
	most := max(int(lengths[max(len(lengths)-population.Crowd, 0)]), fewest)
	values, row, kept := make([][]float64, len(r.Rows)), make([]float64, len(r.Rows)), 0
	for _, length := range lengths {
		kept += min(int(length), most)
	}
	for j := range values {
		values[j] = make([]float64, 0, kept)
	}
	owners := make([]int, 0, kept)
	for subject, rows := range r.Histories {
		learned, last := rows, len(rows)-1
		if len(rows) > most {
			learned = slices.Concat(rows[:1], random.Thin(rows[1:last], most-2), rows[last:])
		}
		for j := range r.own {
			row[j] = r.Rows[j].Values[rows[0]]
		}
		walk := r.Begin(row, len(rows))
		for _, i := range rows {
			for j := range r.Rows {
				if j < len(r.own) || !r.Rows[j].Supplied() {
					row[j] = r.Rows[j].Values[i]
				}
			}
			astray := r.Clock != None && row[r.Clock] > r.clock.latest && i != rows[0] // its step would stretch everyone's
			if i == learned[0] && !astray {
				for j, v := range row {
					values[j] = append(values[j], v)
				}
				owners = append(owners, subject)
			}
			if i == learned[0] {
				learned = learned[1:]
			}
			walk.Advance()
		}
	}
	subjects := table.NewSubjects(owners, r.own[0].Subjects.By)
	for j := range r.Rows {
		r.Rows[j].Values, r.Rows[j].Subjects = values[j], subjects
	}
}

// findUnique lists the columns that never repeat within a subject, or within one of its times.
// A clock that never repeats has a rule of its own.
func (r *Recoding) findUnique() {
	for j := range r.own {
		switch {
		case r.IsFixed(j) || j == r.Clock || r.own[j].Kind == table.Identifier:
		case r.NeverRepeats(r.own, j):
			r.unique = append(r.unique, []int{j})
		case r.Clock != None && r.NeverRepeats(r.own, r.Clock, j):
			r.unique = append(r.unique, []int{r.Clock, j})
		}
	}
}

// Number gives a subject's finished rows, which lie one after another, their identifiers'
// numbers. runs counts those that the nested ones have taken, by column.
func (r *Recoding) Number(rows []float64, subject int64, runs []int64) {
	for j := range r.own {
		for at := j; at < len(rows) && r.own[j].StandIn.Numbered; at += len(r.own) {
			switch {
			case math.IsNaN(rows[at]):
			case !r.isNested(r.own, j):
				rows[at] = float64(subject)
			case rows[at] == 0 || at == j:
				rows[at] = float64(runs[j])
				runs[j]++
			default:
				rows[at] = float64(runs[j] - 1)
			}
		}
	}
}

// AppendSome appends those of a subject's rows that pass, before they are numbered. A
// run of a nested identifier still begins with the first of its rows that does.
func (r *Recoding) AppendSome(dst, rows []float64, passes func(row []float64) bool) []float64 {
	begun := make([]bool, len(r.own)) // by column: the run has a row in dst
	for row := range slices.Chunk(rows, len(r.own)) {
		kept := passes(row)
		if kept {
			dst = append(dst, row...)
		}
		for j, v := range row {
			if !r.isNested(r.own, j) || math.IsNaN(v) {
				continue
			}
			if begun[j] = begun[j] && v == 1; kept {
				dst[len(dst)-len(row)+j], begun[j] = indicator(begun[j]), true
			}
		}
	}
	return dst
}
