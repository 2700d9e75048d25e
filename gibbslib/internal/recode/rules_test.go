package recode_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// equal allows for floating point, and for a missing cell.
func equal(a, b float64) bool { return !(math.Abs(a-b) > 1e-9) }

func weekday(date float64) float64 { return math.Floor(math.Mod(date-monday, week) / day) }

// ruled lists tables with a rule each, and states that rule in its own way.
var ruled = map[string]struct {
	row   func(r source) []float64
	holds func(v []float64) bool
	kinds []table.Kind
	first []int
}{
	"order": {
		row:   func(r source) []float64 { a := r.whole(500); return []float64{a, a + 1 + r.whole(500)} },
		holds: func(v []float64) bool { return v[0] < v[1] },
	},
	"order on coarse grids": {
		row: func(r source) []float64 {
			a := 7 * r.whole(90)
			return []float64{a, 25 * (math.Ceil(a/25) + r.whole(25))}
		},
		holds: func(v []float64) bool { return v[0] <= v[1] && math.Mod(v[0], 7)+math.Mod(v[1], 25) == 0 },
		first: []int{0, 1},
	},
	"order of three, the middle last": {
		row: func(r source) []float64 {
			return slices.Sorted(slices.Values([]float64{r.whole(900), r.whole(900), r.whole(900)}))
		},
		holds: func(v []float64) bool { return slices.IsSorted(v[:3]) },
		first: []int{0, 2},
	},
	"order with a small gap, both first": {
		row:   func(r source) []float64 { a := r.whole(900); return []float64{a, a + 2 + r.whole(20)} },
		holds: func(v []float64) bool { return v[0]-v[1] <= -2 && v[1]-v[0] < 22 },
		first: []int{1, 0},
	},
	"lookup with gaps": {
		row: func(r source) []float64 {
			a := r.whole(12)
			return []float64{r.either(0.1, missing, a), r.either(0.1, missing, math.Mod(a*a, 7)), r.whole(900)}
		},
		holds: func(v []float64) bool { return equal(v[1], math.Mod(v[0]*v[0], 7)) },
		kinds: []table.Kind{table.Category, table.Category},
	},
	"lookup, the target first": {
		row:   func(r source) []float64 { a := r.whole(12); return []float64{a, math.Mod(a, 3), r.whole(900)} },
		holds: func(v []float64) bool { return v[1] == math.Mod(v[0], 3) },
		kinds: []table.Kind{table.Category, table.Category},
		first: []int{1},
	},
	"lookup by weekday, the target first": {
		row: func(r source) []float64 {
			a := monday + day*r.whole(2000)
			return []float64{a, math.Floor(weekday(a) / 5)}
		},
		holds: func(v []float64) bool { return v[1] == math.Floor(weekday(v[0])/5) },
		kinds: []table.Kind{table.Date, table.Category},
		first: []int{1},
	},
	"sum with gaps": {
		row: func(r source) []float64 {
			a, b := r.whole(9000), r.whole(5000)
			// Windows are learned from complete rows, so the extremes are kept complete.
			gaps := 0.0
			if math.Abs(a-4500) < 2500 && math.Abs(b-2500) < 1500 {
				gaps = 0.3
			}
			return []float64{r.either(gaps, missing, a/100), b / 100, r.either(gaps, missing, (a-b)/100)}
		},
		holds: func(v []float64) bool { return equal(v[2], v[0]-v[1]) },
	},
	"sum, the total first": {
		row:   func(r source) []float64 { a, b := r.whole(900), r.whole(500); return []float64{a, b, a + b} },
		holds: func(v []float64) bool { return v[2] == v[0]+v[1] && v[0] >= 0 && v[1] >= 0 },
		first: []int{2},
	},
	"sum with a weight, the total first": {
		row:   func(r source) []float64 { a, b := r.whole(900), r.whole(500); return []float64{a, b, 3*a + b} },
		holds: func(v []float64) bool { return v[2] == 3*v[0]+v[1] },
		first: []int{2},
	},
	"shares of 100": {
		row:   shares,
		holds: func(v []float64) bool { return v[0]+v[1]+v[2]+v[3] == 100 && slices.Min(v[:4]) >= 0 },
	},
	"product": {
		row: func(r source) []float64 {
			a, b := 1+r.whole(6), 1+r.whole(5000)
			return []float64{a, b / 100, a * b / 100}
		},
		holds: func(v []float64) bool { return equal(v[2], v[0]*v[1]) },
	},
	"product that is often 0": {
		row: func(r source) []float64 {
			a, b := r.either(0.4, 0, 1+r.whole(6)), 1+r.whole(5000)
			return []float64{a, b / 100, a * b / 100}
		},
		holds: func(v []float64) bool { return equal(v[2], v[0]*v[1]) },
	},
	"missing together": {
		row: func(r source) []float64 {
			gap := r.either(0.2, missing, 0)
			return []float64{gap + r.whole(900), gap + r.whole(20), gap + monday + week*r.whole(50) + day*r.whole(5)}
		},
		holds: func(v []float64) bool { return same(0*v[0], 0*v[1]) && same(0*v[0], 0*v[2]) },
		kinds: []table.Kind{table.Number, table.Number, table.Date},
	},
}

// shares returns four that add up to 100. Each is 0 in about a quarter of the rows.
func shares(r source) []float64 {
	v := make([]float64, 4)
	for slices.Max(v) == 0 {
		for j := range v {
			v[j] = r.either(0.25, 0, 1+r.whole(20))
		}
	}
	scale := 100 / (v[0] + v[1] + v[2] + v[3])
	for j := range v {
		v[j] = math.Floor(scale * v[j])
	}
	v[slices.Index(v, slices.Max(v))] += 100 - (v[0] + v[1] + v[2] + v[3])
	return v
}

