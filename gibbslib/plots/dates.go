package plots

import (
	"math"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

const secondsADay = 24 * 60 * 60

// dateTicks marks round times, days, months or years, whichever come near the
// wanted number of ticks.
func (a axis) dateTicks(length vg.Length) (ticks []plot.Tick) {
	const daysAMonth = 365.25 / 12
	want := (a.max - a.min) / min(max(float64(length)/80, 5), 8)
	mark := func(t time.Time, layout string) {
		if days := float64(t.Unix()) / secondsADay; days >= a.min && days <= a.max {
			ticks = append(ticks, plot.Tick{Value: days, Label: t.UTC().Format(layout)})
		}
	}
	if want <= 14 {
		step := atLeast(want*secondsADay, 1, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 2*3600, 3*3600, 6*3600, 12*3600,
			secondsADay, 2*secondsADay, 4*secondsADay, 7*secondsADay, 14*secondsADay)
		layout := "15:04"
		switch {
		case step >= secondsADay || a.whole:
			step, layout = max(step, secondsADay), time.DateOnly
		case step < 60:
			layout = time.TimeOnly
		case a.max-a.min > 1.2: // more than a day and its margins
			layout = "Jan 2 15:04"
		}
		for s := math.Ceil(a.min*secondsADay/step) * step; s <= a.max*secondsADay; s += step {
			mark(time.Unix(int64(s), 0), layout)
		}
		return ticks
	}
	months, layout := int(atLeast(want/daysAMonth, 1, 2, 3, 6, 12*max(roundStep(want/daysAMonth/12), 1))), "2006-01"
	if months >= 12 {
		layout = "2006"
	}
	year := func(days float64) int { return time.Unix(int64(days*secondsADay), 0).UTC().Year() }
	for m := year(a.min) * 12 / months * months; m < (year(a.max)+1)*12; m += months {
		mark(time.Date(0, time.Month(m+1), 1, 0, 0, 0, 0, time.UTC), layout)
	}
	return ticks
}

// atLeast returns the first step that reaches v, or else the last.
func atLeast(v float64, steps ...float64) float64 {
	for _, step := range steps {
		if step >= v {
			return step
		}
	}
	return steps[len(steps)-1]
}
