package rules

import (
	"context"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// This file has what is particular to rows that come with a context.

// isPast reports whether column p holds an earlier value of column j.
func (f *finder) isPast(p, j int) bool {
	return f.columns[p].Role == table.Previous && f.columns[p].Of == j
}

func (f *finder) isPrevious(j int) bool { return f.columns[j].Role == table.Previous }

func (f *finder) allSupplied(columns ...int) bool {
	return !slices.ContainsFunc(columns, func(j int) bool { return !f.columns[j].Supplied() })
}

// isIdle reports whether a rule binds no draw, or ties a cell to the rows before it only by the way.
func (f *finder) isIdle(r *Rule) bool {
	switch columns := r.Columns(); {
	case f.allSupplied(columns...):
		return true
	case !slices.ContainsFunc(columns, f.isPrevious):
		return false
	case r.Kind == Order:
		return !r.Past && !r.Telling
	case r.Kind == Lookup:
		return f.isPrevious(r.Target)
	}
	// A cell is near its past anyway, so a loose fit says nothing. And any few lookups can be written as one product.
	loose := r.Rounding == Loose || !r.roundWeights && !r.Always()
	tangled := !r.Linear() && len(slices.DeleteFunc(r.Columns(), func(j int) bool { return !f.isPrevious(j) })) > 1
	return r.Kind == Equation && (loose || tangled || !f.bindsChanges(r))
}

// allEquations searches within a row first. With the rows before, a sum of one row's cells can be
// written in many longer ways, which would hide it.
func (f *finder) allEquations(ctx context.Context) ([]*Rule, error) {
	oneRow := *f
	oneRow.numbers = slices.DeleteFunc(slices.Clone(f.numbers), f.isPrevious)
	found, err := oneRow.equations(ctx)
	if found = slices.DeleteFunc(found, f.isIdle); err != nil || len(oneRow.numbers) == len(f.numbers) {
		return found, err
	}
	tied := func(j int) bool {
		return slices.ContainsFunc(found, func(r *Rule) bool { return r.Always() && slices.Contains(r.Columns(), j) })
	}
	across, err := f.equations(ctx)
	across = slices.DeleteFunc(across, func(r *Rule) bool {
		drawn := slices.DeleteFunc(r.Columns(), func(j int) bool { return f.columns[j].Supplied() })
		rewritten := len(drawn) > 1 && len(slices.DeleteFunc(drawn, tied)) == 0
		return rewritten || !slices.ContainsFunc(r.Columns(), f.isPrevious) || f.isIdle(r)
	})
	found = append(found, across...)
	slices.SortStableFunc(found, func(a, b *Rule) int { return int(math.Ceil(a.Broken) - math.Ceil(b.Broken)) })
	return found, err
}

// bindsChanges reports whether an equation holds where its columns have moved. Cells that
// merely stay as they were meet many equations.
func (f *finder) bindsChanges(r *Rule) bool {
	const mostly = 10 // rows that keep it, to each that does not
	columns := r.Columns()
	pasts := slices.DeleteFunc(slices.Clone(columns), func(p int) bool { return !f.isPrevious(p) || !slices.Contains(columns, f.columns[p].Of) })
	t := f.tally(r, slices.DeleteFunc(slices.Clone(f.rows), func(i int) bool {
		return !slices.ContainsFunc(pasts, func(p int) bool { return f.columns[p].Values[i] != f.columns[f.columns[p].Of].Values[i] })
	}))
	return len(pasts) == 0 || len(t.kept) >= mostly*(1+len(t.broken))
}

// withPast adds the rules that a context stands for: cells that stay as they were, and time that goes on.
func (f *finder) withPast(found []*Rule) []*Rule {
	repeats := make([]*Rule, len(f.columns))
	_ = parallel.Each(context.Background(), len(repeats), func(p int) error { // no job fails
		if c := &f.columns[p]; c.Role == table.Previous || c.Role == table.Usual {
			repeats[p] = f.repeat(p, c.Of)
		}
		return nil
	})
	for p, c := range f.columns {
		if r := repeats[p]; r != nil {
			// A lookup would know only the values that it has seen.
			found = append(slices.DeleteFunc(found, func(l *Rule) bool { return l.Kind == Lookup && within(l, r) }), r)
		}
		if c.Role == table.Deadline {
			previous := slices.IndexFunc(f.columns, func(other table.Column) bool { return other.Context == table.Context{Role: table.Previous, Of: c.Of} })
			found = slices.DeleteFunc(found, func(r *Rule) bool { return r.Kind == Order && r.Past && slices.Contains(r.Columns(), c.Of) })
			found = append(found, f.onward(previous, c.Of), &Rule{Kind: Order, Target: p, Sources: []int{c.Of}, Most: math.Inf(1)})
		}
	}
	return found
}

// openings returns the equations that bind only subjects' first rows, as an opening balance does. They matter
// where an equation gives a column from its past, which a first row lacks.
func (f *finder) openings(ctx context.Context, found []*Rule) (openings []*Rule, err error) {
	position := slices.IndexFunc(f.columns, func(c table.Column) bool { return c.Role == table.Position })
	steps := func(r *Rule) bool { return r.Always() && slices.ContainsFunc(r.Columns(), f.isPrevious) }
	if position < 0 || !slices.ContainsFunc(found, steps) {
		return nil, nil
	}
	first := *f
	later := func(i int) bool { return f.columns[position].Values[i] > 0 }
	first.rows = slices.DeleteFunc(slices.Clone(f.rows), later)
	first.pool = first.rows[:min(len(first.rows), len(f.pool))]
	first.numbers = slices.DeleteFunc(slices.Clone(f.numbers), func(j int) bool { return f.columns[j].Role > table.Given })
	drafts, err := first.eliminate(ctx, false)
	if err == nil {
		openings, err = first.confirmAll(ctx, nil, drafts)
	}
	openings = slices.DeleteFunc(openings, func(r *Rule) bool {
		opens := slices.ContainsFunc(found, func(other *Rule) bool {
			return slices.ContainsFunc(other.Columns(), func(p int) bool {
				return other.Always() && f.isPrevious(p) && slices.Contains(r.Columns(), f.columns[p].Of)
			})
		})
		return !opens || !r.Always() || slices.ContainsFunc(found, func(other *Rule) bool { return other.Always() && within(other, r) })
	})
	for _, r := range openings {
		r.Opening, r.When = true, []Condition{{Classes: f.classes[position], cut: 1, below: true}}
		r.Broken = 1 - float64(len(first.rows))/float64(len(f.rows))
	}
	return openings, err
}

// onward returns the order of a clock, which the rows were sorted by.
func (f *finder) onward(previous, clock int) *Rule {
	r := &Rule{Kind: Order, Target: clock, Sources: []int{previous}, Least: math.MaxFloat32, Most: math.Inf(1), Past: true}
	for i, v := range f.columns[clock].Values {
		if step := table.Distance(v, f.columns[previous].Values[i]); step < r.Least {
			r.Least = step
		}
	}
	return r
}

// repeat returns the equation by which column j stays at an earlier value, or nil if it does so little more than
// chance has it. Trees could learn that only value by value.
func (f *finder) repeat(earlier, j int) *Rule {
	const beyond = 0.1 // of the rows that chance would have change
	r := &Rule{Kind: Equation, Target: j, Sources: []int{earlier}, Terms: []Term{plain(1, j), plain(-1, earlier)}, Past: true, scales: f.scales, roundWeights: true}
	t := f.tally(r, f.rows)
	rows := slices.Concat(t.kept, t.broken)
	if len(t.kept) < population.Crowd {
		return nil
	}
	slices.SortFunc(rows, func(a, b int) int { return int(f.place[a] - f.place[b]) })
	chance := shuffledShare(rows, func(i, other int) bool { return f.columns[j].Values[i] == f.columns[earlier].Values[other] })
	if t.share()-chance < beyond*(1-chance) {
		return nil
	}
	if r.Broken = 1 - t.share(); !r.Always() && f.isPrevious(earlier) {
		r.When = f.conditions(r)
	}
	return r
}

// onceEach returns one of the finder's rows for each subject and level of a key. A subject's
// further rows are no evidence of what goes with the key.
func (f *finder) onceEach(levels []int32) []int {
	subjects := f.columns[0].Subjects
	if subjects == nil {
		return f.rows
	}
	seen := map[[2]int32]bool{}
	return slices.DeleteFunc(slices.Clone(f.rows), func(i int) bool {
		pair := [2]int32{subjects.Of[i], levels[i]}
		again := seen[pair]
		seen[pair] = true
		return again
	})
}

// isBookkeeping reports whether a rule reads a context, and is none that the table's owner would state.
func (r *Rule) isBookkeeping(columns []table.Column) bool {
	own := slices.IndexFunc(columns, func(c table.Column) bool { return c.Role > table.Given && c.Role <= table.Position })
	inContext := func(j int) bool { return own >= 0 && j >= own }
	counts := slices.ContainsFunc(r.Columns(), func(j int) bool { return columns[j].Role == table.Count || columns[j].Role == table.Position })
	stated := !counts && r.Kind == Equation || !counts && r.Kind == Order && (!r.Past || !columns[r.Target].IsClock)
	return slices.ContainsFunc(r.Columns(), inContext) && (!stated || !r.Always())
}