func TestAnyDrawsKeepTheRule(t *testing.T) {
	for name, c := range ruled {
		s := structure(t, c.row, c.kinds...)
		for _, blur := range []bool{false, true} {
			out := sample(s.Recode(c.first), blur)
			checkShare(t, name, out, 1, c.holds)
			checkShare(t, name+", by Holds", out, 1, s.Holds)
		}
	}
}

func TestTrainingRowsComeBack(t *testing.T) {
	for name, c := range ruled {
		s := structure(t, c.row, c.kinds...)
		recoding, r := s.Recode(c.first), random.Stream(seed)
		for i := range rows {
			got := decode(recoding, &r, func(d recode.Draw) float64 {
				if _, listed := slices.BinarySearch(d.Rows, int32(i)); !listed {
					t.Fatalf("%s: row %d wants column %d, and is not among its rows", name, i, d.Column)
				}
				return recoding.Columns[d.Column].Values[i]
			})
			if want := rowOf(recoding.Columns, i); !slices.EqualFunc(got, want, same) {
				t.Errorf("%s: %v comes back as %v", name, want, got)
				break
			}
		}
	}
}

func TestHoldsSeesABrokenRule(t *testing.T) {
	for _, c := range []struct {
		table string
		row   []float64
	}{
		{"order", []float64{5, 4}},
		{"order with a small gap, both first", []float64{5, 6}},
		{"order with a small gap, both first", []float64{5, 27}},
		{"lookup with gaps", []float64{3, 1, 0}},
		{"sum with gaps", []float64{3, 1, 2.01}},
		{"product", []float64{2, 3, 6.01}},
	} {
		if structure(t, ruled[c.table].row, ruled[c.table].kinds...).Holds(c.row) {
			t.Errorf("%s: %v holds", c.table, c.row)
		}
	}
}

// The gaps are measured between large numbers, and carry their floating-point error.
func TestTheEndsOfAWindowHoldForSmallNumbersToo(t *testing.T) {
	n := 0
	s := structure(t, func(r source) []float64 {
		if n++; n == 1 {
			return []float64{9000, 9000.03} // a little more than 0.03 apart
		}
		a := r.either(0.05, 0, r.whole(900_000))
		return []float64{a / 100, (a + 4 + r.whole(5)) / 100}
	})
	row, r := []float64{0.02, 0.05}, random.Stream(seed)
	if s.Mend(row, []int{1}, &r); row[1] != 0.05 || !s.Holds(row) {
		t.Errorf("got %v, under the rules %+v", row, s.Rules)
	}
}

func TestMend(t *testing.T) {
	for name, c := range map[string]struct {
		table     string
		row, want []float64
		free      []int
	}{
		"a total":          {"sum with gaps", []float64{30, 10.1, 0}, []float64{30, 10.1, 19.9}, []int{2}},
		"a part":           {"sum with gaps", []float64{30, 0, 19.9}, []float64{30, 10.1, 19.9}, []int{1}},
		"two cells":        {"sum with gaps", []float64{0, 10, 20}, []float64{30, 10, 20}, []int{0, 1}},
		"a factor":         {"product", []float64{1, 2.5, 10}, []float64{4, 2.5, 10}, []int{0}},
		"a lookup":         {"lookup with gaps", []float64{3, 0, 7}, []float64{3, 2, 7}, []int{1, 2}},
		"a cell in order":  {"order of three, the middle last", []float64{100, 150, 300}, []float64{100, 150, 300}, []int{1}},
		"a cell too early": {"order with a small gap, both first", []float64{100, 99}, []float64{100, 105}, []int{1}},
		"no free cell":     {"order", []float64{5, 4}, []float64{5, 4}, nil},
	} {
		r := random.Stream(seed)
		structure(t, ruled[c.table].row, ruled[c.table].kinds...).Mend(c.row, c.free, &r)
		if !slices.Equal(c.row, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.row, c.want)
		}
	}
}

func TestALookupHandsOutNoRareValue(t *testing.T) {
	const rare = 12345
	n := 0
	s := structure(t, func(r source) []float64 {
		if n++; n == 1 {
			return []float64{12, rare, 0}
		}
		a := r.whole(12)
		return []float64{a, math.Mod(a*a, 7), r.whole(900)}
	})
	r := random.Stream(seed)
	row := []float64{12, 0, 0}
	if s.Mend(row, []int{1}, &r); !s.Keyed(0) || s.Keyed(1) || row[1] != 11*11%7 {
		t.Errorf("the lone key gives %v, want the nearest key's target; rules %+v", row[1], s.Rules)
	}
}

func TestALookupOfMostlyRareValuesIsDropped(t *testing.T) {
	n := 0.0
	s := structure(t, func(r source) []float64 {
		n++
		key := math.Floor(n / 2)
		if n > rows/2 {
			key = r.whole(10) + rows
		}
		return []float64{key, math.Mod(key*key, 10007), r.whole(900)}
	}, table.Category, table.Category)
	if len(s.Rules) > 0 {
		t.Errorf("kept %+v", s.Rules)
	}
}

func TestMendKeepsAColumnsPattern(t *testing.T) {
	s := structure(t, func(r source) []float64 { return []float64{monday + week*r.whole(200) + day*r.whole(5)} }, table.Date)
	saturday, r := float64(monday+50*week+5*day), random.Stream(seed)
	row := []float64{saturday}
	if s.Mend(row, []int{0}, &r); weekday(row[0]) > 4 || math.Abs(row[0]-saturday) > week {
		t.Errorf("a Saturday moved by %v days", (row[0]-saturday)/day)
	}
}
