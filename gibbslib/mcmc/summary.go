package mcmc

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// The limits that Vehtari and others recommend.
const (
	maxRHat     = 1.01
	essPerChain = 100
	minESS      = 400
)

// An Estimate is what a run says about one quantity, and how far to trust it.
// Numbers are NaN where undefined.
type Estimate struct {
	Name            string
	Mean, SD        float64
	Q5, Median, Q95 float64 // the 5%, 50% and 95% quantiles

	MCSEMean, ESSBulk, ESSTail, RHat float64

	// Warning says why the numbers should not be trusted, or is empty.
	Warning string
}

// A Summary has an Estimate for every quantity of a run.
type Summary []Estimate

// Summary estimates and diagnoses every quantity, on all cores. It sorts each
// quantity once, so it is faster than calling the diagnostics one by one.
//
// A quantity gets a warning if its R-hat is over 1.01, if an effective sample
// size is under 400 or under 100 a chain, or if it cannot be judged.
func (d *Draws) Summary(ctx context.Context) (Summary, error) {
	if _, _, err := d.Shape(); err != nil {
		return nil, err
	}
	summary := make(Summary, len(d.Names))
	err := parallel.Workers(ctx, len(summary), func() func(int) error {
		var w workspace
		return func(q int) error {
			summary[q] = w.estimate(d.Names[q], d.Values[q])
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}

func (w *workspace) estimate(name string, chains [][]float64) Estimate {
	nan := math.NaN()
	e := Estimate{name, nan, nan, nan, nan, nan, nan, nan, nan, nan, ""}
	usable := w.load(chains)
	if math.IsNaN(w.low) {
		e.Warning = "some draws are NaN or infinite"
		return e
	}
	w.sort()
	e.Q5, e.Median, e.Q95 = w.quantile(0.05), w.quantile(0.5), w.quantile(0.95)
	if w.low == w.high && len(w.values) > 1 {
		e.Mean, e.SD, e.Warning = w.low, 0, "never changes: it is fixed or the chains are stuck"
		return e
	}
	e.Mean, e.SD, e.MCSEMean = w.moments()
	var location, spread float64
	if usable {
		location, spread = w.rHat(w.normalScores()), w.rHat(w.foldedScores())
		e.RHat, e.ESSBulk, e.ESSTail = max(location, spread), w.ess(w.normalScores()), w.essTail()
	}

	// A quantity with few values can lack a spread or a tail, so each is tested apart.
	enough := float64(max(minESS, essPerChain*len(chains)))
	switch {
	case math.IsNaN(e.ESSBulk):
		e.Warning = "too few draws to judge"
	case location > maxRHat || spread > maxRHat:
		e.Warning = fmt.Sprintf("chains have not mixed (R-hat over %v)", maxRHat)
	case e.ESSBulk < enough:
		e.Warning = fmt.Sprintf("too few effective draws (bulk ESS under %v)", enough)
	case e.ESSTail < enough:
		e.Warning = fmt.Sprintf("too few effective draws in the tails (tail ESS under %v)", enough)
	case len(chains) == 1:
		e.Warning = "one chain cannot show whether it is stuck"
	}
	return e
}

// Trusted reports whether no quantity has a warning. That is evidence and not
// proof: chains that all miss the same region agree with each other.
func (s Summary) Trusted() bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(e Estimate) bool { return e.Warning != "" })
}

// Verdict says in words whether the run should be trusted, with a line for each
// kind of warning.
func (s Summary) Verdict() string {
	if s.Trusted() {
		return "No sign of trouble: the chains agree, and there are enough effective draws."
	}
	var warnings []string
	names := map[string][]string{}
	for _, e := range s {
		if e.Warning == "" {
			continue
		}
		if names[e.Warning] == nil {
			warnings = append(warnings, e.Warning)
		}
		names[e.Warning] = append(names[e.Warning], e.Name)
	}
	const listed = 5
	lines := []string{"Do not trust this run."}
	for _, warning := range warnings {
		all := names[warning]
		list := strings.Join(all[:min(len(all), listed)], ", ")
		if len(all) > listed {
			list += fmt.Sprintf(" and %d more", len(all)-listed)
		}
		lines = append(lines, fmt.Sprintf("  %s: %s.", list, warning))
	}
	return strings.Join(lines, "\n")
}
