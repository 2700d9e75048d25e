package generator

import (
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// strays marks the rows that lack a cell by which subjects are told apart.
func strays(columns []table.Column) []bool {
	astray := make([]bool, len(columns[0].Values))
	for _, c := range columns {
		for i := 0; i < len(astray) && slices.Contains(c.Subjects.By, c.Name); i++ {
			astray[i] = astray[i] || math.IsNaN(c.Values[i])
		}
	}
	return astray
}

// ownersOf returns the subject of each of a column's values, or -1 if it has several. It also
// reports whether the column is telling: when a value recurs, it is 19 times in 20 the same subject's.
func ownersOf(c *table.Column, astray []bool) (owners map[float64]int32, telling bool) {
	const times = 20
	owners = map[float64]int32{}
	recurring, shared := 0, 0
	for i, v := range c.Values {
		if astray[i] || math.IsNaN(v) {
			continue
		}
		owner, seen := owners[v]
		if owners[v] = c.Subjects.Of[i]; seen && owner != owners[v] {
			owners[v], shared = -1, shared+1
		}
		recurring += oneIf(seen)
	}
	return owners, times*max(shared, 1) <= recurring
}

// rejoined gives a stray row back to the subject with which it shares a value that is
// telling in the learned table, as a row with no birth date may share an exact income.
// Otherwise it is a subject of its own.
func rejoined(columns, learned []table.Column) []table.Column {
	subjects := columns[0].Subjects
	if subjects == nil {
		return columns
	}
	astray, keys := strays(columns), slices.Clone(subjects.Of)
	if !slices.Contains(astray, true) {
		return columns
	}
	own, learnedAstray := func(i int) int32 { return int32(subjects.Count + i) }, strays(learned)
	for i := range keys {
		if astray[i] {
			keys[i] = own(i)
		}
	}
	for j := range columns {
		if _, telling := ownersOf(&learned[j], learnedAstray); !telling || learned[j].Kind == table.Identifier {
			continue
		}
		owners, _ := ownersOf(&columns[j], astray)
		for i, v := range columns[j].Values {
			switch owner, owned := owners[v]; {
			case !astray[i] || math.IsNaN(v):
			case !owned:
				owners[v] = keys[i]
			case owner >= 0 && keys[i] == own(i):
				keys[i] = owner
			}
		}
	}
	columns, subjects = slices.Clone(columns), table.NewSubjects(keys, subjects.By)
	for j := range columns {
		columns[j].Subjects = subjects
	}
	return columns
}
