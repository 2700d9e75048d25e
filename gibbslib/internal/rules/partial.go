package rules

import (
	"math"
	"slices"
)

// Window returns the bounds that the orders put on cell j of a row.
func (k *Keeper) Window(row []float64, j int) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	for _, i := range k.touching[j] {
		r := &k.rules[i]
		reach := r.Offset
		if reach == 0 {
			reach = math.Inf(1)
		}
		switch source, target := row[r.Sources[0]], row[r.Target]; {
		case r.Kind != Order:
		case r.Target == j && !math.IsNaN(source):
			low, high = max(low, source), min(high, source+reach)
		case r.Sources[0] == j && !math.IsNaN(target):
			low, high = max(low, target-reach), min(high, target)
		}
	}
	return low, high
}

// Missing reports whether cell j must be missing, because a known one tied to it is.
func (k *Keeper) Missing(row []float64, known []bool, j int) bool {
	return slices.ContainsFunc(k.touching[j], func(i int) bool {
		r := &k.rules[i]
		other := r.Target + r.Sources[0] - j
		return r.Kind == Together && (r.Target == j || r.Sources[0] == j) && known[other] && math.IsNaN(row[other])
	})
}
