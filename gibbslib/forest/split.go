package forest

import (
	"math"
	"math/bits"
)

// A split is chosen from histograms of 64 bins, one a column.
//
// The bins cover only the ranks that the column can still have in the node, so
// they narrow as the tree deepens and end up exact. One 64-bit mask records the
// bins in use, so a small node pays for its few rows and not for 64 bins.
//
// A bin is one integer, and adding a row to it is one addition. Its low 16 bits
// sum the weights. The rest sums the target, rescaled to the node's own range:
// either one wide number, or three 16-bit lanes. Lanes hold the corners of a
// tetrahedron for classes, whose squared error is the Gini impurity, or three
// cosines of the target, whose squared error nears the Cramér distance.
type histogram struct {
	bins [64]uint64
	used uint64
}

const (
	laneTop    = 31               // the largest target in a lane
	laneWeight = 0xffff / laneTop // the most weight that lanes can sum
	wideTop    = 1 << 24          // the largest wide target
	wideWeight = 0xffff           // the most weight that a bin can count
	weightMask = 0xffff

	// A larger node splits without evidence, which may show only further down.
	smallNode = 100
)

// A voter is a row as the histograms see it.
type voter struct {
	offset int // of the row's ranks
	packed uint64
}

type split struct {
	span      int // which of the node's spans
	threshold int32
	gain      float64
}

var classCorners = [4]uint64{1, 1 | 1<<16 | 1<<32, 1 | 1<<16 | 1<<48, 1 | 1<<32 | 1<<48}

var cosines = func() (table [256]uint64) {
	for i := range table {
		table[i] = 1
		for k := 1; k <= 3; k++ {
			wave := 1 + math.Cos(float64(k)*math.Pi*(float64(i)+0.5)/256)
			table[i] |= uint64(math.Round(wave/2*laneTop/math.Sqrt(float64(k)))) << (16 * k)
		}
	}
	return table
}()

// chooseSplit finds the best split of rows, if one is allowed and worthwhile.
// It also narrows the node's spans and drops those of constant columns.
func (g *grower) chooseSplit(rows []sample, firstSpan int) (best split, ok bool) {
	weight, low, high := uint32(0), rows[0].y, rows[0].y
	for _, s := range rows {
		weight += s.weight
		if s.y < low {
			low = s.y
		}
		if s.y > high {
			high = s.y
		}
	}
	if low == high || int(weight) < 2*g.MinLeaf {
		return best, false
	}
	if len(rows) == 2 && g.MinLeaf == 1 {
		return g.splitPair(rows, g.spanStack[firstSpan:])
	}
	// A large node is judged on an even sample of its rows.
	every := 1 + (int(weight)-1)/g.maxVoice
	total, lanes, heard := g.encode(rows, every, low, high)
	spans := g.spanStack[firstSpan:]
	best.gain = -1
	tried, coarse := 0, false // coarse: one wide bin held every row
	for i := 0; i < len(spans) && (g.Try == 0 || tried < g.Try || best.gain < 0); {
		// Columns come in random order, which breaks ties fairly, and two at a
		// time, so that additions to a busy bin overlap with other work.
		pair := spans[i:min(i+2, len(spans))]
		if tried+1 == g.Try {
			pair = pair[:1]
		}
		for k := range pair {
			pick := i + k + g.below(len(spans)-i-k)
			spans[i+k], spans[pick] = spans[pick], spans[i+k]
		}
		fill(&g.histograms, g.voters, g.ranks, pair[0], pair[len(pair)-1])
		for k := range pair {
			h, s := &g.histograms[k], &pair[k]
			shift, base := s.shift(), s.low
			if heard {
				s.high = min(s.high, base+int32(bits.Len64(h.used))<<shift-1)
				s.low += int32(bits.TrailingZeros64(h.used)) << shift
			}
			if s.low < s.high {
				tried++
			}
			used := h.used
			coarse = coarse || shift > 0 && used&(used-1) == 0
			if bin, gain := h.scan(total, lanes, uint64(g.MinLeaf), best.gain); bin >= 0 {
				next := bin + 1 + bits.TrailingZeros64(used>>(bin+1))
				best = split{i + k, base + (int32(bin+1+next)<<shift-1)/2, gain}
			}
		}
		if len(pair) == 1 {
			g.histograms[1].bins = [64]uint64{}
		}
		i += len(pair)
	}
	kept := 0
	for i, s := range spans {
		if i == best.span {
			best.span = kept
		}
		if s.low < s.high {
			spans[kept] = s
			kept++
		}
	}
	g.spanStack = g.spanStack[:firstSpan+kept]
	if best.gain < 0 {
		if coarse && (heard || g.tighten(rows, spans[:kept])) {
			return g.chooseSplit(rows, firstSpan)
		}
		return best, false
	}
	if g.Evidence > 0 && (weight < smallNode || !g.hasGroups(rows, smallNode)) && g.evidence(best.gain, total, lanes) < g.Evidence {
		return best, false
	}
	if !lanes {
		best.gain *= (high - low) / wideTop * (high - low) / wideTop
	}
	best.gain *= float64(every) / float64(total&weightMask)
	return best, true
}

