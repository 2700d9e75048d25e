package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"
)

// gaussianTable has columns that correlate by a half.
func gaussianTable(r *rand.Rand, columns, rows int) string {
	return madeUp(strings.Join(strings.Split("abcdefgh"[:columns], ""), ","), rows, func(*rand.Rand) string {
		z, cells := r.NormFloat64(), make([]string, columns)
		for j := range cells {
			cells[j] = fmt.Sprintf("%.6f", z+r.NormFloat64())
		}
		return strings.Join(cells, ",")
	})
}

// An auditor scores people by the output, column by column, and suspects those who score high.
type auditor func(output, people [][]float64) (scores []float64)

// nearValues counts the output's values just around each of a person's cells, against those a little further off.
func nearValues(output, people [][]float64) []float64 {
	const near, around = 2e-4, 2e-2
	scores := make([]float64, len(people[0]))
	for j := range output {
		sorted := slices.Sorted(slices.Values(output[j]))
		within := func(v, reach float64) float64 {
			return float64(sort.SearchFloat64s(sorted, v+reach) - sort.SearchFloat64s(sorted, v-reach))
		}
		for i, v := range people[j] {
			scores[i] += within(v, near) / (1 + within(v, around))
		}
	}
	return scores
}

func nearestRow(output, people [][]float64) []float64 {
	scores := make([]float64, len(people[0]))
	distances := make([]float64, len(output[0]))
	for i := range scores {
		clear(distances)
		for j := range output {
			for k, v := range output[j] {
				distances[k] += (v - people[j][i]) * (v - people[j][i])
			}
		}
		scores[i] = -slices.Min(distances)
	}
	return scores
}

// areaUnderCurve is the chance that a member outscores a stranger.
func areaUnderCurve(members, strangers []float64) (wins float64) {
	slices.Sort(strangers)
	for _, score := range members {
		below, upTo := sort.SearchFloat64s(strangers, score), sort.SearchFloat64s(strangers, math.Nextafter(score, math.Inf(1)))
		wins += float64(below+upTo) / 2
	}
	return wins / float64(len(members)*len(strangers))
}

func TestAuditorCannotTellMembersFromStrangers(t *testing.T) {
	const columns, rows, times = 4, 2000, 5
	byColumn := func(cells [][]string) (numbers [][]float64) {
		for j := range columns {
			numbers = append(numbers, numbersIn(cells, j))
		}
		return numbers
	}
	r := rand.New(rand.NewPCG(populationSeed, 0))
	text := gaussianTable(r, columns, rows)
	members, strangers := byColumn(cellsOf(text)), byColumn(cellsOf(gaussianTable(r, columns, rows)))
	output := byColumn(imitated(t, text, times*rows, populationSeed))
	se := math.Sqrt(1.0 / (6 * rows)) // of Mann and Whitney's statistic
	for name, c := range map[string]struct {
		audit auditor
		edge  float64 // that members may have
	}{
		"near values":     {nearValues, 0},
		"the nearest row": {nearestRow, 0.05}, // a member is one of the donors in its own pool
	} {
		auc := areaUnderCurve(c.audit(output, members), c.audit(output, strangers))
		if math.Abs(auc-0.5) > c.edge+4*se {
			t.Errorf("by %s, a member outscores a stranger with the chance %.3f", name, auc)
		}
		if auc := areaUnderCurve(c.audit(members, members), c.audit(members, strangers)); auc < 0.9 {
			t.Errorf("by %s, even the table itself scores only %.3f", name, auc)
		}
	}
}
