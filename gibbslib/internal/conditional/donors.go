package conditional

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// Donors is the default method's conditional. A chain descends one random tree,
// and borrows its cell from a donor: one of the training rows in the leaf, which
// are the leaf's pool.
//
// A label or a spike is borrowed as it is. Any other number only gives a place
// in the column's smoothed population, which is then moved along the trend from
// the donor to the chain, and blurred. What such a move cannot do, a lean does.
type Donors struct {
	Forest *forest.Forest

	table  *Table
	column int
	trend  trend
	leans  []lean
	rivals int

	donors []int32 // the pools, one after another
	starts []int32 // by leaf: where its pool starts; one more marks the end

	slope     float32   // how far the normal score moves for one level of the trend
	residuals []float32 // by training row: its normal score less that movement; NaN outside the body
}

// A Shape says how coarse the trees of Donors are.
type Shape struct {
	Trees, MinLeaf int
	Evidence       float64 // that a split needs
	// Share is the part of the rows that a tree grows on. All rows are donors, so
	// the smaller it is, the more of a pool had no say in the leaf's bounds.
	Share float64
	// Rivals is the size of the even sample of a pool that a donor is compared with,
	// to set the width of its blur. Fewer make it wider, and 0 means 32.
	Rivals int
	// Wary allows a trend hardly any term by chance.
	Wary bool
	// MiddleOnly spares the work of following a number's spread, which its median does not need.
	MiddleOnly bool
}

// FitDonors grows the forest and lists its donors.
func FitDonors(ctx context.Context, t *Table, task Task, shape Shape) (d *Donors, err error) {
	d = &Donors{table: t, column: task.Column, rivals: cmp.Or(shape.Rivals, 32)}
	own := t.Scales[task.Column]
	bodyRows := slices.DeleteFunc(slices.Clone(task.Rows), func(i int32) bool { return !own.InBody(own.Ranked.Ranks[i]) })
	mostlyBody := 2*len(bodyRows) > len(task.Rows)
	scores, rows := own.Score, task.Rows
	if mostlyBody {
		scores, rows = own.bodyScore, bodyRows
	}
	score := func(row int32) float32 { return scores[own.Ranked.Ranks[row]] }
	design := t.newDesign(score, rows, task.Predictors)
	design.wary = shape.Wary
	d.trend = design.fitTrend(score)
	trends := make([]int32, t.Rows())
	for _, i := range task.Rows {
		trends[i] = d.trend.at(t.Levels(i))
	}
	x := append(slices.Clip(t.features), forest.Column{Levels: trendGrid[:], Ranks: trends})
	if d.Forest, err = task.grow(x, func() (*forest.Forest, error) { return d.grow(ctx, x, task, shape) }); err != nil {
		return nil, err
	}
	if err := d.gather(task.Rows, trends); err != nil {
		return nil, err
	}
	if len(bodyRows) > 0 {
		d.fitSlope(trends)
	}
	switch {
	case mostlyBody && shape.MiddleOnly:
	case mostlyBody:
		d.leans = design.leansTo(own.spread(trends, design.rows))
	case own.Ordered() || len(own.Count) == 2:
		d.leans = []lean{{trait: own.exactScore(), trend: d.trend}}
	default:
		d.leans = design.leansTo(own.commonClasses()...)
	}
	d.fitRates(task.Rows)
	return d, nil
}

// grow fits the forest on the features x, of which the trend is the last.
func (d *Donors) grow(ctx context.Context, x []forest.Column, task Task, shape Shape) (_ *forest.Forest, err error) {
	own := d.table.Scales[d.column]
	opts := forest.Options{Task: forest.Classification, Trees: shape.Trees, MinLeaf: shape.MinLeaf, Evidence: shape.Evidence, Seed: task.Seed, Features: task.Predictors}
	var y []float64
	if own.Ordered() {
		y, opts.Task = own.evenRanks(), forest.Distribution
	} else {
		y = own.levelsAsClasses()
	}
	if opts.Features, err = d.table.screen(ctx, y, task.Rows, opts, d.trend.partners()); err != nil {
		return nil, err
	}
	opts.Features = append(slices.Clip(opts.Features), len(x)-1)
	if own.Subjects != nil {
		opts.Groups = own.Subjects.Of
	}
	rows := own.byValue(task.Rows) // which spares each tree a sort
	opts.Rows = func(tree int) []int32 {
		const plenty = 200_000 // past this, rows serve better as donors than as finer leaves
		r, chance := random.Stream(random.Hash(task.Seed, uint64(tree))), min(shape.Share, plenty/float64(len(task.Rows)))
		return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool {
			if own.Subjects != nil { // a subject's rows go in or out together
				r = random.Stream(random.Hash(task.Seed, uint64(tree), uint64(own.Subjects.Of[row])))
			}
			return r.Uniform() > chance
		})
	}
	return forest.Fit(ctx, x, y, opts)
}

