package generator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// fitUntilTrue fits the conditionals and checks a pilot sample against the
// table. A column that has drifted is moved to the front, where it is drawn from
// its own distribution and the others must follow it.
func (d *Default) fitUntilTrue(ctx context.Context, progress func(done, total int)) (err error) {
	const mostRepairs = 8
	for l := (lesson{progress: progress}); ; l.progress = nil {
		if d.whole, err = d.newSampler(ctx, l); err != nil {
			return err
		}
		drifts, err := d.check(ctx)
		if len(drifts) == 0 {
			return err
		}
		k := slices.IndexFunc(drifts, func(f drift) bool { return !slices.Contains(l.first, f.column) })
		if k < 0 || len(l.first) == mostRepairs {
			return drifts[0]
		}
		l.first = append(l.first, drifts[k].column)
	}
}

// check returns a pilot's drifts. The guard may be their cause: in a designed
// experiment, nearly any sensible row is a real one. If so it lets likely rows pass.
func (d *Default) check(ctx context.Context) ([]drift, error) {
	try := func() ([]drift, error) {
		pilot, err := d.pilot(ctx)
		if err != nil {
			return nil, err
		}
		return d.drifts(pilot), nil
	}
	drifts, err := try()
	if len(drifts) > 0 || errors.Is(err, errRigid) {
		d.guard.crowded = true
		if left, err := try(); len(left) == 0 && err == nil {
			return nil, nil
		}
		d.guard.crowded = false
	}
	return drifts, err
}

// pilot calibrates the guard, and returns rows as a user would get them.
func (d *Default) pilot(ctx context.Context) (*sweep.Chains, error) {
	const fewestRows, mostRows, mostCells = 3000, 30_000, 1 << 21
	p, err := d.plan(ctx, Request{Seed: ^d.seed})
	if err != nil {
		return nil, err
	}
	n := min(max(d.whole.rows/2, fewestRows), mostRows, mostCells/p.width)
	c := &sweep.Chains{}
	active := p.seed(c, 0, n)
	if err := sweep.Run(ctx, c, active, p.sweeps...); err != nil {
		return nil, err
	}
	d.guard.calibrate(c)
	return c, p.finish(ctx, c, active)
}

// A drift is a share of rows that differs between the table and the pilot by more than chance.
type drift struct {
	column     int
	name, what string
	real, made float64
}

func (f drift) Error() string {
	return fmt.Sprintf("column %q cannot be imitated without bending it: %.1f%% of its values are %s, and %.1f%% would be: leave it out, or set its kind",
		f.name, 100*f.real, f.what, 100*f.made)
}

// drifts returns the first drift of each column that has one, in the order that they are drawn.
func (d *Default) drifts(pilot *sweep.Chains) (found []drift) {
	const falseAlarms, sharesPerColumn = 0.001, 30
	n, m := float64(len(d.scales[0].Values)), float64(len(pilot.Streams))
	// The pilot's own noise must not raise an alarm. Beyond that, a share may be
	// as far off as that of another sample of the population, and a row or two.
	allowed := math.Hypot(mathext.NormalQuantile(falseAlarms/2/sharesPerColumn/float64(len(d.scales)))/math.Sqrt(m), 3/math.Sqrt(n))
	for _, step := range d.whole.recoding.Steps {
		j := step.Column
		if j >= len(d.scales) {
			continue
		}
		for what, shares := range compare(d.scales[j], pilot, j) {
			real, made := shares[0], shares[1]
			if p := (real + made) / 2; math.Abs(real-made) > allowed*math.Sqrt(p*(1-p))+2/n+2/m {
				found = append(found, drift{j, d.scales[j].Name, what(), real, made})
				break
			}
		}
	}
	return found
}

// compare yields a column's shares in the table and in the pilot, with a way to
// name them: those of each label and spike, and those up to some twenty ranks.
func compare(s *conditional.Scale, pilot *sweep.Chains, j int) func(yield func(what func() string, shares [2]float64) bool) {
	return func(yield func(func() string, [2]float64) bool) {
		n, m := float64(len(s.Values)), float64(len(pilot.Streams))
		nearest, equal := make([]float64, len(s.Count)), make([]float64, len(s.Count))
		for i := range int32(len(pilot.Streams)) {
			level := pilot.RowLevels(i)[j]
			if nearest[level]++; s.IsExact(pilot.Row(i)[j], level) {
				equal[level]++
			}
		}
		var upTo [2]float64
		checked := 0.0
		for level, v := range s.Ranked.Levels {
			name := func(before string) func() string {
				return func() string {
					if math.IsNaN(v) {
						return "missing"
					}
					return before + fmt.Sprintf("%q", s.Text(v))
				}
			}
			real := float64(s.Count[level]) / n
			if !s.InBody(int32(level)) && !yield(name(""), [2]float64{real, equal[level] / m}) {
				return
			}
			upTo[0], upTo[1] = upTo[0]+real, upTo[1]+nearest[level]/m
			if s.Ordered() && upTo[0] >= checked+0.05 {
				if checked = upTo[0]; !yield(name("at most "), upTo) {
					return
				}
			}
		}
	}
}
