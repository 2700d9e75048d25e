package panel

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// beyondChance is how many repeats or falls chance would give, for their absence to count.
// None then happens about once in 20,000 columns.
const beyondChance = 10

// timeWords put the names of times in order, the coarsest first. They settle only what the values leave open.
var timeWords = []string{
	"year", "yr", "quarter", "month", "week", "day", "date", "wave", "period", "visit", "round", "cycle",
	"hour", "minute", "second", "time", "timestamp", "start", "age",
}

// A timing is what speaks for a column as the clock.
type timing struct {
	column       int
	dated        bool    // it holds dates, and not just times of day
	word         int     // its name's place among timeWords, or their number
	rises, falls int     // from one of a subject's rows to the next, in the table's order
	mean         float64 // of a start and an end, the start is the clock
}

func (t timing) timely() bool { return t.dated || t.word < len(timeWords) }

// sorted reports whether the table's order is the column's. One that is plainly a time may have a few late entries, or run backwards.
func (t timing) sorted() bool {
	moves := t.rises + t.falls
	if t.timely() {
		return t.falls == 0 || moves >= beyondChance && 50*min(t.rises, t.falls) <= moves
	}
	return t.falls == 0 && moves >= beyondChance
}

// shuffled reports whether the table's order is no more the column's, or its reverse, than chance has it.
func (t timing) shuffled() bool {
	return math.Abs(float64(t.rises-t.falls)) <= 3*math.Sqrt(float64(t.rises+t.falls))
}

// putInOrder finds the clock, and sorts each subject's rows by it. Rows that tie keep the table's order.
func (s *Shape) putInOrder(columns []table.Column) {
	var timings []timing
	var keys []int
	for j := range columns {
		if t, ok := s.timingOf(columns, j); ok {
			timings = append(timings, t)
		} else if s.isNested(columns, j) {
			keys = append(keys, j)
		}
	}
	slices.SortStableFunc(timings, func(a, b timing) int {
		return cmp.Or(before(a.dated, b.dated), a.word-b.word, b.rises+b.falls-a.rises-a.falls, cmp.Compare(a.mean, b.mean))
	})
	clocks := s.clocksAmong(timings, columns)
	if s.Clock, s.OrderedBy = None, None; len(clocks) > 0 {
		s.Clock, s.OrderedBy, keys = clocks[0], clocks[0], slices.Concat(clocks, keys)
	} else {
		s.orderByLabel(columns)
	}
	times := make([]float64, len(columns[0].Values))
	for _, j := range slices.Backward(keys) {
		for _, rows := range s.Histories {
			latest := math.Inf(-1)
			for _, i := range rows { // a row with no time stays behind the one before it
				if v := columns[j].Values[i]; !math.IsNaN(v) {
					latest = v
				}
				times[i] = latest
			}
			slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
		}
	}
	// Where each spell starts as the last one ended, it is the ends that move time on.
	if k := slices.IndexFunc(timings, func(t timing) bool {
		return s.Clock != None && s.ends(columns[t.column].Values, columns[s.Clock].Values)
	}); k >= 0 {
		s.Clock = timings[k].column
	}
}

// orderByLabel sorts the rows of a shuffled table by a label that each subject has just once, as a household
// has one head. The label that most subjects hold comes first, so visits by name fall into their order too.
func (s *Shape) orderByLabel(columns []table.Column) {
	scattered := func(rows []int32) bool { return int(rows[len(rows)-1]-rows[0]) >= len(rows) }
	for j := 0; j < len(columns) && slices.ContainsFunc(s.Histories, scattered); j++ {
		c := &columns[j]
		if c.Kind != table.Category || s.Stillness[j] != Changing || slices.ContainsFunc(c.Values, math.IsNaN) {
			continue
		}
		people, rows, places := c.LabelPeople(), c.LabelCounts(), make([]float64, len(c.Labels))
		for i, v := range c.Values {
			places[int(v)] += float64(i) / float64(rows[int(v)])
		}
		if most := slices.Index(people, slices.Max(people)); rows[most] != int(people[most]) || 20*(len(s.Histories)-rows[most]) > len(s.Histories) || !s.liesAnywhere(c, most) {
			continue
		}
		s.OrderedBy = j
		for _, own := range s.Histories {
			slices.SortStableFunc(own, func(a, b int32) int {
				x, y := int(c.Values[a]), int(c.Values[b])
				return cmp.Or(cmp.Compare(people[y], people[x]), cmp.Compare(places[x], places[y]), x-y)
			})
		}
		return
	}
}

