package generator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/panel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Panel is the default method for a table with several rows a subject. It is
// [Default] twice over, on the two tables of a panel.Recoding: a chain draws a
// subject's head, and then its rows one after another.
type Panel struct {
	lawful      *lawful
	recoding    *panel.Recoding
	heads, rows *Default
}

// FitPanel learns a table that has subjects.
func FitPanel(ctx context.Context, job Job) (*Panel, error) {
	lawful, err := newLawful(job)
	if err != nil {
		return nil, err
	}
	p := &Panel{lawful: lawful}
	if _, err := p.limits(job.Given); err != nil {
		return nil, err
	}
	p.recoding = panel.Recode(lawful.columns)
	heads, rows := Job{Seed: job.Seed, Done: job.Done, Progress: Part(job.Progress, 90, 100)}, Job{Seed: ^job.Seed, Progress: Part(job.Progress, 0, 90)}
	if job.Done != nil {
		if rows.Done = job.Done.Rows; rows.Done == nil {
			return nil, errors.New("it was fitted without subjects")
		}
	}
	if p.rows, err = fitDefault(ctx, rows, lawful.part(p.recoding.Rows, p.bindsRows), nil); err != nil {
		return nil, err
	}
	// A summary that the rows' own rules read must stay as they found it.
	p.recoding.Summaries = slices.DeleteFunc(p.recoding.Summaries, func(s panel.Summary) bool {
		return slices.ContainsFunc(p.rows.found, func(r *rules.Rule) bool {
			return r.Kind == rules.Equation && r.Always() && slices.Contains(r.Columns(), s.Column)
		})
	})
	var summaries []int
	for _, s := range p.recoding.Summaries {
		summaries = append(summaries, s.Column)
	}
	bindsHeads := func(r *declared.Rule) bool { return !p.bindsRows(r) }
	if p.heads, err = fitDefault(ctx, heads, lawful.part(p.recoding.Heads, bindsHeads), summaries); err != nil {
		return nil, err
	}
	if job.Done != nil {
		return p, nil
	}
	return p, p.fitUntilWhole(ctx)
}

// fitUntilWhole gives up rules if most subjects cannot keep them to the end. A loan cannot both follow
// its interest and end at nothing, since its payment is only near the right one. The most doubtful go first.
func (p *Panel) fitUntilWhole(ctx context.Context) error {
	doubt := func(rule *rules.Rule) int {
		inOneRow := !slices.ContainsFunc(rule.Columns(), func(j int) bool { return p.rows.scales[j].Role > table.Given })
		switch isEquation := rule.Kind == rules.Equation; {
		case rule.Kind == rules.Order || rule.Past && rule.When == nil || inOneRow && !isEquation:
			return 0
		case !isEquation || !rule.Mostly():
			return 3
		case !inOneRow || !rule.Always():
			return 2
		}
		return 1
	}
	failed, err := p.pilot(ctx)
	for most := 3; most > 0 && (errors.Is(err, errRigid) || err == nil && failed > 0.5); most-- {
		var blamed []int
		for k, rule := range p.rows.found {
			if doubt(rule) == most && !slices.Contains(p.rows.givenUp, k) {
				blamed = append(blamed, k)
			}
		}
		if !p.rows.giveUp(blamed) {
			continue
		}
		p.rows.guard.idle = true
		if err = p.rows.fitUntilTrue(ctx, nil, nil); err == nil {
			failed, err = p.pilot(ctx)
		}
	}
	return err
}

// pilot draws whole subjects, and sets the guard of the rows to work. It returns the share that took several tries.
func (p *Panel) pilot(ctx context.Context) (failed float64, err error) {
	const pilotRows = 3000
	s, err := p.subjectsFor(ctx, Request{Seed: ^p.heads.seed})
	if err != nil {
		return 0, err
	}
	var lengths []int
	longest, rows := max(slices.Min(s.deck.lengths), pilotRows), 0
	for _, length := range s.deck.lengths {
		if length <= longest && rows < pilotRows {
			lengths, rows = append(lengths, length), rows+length
		}
	}
	g := p.rows.guard
	g.idle = true
	values, done, err := s.drawWhole(ctx, &sweep.Chains{}, lengths, s.Seed)
	g.idle, g.crowded = false, true // a likely row is no one's, once its subject is new
	g.calibrate(&sweep.Chains{Width: s.width(), Values: values, Streams: make([]random.Stream, len(values)/s.width())})
	halved := len(done) - len(lengths)
	return float64(halved+len(slices.DeleteFunc(done, func(h stretch) bool { return h.tries == 0 }))) / float64(len(lengths)), err
}

func (p *Panel) bindsRows(r *declared.Rule) bool {
	return slices.ContainsFunc(r.Columns, func(j int) bool { return !p.recoding.IsFixed(j) })
}

// Notes implements Generator.
func (p *Panel) Notes() []string {
	var fixed []string
	for j, c := range p.lawful.columns {
		if !c.IsKey() && p.recoding.Stillness[j] >= panel.Steady {
			fixed = append(fixed, c.Name)
		}
	}
	order := "in the table's order"
	if j := p.recoding.OrderedBy; j != panel.None {
		order = fmt.Sprintf("in order of %q", p.lawful.columns[j].Name)
	}
	notes := append(p.lawful.notes(), "a subject's rows come together, "+order)
	if fixed != nil {
		notes = append(notes, "the same in all of a subject's rows: "+strings.Join(fixed, ", "))
	}
	for _, s := range p.recoding.Summaries {
		notes = append(notes, "rule kept: "+s.Describe(p.lawful.columns))
	}
	return slices.Concat(notes, p.heads.ownNotes(), p.rows.ownNotes())
}

// Work implements Generator.
func (p *Panel) Work() Work {
	heads, rows := p.heads.Work(), p.rows.Work()
	heads.Rows = &rows
	return heads
}

func (p *Panel) limits(conditions []string) ([]limit, error) {
	_, limits, err := p.scalesAndLimits(conditions)
	return limits, err
}

// scalesAndLimits reads conditions against the table as it was before recoding.
func (p *Panel) scalesAndLimits(conditions []string) ([]*conditional.Scale, []limit, error) {
	if len(conditions) == 0 {
		return nil, nil, nil
	}
	scales, _ := newScales(context.Background(), p.lawful.columns) // only its context can fail it
	limits, err := (&Default{scales: scales, lawful: p.lawful}).limits(conditions)
	return scales, limits, err
}

func (p *Panel) source(ctx context.Context, r Request) (source, error) {
	s, err := p.subjectsFor(ctx, r)
	if err == nil && s.sieve != nil {
		return newSieved(s), nil
	}
	return s, err
}

func (p *Panel) subjectsFor(ctx context.Context, r Request) (*subjects, error) {
	scales, limits, err := p.scalesAndLimits(r.Given)
	if err != nil {
		return nil, err
	}
	s := &subjects{Panel: p, Request: r, headSampler: p.heads.whole, rowSampler: p.rows.whole}
	lenders := random.Sequence(p.heads.whole.rows)
	if len(r.Given) > 0 {
		if lenders, err = s.learnGiven(ctx, scales, limits); err != nil {
			return nil, err
		}
	}
	if s.headPlan, err = p.heads.planWith(ctx, s.headSampler, r); err != nil {
		return nil, err
	}
	if s.rowPlan, err = p.rows.planWith(ctx, s.rowSampler, r); err != nil {
		return nil, err
	}
	s.deck = newDeck(p.heads.scales[s.width()], lenders, r.Seed)
	return s, nil
}
