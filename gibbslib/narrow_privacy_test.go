package gibbslib_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

// With few columns there is little room between the training rows. The check
// cautions fresh real rows now and then, so one caution among the tables is chance.
func TestNarrowGaussianTablesPassThePrivacyCheck(t *testing.T) {
	r, cautions := rand.New(rand.NewPCG(populationSeed, 0)), 0
	for _, columns := range []int{2, 3} {
		for _, rows := range []int{2000, 5000, 20_000} {
			df, format := frameOf(gaussianTable(r, columns, rows))
			e := ok(gibbslib.EvaluateTable(t.Context(), df, gibbslib.EvaluateOptions{Format: format, Seed: populationSeed}))
			for _, f := range e.Verdict.Findings {
				if f.Topic != "privacy" || f.Rating == gibbslib.Pass {
					continue
				}
				if cautions++; cautions > 1 || f.Rating == gibbslib.Fail {
					t.Errorf("%d rows of %d columns: %s", rows, columns, f.Text)
				}
			}
		}
	}
}
