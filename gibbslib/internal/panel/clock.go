package panel

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A clock keeps a subject's times from running out before its rows do.
type clock struct {
	column  int     // or None
	least   float64 // step from one row to the next
	end     float64 // the mean of the three latest times, so that it is no one's own
	endings []int   // fixed columns that it never passes, such as the end of follow-up
	offset  float64 // of dates, from UTC

	// The places of its cells in a row's context.
	deadline, pace, weekday, hour int
}

func (r *Recoding) newClock() clock {
	k := clock{column: r.Clock, least: math.Inf(1), weekday: None}
	if r.Clock == None {
		return k
	}
	c := r.own[r.Clock]
	r.Rows[r.Clock].IsClock = true
	times := spelling.SortedPresent(c.Values)
	k.end = c.Round(stat.Mean(times[max(len(times)-3, 0):], nil))
	for _, rows := range r.Histories {
		for n, i := range rows[1:] {
			if step := table.Distance(c.Values[i], c.Values[rows[n]]); !(step >= k.least) {
				k.least = step
			}
			if math.IsNaN(k.least) { // a row with no time takes none
				k.least = 0
			}
		}
	}
	k.least = min(k.least, math.MaxFloat32)
	for j := range r.own {
		if r.IsFixed(j) && r.own[j].Kind == c.Kind && neverPasses(c.Values, r.own[j].Values) {
			k.endings = append(k.endings, j)
		}
	}
	figure := func(name string) int {
		return r.add(table.Column{Name: name + " " + c.Name, Kind: table.Number}, table.Hint, r.Clock)
	}
	deadline := c
	deadline.Name = "the latest " + c.Name
	k.deadline, k.pace = r.add(deadline, table.Deadline, r.Clock), r.add(table.Column{Name: "the pace of " + c.Name, Kind: table.Number}, table.Pace, r.Clock)
	if c.Kind == table.Date {
		k.weekday, k.hour, k.offset = figure("the weekday of"), figure("the hour of"), float64(c.Look.Date.Offset)
	}
	return k
}

// neverPasses reports whether times keep within their rows' ends, which they would not by their ranges alone.
func neverPasses(times, ends []float64) bool {
	passed := 0
	for i, v := range times {
		if v > ends[i] {
			return false
		}
		if v > ends[(i+len(ends)/2)%len(ends)] {
			passed++
		}
	}
	return passed >= beyondChance
}

// plan fills in the clock's cells of a row that follows a time, and has so many rows after it.
func (k *clock) plan(row []float64, previous, left float64) {
	const hour, day = 3600, 86400
	if k.column == None {
		return
	}
	end := k.end
	for _, j := range k.endings {
		if row[j] < end {
			end = row[j]
		}
	}
	row[k.deadline], row[k.pace] = table.Distance(end, float64(left*k.least)), (end-previous)/(left+1)
	if local := previous + k.offset; k.weekday != None {
		days := math.Floor(local / day)
		row[k.weekday], row[k.hour] = days-7*math.Floor(days/7), (local-days*day)/hour
	}
}
