package gibbslib

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// MaxDraws is the most tables that ImputeDraws returns.
const MaxDraws = 1000

// ImputeOptions steer Impute and ImputeDraws, and a Model's methods of those names.
type ImputeOptions struct {
	Seed     uint64
	Format   Format          // from ReadCSV: the columns' kinds and spellings
	Kinds    map[string]Kind // overrides the Format's kinds, by name; a Model has its own
	Progress Progress

	// Subject and NoSubject are as in FitOptions. With a Model, they override the columns that told its own subjects apart.
	Subject   string
	NoSubject bool

	// Columns names the only columns to fill, and fills them even where they are
	// blank by design. None means all.
	Columns []string
	// Rules are kept by every filled cell, as are a Model's own. They are written as for Fit.
	Rules []string
	// Note, if set, is called with each line of what the user should know: which gaps were
	// left and why, how many were filled, and how many rows break each of the Rules.
	Note func(line string)
}

// Impute returns df with a best guess in each missing cell: the median of many
// draws, or the commonest label. No other cell changes. It assumes that values
// are missing at random, given the rest of their row.
//
// Where a subject has several rows, the others count too. A column that never changes
// gets the subject's own value, and any other stays near its level and its neighbours in time.
//
// A filled cell keeps the table's rules, and a gap stays if no value would.
// So do cells that are blank by design, such as a non-smoker's cigarettes a day,
// and the gaps of identifiers and of wholly empty columns. See ImputeOptions.Note.
func Impute(ctx context.Context, df dataframe.DataFrame, opts ImputeOptions) (dataframe.DataFrame, error) {
	return onlyFrame(impute(ctx, df, 0, opts))
}

// ImputeDraws is Impute for multiple imputation. It returns several completed
// tables, each from a fit of its own, so that Rubin's rules apply to them.
func ImputeDraws(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	if err := checkDraws(draws); err != nil {
		return nil, err
	}
	return impute(ctx, df, draws, opts)
}

func checkDraws(draws int) error {
	if draws < 1 || draws > MaxDraws {
		return fmt.Errorf("the number of draws is %d, and must be from 1 to %d", draws, MaxDraws)
	}
	return nil
}

func onlyFrame(frames []dataframe.DataFrame, err error) (dataframe.DataFrame, error) {
	if err != nil {
		return failed(err)
	}
	return frames[0], nil
}

func impute(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	columns, err := learnable(df, frame.Options{Format: opts.Format, Kinds: opts.Kinds, Subject: subject.Choose(opts.Subject, opts.NoSubject), KeepRare: true, KeepPrivate: true})
	if err != nil {
		return nil, err
	}
	order, err := opts.order(draws, df.Names())
	if err != nil {
		return nil, err
	}
	done, err := generator.Impute(ctx, opts.job(columns), order)
	if err != nil {
		return nil, err
	}
	return opts.deliver(df, columns, done), nil
}

func (opts ImputeOptions) job(columns []table.Column) generator.Job {
	return generator.Job{Columns: columns, Rules: opts.Rules, Seed: opts.Seed, Progress: opts.Progress}
}

func (opts ImputeOptions) order(draws int, names []string) (generator.Order, error) {
	order := generator.Order{Draws: draws}
	for _, name := range opts.Columns {
		j := slices.Index(names, name)
		if j < 0 {
			return order, table.NoColumn(name, names)
		}
		order.Columns = append(order.Columns, j)
	}
	return order, nil
}

// deliver reports the notes, and returns a copy of df for each filling.
func (opts ImputeOptions) deliver(df dataframe.DataFrame, columns []table.Column, done *generator.Imputation) []dataframe.DataFrame {
	if len(done.Notes) == 0 && len(opts.Columns) > 0 {
		done.Notes = []string{"no cell of those columns is missing"}
	} else if len(done.Notes) == 0 {
		done.Notes = []string{"no cell is missing"}
	}
	for _, note := range done.Notes {
		if opts.Note != nil {
			opts.Note(note)
		}
	}
	frames := make([]dataframe.DataFrame, len(done.Fillings))
	for k, filling := range done.Fillings {
		frames[k] = frame.Fill(df, columns, filling)
	}
	return frames
}
