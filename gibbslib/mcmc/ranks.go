package mcmc

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A ranker is the part of a workspace that puts draws in order.
type ranker struct {
	sorted, spare []entry
	scores        []float64 // normal scores by twice the rank; 0 until first needed
}

// An entry is a draw and its place in the workspace's values.
type entry struct {
	value float64
	index int
}

// sort orders the draws, once for all ranks and quantiles. It is a radix sort,
// since a comparison sort would take longer than all the diagnostics together.
func (w *workspace) sort() {
	const bits, passes = 11, 6
	const mask = 1<<bits - 1
	var counts [passes][1 << bits]int32
	from, to := resize(w.sorted, len(w.values)), resize(w.spare, len(w.values))
	for i, v := range w.values {
		from[i] = entry{v, i}
		key := sortKey(v)
		for pass := range passes {
			counts[pass][key&mask]++
			key >>= bits
		}
	}
	for pass := range passes {
		next, shift := &counts[pass], uint(pass*bits)&63
		start := int32(0)
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, e := range from {
			digit := sortKey(e.value) >> shift & mask
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	w.sorted, w.spare = from, to
}

// sortKey maps floats to integers in the same order.
func sortKey(v float64) uint64 {
	bits := math.Float64bits(v)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// quantile interpolates between the sorted draws, as R and NumPy do by default.
func (w *workspace) quantile(p float64) float64 {
	// Counting from 1, unfused, rounds as R does, which can decide a draw's side.
	rank, share := math.Modf(1 + float64(p*float64(len(w.sorted)-1)))
	below := w.sorted[int(rank)-1].value
	if share == 0 || below == w.sorted[int(rank)].value {
		return below
	}
	return float64((1-share)*below) + float64(share*w.sorted[int(rank)].value)
}

// normalScores replaces the draws with the normal quantiles of their ranks.
func (w *workspace) normalScores() []float64 {
	ordered := w.spare[:0]
	for _, e := range w.sorted {
		if e.index < w.split {
			ordered = append(ordered, e)
		}
	}
	return w.score(ordered)
}

// foldedScores is normalScores of the draws' distances from their median.
func (w *workspace) foldedScores() []float64 {
	// The farthest draw is at one end or the other, so no second sort is needed.
	median := w.quantile(0.5)
	ordered := w.spare[:w.split]
	left, right := 0, len(w.sorted)-1
	for last := len(ordered) - 1; last >= 0; {
		e := w.sorted[left]
		if median-e.value > w.sorted[right].value-median {
			left++
		} else {
			e = w.sorted[right]
			right--
		}
		if e.index < w.split {
			ordered[last] = entry{math.Abs(e.value - median), e.index}
			last--
		}
	}
	return w.score(ordered)
}

// score gives ordered entries Blom's normal scores. Ties share their mean rank.
func (w *workspace) score(ordered []entry) []float64 {
	n := len(ordered)
	if len(w.scores) != 2*n {
		w.scores = make([]float64, 2*n)
	}
	series := w.scratch()
	for first, end := 0, 0; first < n; first = end {
		for end++; end < n && ordered[end].value == ordered[first].value; {
			end++
		}
		k := first + end
		if w.scores[k] == 0 {
			rank := float64(k+1) / 2
			z := mathext.NormalQuantile((rank - 0.375) / (float64(n) + 0.25))
			w.scores[k], w.scores[2*n-k] = z, -z
		}
		for _, e := range ordered[first:end] {
			series[e.index] = w.scores[k]
		}
	}
	return series
}
