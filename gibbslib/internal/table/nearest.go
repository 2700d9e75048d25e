package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// Names lists the columns' names.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for j := range columns {
		names[j] = columns[j].Name
	}
	return names
}

// NoColumn is the error for a name that is not among a table's. It offers the nearest.
func NoColumn(name string, names []string) error {
	return fmt.Errorf("there is no column %s%s", spelling.Quote(name), Nearest(name, names))
}

// Nearest returns the end of a message that offers up to three names for a
// mistyped one, as in `; the nearest is "age"`. It is empty if there are no names.
func Nearest(typed string, names []string) string {
	const most, longest = 3, 100
	plain := func(s string) string { return strings.ToLower(s[:min(len(s), longest)]) }
	typed = plain(typed)
	distance := make(map[string]int, len(names))
	for _, name := range names {
		distance[name] = levenshtein.ComputeDistance(typed, plain(name))
		if len(typed) > 2 && strings.Contains(plain(name), typed) { // a part of a long name
			distance[name] = min(distance[name], 1)
		}
	}
	var near []string
	names = slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	for _, name := range names[:min(len(names), most)] {
		if distance[name] <= distance[names[0]]+1 {
			near = append(near, spelling.Quote(name))
		}
	}
	switch last := len(near) - 1; last {
	case -1:
		return ""
	case 0:
		return "; the nearest is " + near[0]
	default:
		return "; the nearest are " + strings.Join(near[:last], ", ") + " and " + near[last]
	}
}
