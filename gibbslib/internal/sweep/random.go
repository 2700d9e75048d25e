package sweep

import (
	"math/bits"

	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
)

const golden = 0x9e3779b97f4a7c15

// A stream is a SplitMix64 generator, small enough for each chain to own one.
type stream uint64

func (s *stream) next() uint64 {
	*s += golden
	return rowhash.Mix(uint64(*s))
}

func (s *stream) below(n int) int  { return scaled(s.next(), n) }
func (s *stream) uniform() float64 { return float64(s.next()>>11) / (1 << 53) }

// scaled maps random bits to [0, n).
func scaled(random uint64, n int) int { return int(random >> 32 * uint64(n) >> 32) }

// shuffled returns element i of the permutation of [0, n) that key picks,
// without storing it: a Feistel network, applied until it lands in range.
func shuffled(i, n int, key uint64) int {
	half := (bits.Len(uint(n-1)) + 1) / 2
	mask := uint64(1)<<half - 1
	for x := uint64(i); ; {
		for round := range uint64(6) {
			x = x&mask<<half | (x>>half^rowhash.Mix(key+round<<32+x&mask))&mask
		}
		if x < uint64(n) {
			return int(x)
		}
	}
}
