package spelling

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"time"
)

// Precision is the grid on which a column's values lie.
type Precision struct {
	Decimals int // -2 means whole hundreds
	Digits   int // significant digits; 0 means any number

	// Odd has, in order, the few values with far more decimals than the rest,
	// such as 9.566666667 among 9.4 and 10.2. They stay as they are.
	Odd []float64

	// Dates lie Phase seconds past a multiple of Step, or on the first of a month.
	Step, Phase int
	Monthly     bool
}

// Evidence is how many values must share a coarse precision before it is
// taken for a habit of the column, and not for chance.
const Evidence = 20

// Validate checks a Precision from an untrusted source.
func (p *Precision) Validate() error {
	if p.Decimals < -MaxDecimals || p.Decimals > MaxDecimals || p.Digits < 0 || p.Digits > 17 || p.Step < 0 || p.Phase < 0 || p.Phase > p.Step || p.Step > 7*day {
		return errors.New("its precision is out of range")
	}
	return nil
}

// RoundNumber returns the number on the grid that is nearest to v.
func (p *Precision) RoundNumber(v float64) float64 {
	if p.isOdd(v) {
		return v
	}
	if p.Digits > 0 {
		return RoundTo(v, min(p.Decimals, p.Digits-Magnitude(v)))
	}
	return RoundTo(v, p.Decimals)
}

func (p *Precision) isOdd(v float64) bool {
	if len(p.Odd) == 0 {
		return false
	}
	_, found := slices.BinarySearch(p.Odd, v)
	return found
}

// DecimalsOf returns the most decimals that v is written with.
func (p *Precision) DecimalsOf(v float64) int {
	if p.isOdd(v) {
		return MaxDecimals
	}
	return max(p.Decimals, 0)
}

// Magnitude returns how many digits v has before the decimal mark: -2 for 0.001.
func Magnitude(v float64) int {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0
	}
	return int(math.Floor(math.Log10(math.Abs(v)))) + 1
}

// Below scaleLimit, a value times an exact power of ten rounds to the right
// whole number. Above it, rounding would change only the last bits.
const (
	scaleLimit = 1 << 50
	exactPower = 22
)

// RoundTo rounds v to so many decimals: -2 gives whole hundreds.
func RoundTo(v float64, decimals int) float64 {
	switch {
	case decimals == 0:
		return math.Round(v)
	case decimals > exactPower || decimals < -exactPower:
		digits := Magnitude(v) + decimals
		if digits > 15 {
			return v
		}
		var buffer [32]byte
		rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], v, 'e', max(digits-1, 0), 64)), 64)
		if err != nil {
			return v
		}
		return rounded
	case decimals < 0:
		step := math.Pow10(-decimals)
		return math.Round(v/step) * step
	}
	scale := math.Pow10(decimals)
	if math.Abs(v*scale) >= scaleLimit {
		return v
	}
	return math.Round(v*scale) / scale
}

// NumberPrecision finds the coarsest grid that holds all the values.
func NumberPrecision(values []float64, scientific bool) Precision {
	p := Precision{Decimals: -9}
	nonzero := 0
	for _, v := range values {
		if v != 0 && !math.IsNaN(v) {
			nonzero++
			if p.Decimals > exactPower || math.Abs(v) < 1e-9 {
				p.Decimals = max(p.Decimals, 1-Magnitude(v))
			}
			for RoundTo(v, p.Decimals) != v && p.Decimals < MaxDecimals {
				p.Decimals++
			}
		}
	}
	if nonzero < Evidence || HasLong(values) {
		p.Decimals = max(p.Decimals, 0)
	}
	if scientific || p.Decimals > 3 {
		p.Digits = significantDigits(values, p.Decimals, scientific)
	}
	for _, v := range values {
		if p.RoundNumber(v) != v && !math.IsNaN(v) { // at the edges of what a float64 holds
			return Precision{Decimals: MaxDecimals}
		}
	}
	return p
}

// significantDigits returns the most that any value has, if that is what
// limits the column's precision, and otherwise 0.
func significantDigits(values []float64, decimals int, scientific bool) int {
	digits, limited := 1, 0
	for _, v := range values {
		for !math.IsNaN(v) && RoundTo(v, digits-Magnitude(v)) != v {
			if digits++; digits > 14 {
				return 0
			}
		}
	}
	for _, v := range values {
		if v != 0 && Magnitude(v)+decimals > digits {
			limited++
		}
	}
	if scientific || limited >= Evidence {
		return digits
	}
	return 0
}

// RoundDate returns the date on the grid that is nearest to v, in the zone with this offset.
func (p *Precision) RoundDate(v float64, offset int) float64 {
	switch {
	case math.IsNaN(v):
		return v
	case p.Monthly:
		t := time.Unix(int64(v)+int64(offset), 0).UTC()
		return float64(time.Date(t.Year(), t.Month()+time.Month(t.Day()/17), 1, 0, 0, 0, 0, time.UTC).Unix() - int64(offset))
	case p.Step > 0:
		step, phase := float64(p.Step), float64(p.Phase)
		return math.Round((v-phase)/step)*step + phase
	}
	return RoundTo(v, p.Decimals)
}

// DatePrecision finds the coarsest calendar grid that holds all the values.
func DatePrecision(values []float64, style DateStyle) Precision {
	first, _ := Bounds(values)
	var grids []Precision
	if len(values) >= Evidence || !style.hasDay() {
		grids = append(grids, Precision{Monthly: true})
	}
	for _, step := range []int{7 * day, day, 3600, 1800, 900, 300, 60, 1} {
		if len(values) >= Evidence || step == day || step <= 60 {
			grids = append(grids, Precision{Step: step, Phase: int((int64(first)%int64(step) + int64(step)) % int64(step))})
		}
	}
nextGrid:
	for _, p := range grids {
		for _, v := range values {
			if p.RoundDate(v, style.Offset) != v && !math.IsNaN(v) {
				continue nextGrid
			}
		}
		return p
	}
	return Precision{Decimals: NumberPrecision(values, false).Decimals}
}
