package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// RHat returns the rank-normalised split R-hat of one quantity's chains. It is
// near 1 when all half chains agree in location and in spread; above 1.01 they
// have not mixed.
//
// Like the other diagnostics, it is NaN if the draws are constant or not all
// finite, or if the chains differ in length or are too short: under 4 draws
// here, under 6 for the others.
func RHat(chains [][]float64) float64 {
	return ranked(chains, func(w *workspace) float64 { return max(w.rHat(w.normalScores()), w.rHat(w.foldedScores())) })
}

// ESSBulk returns the bulk effective sample size: the number of independent
// draws that would locate the centre of the distribution as well as these do.
// It is NaN where undefined; see [RHat].
func ESSBulk(chains [][]float64) float64 {
	return ranked(chains, func(w *workspace) float64 { return w.ess(w.normalScores()) })
}

// ESSTail returns the smaller of the effective sample sizes of the 5% and 95%
// quantiles. It is NaN where undefined (see [RHat]), and also when the 95%
// quantile is the largest draw, as for a quantity with few values.
func ESSTail(chains [][]float64) float64 {
	return ranked(chains, (*workspace).essTail)
}

// MCSEMean returns the Monte Carlo standard error of the mean of the draws.
// It is NaN where undefined; see [RHat].
func MCSEMean(chains [][]float64) float64 {
	var w workspace
	if !w.load(chains) {
		return math.NaN()
	}
	_, _, mcse := w.moments()
	return mcse
}

// ranked returns a diagnostic that needs the draws in order, or NaN where undefined.
func ranked(chains [][]float64, diagnostic func(*workspace) float64) float64 {
	var w workspace
	if !w.load(chains) {
		return math.NaN()
	}
	w.sort()
	return diagnostic(&w)
}

// A workspace holds one quantity's draws, and memory to reuse for the next.
type workspace struct {
	length    int       // draws in a half chain
	split     int       // draws in all half chains
	values    []float64 // the half chains in turn, then the middle draws of odd chains
	low, high float64   // the range of values
	series    []float64 // the latest transform of the half chains; see scratch
	means     []float64 // of each half chain
	ranker
	covariance autocovariance
}

// load splits the chains, and reports whether they can be diagnosed.
func (w *workspace) load(chains [][]float64) bool {
	if len(chains) == 0 || slices.ContainsFunc(chains, func(c []float64) bool { return len(c) != len(chains[0]) }) {
		return false
	}
	n := len(chains[0])
	w.length, w.split = n/2, n/2*2*len(chains)
	w.values = slices.Grow(w.values[:0], n*len(chains))
	for _, chain := range chains {
		w.values = append(append(w.values, chain[:w.length]...), chain[n-w.length:]...)
	}
	for _, chain := range chains {
		w.values = append(w.values, chain[w.length:n-w.length]...)
	}
	if n == 0 || slices.ContainsFunc(w.values, func(v float64) bool { return !finite(v) }) {
		w.low, w.high = math.NaN(), math.NaN()
		return false
	}
	w.low, w.high = floats.Min(w.values), floats.Max(w.values)
	return w.length >= 2 && w.low < w.high
}

// scratch returns room for a transform of the draws, in place of the last one.
func (w *workspace) scratch() []float64 {
	w.series = resize(w.series, len(w.values))
	return w.series[:w.split]
}

// centre subtracts each half chain's mean from series. It returns the mean
// variance within half chains, and an estimate of the target's variance that is
// larger by as much as they disagree.
func (w *workspace) centre(series []float64) (within, pooled float64) {
	if !slices.ContainsFunc(series, func(v float64) bool { return v != series[0] }) {
		return math.NaN(), math.NaN()
	}
	n := float64(w.length)
	w.means = w.means[:0]
	for half := range slices.Chunk(series, w.length) {
		mean := floats.Sum(half) / n
		floats.AddConst(-mean, half)
		w.means = append(w.means, mean)
	}
	spread := floats.Dot(series, series) / float64(len(series))
	return spread * n / (n - 1), spread + stat.Variance(w.means, nil)
}

// rHat is the classic R-hat of the half chains in series, which it overwrites.
func (w *workspace) rHat(series []float64) float64 {
	within, pooled := w.centre(series)
	return math.Sqrt(pooled / within)
}

// ess is the effective sample size of the mean of series, which it overwrites.
//
// The size is the number of draws over τ = 1 + 2(ρ₁ + ρ₂ + …), where ρₜ is the
// autocorrelation at lag t. Far lags are mostly noise, so the sum has to be cut.
// Geyer showed that the pairs ρ₀+ρ₁, ρ₂+ρ₃, … of a reversible chain are positive
// and decreasing. So the sum stops at the first pair that is not positive, and
// no pair counts for more than the one before. The details of the last term and
// the floor on τ are Stan's; they steady the estimate for antithetic chains.
func (w *workspace) ess(series []float64) float64 {
	if w.length < 3 {
		return math.NaN()
	}
	within, pooled := w.centre(series)
	if math.IsNaN(pooled) {
		return math.NaN()
	}
	w.covariance.reset(series, w.length)
	rho := func(lag int) float64 { return 1 - (within-w.covariance.at(lag))/pooled }

	lag, sum, smallest := 0, 0.0, math.Inf(1)
	even, odd := 1.0, rho(1)
	for lag < w.length-5 && even+odd > 0 {
		smallest = min(smallest, even+odd)
		sum += smallest
		lag += 2
		even, odd = rho(lag), rho(lag+1)
	}
	if lag == 0 {
		sum = 1 // with no pair to sum, posterior counts ρ₀ alone
	}
	tau := 2*sum - 1
	if even > 0 || even+odd >= 0 {
		tau += even
	}
	draws := float64(len(series))
	return draws / max(tau, 1/math.Log10(draws))
}

func (w *workspace) essTail() float64 {
	return min(w.essBelow(w.quantile(0.05)), w.essBelow(w.quantile(0.95)))
}

// essBelow is the effective sample size of the share of draws up to limit.
func (w *workspace) essBelow(limit float64) float64 {
	below := w.scratch()
	clear(below)
	for i, v := range w.values[:w.split] {
		if v <= limit {
			below[i] = 1
		}
	}
	return w.ess(below)
}

// moments returns the mean, the standard deviation and the mean's standard error.
func (w *workspace) moments() (mean, sd, mcse float64) {
	// Squares of draws in these units neither overflow nor vanish.
	unit := max(-w.low, w.high, 0x1p-1000)
	halves := w.scratch()
	floats.ScaleTo(w.series, 1/unit, w.values)
	mean, sd = stat.MeanStdDev(w.series, nil)
	return mean * unit, sd * unit, sd * unit / math.Sqrt(w.ess(halves))
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
