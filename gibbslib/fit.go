package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A Method is a way to turn forests into a generator.
type Method int

const (
	// Default builds each row column by column, and sweeps it if asked. A draw
	// comes from the column's smoothed population, near a training row in the same
	// leaf. It keeps missing values and the table's rules, and guards against copies.
	Default Method = iota
	// Article follows "Gibbs sampling and generative models": 100 fully grown
	// trees a column, one random tree's prediction an update, and 12 sweeps.
	// It is for learning. It returns real rows, and no missing numbers.
	Article
)

// FitOptions steer Fit. The zero value is the default method.
type FitOptions struct {
	Method   Method
	Seed     uint64
	Format   Format          // from ReadCSV: the columns' kinds, and how to write them
	Kinds    map[string]Kind // overrides the Format's kinds, by name
	Progress Progress

	// Subject names the column that says whose each row is, in a table with several rows for
	// a person. By default it is found. NoSubject takes every row for a person of its own,
	// as the Article method always does.
	Subject   string
	NoSubject bool

	// Rules are kept by every synthetic row, and saved with the model. Each is an
	// expression of expr-lang/expr over the columns' names, such as "end >= start" or
	// "smoker == 'yes' || cigarettes == 0". One that a missing cell leaves open is kept.
	Rules []string
	// Given holds conditions that the model will be asked for, as in SampleOptions. A faulty
	// one is then an error before the forests are grown. They do not change the model.
	Given []string
}

// A Model makes synthetic rows. It holds the training table's values, apart
// from identifiers and rare labels, so keep it as private as the table.
// It is safe for concurrent use.
type Model struct {
	generator generator.Generator
	columns   []table.Column
	rules     []string // declared, for declared.Restore to read over the columns
	broken    []int    // by rule: how many real rows break it
	format    Format
	seed      uint64
	completer generator.Completer
}

// Fit learns how each column of df depends on the others. The same table and
// options give the same model on any number of cores, within one release. If the
// default method cannot keep a column's distribution, the error names the column.
func Fit(ctx context.Context, df dataframe.DataFrame, opts FitOptions) (*Model, error) {
	if opts.Method != Default && opts.Method != Article {
		return nil, fmt.Errorf("unknown method %d", opts.Method)
	}
	if opts.Method == Article && opts.Subject != "" {
		return nil, errors.New("the article's method knows no subjects, so none can be named")
	}
	choice := subject.Choose(opts.Subject, opts.NoSubject || opts.Method == Article)
	reading := frame.Options{Format: opts.Format, Kinds: opts.Kinds, Subject: choice}
	columns, err := learnable(df, reading)
	if err != nil {
		return nil, err
	}
	broken, err := countBroken(opts.Rules, df, columns, reading)
	if err != nil {
		return nil, err
	}
	job := generator.Job{Columns: columns, Rules: slices.Clone(opts.Rules), Given: opts.Given, Seed: opts.Seed, Progress: opts.Progress}
	return fit(ctx, opts.Method, job, opts.Format, broken)
}

func fit(ctx context.Context, method Method, job generator.Job, format Format, broken []int) (m *Model, err error) {
	m = &Model{columns: job.Columns, rules: job.Rules, broken: broken, format: format, seed: job.Seed}
	if method == Article {
		m.generator, err = generator.FitArticle(ctx, job)
	} else if job.Columns[0].Subjects != nil {
		m.generator, err = generator.FitPanel(ctx, job)
	} else {
		m.generator, err = generator.FitDefault(ctx, job)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func learnable(df dataframe.DataFrame, opts frame.Options) ([]table.Column, error) {
	if df.Err == nil && df.Nrow() == 1 {
		return nil, errors.New("the table has only one row, and there is nothing to learn from fewer than two")
	}
	return frame.ToColumns(df, opts)
}

// Rows returns how many rows the model learned from.
func (m *Model) Rows() int { return len(m.columns[0].Values) }

// Subjects returns how many subjects those rows belong to, and the column that names them or the
// columns whose values recur together. If each row is its own, that is Rows and no columns.
func (m *Model) Subjects() (count int, columns []string) {
	if s := m.columns[0].Subjects; s != nil {
		return s.Count, slices.Clone(s.By)
	}
	return m.Rows(), nil
}

// Columns says what each column was taken for, one row each: its name, its
// kind, how many values are missing, and a note on anything done to it.
func (m *Model) Columns() dataframe.DataFrame {
	var names, kinds, notes []string
	var missing []int
	for _, c := range m.columns {
		names, kinds, notes = append(names, c.Name), append(kinds, c.Kind.String()), append(notes, c.Note)
		missing = append(missing, len(c.Values)-len(present(c.Values)))
	}
	return dataframe.New(
		series.New(names, series.String, "column"), series.New(kinds, series.String, "kind"),
		series.New(missing, series.Int, "missing"), series.New(notes, series.String, "note"))
}

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

// Notes tells the user, in a line each, whose the rows are, what was done to columns,
// which rules the output keeps, and how many real rows break each declared one.
func (m *Model) Notes() []string {
	var notes []string
	for _, c := range m.columns {
		if c.Note != "" {
			notes = append(notes, fmt.Sprintf("column %q: %s", c.Name, c.Note))
		}
	}
	return slices.Concat(subject.Notes(m.columns[0].Subjects), m.ruleNotes(), notes, m.generator.Notes())
}

// NotesGiven tells the user if fewer than 30 real rows meet conditions, which are as
// in SampleOptions. One that cannot be read, or that no value meets, is an error.
func (m *Model) NotesGiven(given []string) ([]string, error) {
	return generator.NotesGiven(m.generator, m.columns, given)
}
