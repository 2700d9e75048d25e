package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Tables draws the figures of tables whose Format is known, so that columns
// are of the kinds that it settled and dates are read in its order:
//
//	plots.Tables{Format: format}.Pair(real, generated)
type Tables struct {
	Format gibbslib.Format // from ReadCSV, of the real table
}

// variable is one column of several tables, placed on a common axis.
type variable struct {
	axis   axis
	bins   bins
	slots  bool        // each bin holds one value
	places [][]float64 // by table and row; categories and missing values are spread out
}

// jitter is the share of its slot over which a category's points spread.
const jitter = 0.7

// variables converts the named columns of the frames, or all of the first's.
// Identifiers have no distribution to show, so only their names are returned.
func variables(frames []dataframe.DataFrame, names []string, format gibbslib.Format) (vars []variable, identifiers []string, err error) {
	tables, err := aligned(frames, names, format)
	if err != nil {
		return nil, nil, err
	}
	// Rows are drawn in random order, or a sorted table would cover the other in places.
	orders := make([][]int, len(frames))
	for t, df := range frames {
		orders[t] = rand.New(rand.NewPCG(0, uint64(min(t, 1)))).Perm(df.Nrow())
	}
	for j, column := range tables[0] {
		if column.Kind == table.Identifier {
			identifiers = append(identifiers, column.Name)
			continue
		}
		var v variable
		for t, order := range orders {
			places := make([]float64, len(order))
			for i, row := range order {
				places[i] = tables[t][j].Values[row]
			}
			v.places = append(v.places, places)
		}
		if lo, hi := extent(v.places...); column.Kind != table.Category && lo >= hi {
			// A constant or empty column reads best as a category.
			if lo == hi {
				column.Labels = []string{column.Text(lo)}
				v.place(0, func(value, _ float64) float64 { return value - lo })
			}
			column.Kind = table.Category
		}
		if column.Kind == table.Category {
			v.placeCategories(column, min(max(52/len(tables[0]), 8), 20), uint64(j)) // as many as a panel has room for
		} else {
			v.placeNumbers(column, uint64(j))
		}
		vars = append(vars, v)
	}
	if len(vars) == 0 {
		return nil, nil, errors.New("every column is an identifier or free text, so there is nothing to draw")
	}
	return vars, identifiers, nil
}

func aligned(frames []dataframe.DataFrame, names []string, format gibbslib.Format) ([][]table.Column, error) {
	frames = slices.Clone(frames)
	for i, df := range frames {
		which := "the generated table"
		if i == 0 {
			which = "the real table"
		}
		if df.Err != nil {
			return nil, fmt.Errorf("%s: %w", which, df.Err)
		}
		if df.Nrow() == 0 {
			return nil, fmt.Errorf("%s has no rows", which)
		}
		if len(names) == 0 {
			names = df.Names()
		}
		for j, name := range names {
			if !slices.Contains(df.Names(), name) {
				return nil, fmt.Errorf("%s has no column %q", which, name)
			}
			if slices.Contains(names[:j], name) {
				return nil, fmt.Errorf("column %q is named twice", name)
			}
		}
		if !slices.Equal(names, df.Names()) {
			frames[i] = df.Select(names)
		}
	}
	// Dates that can be read either way round are shown as written, not guessed at.
	opts := frame.Options{Format: format, Kinds: map[string]table.Kind{}, Subject: subject.Choice{None: true}}
	for {
		tables, err := frame.Align(frames, opts)
		var cell *spelling.CellError
		if !errors.Is(err, spelling.ErrDateOrder) || !errors.As(err, &cell) || opts.Kinds[cell.Column] == table.Category {
			return tables, err
		}
		opts.Kinds[cell.Column] = table.Category
	}
}

// place replaces each value by its place on the axis, given a random offset
// between ±jitter/2. A generated row has the same offset in every table, so
// that it stands still in an animation until its value changes.
func (v *variable) place(seed uint64, at func(value, offset float64) float64) {
	for t, values := range v.places {
		random := rand.New(rand.NewPCG(seed+1, uint64(min(t, 1))))
		for i, value := range values {
			values[i] = at(value, jitter*(random.Float64()-0.5))
		}
	}
}

// placeCategories names the commonest labels, in alphabetical order, and pools the rest.
func (v *variable) placeCategories(column table.Column, room int, seed uint64) {
	counts, missing := make([]int, len(column.Labels)), false
	for _, values := range v.places {
		for _, value := range values {
			if finite(value) {
				counts[int(value)]++
			} else {
				missing = true
			}
		}
	}
	var codes []int
	for code, count := range counts {
		if count > 0 {
			codes = append(codes, code)
		}
	}
	slices.SortStableFunc(codes, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	pooled := 0
	if missing {
		room--
	}
	if len(codes) > room {
		codes, pooled = codes[:room-1], len(codes)-(room-1)
	}
	slices.SortFunc(codes, func(a, b int) int { return cmp.Compare(column.Labels[a], column.Labels[b]) })

	var names []string
	slots := slices.Repeat([]float64{float64(len(codes))}, len(counts))
	for slot, code := range codes {
		slots[code], names = float64(slot), append(names, column.Labels[code])
	}
	if pooled > 0 {
		names = append(names, fmt.Sprintf("(%d others)", pooled))
	}
	if missing {
		names = append(names, "(missing)")
	}
	v.axis, v.bins, v.slots = categories(column.Name, names), bins{-0.5, 1, len(names)}, true
	v.place(seed, func(value, offset float64) float64 {
		if !finite(value) {
			return float64(len(names)-1) + offset
		}
		return slots[int(value)] + offset
	})
}

// placeNumbers gives missing values a strip of their own below the least number.
func (v *variable) placeNumbers(column table.Column, seed uint64) {
	if column.Kind == table.Date {
		offset := float64(column.Look.Date.Offset)
		v.place(0, func(seconds, _ float64) float64 { return (seconds + offset) / secondsADay })
	}
	lo, hi := extent(v.places...)
	a := spanning(column.Name, v.places...)
	a.whole, a.dates = allWhole(v.places...), column.Kind == table.Date
	v.bins = binsOver(a, 24, v.places...)
	if a.whole && hi-lo < 16 && math.Abs(lo) < 1e12 { // so few values would hide each other
		a.min, a.max, v.slots = lo-0.5, hi+0.5, true
		v.bins = bins{lo - 0.5, 1, int(hi-lo) + 1}
	}
	a.min, a.max = min(a.min, v.bins.edge(0)), max(a.max, v.bins.edge(v.bins.count))
	var strip, stripWidth float64
	if slices.ContainsFunc(slices.Concat(v.places...), func(value float64) bool { return !finite(value) }) {
		// The strip is one more bin of the histogram.
		span := a.max - a.min
		extra := math.Ceil(0.12 * span / v.bins.width)
		v.bins = bins{v.bins.start - extra*v.bins.width, v.bins.width, v.bins.count + int(extra)}
		strip, stripWidth = v.bins.start+v.bins.width/2, v.bins.width
		a.missing = &missingStrip{at: strip, numbersFrom: a.min}
		a.min = min(v.bins.start, strip-0.09*span)
	}
	v.axis = a
	v.place(seed, func(value, offset float64) float64 {
		if !finite(value) {
			return strip + offset*stripWidth
		}
		if v.slots {
			return value + offset
		}
		return value
	})
}
