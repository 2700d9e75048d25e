package plots

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

func tickLabels(a axis, length vg.Length) string {
	var labels []string
	for _, tick := range a.ticks(length, false) {
		labels = append(labels, tick.Label)
	}
	return strings.Join(labels, " ")
}

func TestTicksAreRound(t *testing.T) {
	for want, a := range map[string]axis{
		"-0.2 0.0 0.2 0.4":   {min: -0.21, max: 0.47},
		"0 20k 40k 60k":      {max: 71234},
		"2007 2008 2009":     {min: 2006.5, max: 2009.5, whole: true},
		"0% 10% 20% 30%":     {max: 0.33, percent: true},
		"0 1e-09 2e-09":      {max: 2.9e-9},
		"0 0.5M 1.0M 1.5M":   {max: 1.6e6},
		"NA 100 200 300 400": {min: 0, max: 410, missing: &missingStrip{at: 20, numbersFrom: 60}},
	} {
		if got := tickLabels(a, 220); got != want {
			t.Errorf("ticks are %q, want %q", got, want)
		}
	}
}

func TestTickLabelsAreTrueAndApart(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	units := strings.NewReplacer("k", "e3", "M", "e6")
	for range 1000 {
		lo := random.NormFloat64() * math.Pow10(random.IntN(24)-12)
		span := math.Abs(lo) * math.Pow(10, 8*random.Float64()-6)
		a, length := spanning("", []float64{lo, lo + span}), vg.Length(100+random.IntN(500))
		ticks := a.ticks(length, false)
		if len(ticks) < 2 || a.crowded(ticks, length, false) {
			t.Fatalf("%v to %v over %v pixels has ticks %v", a.min, a.max, length, ticks)
		}
		for _, tick := range ticks {
			if read, err := strconv.ParseFloat(units.Replace(tick.Label), 64); err != nil || math.Abs(read-tick.Value) > span*1e-6 {
				t.Fatalf("the tick at %v reads %q", tick.Value, tick.Label)
			}
		}
	}
}
