package mcmc_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// normalModel has mu ~ N(0, 1), tau ~ Gamma(3, 2) and each y ~ N(mu, 1/tau).
type normalModel struct {
	mu, tau float64
	y       [3]float64
}

const tauShape, tauRate = 3, 2

func drawForwards(_ int, rng *rand.Rand) normalModel {
	m := normalModel{mu: rng.NormFloat64(), tau: distuv.Gamma{Alpha: tauShape, Beta: tauRate, Src: rng}.Rand()}
	m.drawData(rng)
	return m
}

func (m *normalModel) drawData(rng *rand.Rand) {
	for i := range m.y {
		m.y[i] = m.mu + rng.NormFloat64()/math.Sqrt(m.tau)
	}
}

func (m *normalModel) squaredError() (sum float64) {
	for _, y := range m.y {
		sum += (y - m.mu) * (y - m.mu)
	}
	return sum
}

// geweke draws parameters and data in two ways: forwards from the model, and by
// a chain that alternates the posterior's conditionals with fresh data. Both give
// the same joint distribution only if the conditionals are right (Geweke,
// "Getting it right", 2004). It returns their largest gap in standard errors.
// The factors are 1 for the right conditionals.
func geweke(t *testing.T, muSDFactor, tauRateFactor float64) (worst float64) {
	s := mcmc.Sampler[normalModel]{
		Init:    drawForwards,
		Updates: []mcmc.Update[normalModel]{func(m *normalModel, rng *rand.Rand) { *m = drawForwards(0, rng) }},
		Names:   []string{"mu", "mu²", "tau", "tau²", "mu×y", "tau×error", "mu's residual²"},
		Record: func(m *normalModel, v []float64) {
			residual := m.mu - (m.y[0]+m.y[1]+m.y[2])/3
			copy(v, []float64{m.mu, m.mu * m.mu, m.tau, m.tau * m.tau, m.mu * m.y[0], m.tau * m.squaredError(), m.tau * residual * residual})
		},
		Draws: 50_000,
	}
	forwards := run(t, s)

	s.Seed++
	s.Updates = []mcmc.Update[normalModel]{
		(*normalModel).drawData,
		func(m *normalModel, rng *rand.Rand) {
			precision := 1 + 3*m.tau
			m.mu = m.tau*(m.y[0]+m.y[1]+m.y[2])/precision + muSDFactor*rng.NormFloat64()/math.Sqrt(precision)
		},
		func(m *normalModel, rng *rand.Rand) {
			shape, rate := tauShape+1.5, tauRateFactor*(tauRate+m.squaredError()/2)
			m.tau = mcmc.Slice(m.tau, 1, func(tau float64) float64 { return (shape-1)*math.Log(tau) - rate*tau }, rng)
		},
	}
	chained := run(t, s)

	for _, name := range s.Names {
		gap := stat.Mean(forwards.Pooled(name), nil) - stat.Mean(chained.Pooled(name), nil)
		worst = max(worst, math.Abs(gap)/math.Hypot(mcmc.MCSEMean(forwards.Chains(name)), mcmc.MCSEMean(chained.Chains(name))))
	}
	t.Logf("factors %v and %v: %.1f standard errors", muSDFactor, tauRateFactor, worst)
	return worst
}

func TestGewekePassesRightConditionals(t *testing.T) {
	if worst := geweke(t, 1, 1); !(worst < tolerance) {
		t.Errorf("the two joint distributions are %.1f standard errors apart", worst)
	}
}

func TestGewekeFailsSlightlyWrongConditionals(t *testing.T) {
	for _, factors := range [][2]float64{{1.03, 1}, {1, 1.02}} {
		if worst := geweke(t, factors[0], factors[1]); !(worst > tolerance) {
			t.Errorf("the factors %v went unnoticed, at %.1f standard errors", factors, worst)
		}
	}
}
