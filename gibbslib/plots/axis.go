package plots

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// axis is one direction of a panel. It runs backwards if min exceeds max.
type axis struct {
	label    string
	min, max float64
	names    []string // of the categories at 0, 1, 2...; nil for numbers
	whole    bool     // tick whole numbers only
	percent  bool     // write 0.25 as 25%
	bare     bool     // keep the grid lines, but write nothing
	hidden   bool     // no ticks and no grid lines
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// extent returns the least and greatest finite value; lo > hi if there is none.
func extent(values ...[]float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, slice := range values {
		for _, v := range slice {
			if finite(v) {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
	}
	return lo, hi
}

// spanning returns an axis that holds all finite values, with a margin.
func spanning(label string, values ...[]float64) axis {
	lo, hi := extent(values...)
	if lo > hi {
		lo, hi = 0, 1
	}
	const limit = math.MaxFloat64 / 4 // so that the axis's length is finite
	lo, hi = min(max(lo, -limit), limit), max(min(hi, limit), -limit)
	margin := (hi - lo) * 0.05
	if size := math.Abs(lo); margin <= max(size*1e-15, 1e-300) {
		margin = max(size*0.05, 0.5)
	}
	return axis{label: label, min: lo - margin, max: hi + margin}
}

// fromZero returns an axis for the heights of bars.
func fromZero(label string, heights ...[]float64) axis {
	a := spanning(label, append([][]float64{{0}}, heights...)...)
	if lo, _ := extent(heights...); lo >= 0 {
		a.min = 0
	}
	return a
}

// categories returns an axis with names[i] at i.
func categories(label string, names []string) axis {
	return axis{label: label, min: -0.5, max: float64(len(names)) - 0.5, names: slices.Clone(names)}
}

// reversed returns the axis running the other way, as a list reads downwards.
func (a axis) reversed() axis {
	a.min, a.max = a.max, a.min
	return a
}

// share returns how far along the axis v lies, from 0 to 1.
func (a axis) share(v float64) float64 { return (v - a.min) / (a.max - a.min) }

// ticks returns the marks of an axis of a given length, with labels that fit.
// The names of categories are left for the caller to turn if they are too wide.
func (a axis) ticks(length vg.Length, horizontal bool) []plot.Tick {
	if a.hidden {
		return nil
	}
	if a.names != nil {
		return a.nameTicks(length)
	}
	span := math.Abs(a.max - a.min)
	most := min(max(float64(length)/55, 4), 10)
	var ticks []plot.Tick
	for step := roundStep(span / most); ; step = roundStep(step * 1.5) {
		if a.whole {
			step = max(step, 1)
		}
		ticks = a.numberTicks(step)
		need := vg.Length(tickSize)
		if horizontal {
			need = widest(ticks)
		}
		if len(ticks) <= 1 || need+6 <= length*vg.Length(step/span) {
			return ticks
		}
	}
}

func (a axis) nameTicks(length vg.Length) []plot.Tick {
	const room = 170
	every := int(math.Ceil(float64(len(a.names)) * tickSize / float64(length)))
	var ticks []plot.Tick
	for i := 0; i < len(a.names); i += every {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fitted(a.names[i], tickSize, room)})
	}
	return ticks
}

func (a axis) numberTicks(step float64) []plot.Tick {
	lo, hi := min(a.min, a.max), max(a.min, a.max)
	var ticks []plot.Tick
	for i := range int((hi-lo)/step) + 2 {
		v := (math.Ceil(lo/step-1e-9) + float64(i)) * step
		if v <= hi+step*1e-9 {
			ticks = append(ticks, plot.Tick{Value: v, Label: a.format(v, step)})
		}
	}
	return ticks
}

// format writes a multiple of step with just the digits that step needs.
func (a axis) format(v, step float64) string {
	unit, size := "", max(math.Abs(a.min), math.Abs(a.max))
	switch {
	case a.percent:
		v, step, unit = v*100, step*100, "%"
	case v == 0 && (step >= 1 || size < 1e-4):
		return "0"
	case size >= 1e10 || size < 1e-4:
		return strconv.FormatFloat(v, 'g', min(int(math.Log10(size/step))+2, 17), 64)
	case size >= 1e6 && step >= 1e5:
		v, step, unit = v/1e6, step/1e6, "M"
	case size >= 1e4 && step >= 1e3:
		v, step, unit = v/1e3, step/1e3, "k"
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	return strconv.FormatFloat(v, 'f', decimals, 64) + unit
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least v.
func roundStep(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, factor := range []float64{1, 2, 5} {
		if v <= factor*power*(1+1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

func widest(ticks []plot.Tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, textWidth(tick.Label, tickSize))
	}
	return width
}
