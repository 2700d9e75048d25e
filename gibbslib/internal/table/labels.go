package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// TidyLabels drops the labels that no row holds and sorts the rest, numbers by value.
func (c *Column) TidyLabels() {
	type entry struct {
		label  string
		number float64
		old    int
	}
	var entries []entry
	for i, count := range c.LabelCounts() {
		if count > 0 {
			number := math.Inf(1)
			if label := c.Labels[i]; spelling.IsDigit(label[len(label)-1]) {
				if v, err := strconv.ParseFloat(label, 64); err == nil {
					number = v
				}
			}
			entries = append(entries, entry{c.Labels[i], number, i})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.label, b.label))
	})
	moved := make([]float64, len(c.Labels))
	c.Labels = make([]string, len(entries))
	for i, e := range entries {
		c.Labels[i], moved[e.old] = e.label, float64(i)
	}
	for row, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[row] = moved[int(v)]
		}
	}
}

// LabelCounts returns how many rows hold each label.
func (c *Column) LabelCounts() []int {
	counts := make([]int, len(c.Labels))
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	return counts
}
