package panel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A clock keeps a subject's times from running out before its rows do.
type clock struct {
	column  int     // or None
	least   float64 // step from one row to the next
	end     float64 // the mean of the three latest usual times
	latest  float64 // of those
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
	times := r.usualTimes(c.Values)
	k.latest, k.end = times[len(times)-1], c.Round(stat.Mean(times[max(len(times)-3, 0):], nil))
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

// usualTimes returns, in rising order, the times that subjects came to from a start and by steps
// that a crowd of them match. A very long history is among them, and a mistyped year is not.
func (r *Recoding) usualTimes(values []float64) (times []float64) {
	var starts, leaps []float64
	histories := make([][]float64, 0, len(r.Histories))
	for _, rows := range r.Histories {
		if own := slices.DeleteFunc(table.Gather(values, rows), math.IsNaN); len(own) > 0 {
			leap := 0.0
			for n, v := range own[1:] {
				leap = max(leap, v-own[n])
			}
			if histories, starts = append(histories, own), append(starts, own[0]); leap > 0 {
				leaps = append(leaps, leap)
			}
		}
	}
	usual := func(some []float64) float64 {
		return slices.Sorted(slices.Values(some))[len(some)-min(population.Crowd, (len(some)+1)/2)]
	}
	start, leap := usual(starts), usual(leaps)
	for _, own := range histories {
		// Twice the usual leaves out only what is plainly apart.
		for n := 0; n < len(own) && own[0] <= start+2*leap && (n == 0 || own[n]-own[n-1] <= 2*leap); n++ {
			times = append(times, own[n])
		}
	}
	slices.Sort(times)
	return times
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
