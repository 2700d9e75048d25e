package rules

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// order returns the rule that target is at least source, always or nearly, or nil.
func (f *finder) order(source, target int) *Rule {
	const rare = 0.05 // of the rows
	kind, lows, highs := f.columns[source].Kind, f.present(source), f.present(target)
	// Columns whose ranges do not overlap keep their order unaided.
	if kind == table.Category || kind != f.columns[target].Kind || lows[len(lows)-1] < highs[0] || lows[0] > highs[len(highs)-1] {
		return nil
	}
	// A time is not after a date until that day is over.
	floor := 0.0
	if step := f.scales[source].step; kind == table.Date && f.columns[source].Step < day && !f.columns[source].Monthly && f.wholeDays(target) {
		floor = max(step, 1e-3) - day
	}
	low, high := f.columns[source].Values, f.columns[target].Values
	rule := &Rule{Kind: Order, Target: target, Sources: []int{source}, Least: math.Inf(1), Most: math.Inf(-1), Past: f.isPast(source, target) || f.isPast(target, source)}
	var rows, untied, broken float64
	for _, i := range f.rows {
		switch gap := high[i] - low[i]; {
		case gap < floor:
			if broken++; broken > 3+min(1.5*rare*rows, untied/4) {
				return nil
			}
		case gap >= floor: // so neither is missing
			rule.Least, rule.Most, rows = min(rule.Least, gap), max(rule.Most, gap), rows+1
			if gap > 0 {
				untied++
			}
		}
	}
	if rows < 2 || broken > rare*(rows+broken) {
		return nil
	}
	if rule.setExceptions(int(broken), int(rows+broken)); rule.Least < 0 {
		rule.Least = floor
	} else if !rule.Always() {
		rule.Least = 0
	}
	// A gap that is always small, such as a length of stay, is part of the rule.
	small := rule.Always() && rule.Most > 0 && rule.Most <= (highs[len(highs)-1]-highs[0])/4
	if !small {
		rule.Most = math.Inf(1)
	}
	known := make([]int, 0, min(len(f.rows), 20_000))
	for _, i := range f.rows {
		if len(known) < cap(known) && !math.IsNaN(high[i]-low[i]) {
			known = append(known, i)
		}
	}
	beyondChance := func(fitted, widest float64) bool {
		chance := shuffledShare(known, func(i, other int) bool {
			gap := high[other] - low[i]
			return gap <= widest && (gap > floor || gap == floor && rule.Least == floor)
		})
		excused := fitted + 4*broken
		return (1-chance)*rows > excused && (rows-excused/(1-chance))*math.Log(chance) <= f.limit
	}
	// In a short table, the small gap shows what the order alone cannot.
	if !beyondChance(0, math.Inf(1)) && (!small || !beyondChance(2, rule.Most)) {
		return nil
	}
	rule.Telling = kind == table.Date || rule.Past || small || f.runsAlong(rule, known)
	if broken > 0 && (!rule.Telling || !f.isEdge(rule, known)) {
		return nil
	}
	return rule
}

func (f *finder) wholeDays(j int) bool {
	c, first := &f.columns[j], f.present(j)[0]
	return (c.Monthly || c.Step >= day) && Midnight.Of(c, first) == first
}

// runsAlong reports whether rows come close to an order both where the source is low and where it is high.
// Otherwise it holds only as one column's numbers happen to be larger.
func (f *finder) runsAlong(r *Rule, rows []int) bool {
	const close, often = 0.1, 0.03 // of the source's middle range, and of the rows
	low, high := f.columns[r.Sources[0]].Values, f.columns[r.Target].Values
	values := f.present(r.Sources[0])
	first, last := values[len(values)/4], values[len(values)-1-len(values)/4]
	touches := func(where func(v float64) bool) bool {
		var there, near float64
		for _, i := range rows {
			if gap := high[i] - low[i] - r.Least; where(low[i]) {
				if there++; gap >= 0 && gap <= close*(last-first) {
					near++
				}
			}
		}
		return near >= often*there
	}
	return len(values) > 2 && touches(func(v float64) bool { return v <= first }) && touches(func(v float64) bool { return v >= last })
}

// isEdge reports whether rows stop short at an order that some break. In the
// tail of a mere correlation, they thin out on both sides of it alike.
func (f *finder) isEdge(r *Rule, rows []int) bool {
	const fewestRows, times = 20, 8
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { // 0 >= 0 is no evidence
		return f.scales[r.Sources[0]].fine && f.classes[r.Sources[0]].Of(f.columns[r.Sources[0]].Values[i]) != Rest
	})
	if len(rows) == 0 {
		return false
	}
	gaps := f.gather(r.Target, rows)
	for n, i := range rows {
		gaps[n] -= f.columns[r.Sources[0]].Values[i] + min(r.Least, 0)
	}
	slices.Sort(gaps)
	rank := func(gap float64) int {
		k, _ := slices.BinarySearch(gaps, gap)
		return k
	}
	broken := rank(0)
	width := gaps[min(broken+2*max(broken, fewestRows), len(gaps)-1)] + f.scales[r.Target].step
	return rank(math.Nextafter(width, 0))-broken >= times*(broken-rank(-width*1.001))
}