// gather lists the training rows in each leaf, grown on or not.
func (d *Donors) gather(rows, trends []int32) error {
	const chunk, mostTrees = 1024, 64
	stride, trees := len(d.table.Scales)+1, d.Forest.Trees()
	if trees > mostTrees {
		return errLeaves
	}
	d.starts = make([]int32, len(d.Forest.LeafValues())+1)
	leafOf := make([]int32, trees*len(rows))
	levels, every := make([]int32, min(chunk, len(rows))*stride), random.Sequence(chunk)
	for first := 0; first < len(rows); first += chunk {
		part := rows[first:min(first+chunk, len(rows))]
		for n, row := range part {
			copy(levels[n*stride:], d.table.Levels(row))
			levels[(n+1)*stride-1] = trends[row]
		}
		for tree := range trees {
			at := leafOf[tree*len(rows)+first:][:len(part)]
			for n := range at {
				at[n] = int32(tree)
			}
			d.Forest.Descend(levels, stride, every[:len(part)], at)
			for _, leaf := range at {
				d.starts[leaf+1]++
			}
		}
	}
	if slices.Contains(d.starts[1:], 0) {
		return errLeaves
	}
	for leaf := range d.starts[1:] {
		d.starts[leaf+1] += d.starts[leaf]
	}
	d.donors = make([]int32, len(leafOf))
	next := slices.Clone(d.starts)
	for tree := range slices.Chunk(leafOf, len(rows)) {
		for n, leaf := range tree {
			d.donors[next[leaf]] = rows[n]
			next[leaf]++
		}
	}
	return nil
}

func (d *Donors) pool(leaf int32) []int32 { return d.donors[d.starts[leaf]:d.starts[leaf+1]] }

// someLeaves yields an even sample of the leaves, whose pools hold up to about so many donors.
func (d *Donors) someLeaves(donors int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for leaf := 0; leaf < len(d.starts)-1 && yield(int32(leaf)); {
			leaf += 1 + len(d.donors)/donors
		}
	}
}

// fitSlope regresses the column's normal score on the trend within pools. That
// is the part of the trend which the trees have left over.
func (d *Donors) fitSlope(trends []int32) {
	const steepest = 1.2 * 2 * trendReach / trendLevels // a little over the trend's own slope
	const enough = 1 << 15                              // donors to fix one number
	own := d.table.Scales[d.column]
	var xx, xy float64
	for leaf := range d.someLeaves(enough) {
		var n, sumX, sumY float64
		for _, row := range d.pool(leaf) {
			if level := own.Ranked.Ranks[row]; own.InBody(level) {
				x, y := float64(trends[row]), float64(own.bodyScore[level])
				n, sumX, sumY = n+1, sumX+x, sumY+y
				xx, xy = xx+float64(x*x), xy+float64(x*y)
			}
		}
		xx, xy = xx-sumX*sumX/max(n, 1), xy-sumX*sumY/max(n, 1)
	}
	d.slope = float32(min(max(xy/(xx+1), 0), steepest))
	d.residuals = make([]float32, len(trends))
	for row, level := range own.Ranked.Ranks {
		if d.residuals[row] = own.bodyScore[level] - d.along(trends[row]); !own.InBody(level) {
			d.residuals[row] = float32(math.NaN())
		}
	}
}

// along returns the part of a normal score that goes with a level of the trend.
func (d *Donors) along(trend int32) float32 { return float32(d.slope * float32(trend-trendLevels/2)) }
