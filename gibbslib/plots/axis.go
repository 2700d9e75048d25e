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
	dates    bool     // values are days since 1970
	missing  *missingStrip
}

// nameRoom is the widest that a tick's label may be.
const nameRoom = 170

// missingStrip is the place of missing values, at the low end of an axis.
type missingStrip struct{ at, numbersFrom float64 }

// finite reports whether v can be drawn. The very largest numbers count as
// infinite, so that no sum or difference of places overflows.
func finite(v float64) bool { return math.Abs(v) <= 1e300 }

func anyFinite(values []float64) bool { return slices.ContainsFunc(values, finite) }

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

// ticks returns the marks of an axis of a given length. Where few
// enough would not do, they stay crowded, and the caller turns their labels.
func (a axis) ticks(length vg.Length, horizontal bool) []plot.Tick {
	if a.hidden {
		return nil
	}
	if a.names != nil {
		return a.nameTicks(length)
	}
	if a.missing != nil {
		return a.missingTicks(length, horizontal)
	}
	if a.dates {
		return a.dateTicks(length)
	}
	// From fine steps to coarse: stop at one that is airy, or before ticks run short.
	span := math.Abs(a.max - a.min)
	airy := span / min(max(float64(length)/55, 4), 10)
	var ticks []plot.Tick
	for step := roundStep(airy / 4); ; step = roundStep(step * 1.5) {
		if a.whole {
			step = max(step, 1)
		}
		next := a.numberTicks(step)
		if ticks != nil && (len(next) < 2 || len(next) < 3 && !a.crowded(ticks, length, horizontal)) {
			return ticks
		}
		if ticks = next; len(ticks) < 2 || step >= airy && !a.crowded(ticks, length, horizontal) {
			return ticks
		}
	}
}

// crowded reports whether any two labels would touch.
func (a axis) crowded(ticks []plot.Tick, length vg.Length, horizontal bool) bool {
	for i := 1; i < len(ticks); i++ {
		need := vg.Length(tickSize + 2)
		if horizontal {
			need = (textWidth(ticks[i-1].Label, tickSize)+textWidth(ticks[i].Label, tickSize))/2 + 5
		}
		if length*vg.Length(math.Abs(a.share(ticks[i].Value)-a.share(ticks[i-1].Value))) < need {
			return true
		}
	}
	return false
}

func (a axis) nameTicks(length vg.Length) []plot.Tick {
	every := int(math.Ceil(float64(len(a.names)) * tickSize / float64(length)))
	var ticks []plot.Tick
	for i := 0; i < len(a.names); i += every {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fitted(a.names[i], tickSize, nameRoom)})
	}
	return ticks
}

func (a axis) missingTicks(length vg.Length, horizontal bool) []plot.Tick {
	numbers := a
	numbers.min, numbers.missing = a.missing.numbersFrom, nil
	ticks := append([]plot.Tick{{Value: a.missing.at, Label: "NA"}}, numbers.ticks(length*vg.Length(1-a.share(numbers.min)), horizontal)...)
	if len(ticks) > 2 && a.crowded(ticks[:2], length, horizontal && len(ticks) > 3 && !a.dates) {
		return slices.Delete(ticks, 1, 2)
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
