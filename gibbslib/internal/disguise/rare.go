package disguise

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// RemoveRareLabels takes the labels that could single out a row out of the
// table. If few rows hold them, those rows get common labels; if many do, that
// would distort the shares, so they are pooled. Either way, what a label
// determines in other columns, as a city does its state, stays determined.
func RemoveRareLabels(columns []table.Column) {
	for j := range columns {
		c := &columns[j]
		if c.Kind != table.Category {
			continue
		}
		counts, who := holders(c), "rows"
		if c.Subjects != nil && !c.IsKey() {
			who = "subjects"
		}
		var rare, common []int // rows
		for row, v := range c.Values {
			if math.IsNaN(v) {
				continue
			}
			if counts[int(v)] < schema.MinLabelRows {
				rare = append(rare, row)
			} else {
				common = append(common, row)
			}
		}
		switch {
		case len(rare) == 0 || len(common) == 0 && !takesWords(c):
			continue
		case takesWords(c) && (len(common) == 0 || areMany(c, rare, common) || isCalendar(c)):
			pool(c, rare, determinedBy(c, columns))
			c.AddNote(fmt.Sprintf("labels held by fewer than three %s were pooled as \"Other\" (%s)", who, countRows(len(rare))))
		default:
			reassign(c, rare, common, columns)
			c.AddNote(fmt.Sprintf("labels held by fewer than three %s were replaced by common ones (%s)", who, countRows(len(rare))))
		}
	}
	for j := range columns {
		if columns[j].Kind == table.Category {
			columns[j].TidyLabels()
		}
	}
}

// IsStranded reports whether a category can only be disguised as an identifier.
// Rare codes give way to common ones, since "Other" is no number. That takes a common one.
func IsStranded(c *table.Column) bool {
	return len(c.Labels) > 0 && c.Look.Type != series.Bool && !takesWords(c) && slices.Max(holders(c)) < schema.MinLabelRows
}

// holders returns how many people hold each label. A key that is a category
// has labels that the user asked to keep, so its rows are counted.
func holders(c *table.Column) []int {
	counts := c.LabelCounts()
	if c.Subjects != nil && (c.Kind != table.Category || !c.IsKey()) {
		for label, people := range c.LabelPeople() {
			counts[label] = int(people)
		}
	}
	return counts
}

// areMany reports whether replacing the rare rows' labels would distort the shares, and a pool of them would hide its members.
func areMany(c *table.Column, rare, common []int) bool {
	people := map[int32]bool{}
	for _, row := range rare {
		people[c.Subjects.Owner(row)] = true
	}
	return len(rare) > max(5, len(common)/20) && len(people) >= schema.MinLabelRows
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}

// takesWords reports whether a word would be in keeping with the column's labels.
func takesWords(c *table.Column) bool {
	return c.Look.Type == series.String && slices.ContainsFunc(c.Labels, func(label string) bool { return !spelling.IsDigits(label) })
}

// isCalendar reports whether the labels are all weekdays or months. A common
// one in place of a rare one would contradict the row's date.
func isCalendar(c *table.Column) bool {
	return !slices.ContainsFunc(c.Labels, func(label string) bool { return !lexicon.CalendarWords[strings.ToLower(label)] })
}

// determinedBy returns the columns that have one value for each label of c.
func determinedBy(c *table.Column, columns []table.Column) (determined []*table.Column) {
	firstRow := make([]int, len(c.Labels))
	for row, v := range slices.Backward(c.Values) {
		if !math.IsNaN(v) {
			firstRow[int(v)] = row
		}
	}
nextColumn:
	for j := range columns {
		other := &columns[j]
		if other == c || other.Kind == table.Identifier {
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

func rowKey(columns []*table.Column, row int) string {
	var key []byte
	for _, c := range columns {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(c.Values[row]))
	}
	return string(key)
}

// pool gives the rare rows one new label for each combination of the determined columns.
func pool(c *table.Column, rare []int, determined []*table.Column) {
	index := spelling.NewLabelIndex(c.Labels)
	pools := map[string]float64{}
	number := 0
	for _, row := range rare {
		key := rowKey(determined, row)
		if _, ok := pools[key]; !ok {
			label := "Other"
			for len(pools) > 0 && label == "Other" || index.Find(label) >= 0 {
				number++
				label = fmt.Sprintf("Other %d", number+1)
			}
			pools[key] = float64(index.Add(label))
		}
		c.Values[row] = pools[key]
	}
	c.Labels = index.Labels
}

// reassign gives the rows of each rare label the label of one common row. That
// row agrees with them in the determined columns, or else lends them those too. A subject
// then has one lender, itself if it can, so that what was fixed stays fixed.
func reassign(c *table.Column, rare, common []int, columns []table.Column) {
	determined := determinedBy(c, columns)
	alike, lenders := map[string][]int{}, map[int32]int{}
	for _, row := range common {
		key := rowKey(determined, row)
		alike[key] = append(alike[key], row)
		if c.Subjects != nil {
			lenders[c.Subjects.Of[row]] = row
		}
	}
	random := rand.New(rand.NewPCG(uint64(len(rare)), uint64(len(common))))
	donors := map[float64]int{}
	for _, row := range rare {
		donor, ok := donors[c.Values[row]]
		candidates := alike[rowKey(determined, row)]
		lent := candidates == nil
		if lender, has := lenders[c.Subjects.Owner(row)]; has && lent {
			donor = lender
		} else if !ok {
			if lent {
				candidates = common
			}
			donor = mostAlike(row, candidates, columns, random)
			donors[c.Values[row]] = donor
		}
		if lent {
			lenders[c.Subjects.Owner(row)] = donor
		}
		c.Values[row] = c.Values[donor]
		for _, other := range determined {
			other.Values[row] = other.Values[donor]
		}
	}
}

// mostAlike returns, of some random candidates, the one that shares most labels with
// a row. Any other could bring together two labels that never meet.
func mostAlike(row int, candidates []int, columns []table.Column, random *rand.Rand) (best int) {
	const tries = 200
	most := -1
	for range tries {
		other, shared := candidates[random.IntN(len(candidates))], 0
		for j := range columns {
			if c := &columns[j]; c.Kind == table.Category && c.Values[row] == c.Values[other] {
				shared++
			}
		}
		if shared > most {
			best, most = other, shared
		}
	}
	return best
}
