package population

import (
	"math"
	"sort"
)

const (
	// fewestPieceRows keeps a piece from being narrow enough to point at one row.
	fewestPieceRows = 10
	// misfit is the standard errors by which a piece must miss its rows to be cut
	// in two. With fewer, the curve would follow the sample's accidents.
	misfit = 3.0
	// outerRows is how many rows an open end is the mean of. One would show an
	// extreme, and many would cut the tail short.
	outerRows = 3
)

// A body is the values that are not spikes, while they are cut into pieces. A
// repeated record is one row of it, or one person could pass for a crowd.
type body struct {
	levels []float64 // as places on the population's axis
	upTo   []int     // by level: the rows that hold it or a lower one
	step   float64
	margin float64                     // past an open end, so that rounding gives the outermost value its whole share
	value  func(place float64) float64 // the way back from the axis
}

func (b *body) add(v float64, rows int32) {
	b.upTo, b.levels = append(b.upTo, b.below(len(b.levels))+int(rows)), append(b.levels, v)
}

func (b *body) below(level int) int {
	if level == 0 {
		return 0
	}
	return b.upTo[level-1]
}

func (b *body) rows() int { return b.below(len(b.levels)) }

// at returns the value of the row with this rank, counted from 0.
func (b *body) at(rank int) float64 { return b.levels[sort.SearchInts(b.upTo, rank+1)] }

// pieces parts the body at its gaps, and then fits each part.
func (b *body) pieces() (all []piece) {
	first := 0
	for end := 1; end <= len(b.levels); end++ {
		if end == len(b.levels) || b.below(end)-b.below(first) >= Crowd && b.gapBefore(end) {
			low, high := b.openEnds(first, end)
			all, first = b.fit(all, first, end, low, high), end
		}
	}
	return all
}

// gapBefore reports whether a crowd lies above an empty stretch that ends at the
// level, and is too wide for chance. Zero always parts values, as a sign has meaning.
func (b *body) gapBefore(level int) bool {
	const neighbours, falseAlarms = 20, 0.01
	rank := b.below(level)
	if b.rows()-rank < Crowd {
		return false
	}
	width := b.levels[level] - b.levels[level-1] - b.step
	if b.value(b.levels[level-1]) < 0 && b.value(b.levels[level]) >= 0 {
		return true
	}
	// A cheap test first: the gap is wider than the next three on both sides.
	if width < b.levels[min(level+3, len(b.levels)-1)]-b.levels[level]-3*b.step || width <= b.step/2 {
		return false
	}
	left, right := min(rank, neighbours), min(b.rows()-rank, neighbours)
	spacingLeft := (b.levels[level-1] - b.at(rank-left) + b.step) / float64(left)
	spacingRight := (b.at(rank+right-1) - b.levels[level] + b.step) / float64(right)
	return wideByChance(width, max(spacingLeft, spacingRight), min(left, right)) < falseAlarms/float64(len(b.levels))
}

// wideByChance returns the chance of a spacing this wide, where n others have
// the given mean and all are exponential.
func wideByChance(width, mean float64, n int) float64 {
	return math.Pow(1+max(width, 0)/mean/float64(n), -float64(n))
}

// openEnds returns where the levels [first, end) are taken to begin and end.
// Each is a mean of several rows, so that it shows no one's extreme.
func (b *body) openEnds(first, end int) (low, high float64) {
	from, to := b.below(first), b.below(end)
	outer := min(outerRows, max((to-from+1)/2, 2), to-from)
	for k := range outer {
		low += b.at(from+k) / float64(outer)
		high += b.at(to-1-k) / float64(outer)
	}
	return low - b.margin, high + b.margin
}

// fit appends pieces for the levels [first, end), which span low to high. It
// tries one, and cuts it where it misses its rows most, if that is beyond chance.
func (b *body) fit(all []piece, first, end int, low, high float64) []piece {
	from, rows := b.below(first), b.below(end)-b.below(first)
	mean := 0.0
	for level := first; level < end; level++ {
		mean += b.levels[level] * (float64(b.upTo[level]-b.below(level)) / float64(rows))
	}
	p := newPiece(low, high, mean)
	between := func(level int) float64 { return b.levels[level-1]/2 + b.levels[level]/2 }
	cut, worst := 0, misfit
	// The search takes longer strides away from the ends.
	for level := first + 1; level < end; level += 1 + min(level-first, end-level)/16 {
		below := b.below(level) - from
		if min(below, rows-below) < fewestPieceRows {
			continue
		}
		share := p.cdf(between(level))
		if miss := math.Abs(float64(below)-float64(rows)*share) / math.Sqrt(float64(rows)*share*(1-share)); miss > worst {
			cut, worst = level, miss
		}
	}
	if cut > 0 {
		return b.fit(b.fit(all, first, cut, low, between(cut)), cut, end, between(cut), high)
	}
	p.from, p.to = float64(from)/float64(b.rows()), float64(from+rows)/float64(b.rows())
	return append(all, p)
}
