package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/judge"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Accuracy is how often an adversary tells synthetic rows from real ones, with
// a 95% interval. Guessing scores 0.5, so lower is better down to that.
type Accuracy struct {
	Mean, Low, High float64
}

// accuracyOf puts Wilson's interval around a contest's accuracy. The folds share
// their training rows, so a guess counts for less than an independent one.
func accuracyOf(c judge.Contest) Accuracy {
	const z, guessesPerTrial = 1.96, 1.5
	p, n := c.Accuracy, float64(c.Rows)/guessesPerTrial
	centre, half := (p+z*z/(2*n))/(1+z*z/n), z/(1+z*z/n)*math.Sqrt(max(p*(1-p), 0)/n+z*z/(4*n*n))
	return Accuracy{Mean: p, Low: centre - half, High: centre + half}
}

// Adversary trains a random forest and boosted trees to tell synthetic rows from
// real ones, and returns the better one's five-fold accuracy. The real rows
// should be ones that the generator never saw. It takes equally many rows of
// each table, at most 8,000, and leaves identifiers out. The real table's
// Format, if one is given, says what the columns are.
//
// Like the article's adversary, it takes every row for independent. Where a person
// has several, it learns to know people: [Evaluate] keeps their rows together.
func Adversary(ctx context.Context, real, synthetic dataframe.DataFrame, seed uint64, format ...Format) (Accuracy, error) {
	tables, err := alignForJudging(format, real, synthetic)
	if err != nil {
		return Accuracy{}, err
	}
	contest, err := judge.Adversary(ctx, tables[0], tables[1], seed)
	if err != nil {
		return Accuracy{}, err
	}
	return accuracyOf(contest), nil
}

// Copies returns the share of other's rows that equal a row of train in every
// column but the identifiers. The Format of train, if one is given, says what
// the columns are.
func Copies(train, other dataframe.DataFrame, format ...Format) (float64, error) {
	tables, err := alignForJudging(format, train, other)
	if err != nil {
		return 0, err
	}
	return judge.NewRows(tables[1]).In(judge.NewRows(tables[0])).Value, nil
}

// alignForJudging reads tables in the terms of the first, without their identifiers.
func alignForJudging(format []Format, frames ...dataframe.DataFrame) ([][]table.Column, error) {
	opts := frame.Options{Subject: subject.Choice{None: true}}
	if len(format) > 1 {
		return nil, fmt.Errorf("give one format, that of the first table, not %d", len(format))
	} else if len(format) == 1 {
		opts.Format = format[0]
	}
	tables, err := frame.Align(frames, opts)
	if err != nil {
		return nil, err
	}
	return tables, dropIdentifiers(tables)
}

func dropIdentifiers(tables [][]table.Column) error {
	for t := range tables {
		tables[t] = slices.DeleteFunc(tables[t], func(c table.Column) bool { return c.Kind == Identifier })
	}
	if len(tables[0]) == 0 {
		return errors.New("every column is an identifier, so there is nothing to compare")
	}
	return nil
}
