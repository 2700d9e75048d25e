package forest

import (
	"encoding/binary"
	"errors"
	"math"
)

// Encode returns the trees in a compact form that [Decode] reads. With
// withValues false it leaves out the leaves' predictions, which decode as 0.
//
// The form is the task, the flag, and then each tree depth first: a varint 0
// and perhaps a little-endian float for a leaf, or varints for column+1 and the
// threshold for a split.
func (f *Forest) Encode(withValues bool) []byte {
	out := []byte{byte(f.task), 0}
	if withValues {
		out[1] = 1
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
			} else if out = append(out, 0); withValues {
				out = binary.LittleEndian.AppendUint64(out, math.Float64bits(f.values[n.leaf()]))
			}
		}
	}
	return out
}

// Decode rebuilds an encoded forest, given the columns that it was fitted on.
// Damaged data is an error.
func Decode(data []byte, x []Column) (*Forest, error) {
	damaged := errors.New("forest: the encoded trees are damaged")
	if len(data) < 3 || Task(data[0]) > boosting || data[1] > 1 || len(x) > maxColumns {
		return nil, damaged
	}
	task, withValues, data := Task(data[0]), data[1] == 1, data[2:]
	next := func(limit int) (int, bool) {
		v, size := binary.Uvarint(data)
		data = data[max(size, 0):]
		return int(v), size > 0 && v <= uint64(limit)
	}
	var trees []tree
	var pending []int
	for len(data) > 0 {
		t := tree{nodes: []node{0}}
		for pending = append(pending, 0); len(pending) > 0; {
			at := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			column, ok := next(len(x))
			if !ok || column == 0 && withValues && len(data) < 8 {
				return nil, damaged
			}
			if column == 0 {
				value := 0.0
				if withValues {
					value, data = math.Float64frombits(binary.LittleEndian.Uint64(data)), data[8:]
				}
				t.nodes[at] = leafNode(len(t.values))
				t.values = append(t.values, value)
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