// evidence returns n·log(error before / error after) for a split with this gain.
func (g *grower) evidence(gain float64, total uint64, lanes bool) float64 {
	square := func(packed uint64) float64 {
		a, b, c := float64(packed>>16), 0.0, 0.0
		if lanes {
			a, b, c = float64(packed>>16&weightMask), float64(packed>>32&weightMask), float64(packed>>48)
		}
		return (a*a + b*b + c*c) / float64(packed&weightMask)
	}
	before, n := -square(total), float64(total&weightMask)
	for _, v := range g.voters {
		before += square(v.packed)
	}
	return n * math.Log(before/max(before-gain/n, 0))
}

// tighten makes the spans exact, and reports whether that changed any.
func (g *grower) tighten(rows []sample, spans []span) (changed bool) {
	for i, s := range spans {
		exact := span{s.column, s.high, s.low}
		for _, r := range rows {
			rank := g.ranks[int(r.row)*len(g.columns)+int(s.column)]
			exact.low, exact.high = min(exact.low, rank), max(exact.high, rank)
		}
		spans[i], changed = exact, changed || exact != s
	}
	return changed
}

// splitPair parts two rows, for which every column that differs is as good.
func (g *grower) splitPair(rows []sample, spans []span) (split, bool) {
	a, b := g.ranks[int(rows[0].row)*len(g.columns):], g.ranks[int(rows[1].row)*len(g.columns):]
	for i := range spans {
		pick := i + g.below(len(spans)-i)
		spans[i], spans[pick] = spans[pick], spans[i]
		if c := spans[i].column; a[c] != b[c] {
			return split{span: i, threshold: (a[c] + b[c] - int32(g.below(2))) / 2}, true
		}
	}
	return split{}, false
}

// encode turns every nth row into a voter. It returns their sum, whether they
// use lanes, and whether all rows were heard.
func (g *grower) encode(rows []sample, every int, low, high float64) (total uint64, lanes, heard bool) {
	voters, stride := g.voters[:0], len(g.columns)
	i := 0
	if every > 1 {
		i = g.below(every)
	}
	lanes = g.Task == Distribution || g.classes > 2
	scale, classes := 1/(high-low), uint32(0)
	rank, tiesEnd := 0.0, 0
	for room := g.maxVoice; i < len(rows); i += every {
		s := rows[i]
		if room -= int(s.weight); room < 0 {
			break
		}
		var packed uint64
		switch {
		case !lanes:
			packed = uint64(int64((s.y-low)*scale*wideTop))<<16 | 1
		case g.Task == Distribution:
			// Half by value and half by rank in the node. Value alone cannot see into
			// tight clusters, and rank alone not the gaps between them.
			if i >= tiesEnd {
				rank, tiesEnd = middleRank(rows, i)
			}
			packed = cosines[uint8(int((rank+float64((s.y-low)*scale))*127.5))]
		default:
			// Classes take corners as they appear. Past four they share them,
			// and are told apart further down.
			corner := &g.perClass[int(s.y)]
			if *corner == 0 {
				classes++
				*corner = classes
			}
			packed = classCorners[*corner&3]
		}
		packed *= uint64(s.weight)
		total += packed
		voters = append(voters, voter{int(s.row) * stride, packed})
	}
	if classes > 0 {
		for _, v := range voters {
			g.perClass[int(g.y[v.offset/max(stride, 1)])] = 0
		}
	}
	g.voters = voters
	return total, lanes, len(voters) == len(rows)
}

