package gibbslib

import (
	"context"
	"fmt"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// MaxDraws is the most tables that ImputeDraws returns.
const MaxDraws = 1000

// ImputeOptions steer Impute and ImputeDraws.
type ImputeOptions struct {
	Seed     uint64
	Format   Format          // from ReadCSV: the columns' kinds and spellings
	Kinds    map[string]Kind // overrides the Format's kinds, by name
	Progress Progress
}

// Impute returns df with a best guess in each missing cell: the median of many
// draws, or the commonest label. No other cell changes. It assumes that values
// are missing at random, given the rest of their row.
//
// Identifiers and columns that are wholly empty keep their gaps.
func Impute(ctx context.Context, df dataframe.DataFrame, opts ImputeOptions) (dataframe.DataFrame, error) {
	frames, err := impute(ctx, df, 0, opts)
	if err != nil {
		return failed(err)
	}
	return frames[0], nil
}

// ImputeDraws is Impute for multiple imputation. It returns several completed
// tables, whose differences show how uncertain the missing values are.
func ImputeDraws(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	if draws < 1 || draws > MaxDraws {
		return nil, fmt.Errorf("the number of draws is %d, and must be from 1 to %d", draws, MaxDraws)
	}
	return impute(ctx, df, draws, opts)
}

func impute(ctx context.Context, df dataframe.DataFrame, draws int, opts ImputeOptions) ([]dataframe.DataFrame, error) {
	columns, err := learnable(df, frame.Options{Format: opts.Format, Kinds: opts.Kinds, KeepRare: true})
	if err != nil {
		return nil, err
	}
	fillings, err := generator.Impute(ctx, generator.Job{Columns: columns, Seed: opts.Seed, Progress: opts.Progress}, draws)
	if err != nil {
		return nil, err
	}
	frames := make([]dataframe.DataFrame, len(fillings))
	for k, filling := range fillings {
		frames[k] = df.Copy()
		for j, values := range filling {
			for i := 0; len(values) > 0; i++ {
				if c := &columns[j]; math.IsNaN(c.Values[i]) {
					setCell(frames[k].Elem(i, j), c, values[0])
					values = values[1:]
				}
			}
		}
	}
	return frames, nil
}

func setCell(cell series.Element, c *table.Column, v float64) {
	if c.Kind == Number && (cell.Type() == series.Float || cell.Type() == series.Int) {
		cell.Set(v)
	} else {
		cell.Set(c.Text(v))
	}
}
