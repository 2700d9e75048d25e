package judge

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Handful is the fewest real people that a label or a bin must hold to be shown.
const Handful = 5

// Bins group a column's values. After the ranges or the common labels come a
// bin for all other labels and one for missing values.
type Bins struct {
	Names   []string
	edges   []float64 // of numbers and dates: where each range but the first starts
	byLabel []int
}

// NewBins makes at most so many ranges or common labels from a real column.
func NewBins(c table.Column, most int) Bins {
	var b Bins
	if c.Kind == table.Category {
		counts, order := c.LabelCounts(), make([]int, len(c.Labels))
		for label := range order {
			order[label] = label
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
		b.byLabel = make([]int, len(order))
		people := c.LabelPeople()
		for _, label := range order {
			if b.byLabel[label] = most; len(b.Names) < most && people[label] >= Handful {
				b.byLabel[label], b.Names = len(b.Names), append(b.Names, c.Labels[label])
			}
		}
		for label, bin := range b.byLabel {
			b.byLabel[label] = min(bin, len(b.Names))
		}
	} else {
		values := slices.DeleteFunc(slices.Clone(table.OncePerSubject(c.Values, c.Subjects)), math.IsNaN)
		slices.Sort(values)
		b.edges = widen(c, edges(c, values, most))
		b.Names = rangeNames(c, b.edges)
	}
	b.Names = append(b.Names, "(other)", "(missing)")
	return b
}

// Of returns the bin of each value.
func (b Bins) Of(values []float64) []uint8 {
	bins := make([]uint8, len(values))
	for i, v := range values {
		switch {
		case math.IsNaN(v):
			bins[i] = uint8(len(b.Names) - 1)
		case b.byLabel != nil:
			bins[i] = uint8(b.byLabel[int(v)])
		default:
			for _, edge := range b.edges {
				if v >= edge {
					bins[i]++
				}
			}
		}
	}
	return bins
}

// People returns how many of a column's subjects each bin holds.
func (b Bins) People(c table.Column) []int32 {
	bins := b.Of(c.Values)
	return c.Subjects.People(len(bins), len(b.Names), func(row int) int { return int(bins[row]) })
}

// widen joins each range that fewer than a handful of subjects hold to its neighbour.
func widen(c table.Column, edges []float64) []float64 {
	for c.Subjects != nil && len(edges) > 0 {
		people := Bins{Names: make([]string, len(edges)+2), edges: edges}.People(c)
		thin := slices.IndexFunc(people[:len(edges)+1], func(n int32) bool { return n < Handful })
		if thin < 0 {
			break
		}
		thin = min(thin, len(edges)-1)
		edges = slices.Delete(edges, thin, thin+1)
	}
	return edges
}

// edges cuts sorted values into ranges of about equal shares, none under a
// handful. An edge is a round number near the quantile, not the quantile itself.
func edges(c table.Column, sorted []float64, most int) (cuts []float64) {
	n, start := len(sorted), 0
	for left := most; left > 1 && n-start >= 2*Handful; left-- {
		size := max((n-start)/left, Handful)
		slack := max(size/4, 1)
		low := sorted[start+max(size-slack, Handful)-1]
		above, _ := slices.BinarySearch(sorted, math.Nextafter(low, math.Inf(1)))
		if n-above < Handful {
			// The top value is common, so cut below it.
			if above, _ = slices.BinarySearch(sorted, low); above-start < Handful {
				break
			}
			low, size, slack = sorted[above-1], 0, 0
		}
		high := sorted[min(max(start+size+slack, above), n-Handful)]
		var cut float64
		if c.Kind == table.Date {
			cut = roundestDate(low, high)
		} else {
			cut = roundestNumber(c, low, high)
		}
		cuts = append(cuts, cut)
		start, _ = slices.BinarySearch(sorted, cut)
	}
	return cuts
}

// roundestNumber returns a number with the fewest digits that is above low, at
// most high, and no more precise than the column.
func roundestNumber(c table.Column, low, high float64) float64 {
	if low < 0 && high >= 0 {
		return 0
	}
	for digits := 1; digits < 17; digits++ {
		for _, v := range []float64{low/2 + high/2, high} {
			if v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64); v > low && v <= high && c.Round(v) == v {
				return v
			}
		}
	}
	return high
}

func roundestDate(low, high float64) float64 {
	t := time.Unix(int64(math.Floor(high)), 0).UTC()
	month := t.Truncate(24*time.Hour).AddDate(0, 0, 1-t.Day())
	for _, start := range []time.Time{month.AddDate(0, 1-int(t.Month()), 0), month, t.Truncate(24 * time.Hour), t.Truncate(time.Hour), t.Truncate(time.Minute)} {
		if v := float64(start.Unix()); v > low {
			return v
		}
	}
	return high
}

// rangeNames leaves the outer ranges open, so that no extreme is named.
func rangeNames(c table.Column, edges []float64) []string {
	if len(edges) == 0 {
		return []string{"any value"}
	}
	whole := c.Kind == table.Number && c.Decimals <= 0
	names := []string{"< " + c.Text(edges[0])}
	for i, to := range edges[1:] {
		switch from := edges[i]; {
		case whole && to-from == 1:
			names = append(names, c.Text(from))
		case c.Kind == table.Date:
			names = append(names, "from "+c.Text(from))
		default:
			names = append(names, c.Text(from)+" to < "+c.Text(to))
		}
	}
	if c.Kind == table.Date {
		names[0] = "before " + c.Text(edges[0])
		return append(names, "from "+c.Text(edges[len(edges)-1]))
	}
	return append(names, "≥ "+c.Text(edges[len(edges)-1]))
}
