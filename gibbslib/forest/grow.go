package forest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A tree is one grower's result, with leaves numbered from 0.
type tree struct {
	nodes  []node
	values []float64
	gains  []float64
}

// A sample is a row in a tree, with the number of times it was drawn.
type sample struct {
	row, weight uint32
	y           float64
}

// A span bounds the ranks that one column can have in a node.
type span struct{ column, low, high int32 }

// A grower grows one tree after another in the same scratch memory.
type grower struct {
	*trainingSet
	Options
	tree
	y        []float64
	maxDepth int
	maxVoice int                         // most weight that a node's split is chosen on
	onLeaf   func(rows []sample) float64 // what a leaf predicts
	source   rand.PCG

	samples, spare []sample
	spanStack      []span
	voters         []voter
	perClass       []uint32 // zero between uses
	histograms     [2]histogram
	groups         map[int32]bool // scratch memory for hasGroups
}

func newGrower(data *trainingSet, y []float64, opts Options) *grower {
	g := &grower{trainingSet: data, Options: opts, y: y, maxDepth: math.MaxInt, maxVoice: laneWeight, groups: map[int32]bool{}}
	g.MinLeaf = max(g.MinLeaf, 1)
	g.perClass = make([]uint32, data.classes)
	g.onLeaf = mean
	if opts.Task == Classification {
		g.onLeaf = g.commonestClass
	}
	return g
}

// below returns a random number in [0, n).
func (g *grower) below(n int) int { return int(g.source.Uint64() >> 32 * uint64(n) >> 32) }

func (g *grower) grow(t int) tree {
	g.source.Seed(g.Seed, uint64(t))
	g.drawRows(t)
	if g.Task == Distribution { // partition keeps them in order, rising or falling
		slices.SortFunc(g.samples, func(a, b sample) int { return cmp.Compare(a.y, b.y) })
	}
	g.spare = slices.Grow(g.spare[:0], len(g.samples))[:len(g.samples)]
	g.nodes, g.values, g.gains = append(g.nodes[:0], 0), g.values[:0], make([]float64, g.width)
	g.spanStack = append(g.spanStack[:0], g.spans...)
	g.growNode(0, g.samples, g.spare, 0, 0)
	return tree{slices.Clone(g.nodes), slices.Clone(g.values), g.gains}
}

func (g *grower) drawRows(t int) {
	g.samples = g.samples[:0]
	if g.Rows != nil {
		for _, row := range g.Rows(t) {
			g.samples = append(g.samples, sample{uint32(row), 1, g.y[row]})
		}
		return
	}
	draws := make([]uint8, len(g.y))
	for range g.y {
		draws[g.below(len(g.y))]++
	}
	all, kept := slices.Grow(g.samples, len(g.y))[:len(g.y)], 0
	for row, weight := range draws {
		all[kept] = sample{uint32(row), uint32(weight), g.y[row]}
		// This adds 1 if the row was drawn and 0 if not, so the next row overwrites an
		// undrawn one. A branch here would be guessed wrongly for one row in three.
		kept += int((uint32(weight) + 255) >> 8)
	}
	g.samples = all[:kept]
}

// growNode fills node at, whose column spans are spanStack[firstSpan:].
// spare is scratch memory as long as rows.
func (g *grower) growNode(at int, rows, spare []sample, firstSpan, depth int) {
	best, cut, ok := split{}, 0, false
	if len(rows) > 1 && depth < g.maxDepth {
		best, cut, ok = g.divide(rows, spare, firstSpan)
	}
	if !ok {
		g.nodes[at] = leafNode(len(g.values))
		g.values = append(g.values, g.onLeaf(rows))
		return
	}
	chosen := g.spanStack[firstSpan+best.span]
	column := g.columns[chosen.column]
	left := len(g.nodes)
	g.nodes = append(g.nodes, 0, 0)
	g.nodes[at] = splitNode(column, best.threshold, left-at)
	g.gains[column] += best.gain

	top := len(g.spanStack)
	for side, part := range [2][2]int{{0, cut}, {cut, len(rows)}} {
		if part[1]-part[0] > 1 {
			g.spanStack = append(g.spanStack, g.spanStack[firstSpan:top]...)
			if own := &g.spanStack[top+best.span]; side == 0 {
				own.high = best.threshold
			} else {
				own.low = best.threshold + 1
			}
		}
		g.growNode(left+side, spare[part[0]:part[1]], rows[part[0]:part[1]], top, depth+1)
		g.spanStack = g.spanStack[:top]
	}
}

// divide chooses a split and partitions the rows by it. If a side has too
// few groups, it looks again for a split with larger sides.
func (g *grower) divide(rows, out []sample, firstSpan int) (best split, cut int, ok bool) {
	fewest := g.MinLeaf
	defer func() { g.MinLeaf = fewest }()
	for ; ; g.MinLeaf *= 2 {
		if best, ok = g.chooseSplit(rows, firstSpan); !ok {
			return best, 0, false
		}
		cut = partition(rows, out, g.ranks[g.spanStack[firstSpan+best.span].column:], len(g.columns), best.threshold)
		if g.hasGroups(out[:cut], fewest) && g.hasGroups(out[cut:], fewest) {
			return best, cut, true
		}
	}
}

// hasGroups reports whether rows are of so many groups, as they are taken to be if there are none.
func (g *grower) hasGroups(rows []sample, fewest int) bool {
	if g.Groups == nil {
		return true
	}
	clear(g.groups)
	for n := 0; n < len(rows) && len(g.groups) < fewest; n++ {
		g.groups[g.Groups[rows[n].row]] = true
	}
	return len(g.groups) == fewest
}

// partition copies rows into out, those at or below the threshold first, and
// returns how many those are. It writes to both ends to avoid a branch.
func partition(rows, out []sample, ranks []int32, stride int, threshold int32) int {
	low, high := 0, len(rows)-1
	for _, s := range rows {
		right := int(uint32(threshold-ranks[int(s.row)*stride]) >> 31)
		out[low], out[high] = s, s
		low += 1 - right
		high -= right
	}
	return low
}

// mean is exact when all targets agree, so a pure leaf holds a training value.
func mean(rows []sample) float64 {
	if len(rows) == 0 {
		return 0
	}
	first := rows[0].y
	if len(rows) == 1 {
		return first
	}
	var sum, weight float64
	for _, s := range rows {
		sum += (s.y - first) * float64(s.weight)
		weight += float64(s.weight)
	}
	return first + sum/weight
}

func (g *grower) commonestClass(rows []sample) (class float64) {
	most := uint32(0)
	for _, s := range rows {
		count := &g.perClass[int(s.y)]
		if *count += s.weight; *count > most {
			class, most = s.y, *count
		}
	}
	for _, s := range rows {
		g.perClass[int(s.y)] = 0
	}
	return class
}
