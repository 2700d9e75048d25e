package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/csvfile"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Impute is the function Impute for new rows, even a single one. Kinds, spellings,
// rules and what is blank by design all come from the model's table. Nothing is
// learned from df, so a row gets the same guess whatever other subjects come with it.
// If the model's table has subjects, df's are told apart by the same columns, and a gap is
// filled from its subject's other rows in df. The model knows none of them from before.
//
// Columns are matched by name. One that df lacks is taken as unknown, as is a label
// that the model has not seen, and one that the model lacks is left as it is.
// The first call that finds a gap in a column takes the time to learn that column.
func (m *Model) Impute(ctx context.Context, df dataframe.DataFrame, opts ImputeOptions) (dataframe.DataFrame, error) {
	return onlyFrame(m.impute(ctx, df, 0, opts))
}

// ImputeDraws is the function ImputeDraws for new rows, which it takes as Model.Impute does.
func (m *Model) ImputeDraws(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	if err := checkDraws(draws); err != nil {
		return nil, err
	}
	return m.impute(ctx, df, draws, opts)
}

// ReadCSV reads new rows for Model.Impute, always Verbatim. A few rows cannot show
// whether there is a header, or what 01/02/2024 and 1.234 mean, so what opts leave
// open is as it was in the model's table. Without a header, so are the columns.
func (m *Model) ReadCSV(r io.Reader, opts ReadOptions) (dataframe.DataFrame, Format, error) {
	if len(opts.Kinds) > 0 {
		return dataframe.DataFrame{Err: errModelKinds}, Format{}, errModelKinds
	}
	return csvfile.ReadLike(r, csvfile.Options{Header: opts.Header, Format: Format{
		Separator: opts.Separator, NoHeader: opts.NoHeader,
		DayFirst: opts.DayFirst, MonthFirst: opts.MonthFirst,
		DecimalComma: opts.DecimalComma, DecimalPoint: opts.DecimalPoint,
	}}, m.columns, m.format.NoHeader)
}

var errModelKinds = errors.New("a model's columns keep the kinds that they were fitted with: to change one, fit it again")

func (m *Model) impute(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	if len(opts.Kinds) > 0 {
		return nil, errModelKinds
	}
	columns, absent, err := frame.NewRows(m.columns, df, opts.Format)
	if cell, ok := errors.AsType[*CellError](err); ok && errors.Is(err, ErrMixedColumn) { // no option settles it
		cell.Err = fmt.Errorf("%s, as the model's values are", strings.TrimSuffix(cell.Err.Error(), ": "+ErrMixedColumn.Error()))
	}
	if err != nil {
		return nil, err
	}
	names := table.Names(m.columns)
	order, err := opts.order(draws, names)
	if err != nil {
		return nil, fmt.Errorf("in the model, %w", err)
	}
	notes, err := m.setSubjects(columns, df, opts)
	if err != nil {
		return nil, err
	}
	var lacking []string
	for j, name := range names {
		switch {
		case absent[j] && slices.Contains(order.Columns, j):
			return nil, fmt.Errorf("column %q is not in the table: add it, empty, to have it filled", name)
		case absent[j] && m.columns[j].Kind != Identifier:
			lacking = append(lacking, strconv.Quote(name))
		case len(columns[j].Labels) > len(m.columns[j].Labels):
			notes = append(notes, fmt.Sprintf("column %q: labels that the model lacks, such as %q, are kept and taken as unknown", name, columns[j].Labels[len(m.columns[j].Labels)]))
		}
	}
	if len(lacking) > 0 {
		notes = append(notes, "not in the table, and taken as unknown: "+strings.Join(lacking, ", "))
	}
	for _, name := range df.Names() {
		if !slices.Contains(names, name) && name != opts.Subject {
			notes = append(notes, fmt.Sprintf("column %q: not in the model, and left as it is", name))
		}
	}
	learned := generator.Job{Columns: m.columns, Rules: m.rules, Seed: m.seed}
	done, err := m.completer.Impute(ctx, m.generator, learned, opts.job(columns), absent, order)
	if err != nil {
		return nil, err
	}
	done.Notes = append(notes, done.Notes...)
	return opts.deliver(df, columns, done), nil
}

// setSubjects says whose each new row is, and returns a note if the table cannot tell.
func (m *Model) setSubjects(columns []table.Column, df dataframe.DataFrame, opts ImputeOptions) (notes []string, _ error) {
	learned := m.columns[0].Subjects
	var by []string
	switch {
	case opts.Subject != "" && opts.NoSubject:
		return nil, errors.New("a subject is named, and also said not to exist")
	case opts.Subject != "" && learned == nil:
		return nil, errors.New("the model's table has no subjects, so it cannot use those of new rows: fit it again with the subject named")
	case opts.Subject != "" && !slices.Contains(df.Names(), opts.Subject):
		return nil, fmt.Errorf("the subject: %w", table.NoColumn(opts.Subject, df.Names()))
	case learned == nil:
		return nil, nil
	case opts.Subject != "":
		by = []string{opts.Subject}
	case !opts.NoSubject:
		by = learned.By
	}
	if k := slices.IndexFunc(by, func(name string) bool { return !slices.Contains(df.Names(), name) }); k >= 0 && df.Nrow() > 1 {
		notes = []string{fmt.Sprintf("column %q tells the model's subjects apart, and without it each row is filled on its own", by[k])}
	}
	frame.SetSubjects(columns, df, by)
	return notes, nil
}
