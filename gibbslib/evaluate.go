package gibbslib

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/judge"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	minEvaluatedRows = 5       // in each table
	maxSampledRows   = 100_000 // by EvaluateTable
)

// The places of an evaluation's three tables.
const (
	trainTable = iota
	holdoutTable
	syntheticTable
)

var tableNames = [3]string{"training", "holdout", "synthetic"}

// EvaluateOptions steer Evaluate and EvaluateTable.
type EvaluateOptions struct {
	Seed     uint64
	Format   Format          // from ReadCSV: the real table's kinds and spellings
	Kinds    map[string]Kind // overrides the Format's kinds, by name
	Progress Progress

	// Subject and NoSubject are as in FitOptions.
	Subject   string
	NoSubject bool

	// Rules are as in FitOptions. The evaluation counts the rows of each table
	// that break them, and EvaluateTable's model keeps them.
	Rules []string
}

// Evaluate judges a synthetic table from any generator. The generator learned
// from train and never saw holdout, which is more rows of the same real table.
// A holdout that is largely the training table is an error. If people have several
// rows, it should hold other people, as that of [SplitBySubject] does.
//
// The tables may differ in size and in the order of rows and columns, and the
// synthetic one may lack the identifier columns.
func Evaluate(ctx context.Context, train, holdout, synthetic dataframe.DataFrame, opts EvaluateOptions) (*Evaluation, error) {
	return evaluate(ctx, []dataframe.DataFrame{train, holdout, synthetic}, opts, subject.Choose(opts.Subject, opts.NoSubject), true)
}

// EvaluateTable judges the default method on a table: it fits a random half,
// samples as many rows, and evaluates them with the other half as the holdout.
// If people have several rows, each is wholly in one half.
func EvaluateTable(ctx context.Context, df dataframe.DataFrame, opts EvaluateOptions) (*Evaluation, error) {
	if df.Err == nil && df.Nrow() < 2*minEvaluatedRows {
		return nil, fmt.Errorf("an evaluation needs %d rows, and the table has %d", 2*minEvaluatedRows, df.Nrow())
	}
	// Subjects and rules are settled on the whole table, since a half has less evidence and may lack a label.
	reading := frame.Options{Format: opts.Format, Kinds: opts.Kinds, Subject: subject.Choose(opts.Subject, opts.NoSubject), KeepRare: true}
	whole, err := frame.ToColumns(df, reading)
	if err != nil {
		return nil, err
	}
	broken, err := countBroken(opts.Rules, df, whole, reading)
	if err != nil {
		return nil, err
	}
	subjects, progress := whole[0].Subjects, opts.Progress
	if subjects != nil && subjects.Count < 2*minEvaluatedRows {
		return nil, fmt.Errorf("an evaluation needs %d subjects, and the table has %d, told apart by %s: name another subject, or none",
			2*minEvaluatedRows, subjects.Count, listed(subjects.By))
	}
	train, holdout, err := split(df, subjects, 0.5, opts.Seed)
	if err != nil {
		return nil, err
	}
	if reading.KeepRare, reading.Subject = false, (subject.Choice{None: true}); subjects != nil {
		reading.Subject = subject.Choice{By: subjects.By}
	}
	columns, err := learnable(train, reading)
	if err != nil {
		return nil, err
	}
	model, err := fit(ctx, Default, generator.Job{Columns: columns, Rules: opts.Rules, Seed: opts.Seed, Progress: progress.part(0, 25)}, opts.Format, broken)
	if err != nil {
		return nil, err
	}
	synthetic, err := model.Sample(ctx, min(holdout.Nrow(), maxSampledRows), SampleOptions{Seed: opts.Seed, Progress: progress.part(25, 35)})
	if err != nil {
		return nil, err
	}
	opts.Progress = progress.part(35, 100)
	return evaluate(ctx, []dataframe.DataFrame{train, holdout, synthetic}, opts, reading.Subject, false)
}

// part returns the Progress of a step that takes p from one percentage to another.
func (p Progress) part(from, to int) Progress { return generator.Part(p, from, to) }

// An examination is an Evaluation in the making.
type examination struct {
	*Evaluation
	tables [][]table.Column
	seed   uint64
}

// evaluate checks the holdout too if it is the user's.
func evaluate(ctx context.Context, frames []dataframe.DataFrame, opts EvaluateOptions, choice subject.Choice, usersHoldout bool) (*Evaluation, error) {
	opts.Progress.report(0, 100)
	tables, err := alignEvaluated(frames, frame.Options{Format: opts.Format, Kinds: opts.Kinds, Subject: choice})
	if err != nil {
		return nil, err
	}
	x := examination{tables: tables, seed: opts.Seed, Evaluation: &Evaluation{
		TrainRows: frames[trainTable].Nrow(), HoldoutRows: frames[holdoutTable].Nrow(), SyntheticRows: frames[syntheticTable].Nrow(),
		Pairs: []PairFidelity{}, Predictions: []Prediction{}, Identifiers: []IdentifierReuse{},
	}}
	if err := x.checkRules(opts.Rules); err != nil {
		return nil, err
	}
	x.checkIdentifiers(frames)
	if err := dropIdentifiers(tables); err != nil {
		return nil, err
	}
	x.checkSubjects(frames)
	train, holdout := judge.NewRows(tables[trainTable]), judge.NewRows(tables[holdoutTable])
	if usersHoldout {
		if err := x.checkHoldout(train, holdout); err != nil {
			return nil, err
		}
	}
	x.checkCopies(train, holdout)
	copied := x.found(privacy, Fail)
	for _, step := range []struct {
		check func(context.Context) error
		done  int
	}{{x.checkNearness, 15}, {x.checkColumns, 20}, {x.checkPairs, 25}, {x.checkPredictions, 45}, {x.checkAdversary, 100}} {
		if err := step.check(ctx); err != nil {
			return nil, err
		}
		opts.Progress.report(step.done, 100)
	}
	x.conclude(copied)
	return x.Evaluation, nil
}

