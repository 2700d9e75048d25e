package sweep

import (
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
