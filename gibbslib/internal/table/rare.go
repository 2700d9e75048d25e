package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gota/gota/series"
)

// minLabelRows is how many rows must hold a label for it to be kept.
const minLabelRows = 3

// removeRareLabels takes the labels that could single out a row out of the
// table. If few rows hold them, those rows get common labels; if many do, that
// would distort the shares, so they are pooled. Either way, what a label
// determines in other columns, as a city does its state, stays determined.
func removeRareLabels(columns []Column) {
	for j := range columns {
		c := &columns[j]
		if c.Kind != Category {
			continue
		}
		counts := c.labelCounts()
		var rare, common []int // rows
		for row, v := range c.Values {
			if math.IsNaN(v) {
				continue
			}
			if counts[int(v)] < minLabelRows {
				rare = append(rare, row)
			} else {
				common = append(common, row)
			}
		}
		switch {
		case len(rare) == 0 || len(common) == 0 && !c.takesWords():
			continue
		case c.takesWords() && (len(common) == 0 || len(rare) > max(5, len(common)/20) || c.isCalendar()):
			c.pool(rare, determinedBy(c, columns))
			c.addNote(fmt.Sprintf("labels held by fewer than three rows were pooled as \"Other\" (%s)", countRows(len(rare))))
		default:
			c.reassign(rare, common, determinedBy(c, columns))
			c.addNote(fmt.Sprintf("labels held by fewer than three rows were replaced by common ones (%s)", countRows(len(rare))))
		}
	}
	for j := range columns {
		if columns[j].Kind == Category {
			columns[j].tidyLabels()
		}
	}
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}

// takesWords reports whether a word would be in keeping with the column's labels.
func (c *Column) takesWords() bool {
	return c.Look.Type == series.String && slices.ContainsFunc(c.Labels, func(label string) bool { return !isDigits(label) })
}

// isCalendar reports whether the labels are all weekdays or months. A common
// one in place of a rare one would contradict the row's date.
func (c *Column) isCalendar() bool {
	return !slices.ContainsFunc(c.Labels, func(label string) bool { return !calendarWords[strings.ToLower(label)] })
}

// determinedBy returns the columns that have one value for each label of c.
func determinedBy(c *Column, columns []Column) (determined []*Column) {
	firstRow := make([]int, len(c.Labels))
	for row, v := range slices.Backward(c.Values) {
		if !math.IsNaN(v) {
			firstRow[int(v)] = row
		}
	}
nextColumn:
	for j := range columns {
		other := &columns[j]
		if other == c || other.Kind == Identifier {
			continue
		}
		for row, v := range c.Values {
			if math.IsNaN(v) {
				continue
			}
			if a, b := other.Values[row], other.Values[firstRow[int(v)]]; a != b && (!math.IsNaN(a) || !math.IsNaN(b)) {
				continue nextColumn
			}
		}
		determined = append(determined, other)
	}
	return determined
}

func rowKey(columns []*Column, row int) string {
	var key []byte
	for _, c := range columns {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(c.Values[row]))
	}
	return string(key)
}

// pool gives the rare rows one new label for each combination of the determined columns.
func (c *Column) pool(rare []int, determined []*Column) {
	index := newLabelIndex(c.Labels)
	pools := map[string]float64{}
	number := 0
	for _, row := range rare {
		key := rowKey(determined, row)
		if _, ok := pools[key]; !ok {
			label := "Other"
			for len(pools) > 0 && label == "Other" || index.find(label) >= 0 {
				number++
				label = fmt.Sprintf("Other %d", number+1)
			}
			pools[key] = float64(index.add(label))
		}
		c.Values[row] = pools[key]
	}
	c.Labels = index.labels
}

// reassign gives the rows of each rare label the label of one common row. That
// row agrees with them in the determined columns, or else lends them those too.
func (c *Column) reassign(rare, common []int, determined []*Column) {
	alike := map[string][]int{}
	for _, row := range common {
		key := rowKey(determined, row)
		alike[key] = append(alike[key], row)
	}
	random := rand.New(rand.NewPCG(uint64(len(rare)), uint64(len(common))))
	donors := map[float64]int{}
	for _, row := range rare {
		donor, ok := donors[c.Values[row]]
		if !ok {
			candidates := alike[rowKey(determined, row)]
			if candidates == nil {
				candidates = common
			}
			donor = candidates[random.IntN(len(candidates))]
			donors[c.Values[row]] = donor
		}
		c.Values[row] = c.Values[donor]
		for _, other := range determined {
			other.Values[row] = other.Values[donor]
		}
	}
}
