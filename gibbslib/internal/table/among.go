package table

import "slices"

// Among returns how many subjects some rows belong to. With a nil s it counts the rows.
func (s *Subjects) Among(rows []int32) int {
	if s == nil {
		return len(rows)
	}
	owners := Gather(s.Of, rows)
	slices.Sort(owners)
	return len(slices.Compact(owners))
}
