// Package rowhash finds equal rows by a 64-bit hash that never varies between
// runs or machines.
package rowhash

import (
	"math"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Add extends a row's hash, which starts at 0, by its next cell.
func Add(hash uint64, v float64) uint64 {
	if math.IsNaN(v) {
		v = math.Inf(1)
	}
	return random.Mix(hash + 1 + math.Float64bits(v+0)) // adding 0 turns -0 into 0
}

// All returns the hash of every row, leaving identifiers out.
func All(columns []table.Column) []uint64 {
	hashes := make([]uint64, len(columns[0].Values))
	for _, c := range columns {
		if c.Kind == table.Identifier {
			continue
		}
		for i, v := range c.Values {
			hashes[i] = Add(hashes[i], v)
		}
	}
	return hashes
}

// Count returns how many rows have each hash.
func Count(hashes []uint64) map[uint64]int32 {
	counts := make(map[uint64]int32, len(hashes))
	for _, hash := range hashes {
		counts[hash]++
	}
	return counts
}
