package judge

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	maxQueries   = 2000
	maxReference = 100_000 // rows of each real table that are searched
	nearShare    = 0.05

	far  = math.MaxFloat32
	tiny = 1e-30
	tie  = 1e-5 // distances that differ by this share differ only by rounding
)

// Nearness compares synthetic rows' distances to training and holdout rows.
// A distance sums rank gaps over numbers, and 1 for each label that differs.
type Nearness struct {
	Closeness float64 // share nearer to a training row than to a holdout row; ties count half
	Noise     float64 // the standard error of Closeness for fresh rows

	NearCopies        Share // as near to a training row as the nearest 5% of holdout rows
	NaturalNearCopies Share // that share among holdout rows: 5%, or more with ties
}

// Near measures nearness. Closeness is fair only on equally many training and
// holdout rows, taken subject by subject, but near copies are sought in the rest
// of the training rows too.
func Near(ctx context.Context, train, holdout, synthetic []table.Column, seed uint64) (Nearness, error) {
	random := rand.New(rand.NewPCG(seed, 1))
	train, usualTrain := pickSubjects(train, maxReference, random)
	holdout, usualHoldout := pickSubjects(holdout, maxReference, random)
	synthetic, usualSynthetic := pickSubjects(synthetic, maxQueries, random)
	trained, held, n := len(train[0].Values), len(holdout[0].Values), min(usualTrain, usualHoldout)
	space, points := embed(train, holdout, synthetic)
	queries, fresh := points[trained+held:][:usualSynthetic], slices.Clone(points[trained:][:min(usualHoldout, maxQueries)])
	parts := [3][][]float32{points[:n], points[n:trained], points[trained:][:n]}
	var trees [3]*kdTree
	if err := parallel.Each(ctx, len(parts), func(i int) error { trees[i] = space.index(parts[i]); return nil }); err != nil {
		return Nearness{}, err
	}
	toTrain, natural, wins := make([]float32, len(queries)), make([]float32, len(fresh)), make([]float64, len(queries))
	err := parallel.Each(ctx, max(len(queries), len(fresh)), func(i int) error {
		if i < len(queries) {
			distance := space.nearest(trees[0], queries[i], far)
			toTrain[i] = space.nearest(trees[1], queries[i], distance)
			switch toHoldout := space.nearest(trees[2], queries[i], distance*(1+2*tie)+tiny); {
			case toHoldout > distance*(1+tie):
				wins[i] = 1
			case toHoldout >= distance*(1-tie):
				wins[i] = 0.5
			}
		}
		if i < len(fresh) {
			natural[i] = space.nearest(trees[1], fresh[i], space.nearest(trees[0], fresh[i], far))
		}
		return nil
	})
	limit := slices.Sorted(slices.Values(natural))[int(nearShare*float64(len(natural)-1))] * (1 + tie)
	within := func(distances []float32, subjects *table.Subjects) Share {
		// The nearest rows may be of so few subjects that only the nearer half shows how alike a subject's are.
		median := slices.Sorted(slices.Values(distances))[len(distances)/2]
		half := ShareOf(len(distances), subjects, func(i int) bool { return distances[i] <= median })
		share := ShareOf(len(distances), subjects, func(i int) bool { return distances[i] <= limit })
		return Share{share.Value, min(share.Rows, half.Rows)}
	}
	references := min(worthAtWorst(n, train[0].Subjects), worthAtWorst(n, holdout[0].Subjects))
	return Nearness{
		Closeness: stat.Mean(wins, nil), Noise: math.Sqrt(1/float64(worth(wins, 0.5, synthetic[0].Subjects))+1/references) / 2,
		NearCopies: within(toTrain, synthetic[0].Subjects), NaturalNearCopies: within(natural, holdout[0].Subjects),
	}, err
}

// A space holds the most that each coordinate adds to a distance. Labels are
// whole numbers, so a cap of 1 makes their gap a mismatch.
type space []float32

// embed turns the tables' rows into points: labels as they are, numbers as
// their rank among all rows, from 0 to 1, and missing numbers as -0.5.
func embed(tables ...[]table.Column) (space, [][]float32) {
	caps := make(space, len(tables[0]))
	var points [][]float32
	for j := range caps {
		var values []float64
		for _, t := range tables {
			values = append(values, t[j].Values...)
		}
		if j == 0 {
			points = slices.Collect(slices.Chunk(make([]float32, len(values)*len(caps)), len(caps)))
		}
		column := forest.NewColumn(values)
		place := make([]float32, len(column.Levels))
		for _, rank := range column.Ranks {
			place[rank]++
		}
		below, present := float32(0), float32(len(values))
		for rank, count := range place {
			switch {
			case tables[0][j].Kind == table.Category:
				place[rank], caps[j] = float32(rank), 1
			case math.IsNaN(column.Levels[rank]):
				place[rank], present = -0.5, present-count
			default:
				place[rank], caps[j] = (below+(count+1)/2)/present, 2
				below += count
			}
		}
		for i, rank := range column.Ranks {
			points[i][j] = place[rank]
		}
	}
	return caps, points
}

// A kdTree is a leaf of points, or two halves parted along an axis.
type kdTree struct {
	points     []float32
	axis       int
	edges      [2]float32 // the lower half's top and the upper half's bottom
	low, upper *kdTree
}

func (s space) index(points [][]float32) *kdTree {
	t, widest := &kdTree{}, float32(0)
	for j, most := range s {
		var spread float32
		for i := 1; i < len(points); i += 1 + len(points)/32 {
			spread += gap(points[i][j], points[i/2][j], most)
		}
		if spread > widest {
			t.axis, widest = j, spread
		}
	}
	if len(points) <= 24 || widest == 0 {
		t.points = slices.Concat(points...)
		return t
	}
	slices.SortFunc(points, func(a, b []float32) int { return cmp.Compare(a[t.axis], b[t.axis]) })
	// Cutting between unequal values lets a search skip one half.
	cut := len(points) / 2
	for step := 1; points[cut-1][t.axis] == points[cut][t.axis]; step++ {
		cut = min(max(len(points)/2+step/2*(step%2*2-1), 1), len(points)-1)
	}
	t.edges = [2]float32{points[cut-1][t.axis], points[cut][t.axis]}
	t.low, t.upper = s.index(points[:cut]), s.index(points[cut:])
	return t
}

func gap(a, b, most float32) float32 {
	d := math.Float32bits(a-b) &^ (1 << 31)
	return math.Float32frombits(min(d, math.Float32bits(most))) // bits order as the values do, without a branch
}

// nearest returns the distance to the nearest point, or best if that is less.
func (s space) nearest(root *kdTree, query []float32, best float32) float32 {
	gaps := make([]float32, len(s))
	var visit func(t *kdTree, bound float32)
	visit = func(t *kdTree, bound float32) {
		if t.low == nil {
			for point := range slices.Chunk(t.points, len(s)) {
				var distance float32
				for j, most := range s {
					distance += gap(point[j], query[j], most)
				}
				if distance < best {
					best = distance
				}
			}
			return
		}
		near, other, edge := t.low, t.upper, t.edges[1]
		if query[t.axis] > (t.edges[0]+t.edges[1])/2 {
			near, other, edge = other, near, t.edges[0]
		}
		visit(near, bound)
		before := gaps[t.axis]
		gaps[t.axis] = gap(query[t.axis], edge, s[t.axis])
		if bound += gaps[t.axis] - before; bound < best {
			visit(other, bound)
		}
		gaps[t.axis] = before
	}
	visit(root, 0)
	return best
}
