package random_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

const seed = 1

// The first outputs of SplitMix64 from state 0.
const first, second, third = 0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f

func TestGoldenValues(t *testing.T) {
	var bits, below, uniform random.Stream
	for name, c := range map[string]struct{ got, want any }{
		"Uint64":       {[3]uint64{bits.Uint64(), bits.Uint64(), bits.Uint64()}, [3]uint64{first, second, third}},
		"Below":        {[3]int{below.Below(1000), below.Below(1000), below.Below(1000)}, [3]int{883, 431, 26}},
		"Uniform":      {uniform.Uniform(), float64(first>>11) / (1 << 53)},
		"Hash of one":  {random.Hash(0), uint64(first)},
		"Hash of many": {random.Hash(1, 2, 3), uint64(0x6ae515c1c0ac7e37)},
		"Thin":         {[5]int32(random.Thin(random.Sequence(100), 5)), [5]int32{17, 31, 51, 62, 88}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
}

func TestDrawsAreEven(t *testing.T) {
	const draws, bins = 70_000, 7
	var s random.Stream
	for name, draw := range map[string]func() int{
		"Below":   func() int { return s.Below(bins) },
		"Uniform": func() int { return int(bins * s.Uniform()) },
	} {
		s = random.Stream(seed)
		var counts [bins]float64
		for range draws {
			counts[draw()]++
		}
		for bin, count := range counts {
			if math.Abs(count-draws/bins) > 4*math.Sqrt(draws/bins) {
				t.Errorf("%s: bin %d has %v of %d draws", name, bin, count, draws)
			}
		}
	}
}

func TestThinTakesOneRowFromEachStretch(t *testing.T) {
	for _, c := range []struct{ rows, n int }{{0, 5}, {3, 5}, {5, 5}, {6, 5}, {999, 500}, {10_007, 40}, {9, 0}} {
		rows := random.Sequence(c.rows + 10)[10:]
		kept := random.Thin(rows, c.n)
		if len(kept) != min(c.rows, c.n) {
			t.Errorf("%+v: kept %d rows", c, len(kept))
		}
		for k, row := range kept {
			if stretch := rows[k*c.rows/len(kept) : (k+1)*c.rows/len(kept)]; !slices.Contains(stretch, row) {
				t.Errorf("%+v: row %d is outside stretch %d", c, row, k)
			}
		}
	}
}

// A fixed stride would see only one of two kinds of row that alternate.
func TestThinDoesNotFollowAPeriod(t *testing.T) {
	const n = 500
	odd := 0.0
	for _, row := range random.Thin(random.Sequence(10*n), n) {
		odd += float64(row % 2)
	}
	if math.Abs(odd-n/2) > 4*math.Sqrt(n/4) {
		t.Errorf("%v of %d rows are odd", odd, n)
	}
}
