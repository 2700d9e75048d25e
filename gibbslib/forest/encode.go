package forest

import (
	"encoding/binary"
	"errors"
	"math"
)

// Encode returns the trees in a compact form that [Decode] reads. With
// withValues false it leaves out the leaves' predictions, which decode as 0.
//
// The form is a byte for the task, a count of distinct predictions, those as
// little-endian floats, and then each tree depth first: 0 and the prediction's
// index for a leaf, or column+1 and the threshold for a split. All are varints.
func (f *Forest) Encode(withValues bool) []byte {
	values := Column{Levels: []float64{0}, Ranks: make([]int32, len(f.values))}
	if withValues {
		values = NewColumn(f.values)
	}
	out := binary.AppendUvarint([]byte{byte(f.task)}, uint64(len(values.Levels)))
	for _, v := range values.Levels {
		out = binary.LittleEndian.AppendUint64(out, math.Float64bits(v))
	}
	var pending []uint32
	for _, root := range f.roots {
		for pending = append(pending, uint32(root)); len(pending) > 0; {
			at := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if n := f.nodes[at]; !n.isLeaf() {
				out = binary.AppendUvarint(out, uint64(n.column()+1))
				out = binary.AppendUvarint(out, uint64(n.threshold()))
				pending = append(pending, at+n.distance()+1, at+n.distance())
			} else {
				out = binary.AppendUvarint(append(out, 0), uint64(values.Ranks[n.leaf()]))
			}
		}
	}
	return out
}

// Decode rebuilds an encoded forest, given the columns that it was fitted on.
// Damaged data is an error.
func Decode(data []byte, x []Column) (*Forest, error) {
	damaged := errors.New("forest: the encoded trees are damaged")
	if len(data) < 3 || Task(data[0]) > boosting || len(x) > maxColumns {
		return nil, damaged
	}
	task, data := Task(data[0]), data[1:]
	next := func(limit int) (int, bool) {
		v, size := binary.Uvarint(data)
		data = data[max(size, 0):]
		return int(v), size > 0 && v <= uint64(limit)
	}
	count, ok := next(len(data))
	if !ok || count == 0 || 8*count >= len(data) {
		return nil, damaged
	}
	values := data[:8*count]
	data = data[8*count:]
	var trees []tree
	var pending []int
	for len(data) > 0 {
		t := tree{nodes: []node{0}}
		for pending = append(pending, 0); len(pending) > 0; {
			at := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			column, ok := next(len(x))
			if !ok {
				return nil, damaged
			}
			if column == 0 {
				index, ok := next(count - 1)
				if !ok {
					return nil, damaged
				}
				t.nodes[at] = leafNode(len(t.values))
				t.values = append(t.values, math.Float64frombits(binary.LittleEndian.Uint64(values[8*index:])))
				continue
			}
			threshold, ok := next(maxRows)
			left := len(t.nodes)
			if !ok || left >= 2*maxRows {
				return nil, damaged
			}
			t.nodes[at] = splitNode(column-1, int32(threshold), left-at)
			t.nodes = append(t.nodes, 0, 0)
			pending = append(pending, left+1, left)
		}
		trees = append(trees, t)
	}
	return join(task, x, trees)
}