// liesAnywhere reports whether a label is a subject's first row, and its last, as often as chance has it.
// Otherwise the table's order means something, as in a log whose subjects take turns.
func (s *Shape) liesAnywhere(c *table.Column, label int) bool {
	var first, last, expected, variance float64
	for _, rows := range s.Histories {
		if slices.Contains(table.Gather(c.Values, rows), float64(label)) {
			chance := 1 / float64(len(rows))
			first, last = first+indicator(c.Values[rows[0]] == float64(label)), last+indicator(c.Values[rows[len(rows)-1]] == float64(label))
			expected, variance = expected+chance, variance+chance*(1-chance)
		}
	}
	return max(math.Abs(first-expected), math.Abs(last-expected)) <= 4*math.Sqrt(variance)
}

// ends reports whether one column's times never fall, and are mostly the next row's start.
func (s *Shape) ends(times, starts []float64) bool {
	met, pairs := 0, 0
	for _, rows := range s.Histories {
		for n, i := range rows[1:] {
			if pairs++; times[i] < times[rows[n]] {
				return false
			}
			if starts[i] == times[rows[n]] && times[i] > starts[i] {
				met++
			}
		}
	}
	return 2*met > pairs
}

func before(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// clocksAmong returns the columns to sort by, such as a year and then a month. The timings come the likeliest first.
func (s *Shape) clocksAmong(timings []timing, columns []table.Column) (clocks []int) {
	if k := slices.IndexFunc(timings, timing.sorted); k >= 0 {
		if timings[k].falls > timings[k].rises {
			for _, rows := range s.Histories {
				slices.Reverse(rows)
			}
		}
		return []int{timings[k].column}
	}
	for _, t := range timings {
		if t.timely() {
			clocks = append(clocks, t.column)
			if repeats, _ := s.repeats(columns, clocks); 100*repeats <= len(columns[0].Values)-len(s.Histories) {
				return clocks
			}
		}
	}
	if len(timings) > 0 && timings[0].dated {
		return clocks[:1]
	}
	if k := slices.IndexFunc(timings, func(t timing) bool { return t.shuffled() && s.NeverRepeats(columns, t.column) }); k >= 0 {
		return []int{timings[k].column}
	}
	return nil
}

func (s *Shape) timingOf(columns []table.Column, j int) (t timing, ok bool) {
	const day = 86400
	c := &columns[j]
	if !c.Ordered() || s.Stillness[j] >= Steady {
		return t, false
	}
	t = timing{column: j, word: len(timeWords)}
	words := lexicon.Split(c.Name)
	if k := slices.IndexFunc(timeWords, func(word string) bool { return slices.Contains(words, word) || slices.Contains(words, word+"s") }); k >= 0 {
		t.word = k
	} else if c.Kind == table.Date || lexicon.ReferentOf(c.Name) == lexicon.Time {
		t.word = slices.Index(timeWords, "time")
	}
	gaps := 0
	for _, rows := range s.Histories {
		latest := math.NaN()
		for _, i := range rows {
			v := c.Values[i]
			switch {
			case math.IsNaN(v):
				gaps++
				continue
			case v > latest:
				t.rises++
			case v < latest:
				t.falls++
			}
			latest, t.mean = v, t.mean+v/float64(len(c.Values))
			t.dated = t.dated || c.Kind == table.Date && math.Abs(v) > day
		}
	}
	if t.dated {
		t.word = gaps * len(timeWords) / (len(c.Values) + 1) // of two dates, the fuller
	}
	return t, 2*gaps < len(c.Values) && 100*(t.rises+t.falls) > len(c.Values)-len(s.Histories) // a birth date with slips is none
}

// NeverRepeats reports whether no subject has the same values twice in some columns,
// though many would if the last column's were dealt out at random.
func (s *Shape) NeverRepeats(columns []table.Column, some ...int) bool {
	repeats, pairs := s.repeats(columns, some)
	if repeats > 0 {
		return false
	}
	counts, all, alike := map[float64]float64{}, 0.0, 0.0
	for _, v := range columns[some[len(some)-1]].Values {
		if !math.IsNaN(v) {
			alike, all = alike+counts[v], all+1
			counts[v]++
		}
	}
	return pairs*alike >= beyondChance*max(all*(all-1)/2, 1)
}

// repeats counts the rows whose values in some columns their subject has had before,
// and the pairs of a subject's rows that agree in all but the last of them.
func (s *Shape) repeats(columns []table.Column, some []int) (repeats int, pairs float64) {
	var others, whole []uint64
	for _, rows := range s.Histories {
		others, whole = others[:0], whole[:0]
		for _, i := range rows {
			var head, hash uint64
			sum := 0.0
			for _, j := range some {
				head, hash, sum = hash, rowhash.Add(hash, columns[j].Values[i]), sum+columns[j].Values[i]
			}
			if !math.IsNaN(sum) {
				others, whole = append(others, head), append(whole, hash)
			}
		}
		slices.Sort(whole)
		repeats += len(whole) - len(slices.Compact(whole))
		slices.Sort(others)
		for n, run := 1, 0.0; n < len(others); n++ {
			if run++; others[n] != others[n-1] {
				run = 0
			}
			pairs += run
		}
	}
	return repeats, pairs
}
