package spelling

import (
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"gonum.org/v1/gonum/stat/combin"
)

// placeNames has a place for each common way of changing the clocks. Of two
// that explain a table equally well, the first is taken. Saved models name them.
var placeNames = []string{
	"Europe/Berlin", "Europe/London", "Europe/Helsinki", "Europe/Lisbon", "Europe/Moscow", "Europe/Istanbul", "Atlantic/Azores",
	"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Anchorage", "America/Halifax", "America/St_Johns",
	"America/Mexico_City", "America/Havana", "America/Sao_Paulo", "America/Santiago", "America/Asuncion",
	"Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland",
	"Asia/Jerusalem", "Asia/Beirut", "Asia/Tehran", "Africa/Cairo", "Africa/Casablanca",
}

var places = sync.OnceValue(func() map[string]*time.Location {
	all := map[string]*time.Location{}
	for _, name := range placeNames {
		all[name], _ = time.LoadLocation(name) // all are embedded
	}
	return all
})

// offsetAt returns how many seconds a place's clocks are ahead of UTC at an instant.
func offsetAt(place string, instant float64) int {
	_, offset := time.Unix(int64(math.Floor(instant)), 0).In(places()[place]).Zone()
	return offset
}

// wallClock returns what a place's clocks show at an instant.
func wallClock(place string, instant float64) float64 {
	return instant + float64(offsetAt(place, instant))
}

// instantOf returns the first instant at which a place's clocks show a time, or
// have jumped past it. So times that are in order stay in order.
func instantOf(place string, wall time.Time) time.Time {
	// No zone is a day from UTC, so the offset of a day before is the earliest in question.
	before := wall.Add(-day * time.Second).In(places()[place])
	_, offset := before.Zone()
	instant := wall.Add(-time.Duration(offset) * time.Second).In(before.Location())
	if _, after := instant.Zone(); after != offset {
		change, _ := instant.ZoneBounds()
		if instant = instant.Add(time.Duration(offset-after) * time.Second); instant.Before(change) {
			return change
		}
	}
	return instant
}

// Instant returns a value in seconds that pass, where it is a time on a place's clocks.
func (s *DateStyle) Instant(v float64) float64 {
	if s.Place == "" {
		return v
	}
	seconds := math.Floor(v)
	return float64(instantOf(s.Place, time.Unix(int64(seconds), 0).UTC()).Unix()) + (v - seconds)
}

// WrittenInUTC reports whether the values are on a place's clock, though their text is not.
func (s *DateStyle) WrittenInUTC() bool { return s.Place != "" && !s.seasonal() }

// OnClock is the inverse of Instant.
func (s *DateStyle) OnClock(instant float64) float64 {
	if s.Place == "" {
		return instant
	}
	return wallClock(s.Place, instant)
}

// findPlace looks for a place whose changing clocks explain a table's times: their
// offsets, or why local midnights in UTC move by an hour. It then puts all the
// columns on that place's clock, so that they can still be compared.
func findPlace(table []Decoded) {
	var columns []*Decoded
	candidates, seasonal := slices.Clone(placeNames), false
	for j := range table {
		if d := &table[j]; d.offsets != nil {
			columns = append(columns, d)
			seasonal = seasonal || slices.Min(d.offsets) != slices.Max(d.offsets)
		}
	}
	var shifting []shift
	for _, d := range columns {
		if s, ok := d.shift(); ok {
			shifting = append(shifting, s)
		}
	}
	if !seasonal && shifting == nil {
		return
	}
	for _, d := range columns {
		if !d.inUTC() {
			candidates = slices.DeleteFunc(candidates, func(place string) bool { return !d.hasOffsetsOf(place) })
		}
	}
	best, most, zoneless := "", 0.0, false
	for _, place := range candidates {
		merit, bare := 0.0, false
		for _, s := range shifting {
			explained := s.explainedBy(place)
			merit, bare = merit+explained, bare || explained > 0 && s.zoneless
		}
		if merit > most || seasonal && best == "" {
			best, most, zoneless = place, merit, bare
		}
	}
	for _, d := range columns {
		// Times without a zone are taken to be local already, unless some prove to be in UTC.
		if best != "" && (d.Look.Date.Zone != "" || zoneless) && !d.keepsUTCTime() {
			d.moveTo(best, !d.inUTC())
		}
	}
}

func (d *Decoded) inUTC() bool {
	return !slices.ContainsFunc(d.offsets, func(offset int32) bool { return offset != 0 })
}

