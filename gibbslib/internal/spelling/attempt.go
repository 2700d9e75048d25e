package spelling

import (
	"fmt"
	"math"
	"slices"
)

// attempt is the outcome of reading every cell of a column in one way.
type attempt struct {
	values              []float64
	missing             Tally
	good, bad, firstBad int
	abandoned           bool
}

func try(cells []string, read func(string) (float64, bool)) attempt {
	a := attempt{missing: Tally{}}
	var strays []string
	for i, cell := range cells {
		stray := slices.Contains(strays, cell)
		if !stray && cell != "" {
			if v, ok := read(cell); ok {
				if a.values == nil {
					a.values = slices.Repeat([]float64{math.NaN()}, len(cells))
				}
				a.values[i] = v
				a.good++
				continue
			}
		}
		if !stray && IsPlaceholder(cell) {
			a.missing[cell]++
			continue
		}
		if a.bad++; a.bad == 1 {
			a.firstBad = i
		}
		if !stray {
			strays = append(strays, cell)
		}
		if a.abandoned = len(strays) > 10 || a.bad > 1+len(cells)/5; a.abandoned {
			break
		}
	}
	return a
}

func (a *attempt) complete() bool { return a.good > 0 && a.bad == 0 }

// nearlyComplete reports whether a few cells spoil too many values to be labels.
func (a *attempt) nearlyComplete() bool {
	if a.abandoned || a.bad == 0 || a.good < 4*a.bad {
		return false
	}
	distinct := map[float64]bool{}
	for _, v := range a.values {
		if !math.IsNaN(v) {
			if distinct[v] = true; len(distinct) > min(Evidence, a.good*3/4) {
				return true
			}
		}
	}
	return false
}

func (a *attempt) failure(name string, cells []string, what string) error {
	return &CellError{Row: a.firstBad, Column: name, Err: fmt.Errorf("%s is not a %s: %w", Quote(cells[a.firstBad]), what, ErrMixedColumn)}
}

// differs returns the first row that two complete attempts read differently, or -1.
func (a *attempt) differs(b attempt) int {
	for i, v := range a.values {
		if v != b.values[i] && !math.IsNaN(v) {
			return i
		}
	}
	return -1
}

// present copies the cells that were read, and leaves the others empty.
func (a *attempt) present(cells []string) []string {
	kept := make([]string, len(cells))
	for i, v := range a.values {
		if !math.IsNaN(v) {
			kept[i] = cells[i]
		}
	}
	return kept
}

func better(a, b attempt) bool { return a.complete() && !b.complete() || a.good > b.good }
