package conditional

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A lean keeps the weak effects on a trait that cannot be moved along a trend: a
// label, a count, or how widely a number scatters. Trees spend their last splits on
// noise, so within a pool the trait still goes with its trend, and an even choice of
// donor would lose that. A chain whose trend is above its pool's therefore leans to
// donors with more of the trait. It never gets a cell that the pool does not hold.
type lean struct {
	trait   trait
	trend   trend     // of the trait
	centers []float32 // by leaf: the pool's mean trend
	rate    float32
}

// leanFrom returns the place in chain i's pool of the donor to take instead of the kth.
//
// It offers one other donor, and takes it with a chance of the rate times the gain in
// the trait times the chain's distance from the center. On average the trait then moves
// by the rate times that distance times its variance in the pool, and the pool's mean stays.
func (d *Donors) leanFrom(c *sweep.Chains, i int32, pool []int32, k int) int {
	if len(d.leans) == 0 {
		return k
	}
	r := &c.Streams[i]
	other, chance := r.Below(len(pool)), float32(0)
	for n := range d.leans {
		l := &d.leans[n]
		if gain := l.trait(pool[other]) - l.trait(pool[k]); gain != 0 {
			chance += float32(l.rate * gain * (l.trend.value(c.RowLevels(i)) - l.centers[c.Leaves[i]]))
		}
	}
	if r.Uniform() < float64(chance) {
		return other
	}
	return k
}

// leansTo returns leans whose rates are not yet set. Their trends have no products,
// and each a part of the budget for chance, as the column's own trend has spent it once.
func (d *design) leansTo(traits ...trait) (leans []lean) {
	const parts = 4
	if len(d.factors) == 0 {
		return nil
	}
	for _, t := range traits {
		model, offered := d.regress(t, d.evidenceNeeded(parts*d.tried))
		leans = append(leans, lean{trait: t, trend: d.trendOf(model, offered)})
	}
	return leans
}

// center sets the centers, and returns the trend by training row.
func (l *lean) center(d *Donors, rows []int32) []float32 {
	trends := make([]float32, d.table.Rows())
	for _, row := range rows {
		trends[row] = l.trend.value(d.table.Levels(row))
	}
	l.centers = make([]float32, len(d.starts)-1)
	for leaf := range l.centers {
		pool, sum := d.pool(int32(leaf)), 0.0
		for _, row := range pool {
			sum += float64(trends[row])
		}
		l.centers[leaf] = float32(sum / float64(len(pool)))
	}
	return trends
}

// fitRates sets the leans so that together they give each trait the covariance
// with its trend that it has within the pools. That is one linear equation a lean.
func (d *Donors) fitRates(rows []int32) {
	const enough = 1 << 13 // donors
	d.leans = slices.DeleteFunc(d.leans, func(l lean) bool { return len(l.trend.terms) == 0 })
	n := len(d.leans)
	if n == 0 {
		return
	}
	trends := make([][]float32, n)
	for k := range d.leans {
		trends[k] = d.leans[k].center(d, rows)
	}
	lost, byRate := make([]float64, n), make([]float64, n*n)
	xs, ys := make([][]float64, n), make([][]float64, n) // by lean: a pool's trends and traits, less their means
	for leaf := range d.someLeaves(enough) {
		pool := d.pool(leaf)
		for k, l := range d.leans {
			xs[k], ys[k] = xs[k][:0], ys[k][:0]
			for _, row := range pool {
				xs[k], ys[k] = append(xs[k], float64(trends[k][row]-l.centers[leaf])), append(ys[k], float64(l.trait(row)))
			}
			center(ys[k])
			lost[k] += floats.Dot(xs[k], ys[k])
			for j := range k + 1 {
				byRate[j*n+k] += floats.Dot(xs[j], xs[k]) * floats.Dot(ys[j], ys[k]) / float64(len(pool))
			}
		}
	}
	for k := range n {
		byRate[k*n+k] = float64(1.01*byRate[k*n+k]) + 1e-9 // two classes that share every pool have the same lean
	}
	var factors mat.Cholesky
	var rates mat.VecDense
	if factors.Factorize(mat.NewSymDense(n, byRate)) && factors.SolveVecTo(&rates, mat.NewVecDense(n, lost)) == nil {
		for k := range d.leans {
			d.leans[k].rate = float32(rates.AtVec(k))
		}
	}
	d.leans = slices.DeleteFunc(d.leans, func(l lean) bool { return l.rate <= 0 })
}
