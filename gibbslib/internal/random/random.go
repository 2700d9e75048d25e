// Package random has random numbers that depend on their keys alone, and never
// on the machine or the order of work.
package random

const golden = 0x9e3779b97f4a7c15

// Mix scrambles x. It is SplitMix64's output function.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Hash mixes keys into a seed.
func Hash(keys ...uint64) (h uint64) {
	for _, key := range keys {
		h = Mix(h + key + golden)
	}
	return h
}

// A Stream is a SplitMix64 generator, small enough for each chain to own one.
type Stream uint64

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	*s += golden
	return Mix(uint64(*s))
}

// Below returns a number in [0, n).
func (s *Stream) Below(n int) int { return scaled(s.Uint64(), n) }

// Uniform returns a number in [0, 1).
func (s *Stream) Uniform() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// scaled maps random bits to [0, n).
func scaled(bits uint64, n int) int { return int(bits >> 32 * uint64(n) >> 32) }

// Sequence returns 0, 1, … n-1.
func Sequence(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// Thin returns at most n of the rows, evenly spread and in their order.
func Thin(rows []int32, n int) []int32 {
	if len(rows) <= n {
		return rows
	}
	kept := make([]int32, n)
	for k := range kept {
		kept[k] = rows[k*len(rows)/n+scaled(Hash(uint64(k)), len(rows)/n)]
	}
	return kept
}
