package forest

// A node is a split or a leaf in 8 bytes, so that a forest stays in cache.
// From the top: 28 bits of threshold, 24 of distance to the left child (the
// right one follows it), and 12 of column. Ranks above the threshold go right.
//
// A leaf has the top bit set and its number in the rest of the threshold. No
// rank is above that and its distance is 0, so a step from a leaf stays put.
type node uint64

const (
	thresholdShift = 36
	distanceShift  = 12

	maxColumns = 1 << distanceShift
	maxRows    = 1<<23 - 1 // a tree has under two nodes a row
	maxLeaves  = 1 << 27
)

func splitNode(column int, threshold int32, distance int) node {
	return node(threshold)<<thresholdShift | node(distance)<<distanceShift | node(column)
}

func leafNode(number int) node { return 1<<63 | node(number)<<thresholdShift }

func (n node) isLeaf() bool     { return n>>63 != 0 }
func (n node) leaf() int32      { return int32(n>>thresholdShift) & (maxLeaves - 1) }
func (n node) threshold() int32 { return int32(n >> thresholdShift) }
func (n node) column() uint32   { return uint32(n) & (maxColumns - 1) }
func (n node) distance() uint32 { return uint32(n>>distanceShift) & (1<<24 - 1) }

// step returns how far ahead the next node lies for a row with this rank.
func (n node) step(rank int32) uint32 {
	return n.distance() + uint32(n.threshold()-rank)>>31
}
