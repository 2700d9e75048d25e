package spelling

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// LabelIndex finds labels however they are spelled: accents composed or not,
// TRUE for true, and 7.0 for 007 where that leaves no doubt.
type LabelIndex struct {
	Labels  []string
	byText  map[string]int
	byValue map[float64]int // -1 where two labels have the same value
}

// NewLabelIndex indexes a copy of the labels.
func NewLabelIndex(labels []string) *LabelIndex {
	index := &LabelIndex{Labels: slices.Clone(labels), byText: map[string]int{}, byValue: map[float64]int{}}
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
	ok := n.scanPlain(label, false) && math.Abs(n.value) < ExactBelow
	return n.value, ok
}

// Find returns the index of a label, or -1.
func (x *LabelIndex) Find(text string) int {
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

// Add is Find that appends a label it does not have.
func (x *LabelIndex) Add(text string) int {
	i := x.Find(text)
	if i < 0 {
		i = len(x.Labels)
		x.Labels, x.byText[norm.NFC.String(text)] = append(x.Labels, text), i
	}
	return i
}

// Encode returns the distinct cells in order of appearance, and every cell as
// an index into them. They are copies, which do not keep the file's text alive.
func Encode(cells []string) (labels []string, values []float64) {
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

// AsLabels encodes a column of numbers as the labels that a style spells them with.
func (d *Decoded) AsLabels(style NumberStyle) (labels []string, values []float64) {
	cells := d.Cells
	if cells == nil {
		cells = make([]string, len(d.Values))
		for i, v := range d.Values {
			if !math.IsNaN(v) {
				cells[i] = string(style.Append(nil, v, MaxDecimals))
			}
		}
	}
	return Encode(cells)
}