// middleRank returns the rank, from 0 to 1, of the rows whose target equals that
// of row i, and where they end. The rows are in order, rising or falling.
func middleRank(rows []sample, i int) (rank float64, end int) {
	start := i
	for start > 0 && rows[start-1].y == rows[i].y {
		start--
	}
	for end = i + 1; end < len(rows) && rows[end].y == rows[i].y; {
		end++
	}
	if rank = float64(start+end) / float64(2*len(rows)); rows[0].y > rows[len(rows)-1].y {
		rank = 1 - rank
	}
	return rank, end
}

// shift returns how many low bits of a rank the span's bins ignore.
func (s span) shift() uint { return uint(bits.Len32(uint32(s.high-s.low) >> 6)) }

// fill adds the voters to the histograms of two columns.
func fill(h *[2]histogram, voters []voter, ranks []int32, a, b span) {
	// Multiplying and then shifting by a constant spares a register.
	scaleA, scaleB := uint64(1)<<(32-a.shift()), uint64(1)<<(32-b.shift())
	binOf := func(v voter, s span, scale uint64) uint64 {
		return uint64(uint32(ranks[v.offset+int(s.column)]-s.low)) * scale >> 32 & 63
	}
	if len(voters) > 48 { // then it is quicker to find the used bins afterwards
		for _, v := range voters {
			h[0].bins[binOf(v, a, scaleA)] += v.packed
			h[1].bins[binOf(v, b, scaleB)] += v.packed
		}
		h[0].used, h[1].used = h[0].findUsed(a), h[1].findUsed(b)
		return
	}
	var usedA, usedB uint64
	for _, v := range voters {
		binA, binB := binOf(v, a, scaleA), binOf(v, b, scaleB)
		h[0].bins[binA] += v.packed
		h[1].bins[binB] += v.packed
		usedA |= 1 << binA
		usedB |= 1 << binB
	}
	h[0].used, h[1].used = usedA, usedB
}

func (h *histogram) findUsed(s span) (used uint64) {
	for bin, sum := range h.bins[:(s.high-s.low)>>s.shift()+1] {
		used |= (sum&weightMask + weightMask) >> 16 << (bin & 63)
	}
	return used
}

// scan empties the histogram. It returns the last bin on the left of the best
// split, or -1 if no split gains more than toBeat.
func (h *histogram) scan(total uint64, lanes bool, minLeaf uint64, toBeat float64) (int, float64) {
	bestBin := -1
	weight := int64(total & weightMask)
	var left uint64
	for used := h.used; used != 0; used &= used - 1 {
		bin := bits.TrailingZeros64(used) & 63
		left += h.bins[bin]
		h.bins[bin] = 0
		w := int64(left & weightMask)
		var spread float64
		if lanes {
			a := int64(left>>16&weightMask)*weight - int64(total>>16&weightMask)*w
			b := int64(left>>32&weightMask)*weight - int64(total>>32&weightMask)*w
			c := int64(left>>48)*weight - int64(total>>48)*w
			spread = float64(a*a + b*b + c*c)
		} else {
			d := float64(int64(left>>16)*weight - int64(total>>16)*w)
			spread = d * d
		}
		if balance := float64(w * (weight - w)); spread > toBeat*balance && uint64(min(w, weight-w)) >= minLeaf {
			bestBin, toBeat = bin, spread/balance
		}
	}
	return bestBin, toBeat
}
