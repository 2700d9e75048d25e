package population

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// falseHeaps is the chance that a column without a pattern is given a heap.
const falseHeaps = 0.01

// A mark is a distinct value, in ticks.
type mark struct {
	ticks  int64
	people int32
}

// heapsIn returns the heaps within a lattice, the narrowest first. The marks
// lie on it, in rising order, and alarms is the chance of a false heap.
//
// It parts the lattice by the next digit, and looks further into each part that
// is a heap. It also looks into the round part and the fullest, since a few
// values that end in 000 or .99 hardly show in the last digit.
func (r ruler) heapsIn(l lattice, marks []mark, alarms float64) (heaps []lattice) {
	ways := r.ways(l)
	if ways == 1 || len(marks) < FewestCodeRows {
		return nil
	}
	peaks := peaksOf(l, marks)
	votes := votesOf(peaks, ways)
	fullest := slices.Index(votes, slices.Max(votes))
	found := standOut(votes, alarms/4)
	for _, k := range slices.Compact(slices.Sorted(slices.Values(append([]int{0, fullest}, found...)))) {
		part := l.part(int64(k), ways)
		if slices.Contains(found, k) {
			heaps = append(append(heaps, r.heapsIn(part, within(part, marks), falseHeaps)...), part)
		} else {
			heaps = append(heaps, r.heapsIn(part, within(part, marks), alarms/4)...)
		}
	}
	if ways%5 == 0 && ways > 5 { // people round to fives, and those are plainer taken together
		for _, k := range standOut(votesOf(peaks, 5), alarms/4) {
			heaps = append(heaps, l.part(int64(k), 5))
		}
	}
	return heaps
}

// monthlyHeaps returns the heaps on days of the month, of marks that count days
// and lie on the lattice l. A month's last day is often its last working day too,
// so the day that explains most goes first, and the others must stand out without it.
func (r ruler) monthlyHeaps(l lattice, marks []mark) (heaps []lattice) {
	var peaks []int64
	for _, k := range peaksOf(l, marks) {
		peaks = append(peaks, l.at(k))
	}
	for taken := 0; len(peaks) > 0; taken++ {
		best, most := lattice{}, 0
		for d := noDay + 1; d <= lastWorkday; d++ {
			monthly, votes := lattice{period: 1, day: d}, 0
			for _, peak := range peaks {
				if monthly.has(peak) {
					votes++
				}
			}
			chance := 1 / float64(max(28-taken, 1))
			if d > lastDay {
				chance = max(chance, 0.1) // so many Mondays are their month's first working day
			}
			if logAtLeast(votes, len(peaks), chance) < math.Log(falseHeaps/4/float64(lastWorkday)) && votes > most {
				best, most = monthly, votes
			}
		}
		if best.day == noDay {
			break
		}
		heaps = append(append(heaps, r.heapsIn(best, within(best, marks), falseHeaps)...), best)
		peaks = slices.DeleteFunc(peaks, best.has)
		marks = slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return best.has(m.ticks) })
	}
	// A few dates on 1 January, or at a year's end, hardly show in the day of the month.
	for _, d := range []monthDay{1, lastDay} {
		monthly := lattice{period: 1, day: d}
		heaps = append(heaps, r.heapsIn(monthly, within(monthly, marks), falseHeaps/8)...)
	}
	return heaps
}

// peaksOf returns the periods of the marks that more people hold than both their
// neighbours on the lattice together. Where values are sparse, that is all of them.
//
// Each peak is one vote for its ending. A spike or a repeated value then counts
// once, and a slope not at all, so only an ending that recurs can stand out.
func peaksOf(l lattice, marks []mark) []int64 {
	periods := make([]int64, len(marks))
	for i, m := range marks {
		periods[i] = l.index(m.ticks)
	}
	peaks := make([]int64, 0, len(marks))
	for i, k := range periods {
		lead := marks[i].people
		if i > 0 && periods[i-1] == k-1 {
			lead -= marks[i-1].people
		}
		if i+1 < len(marks) && periods[i+1] == k+1 {
			lead -= marks[i+1].people
		}
		if lead > 0 {
			peaks = append(peaks, k)
		}
	}
	return peaks
}

func votesOf(peaks []int64, ways int64) []int {
	votes := make([]int, ways)
	for _, k := range peaks {
		votes[modulo(k, ways)]++
	}
	return votes
}

// standOut returns the places with more votes than an even spread explains. It
// tests the fullest few together, since equal heaps are plainer so, and then the
// rest without them, so that a large heap does not hide a small one.
func standOut(votes []int, alarms float64) (places []int) {
	left := make([]int, len(votes))
	for k := range left {
		left[k] = k
	}
	slices.SortStableFunc(left, func(a, b int) int { return votes[b] - votes[a] })
	for {
		total, top, best, least := 0, 0, 0, math.Log(alarms)
		for _, k := range left {
			total += votes[k]
		}
		for n := 1; n < len(left); n++ {
			top += votes[left[n-1]]
			// Any n places might have been the fullest, and 1/n(n+1) adds up to 1 over all n.
			choices := combin.LogGeneralizedBinomial(float64(len(left)), float64(n)) + math.Log(float64(n*(n+1)))
			if surprise := choices + logAtLeast(top, total, float64(n)/float64(len(left))); surprise < least {
				best, least = n, surprise
			}
		}
		if best == 0 {
			return places
		}
		places, left = append(places, left[:best]...), left[best:]
	}
}

// logAtLeast returns the logarithm of the chance of k or more successes in n
// trials, or a little more: the tail is bounded by a geometric series.
func logAtLeast(k, n int, chance float64) float64 {
	if float64(k) <= float64(n)*chance {
		return 0
	}
	ratio := float64(n-k) / float64(k+1) * chance / (1 - chance)
	return distuv.Binomial{N: float64(n), P: chance}.LogProb(float64(k)) - math.Log1p(-ratio)
}

func within(l lattice, marks []mark) (on []mark) {
	for _, m := range marks {
		if l.has(m.ticks) {
			on = append(on, m)
		}
	}
	return on
}
