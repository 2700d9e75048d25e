package spelling_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func load(t *testing.T, name string) *time.Location {
	t.Helper()
	place, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return place
}

// stamps writes one time of day in a place, on every 11th day, as the clocks of another show it.
func stamps(place, shownIn *time.Location, hour int, layout string) []string {
	return tabletest.Generate(100, func(i int) string { return time.Date(2021, 1, 1+11*i, hour, 0, 0, 0, place).In(shownIn).Format(layout) })
}

// decodeAll reads columns that are named 0, 1 and so on.
func decodeAll(t *testing.T, looks map[string]spelling.Look, columns ...[]string) []spelling.Decoded {
	t.Helper()
	all, err := spelling.DecodeAll(len(columns), 0, spelling.Hints{Looks: looks}, func(j int, _ []string, h spelling.Hints) (spelling.Decoded, error) {
		return spelling.Decode(strconv.Itoa(j), slices.Clone(columns[j]), spelling.Any, h)
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestLocalMidnightsAreWholeDaysAndComeBackAsWritten(t *testing.T) {
	for _, name := range []string{"Europe/Paris", "Europe/Dublin", "America/Vancouver", "Australia/Adelaide"} {
		place := load(t, name)
		for _, cells := range [][]string{
			stamps(place, place, 0, time.RFC3339),
			stamps(place, place, 0, "2006-01-02 15:04:05 -0700"),
			stamps(place, place, 0, "2006-01-02 15:04 UTC-07:00"),
			stamps(place, time.UTC, 0, time.RFC3339),
			stamps(place, time.UTC, 0, "2006-01-02 15:04:05-07:00"),
			stamps(place, time.UTC, 0, time.DateTime),
		} {
			d := decodeAll(t, nil, cells)[0]
			for i, v := range d.Values {
				parsed, _ := d.Look.Date.ParseAny(cells[i])
				if want := float64(time.Date(2021, 1, 1+11*i, 0, 0, 0, 0, time.UTC).Unix()); v != want || parsed != want || spell(d, v) != cells[i] {
					t.Fatalf("%s: %s is read as %v, parsed as %v and written as %s", name, cells[i], v, parsed, spell(d, v))
				}
			}
		}
	}
}

func TestColumnsAndPartsOfATableShareOneClock(t *testing.T) {
	place := load(t, "America/New_York")
	local, utc := stamps(place, place, 9, time.RFC3339), stamps(place, time.UTC, 9, time.RFC3339)
	whole := decodeAll(t, nil, local, utc, stamps(place, place, 9, time.DateTime))
	part := decodeAll(t, map[string]spelling.Look{"0": whole[0].Look, "1": whole[0].Look}, local[:2], utc[:2])
	for j, d := range slices.Concat(whole, part) {
		if !slices.Equal(d.Values, whole[2].Values[:len(d.Values)]) {
			t.Errorf("column %d is on another clock", j)
		}
	}
}

func TestTimesThatNoPlaceExplainsKeepTheirInstants(t *testing.T) {
	r, paris, york := tabletest.Random(), load(t, "Europe/Paris"), load(t, "America/New_York")
	anyDay := func(hour int, zone *time.Location) string {
		return time.Date(2021, 1, r.IntN(900), hour, 0, 0, 0, zone).Format(time.RFC3339)
	}
	for name, columns := range map[string][][]string{
		"offsets at random": {tabletest.Generate(100, func(int) string { return anyDay(0, time.FixedZone("", 3600*(1+r.IntN(2)))) })},
		"hours at random":   {tabletest.Generate(100, func(int) string { return anyDay(22+r.IntN(2), time.UTC) })},
		"two places":        {stamps(paris, paris, 9, time.RFC3339), stamps(york, york, 9, time.RFC3339)},
	} {
		for _, d := range decodeAll(t, nil, columns...) {
			if d.Look.Date.Place != "" {
				t.Errorf("%s: got the place %s", name, d.Look.Date.Place)
			}
		}
	}
}

func TestTimesStayInOrderWhileTheClocksChange(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "America/Chicago", "Pacific/Auckland"} {
		style := spelling.DateStyle{Layout: "2006-01-02T15:04:05", Zone: "Z07:00", Place: name}
		place, before := load(t, name), time.Time{}
		for wall := time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC); wall.Year() == 2022; wall = wall.Add(20 * time.Minute) {
			text := string(style.Append(nil, float64(wall.Unix())))
			instant, err := time.Parse(time.RFC3339, text)
			if err != nil || instant.Before(before) || instant.In(place).Format(time.RFC3339) != text {
				t.Fatalf("%s: %s follows %s", name, text, before)
			}
			before = instant
		}
	}
}

func TestAnUnknownPlaceIsRefused(t *testing.T) {
	if look := (spelling.Look{Date: spelling.DateStyle{Place: "Mars/Olympus"}}); look.Validate() == nil {
		t.Error("no error")
	}
}
