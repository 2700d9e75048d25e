package generator

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// An Order says which gaps to fill, and how.
type Order struct {
	// Draws is how many random fillings to make. 0 asks for one best guess.
	Draws int
	// Columns lists those to fill, even where they are blank by design. Nil means all.
	Columns []int
}

// A Filling holds, by column, a value for each gap from the top down, with NaN
// for one that is left. A column with nothing to fill has none.
type Filling [][]float64

// An Imputation is the answer to an Order.
type Imputation struct {
	Fillings []Filling
	Notes    []string
}

// A teacher is a table that gaps are filled from, with its rules.
type teacher struct {
	table     *conditional.Table
	structure *recode.Structure
	blanks    [][]rules.Blank // by column
	gates     []table.Column  // what those read

	width   int                        // the table's own columns, which its contexts follow
	history *history                   // nil if it has no subjects
	lessons [][views]func() viewLesson // by column
}

// A stage has a conditional for each column that is drawn, by column and view.
type stage [][views]*conditional.Follower

// Impute fills a table's gaps from the table itself, in three stages. The first
// stage's forests know that a predictor may be missing. Each later one learns from
// the table as the stages before it filled it, and so has every column to go on.
//
// Each draw has a last stage of its own, learned from a bootstrap sample, so that
// draws differ by what is unknown about the model as well as about the cell.
func Impute(ctx context.Context, job Job, order Order) (*Imputation, error) {
	job.Columns = withoutNumbers(rejoined(job.Columns, job.Columns))
	stated, err := parseRules(job.Rules, job.Columns)
	if err != nil {
		return nil, err
	}
	t, err := newTeacher(ctx, job)
	if err != nil {
		return nil, err
	}
	im, err := newImputer(t, job, stated, order, nil)
	if err != nil {
		return nil, err
	}
	// The output is the real table, so pools need hide no one, and can be small.
	shape := conditional.Shape{Trees: max(fillerTrees(t.table.Rows())/4, 2), MinLeaf: 2, Evidence: 3, Share: 0.7, MiddleOnly: order.Draws == 0}
	var shared []stage
	next := func(ctx context.Context, seed uint64, bootstrap bool) ([]stage, error) {
		filled, err := im.filledTable(ctx, shared, seed)
		if err != nil {
			return nil, err
		}
		last := make(stage, len(job.Columns))
		return append(slices.Clip(shared), last), parallel.Each(ctx, len(im.needs), func(k int) (err error) {
			j, v := im.needs[k].column, im.needs[k].view
			l := t.lessons[j][v]()
			if bootstrap && len(shared) > 0 {
				l.predictors = shared[len(shared)-1][j][v].Narrow(l.predictors)
			}
			last[j][v], err = fitFiller(ctx, filled, j, l, shape, seed, bootstrap)
			return err
		})
	}
	early := 2
	if len(im.drawn) < 2 { // no predictor has a gap to fill
		early = 0
	}
	report := func(done, total int) {
		if job.Progress != nil {
			job.Progress(len(shared)+done, early+total)
		}
	}
	for k := range early {
		if shared, err = next(ctx, random.Hash(job.Seed, 0, uint64(k)), false); err != nil {
			return nil, err
		}
		report(0, max(order.Draws, 1))
	}
	shape.Trees = fillerTrees(t.table.Rows())
	return im.run(ctx, next, report)
}

// parseRules reads declared rules. One that the table only ever breaks leaves nothing to learn from.
func parseRules(texts []string, columns []table.Column) (declared.Rules, error) {
	stated, err := declared.Parse(texts, columns)
	if err != nil {
		return nil, err
	}
	for _, rule := range stated {
		row, kept := make([]float64, len(columns)), false
		for i := 0; i < len(columns[0].Values) && !kept; i++ {
			for _, j := range rule.Columns {
				row[j] = columns[j].Values[i]
			}
			leavesOpen := func(j int) bool { return math.IsNaN(row[j]) && !rule.AsksIfMissing(j) }
			kept = rule.Holds(row) && !slices.ContainsFunc(rule.Columns, leavesOpen)
		}
		if !kept && rule.Broken(columns) > 0 {
			return nil, fmt.Errorf("rule %q: no real row that has all of its cells keeps it", rule.Text)
		}
	}
	return stated, nil
}

func newTeacher(ctx context.Context, job Job) (*teacher, error) {
	// The output is the real table, so a key that one row holds may be handed out,
	// and a pool may be all one subject's, whose rows are the best donors to each other.
	hasGaps := func(s *conditional.Scale) bool { return s.First > 0 }
	scales, structure, err := survey(ctx, job.Columns, 1, hasGaps)
	if err != nil {
		return nil, err
	}
	for _, s := range scales {
		c := *s.Column
		c.Subjects, s.Column = nil, &c
	}
	return study(ctx, structure, scales, 1, hasGaps)
}

// survey finds a table's rules, and smooths the columns that may be drawn. A key is handed out if so many people hold it.
func survey(ctx context.Context, columns []table.Column, fewest int32, mayDraw func(s *conditional.Scale) bool) ([]*conditional.Scale, *recode.Structure, error) {
	scales, err := newScales(ctx, columns)
	if err != nil {
		return nil, nil, err
	}
	found, err := rules.Find(ctx, columns, rankedOf(scales))
	if err != nil {
		return nil, nil, err
	}
	structure := recode.NewStructure(columns, rankedOf(scales), found, int(fewest))
	for j, s := range scales {
		switch {
		case !mayDraw(s) || s.Kind == table.Identifier:
		case structure.Keyed(j):
			s.Smooth(nil, fewest)
		default:
			s.Smooth(nil, 0)
		}
	}
	return scales, structure, nil
}

// fillerTrees is the size of the forests that a best guess comes from.
func fillerTrees(rows int) int { return min(max(40_000/rows, 5), 64) }

// fitFiller learns column j from a lesson's rows, or from a bootstrap sample of them.
func fitFiller(ctx context.Context, t *conditional.Table, j int, l viewLesson, shape conditional.Shape, seed uint64, bootstrap bool) (*conditional.Follower, error) {
	task := conditional.Task{Column: j, Predictors: l.predictors, Rows: l.rows, Seed: random.Hash(seed, uint64(j))}
	if bootstrap {
		// One chain a row has little use for many trees. A repeated row counts twice
		// towards a leaf and a split, so both must ask for more.
		task.Rows, shape.Trees = resampled(task.Rows, l.subjects, random.Stream(task.Seed)), max(shape.Trees/16, 1)
		shape.MinLeaf, shape.Evidence = 2*shape.MinLeaf, 2*shape.Evidence
	}
	return conditional.FitFollower(ctx, t, task, shape, l.tie)
}

// filledTable returns the teacher's table, which is the one being filled, as trees
// are to see it after the stages.
func (im *imputer) filledTable(ctx context.Context, stages []stage, seed uint64) (*conditional.Table, error) {
	if len(stages) == 0 {
		return im.table, nil
	}
	t := im.table.Clone(im.drawn)
	return t, im.eachBatch(ctx, im.gappy, im.history, 1, stages, byPlace(seed), func(b *batch) error {
		for _, i := range b.active {
			for _, j := range b.gaps[i] {
				t.Fill(b.rows[i], j, b.RowLevels(i)[j])
			}
		}
		return nil
	})
}
