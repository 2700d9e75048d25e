package forest

import (
	"math"
	"slices"
)

// A Column is one feature, sorted once for every forest that uses it.
type Column struct {
	Levels []float64 // the distinct values in rising order, NaN first
	Ranks  []int32   // each row's index into Levels
}

// NewColumn ranks values. NaN stands for a missing value and ranks lowest.
func NewColumn(values []float64) Column {
	// Sorting only the distinct values is far quicker on real tables.
	ids := make(map[uint64]int32)
	ranks := make([]int32, len(values))
	var seen []float64
	for i, v := range values {
		if math.IsNaN(v) {
			v = math.NaN()
		}
		key := math.Float64bits(v + 0) // adding 0 turns -0 into 0
		id, ok := ids[key]
		if !ok {
			id = int32(len(seen))
			ids[key] = id
			seen = append(seen, v+0)
		}
		ranks[i] = id
	}
	slices.Sort(seen)
	rankOf := make([]int32, len(seen))
	for rank, v := range seen {
		rankOf[ids[math.Float64bits(v)]] = int32(rank)
	}
	for i, id := range ranks {
		ranks[i] = rankOf[id]
	}
	return Column{Levels: seen, Ranks: ranks}
}

// Rank returns the index of the level nearest to v. NaN ranks lowest.
func (c Column) Rank(v float64) int32 {
	levels := c.Levels
	if math.IsNaN(v) || len(levels) == 0 {
		return 0
	}
	// A binary search for the last level at or below v, which steps by the sign
	// bit where a branch would be guessed wrong half the time.
	i, v := 0, v+0
	for size := len(levels); size > 1; size -= size / 2 {
		i += size / 2 &^ int(int64(math.Float64bits(v-levels[i+size/2]))>>63)
	}
	if i+1 < len(levels) && !(v-levels[i] <= levels[i+1]-v) {
		i++
	}
	return int32(i)
}
