package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Default is the method that learns a table's population, and not its members.
type Default struct {
	seed      uint64
	lawful    *lawful
	scales    []*conditional.Scale // of the lawful table's own columns
	structure *recode.Structure
	found     []*rules.Rule // the structure's, and those that the pilot gave up
	givenUp   []int         // the places of the latter
	guard     *guard
	whole     *sampler // learned from all rows, for requests without conditions
	held      sync.Map // what heldColumns found, by the number of sweeps
}

// FitDefault learns a table. If a pilot shows a drift that cannot be repaired, it returns an error.
func FitDefault(ctx context.Context, job Job) (*Default, error) {
	lawful, err := newLawful(job)
	if err != nil {
		return nil, err
	}
	return fitDefault(ctx, job, lawful, nil)
}

// fitDefault learns a lawful table, in which some columns must be drawn first.
func fitDefault(ctx context.Context, job Job, lawful *lawful, first []int) (*Default, error) {
	job.Columns = lawful.columns
	scales, err := newScales(ctx, job.Columns)
	if err != nil {
		return nil, err
	}
	d := &Default{seed: job.Seed, lawful: lawful, scales: scales}
	if _, err := d.limits(job.Given); err != nil {
		return nil, err
	}
	found, err := rules.Find(ctx, job.Columns, rankedOf(scales))
	if err != nil {
		return nil, err
	}
	d.structure = recode.NewStructure(job.Columns, rankedOf(scales), found, population.FewestCodeRows)
	d.found = d.structure.Rules
	d.guard = newGuard(d.structure, scales[:len(lawful.real)], lawful)
	err = parallel.Each(ctx, len(scales), func(j int) error {
		if scales[j].Role >= table.Position {
			return nil // no value is drawn from it
		}
		var keyRows int32
		if d.structure.Keyed(j) {
			keyRows = population.FewestCodeRows
		}
		scales[j].Smooth(d.guard.repeats, keyRows)
		if tooFew(scales[j]) {
			scales[j].Withhold()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if job.Done == nil {
		// A pilot in a real subject's context would often repeat its rows. Panel sets the guard to work later.
		d.guard.idle = job.Columns[0].Subjects != nil
		if err := d.tryGiven(ctx, job.Given); err != nil {
			return nil, err
		}
		return d, d.fitUntilTrue(ctx, first, job.Progress)
	}
	if !allBelow(job.Done.First, len(scales)) || !allBelow(job.Done.GivenUp, len(d.found)) {
		return nil, errors.New("its columns or rules do not match the table")
	}
	d.giveUp(job.Done.GivenUp)
	d.guard.tolerance, d.guard.crowded = job.Done.Tolerance, job.Done.Crowded
	d.whole, err = d.newSampler(ctx, lesson{first: job.Done.First, done: job.Done})
	return d, err
}

func allBelow(places []int, n int) bool {
	return !slices.ContainsFunc(places, func(k int) bool { return k < 0 || k >= n })
}

// tooFew reports whether a column of numbers or dates is all gaps but for a person or
// two. Any value in it would be theirs.
func tooFew(s *conditional.Scale) bool {
	return s.Ordered() && s.First > 0 && s.Present() > 0 && s.Holders() < population.FewestCodeRows
}

// Notes implements Generator.
func (d *Default) Notes() []string { return append(d.lawful.notes(), d.ownNotes()...) }

func (d *Default) ownNotes() (notes []string) {
	for _, s := range d.scales {
		switch {
		case s.Supplied():
		case tooFew(s):
			notes = append(notes, fmt.Sprintf("column %q: left empty, as fewer than three people have a value", s.Name))
		case s.Population != nil && s.Population.Strays > 0:
			notes = append(notes, fmt.Sprintf("column %q: %s unlike all the others, and not imitated", s.Name, countValues(s.Population.Strays)))
		}
	}
	for _, line := range rules.Summarise(d.structure.Rules, d.structure.Columns) {
		notes = append(notes, "rule kept: "+line)
	}
	var givenUp []*rules.Rule
	for _, k := range d.givenUp {
		givenUp = append(givenUp, d.found[k])
	}
	why := "as it would bend a column"
	if d.scales[0].Subjects != nil {
		why = "as whole subjects would be bent or cut short"
	}
	for _, line := range rules.Summarise(givenUp, d.structure.Columns) {
		notes = append(notes, "rule not kept, "+why+": "+line)
	}
	return notes
}

func countValues(n int) string {
	if n == 1 {
		return "1 value is"
	}
	return fmt.Sprintf("%d values are", n)
}

// Work implements Generator.
func (d *Default) Work() Work {
	return Work{Revision: Revision, Trees: encodeAll(d.whole.openingForests, false), First: d.whole.first, GivenUp: d.givenUp, Tolerance: d.guard.tolerance, Crowded: d.guard.crowded}
}

func (d *Default) source(ctx context.Context, r Request) (_ source, err error) {
	s := d.whole
	if len(r.Given) > 0 {
		if s, err = d.samplerGiven(ctx, r.Given); err != nil {
			return nil, err
		}
	}
	return d.planWith(ctx, s, r)
}

// planWith returns the plan that meets a request with a sampler.
func (d *Default) planWith(ctx context.Context, s *sampler, r Request) (*plan, error) {
	sweeps, err := r.sweeps(0) // the opening is already a draw from the population
	if err != nil {
		return nil, err
	}
	if r.Independent {
		return nil, errors.New("only the article's method can start from independent columns")
	}
	p := d.planOf(s, r)
	if sweeps == 0 {
		return p, nil
	}
	held, err := d.heldColumns(ctx, sweeps)
	if err != nil {
		return nil, err
	}
	return p, s.addSweeps(ctx, p, sweeps, held)
}

// planOf returns the plan that runs a sampler's opening, and no sweep.
func (d *Default) planOf(s *sampler, r Request) *plan {
	// A batch holds a multiple of the donors, so that they go round evenly.
	const fewestRows, mostRows = 4096, 1 << 16
	p := &plan{Request: r, rules: d.lawful.rules, sweeps: []sweep.Sweep{slices.Concat(s.opening, s.mender(d.lawful.rules))}, width: len(s.table.Scales), visible: len(d.scales)}
	p.outline = func(c *sweep.Chains, i int32) (uint64, bool) {
		hash, loose := d.outline(c, i)
		return hash, loose && !s.structure.Clashes(c.Row(i))
	}
	p.batch = min((fewestRows+s.rows-1)/s.rows*s.rows, mostRows)
	p.refuses = func(c *sweep.Chains, i int32) bool {
		row := c.Row(i)
		return !meets(s.limits, row) || !p.rules.Hold(row) || !s.structure.Holds(row) || d.guard.stops(c, i)
	}
	for k, step := range s.recoding.Steps {
		if slices.Contains(s.first, step.Column) {
			p.settled = min(k+1, len(s.opening)-1)
		}
	}
	return p
}

// outline hashes a chain's labels, spikes and gaps, and reports whether it has other cells.
func (d *Default) outline(c *sweep.Chains, i int32) (hash uint64, loose bool) {
	for j, s := range d.scales {
		if s.Supplied() {
			continue
		}
		if v, level := c.Row(i)[j], c.RowLevels(i)[j]; s.IsExact(v, level) {
			hash = rowhash.Add(rowhash.Add(hash, float64(j)), v)
		} else {
			loose = true
		}
	}
	return hash, loose
}
