package generator

import (
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A lawful table is what is learned under declared rules: the real rows that keep them,
// once cells have been worked out from their equations. Few chains then break a rule, so
// refusing those bends little. The guard needs no other row, as no other can come out.
type lawful struct {
	rules     declared.Rules
	real      []table.Column
	columns   []table.Column
	workedOut []int // the columns that the rules' equations may give

	kept, mended int  // real rows: those that keep the rules, and those of them that had to be mended
	diluted      bool // so few keep them that others have joined, and the output is not meant to match
}

func newLawful(job Job) (*lawful, error) {
	rules, err := declared.Restore(job.Rules, job.Columns)
	n := len(job.Columns[0].Values)
	l := &lawful{rules: rules, real: job.Columns, columns: job.Columns, kept: n}
	for j := range job.Columns {
		if rules.WorksOut(j) {
			l.workedOut = append(l.workedOut, j)
		}
	}
	if err != nil || !slices.ContainsFunc(rules, func(r *declared.Rule) bool { return r.Broken(job.Columns) > 0 }) {
		return l, err
	}
	l.columns = slices.Clone(l.real)
	for j := range l.columns {
		l.columns[j].Values = nil
	}
	var learned, broken []int32
	row := make([]float64, len(l.real))
	for i := range int32(n) {
		if !rules.Hold(readRow(l.real, i, row)) {
			if !rules.Mend(row, func(int) bool { return true }) {
				broken = append(broken, i)
				continue
			}
			l.mended++
		}
		learned = append(learned, i)
		l.add(row)
	}
	l.kept = len(learned)
	subjects := l.real[0].Subjects
	if people := subjects.Among(learned); people < fewRealRows && people < max(subjects.Among(broken), 2) {
		if people < population.Crowd {
			return nil, l.tooFew()
		}
		// As under a condition, the output must not hang on a handful of people.
		l.diluted = true
		for _, i := range random.Thin(broken, topUp) {
			learned = append(learned, i)
			l.add(readRow(l.real, i, row))
		}
	}
	if subjects != nil {
		subjects = table.NewSubjects(table.Gather(subjects.Of, learned), subjects.By)
	}
	for j := range l.columns {
		l.columns[j].Subjects = subjects
	}
	return l, nil
}

// part returns the lawful form of a table that was recoded from this one, with some of its rules.
func (l *lawful) part(columns []table.Column, binds func(*declared.Rule) bool) *lawful {
	rules := slices.DeleteFunc(slices.Clone(l.rules), func(r *declared.Rule) bool { return !binds(r) })
	workedOut := slices.DeleteFunc(slices.Clone(l.workedOut), func(j int) bool { return columns[j].Supplied() || !rules.WorksOut(j) })
	return &lawful{rules: rules, real: columns[:len(l.real)], columns: columns, workedOut: workedOut, diluted: l.diluted}
}

func readRow(columns []table.Column, i int32, row []float64) []float64 {
	for j := range row {
		row[j] = columns[j].Values[i]
	}
	return row
}

func (l *lawful) add(row []float64) {
	for j, v := range row {
		l.columns[j].Values = append(l.columns[j].Values, v)
	}
}

// tooFew is the error for rules that next to no row keeps. It names one alone if that is to blame.
func (l *lawful) tooFew() error {
	blamed := l.rules
	for _, r := range l.rules {
		if len(l.real[0].Values)-r.Broken(l.real) <= l.kept && !slices.ContainsFunc(r.Columns, l.rules.WorksOut) {
			blamed = declared.Rules{r}
		}
	}
	if l.kept == 0 {
		return fmt.Errorf("no real row keeps %s, so there is nothing to learn from", blamed)
	}
	return fmt.Errorf("fewer than %d real people keep %s, and rows like them would give them away", population.Crowd, blamed)
}

func (l *lawful) notes() (notes []string) {
	if l.mended > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d real rows had a cell worked out from a declared rule before they were learned", l.mended, len(l.real[0].Values)))
	}
	if l.diluted {
		return append(notes, fmt.Sprintf("only %d real rows keep the declared rules, so the output leans on other rows too", l.kept))
	}
	if n := len(l.real[0].Values); l.kept < n {
		notes = append(notes, fmt.Sprintf("the output follows the %d of %d real rows that keep the declared rules", l.kept, n))
	}
	return notes
}

// tied reports whether a rule reads both columns.
func (l *lawful) tied(j, k int) bool {
	return slices.ContainsFunc(l.rules, func(r *declared.Rule) bool { return slices.Contains(r.Columns, j) && slices.Contains(r.Columns, k) })
}

// addGiven adds the cells that the rules give in a row to those that other rules do.
// Of cells that a rule ties, only one can follow from the rest.
func (l *lawful) addGiven(given []int, row []float64, scales []*conditional.Scale) []int {
	for _, j := range l.workedOut {
		if !slices.ContainsFunc(given, func(k int) bool { return l.tied(j, k) }) && l.fixes(row, j, scales[j]) {
			given = append(given, j)
		}
	}
	return given
}

// fixes reports whether the values next to a row's cell j would break a rule.
func (l *lawful) fixes(row []float64, j int, s *conditional.Scale) bool {
	own := row[j]
	defer func() { row[j] = own }()
	rank := s.Ranked.Rank(own)
	for _, level := range []int32{rank - 1, rank + 1} {
		if level < s.First || int(level) == len(s.Count) {
			continue
		}
		if row[j] = s.Ranked.Levels[level]; l.rules.HoldAt(row, j) {
			return false
		}
	}
	return true
}

// mender returns the last move of a sweep, which works out cells from the rules' equations.
// It is empty if they have none.
func (s *sampler) mender(rules declared.Rules) sweep.Sweep {
	var worked []int
	var follow sweep.Sweep
	for _, step := range s.recoding.Steps {
		if rules.WorksOut(step.Column) {
			worked = append(worked, step.Column)
		} else if slices.ContainsFunc(step.Sources, func(j int) bool { return slices.Contains(worked, j) }) {
			worked, follow = append(worked, step.Column), append(follow, s.decoder(step))
		}
	}
	if len(worked) == 0 {
		return nil
	}
	free := func(j int) bool { return !slices.Contains(s.pinned, j) && !s.table.Scales[j].Supplied() }
	mend := func(c *sweep.Chains, i int32) bool {
		if rules.Hold(c.Row(i)) {
			return false
		}
		row := slices.Clone(c.Row(i))
		rules.Mend(row, free)
		for j, v := range row {
			// A gap is left to be drawn again, together with those that go with it.
			if v != c.Row(i)[j] && !math.IsNaN(v) {
				s.table.Set(c, i, j, v)
			}
		}
		return true
	}
	return sweep.Sweep{sweep.Where{Wanted: mend, Conditional: follow}}
}