// alignEvaluated reads the three tables in the terms of the training table. It
// gives the other two frames an empty column for each identifier that they lack.
func alignEvaluated(frames []dataframe.DataFrame, opts frame.Options) ([][]table.Column, error) {
	lacking := map[string]string{}
	for t, df := range frames {
		if df.Err != nil {
			return nil, fmt.Errorf("the %s table: %w", tableNames[t], df.Err)
		}
		if df.Nrow() < minEvaluatedRows {
			return nil, fmt.Errorf("an evaluation needs %d rows in each table, and the %s table has %d", minEvaluatedRows, tableNames[t], df.Nrow())
		}
		names := df.Names()
		var blanks []series.Series
		for _, name := range frames[trainTable].Names() {
			if !slices.Contains(names, name) {
				lacking[name] = tableNames[t]
				blanks = append(blanks, series.New(make([]string, df.Nrow()), series.String, name))
			}
		}
		if blanks != nil {
			frames[t] = df.CBind(dataframe.New(blanks...))
		}
	}
	tables, err := frame.Align(frames, opts)
	if err != nil {
		return nil, fmt.Errorf("comparing the training, holdout and synthetic tables: %w", err)
	}
	for _, c := range tables[trainTable] {
		if which, ok := lacking[c.Name]; ok && c.Kind != Identifier {
			return nil, fmt.Errorf("the %s table has no column %q", which, c.Name)
		}
	}
	return tables, nil
}

// The topics of findings.
const (
	privacy      = "privacy"
	fidelity     = "fidelity"
	holdoutTopic = "holdout"
)

func (x examination) find(topic string, rating Rating, format string, args ...any) {
	x.Verdict.Findings = append(x.Verdict.Findings, Finding{topic, rating, fmt.Sprintf(format, args...)})
}

func (x examination) found(topic string, ratings ...Rating) bool {
	return slices.ContainsFunc(x.Verdict.Findings, func(f Finding) bool { return f.Topic == topic && slices.Contains(ratings, f.Rating) })
}

// conclude sums up the findings. Unless rows or identifiers were copied, a
// failure may be the fault of an unfair holdout.
func (x examination) conclude(copied bool) {
	const few = 100
	v, found := &x.Verdict, x.found
	if !found(privacy, Caution, Fail) {
		x.find(privacy, Pass, "No more rows equal a training row than chance explains: %s, beside %s of fresh real rows. Nor do they lie too near one.", percent(x.Copies), percent(x.NaturalCopies))
	}
	if !found(fidelity, Caution, Fail) {
		x.find(fidelity, Pass, "An adversary tells synthetic rows from real ones %s of the time, where guessing scores 50%%. No column or pair is clearly off.", percent(x.Accuracy))
	}
	order := []Rating{Fail, Caution, Pass}
	slices.SortStableFunc(v.Findings, func(a, b Finding) int { return slices.Index(order, a.Rating) - slices.Index(order, b.Rating) })
	v.Rating = v.Findings[0].Rating
	switch {
	case v.Rating == Fail && !copied && found(holdoutTopic, Caution):
		v.Summary = "Do not share the synthetic table yet: it fails, but the holdout is not a fair yardstick. " + x.howToSplit() + " and try again."
	case found(privacy, Fail):
		v.Summary = "Do not share the synthetic table: it gives real data away."
	case found(fidelity, Fail):
		v.Summary = "Do not rely on the synthetic table: it is unlike the real one."
	case found(privacy, Caution):
		v.Summary = "Take care before sharing the synthetic table: it may give some real data away."
	case found(holdoutTopic, Caution):
		v.Summary = "Read these figures with care: the holdout is not a fair yardstick."
	case found(fidelity, Caution):
		v.Summary = "The synthetic table shows no sign of copied rows, but differs from the real one in places."
	case min(x.TrainRows, x.HoldoutRows, x.SyntheticRows) < few:
		v.Rating, v.Summary = Unsure, "No fault was found, but with under 100 rows in a table only gross ones would show."
	case x.Subjects != nil && min(x.Subjects.Train, cmp.Or(x.Subjects.Holdout, few)) < few:
		v.Rating, v.Summary = Unsure, "No fault was found, but with under 100 subjects in a table only gross ones would show."
	default:
		v.Summary = "The synthetic table resembles the real one and shows no sign of copied rows."
	}
}

func (x examination) howToSplit() string {
	if x.Subjects != nil {
		return "Split the real table by subject"
	}
	return "Split the real table at random"
}

// percent writes a share so that a small one is not taken for none.
func percent(share float64) string {
	switch {
	case share == 0 || share >= 0.1:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share < 0.001:
		return "under 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
