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
	heads, rows := Job{Seed: job.Seed, Done: job.Done, Progress: part(job.Progress, 0, 10)}, Job{Seed: ^job.Seed, Progress: part(job.Progress, 10, 100)}
	if job.Done != nil {
		if rows.Done = job.Done.Rows; rows.Done == nil {
			return nil, errors.New("it was fitted without subjects")
		}
	}
	if p.rows, err = fitDefault(ctx, rows, lawful.part(p.recoding.Rows, p.bindsRows), nil); err != nil {
		return nil, err
	}
	// A summary that the rows' own rules read must stay as they found it.
	p.recoding.Summaries = slices.DeleteFunc(p.recoding.Summaries, func(s panel.Summary) bool { return p.rows.structure.Equates(s.Column) })
	var summaries []int
	for _, s := range p.recoding.Summaries {
		summaries = append(summaries, s.Column)
	}
	bindsHeads := func(r *declared.Rule) bool { return !p.bindsRows(r) }
	if p.heads, err = fitDefault(ctx, heads, lawful.part(p.recoding.Heads, bindsHeads), summaries); err != nil {
		return nil, err
	}
	if reach, smoothed := p.rows.reaches(nil)[p.recoding.Clock]; smoothed {
		p.recoding.EndAt(reach[1])
	}
	return p, nil
}

func (p *Panel) bindsRows(r *declared.Rule) bool {
	return slices.ContainsFunc(r.Columns, func(j int) bool { return !p.recoding.Fixed[j] })
}

// part returns the progress of a step that goes from one percentage to another.
func part(progress func(done, total int), from, to int) func(done, total int) {
	if progress == nil {
		return nil
	}
	return func(done, total int) { progress(from+(to-from)*done/total, 100) }
}

// Notes implements Generator.
func (p *Panel) Notes() []string {
	var fixed []string
	for j, c := range p.lawful.columns {
		if p.recoding.Fixed[j] && !slices.Contains(c.Subjects.By, c.Name) || p.recoding.Fixed[j] && c.Kind != table.Identifier {
			fixed = append(fixed, c.Name)
		}
	}
	order := "in the table's order"
	if j := p.recoding.Clock; j != panel.None {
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

func (p *Panel) source(ctx context.Context, r Request) (_ source, err error) {
	scales, limits, err := p.scalesAndLimits(r.Given)
	if err != nil {
		return nil, err
	}
	s := &subjects{Panel: p, Request: r}
	heads, rows := p.heads.whole, p.rows.whole
	if len(r.Given) > 0 {
		if heads, rows, s.sieve, err = p.samplersGiven(ctx, scales, limits); err != nil {
			return nil, err
		}
	}
	if s.headPlan, err = p.heads.planWith(ctx, heads, r); err != nil {
		return nil, err
	}
	if s.rowPlan, err = p.rows.planWith(ctx, rows, r); err != nil {
		return nil, err
	}
	s.headSampler, s.rowSampler, s.deck = heads, rows, newDeck(heads, r.Seed)
	if s.sieve != nil {
		return sieved{s}, nil
	}
	return s, nil
}

// samplersGiven learns the subjects that have a row which meets some conditions. Those on fixed columns
// bind the heads. The others are left as a sieve: a subject is drawn whole, and shows the rows that pass.
func (p *Panel) samplersGiven(ctx context.Context, scales []*conditional.Scale, limits []limit) (heads, rows *sampler, sieve []limit, err error) {
	onHeads := make([]limit, len(p.heads.scales))
	for j, l := range limits {
		if p.recoding.Fixed[j] {
			onHeads[j] = l
		} else if len(l) > 0 {
			sieve = limits
		}
	}
	l, err := p.heads.lessonWithin(onHeads, p.heads.whole)
	if err != nil {
		return nil, nil, nil, err
	}
	byRow, nearest := distancesOf(scales, limits), make([]float64, len(p.recoding.Shape.Rows))
	for subject, own := range p.recoding.Shape.Rows {
		nearest[subject] = slices.Min(table.Gather(byRow, own))
	}
	l.peers = choosePeers(nearest)
	if heads, err = p.heads.newSampler(ctx, l); err != nil {
		return nil, nil, nil, err
	}
	peers := table.Gather(l.peers, p.recoding.Rows[0].Subjects.Of)
	rows, err = p.rows.newSampler(ctx, lesson{first: p.rows.whole.first, peers: peers, unseen: l.unseen})
	return heads, rows, sieve, err
}
