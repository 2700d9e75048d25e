package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// labelIndex finds labels however they are spelled: accents composed or not,
// TRUE for true, and 7.0 for 007 where that leaves no doubt.
type labelIndex struct {
	labels  []string
	byText  map[string]int
	byValue map[float64]int // -1 where two labels have the same value
}

func newLabelIndex(labels []string) *labelIndex {
	index := &labelIndex{labels: slices.Clone(labels), byText: map[string]int{}, byValue: map[float64]int{}}
	for i, label := range labels {
		index.byText[norm.NFC.String(label)] = i
		if v, ok := labelValue(label); ok {
			if _, taken := index.byValue[v]; taken {
				i = -1
			}
			index.byValue[v] = i
		}
	}
	return index
}

func labelValue(label string) (float64, bool) {
	var n numeral
	switch {
	case strings.EqualFold(label, "true"):
		return 1, true
	case strings.EqualFold(label, "false"):
		return 0, true
	}
	ok := n.scanPlain(label, false) && math.Abs(n.value) < exactBelow
	return n.value, ok
}

// find returns the index of a label, or -1.
func (x *labelIndex) find(text string) int {
	if i, ok := x.byText[norm.NFC.String(text)]; ok {
		return i
	}
	if v, ok := labelValue(text); ok {
		if i, ok := x.byValue[v]; ok {
			return i
		}
	}
	return -1
}

// add is find that appends a label it does not have.
func (x *labelIndex) add(text string) int {
	i := x.find(text)
	if i < 0 {
		i = len(x.labels)
		x.labels, x.byText[norm.NFC.String(text)] = append(x.labels, text), i
	}
	return i
}

// encode returns the distinct cells in order of appearance, and every cell as
// an index into them. They are copies, which do not keep the file's text alive.
func encode(cells []string) (labels []string, values []float64) {
	index := map[string]int{}
	values = make([]float64, len(cells))
	for row, cell := range cells {
		if cell == "" {
			values[row] = math.NaN()
			continue
		}
		i, ok := index[cell]
		if !ok {
			composed := norm.NFC.String(cell)
			if i, ok = index[composed]; !ok {
				i, labels = len(labels), append(labels, strings.Clone(cell))
			}
			index[cell], index[composed] = i, i
		}
		values[row] = float64(i)
	}
	return labels, values
}

// asLabels encodes a column of numbers as the labels that a style spells them with.
func (d *Decoded) asLabels(style NumberStyle) (labels []string, values []float64) {
	cells := d.Cells
	if cells == nil {
		cells = make([]string, len(d.Values))
		for i, v := range d.Values {
			if !math.IsNaN(v) {
				cells[i] = string(style.append(nil, v, maxDecimals))
			}
		}
	}
	return encode(cells)
}

// tidyLabels drops the labels that no row holds and sorts the rest, numbers by value.
func (c *Column) tidyLabels() {
	type entry struct {
		label  string
		number float64
		old    int
	}
	var entries []entry
	for i, count := range c.labelCounts() {
		if count > 0 {
			number := math.Inf(1)
			if label := c.Labels[i]; isDigit(label[len(label)-1]) {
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

func (c *Column) labelCounts() []int {
	counts := make([]int, len(c.Labels))
	for _, v := range c.Values {
		if !math.IsNaN(v) {
			counts[int(v)]++
		}
	}
	return counts
}