// keepsUTCTime reports whether the column is in UTC and has one time of day, which no place would keep.
func (d *Decoded) keepsUTCTime() bool {
	first, _ := Bounds(d.Values)
	return d.inUTC() && !slices.ContainsFunc(d.Values, func(v float64) bool { return timeOfDay(v-first) > 0 })
}

func (d *Decoded) hasOffsetsOf(place string) bool {
	offsets := d.offsets
	for _, v := range d.Values {
		if !math.IsNaN(v) {
			if offsetAt(place, v) != int(offsets[0]) {
				return false
			}
			offsets = offsets[1:]
		}
	}
	return true
}

// moveTo turns the column's instants into a place's times. A seasonal column is written with the place's offsets.
func (d *Decoded) moveTo(place string, seasonal bool) {
	for i, v := range d.Values {
		if !math.IsNaN(v) {
			d.Values[i] = wallClock(place, v)
		}
	}
	style := &d.Look.Date
	style.Place, style.Offset = place, 0
	if d.Look.Note = "its times were taken to follow the clocks of " + place; seasonal {
		style.Zone = zoneLayout(d.Cells)
	}
}

// zoneLayout returns the layout, as in package time, of the cells' offsets. Some are not 0.
func zoneLayout(cells []string) (layout string) {
	for _, cell := range cells {
		if style, _ := styleOf(cell, false); style.Offset != 0 {
			sign := strings.IndexAny(style.Zone, "+-")
			digits, _, named := strings.Cut(style.Zone[sign+1:], " ")
			layout = style.Zone[:sign] + map[int]string{2: "-07", 3: "-07:", 4: "-0700", 5: "-07:00"}[len(digits)]
			if named {
				layout += " MST"
			}
			break
		}
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, "Z") }) {
		return strings.Replace(layout, "-", "Z", 1)
	}
	return layout
}

func timeOfDay(v float64) float64 { return v - day*math.Floor(v/day) }

// A shift is a column in UTC whose usual time of day also comes an hour earlier or later.
type shift struct {
	instants []float64 // the distinct ones at those times
	moved    int       // how many of them are not at the usual time
	zoneless bool
}

func (d *Decoded) shift() (s shift, ok bool) {
	const glance, hour = 200, 3600
	var times []float64
	for i := 0; i < len(d.Values); i += 1 + len(d.Values)/glance {
		if v := d.Values[i]; !math.IsNaN(v) {
			times = append(times, timeOfDay(v))
		}
	}
	usual, count := commonest(times)
	if count < len(times)/8 || !d.inUTC() {
		return s, false
	}
	seen := map[float64]bool{}
	for _, v := range d.Values {
		if apart := timeOfDay(v - usual); (apart == 0 || apart == hour || apart == day-hour) && !seen[v] {
			seen[v], s.instants = true, append(s.instants, v)
			if apart != 0 {
				s.moved++
			}
		}
	}
	s.zoneless = d.Look.Date.Zone == ""
	return s, s.moved > 0
}

// explainedBy returns how many of the instants a place puts at one time of day,
// and a half more if that is midnight. It is 0 unless that is nearly all of them,
// and more than chance gives one column in a hundred.
func (s shift) explainedBy(place string) float64 {
	const falseAlarms = 0.01
	times := make([]float64, len(s.instants))
	for k, v := range s.instants {
		times[k] = timeOfDay(wallClock(place, v))
	}
	local, count := commonest(times)
	n, missed, moved := float64(len(times)), float64(len(times)-count), float64(min(s.moved, len(times)-s.moved))
	// Of all the ways to pick the instants that moved, few come this near to the place's.
	logChance := combin.LogGeneralizedBinomial(n, missed) - combin.LogGeneralizedBinomial(n, moved)
	switch {
	case 4*missed > moved || logChance > math.Log(falseAlarms/float64(len(placeNames))):
		return 0
	case s.zoneless && (local != 0 || missed > 0): // it may as well be a local time that changes with the season
		return 0
	case local == 0:
		return float64(count) + 0.5
	}
	return float64(count)
}

// commonest sorts the values, and returns the one that most of them have.
func commonest(values []float64) (value float64, count int) {
	slices.Sort(values)
	for from, to := 0, 0; from < len(values); from = to {
		for to < len(values) && values[to] == values[from] {
			to++
		}
		if to-from > count {
			value, count = values[from], to-from
		}
	}
	return value, count
}
