package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/spf13/cobra"

	"github.com/gibbs/gibbs/gibbslib"
)

func (a *app) imputeCommand() *cobra.Command {
	var (
		reading = gibbslib.ReadOptions{Verbatim: true} // so that other cells go back as they came
		opts    gibbslib.ImputeOptions
		output  string
		draws   int
	)
	cmd := &cobra.Command{
		Use:   "impute TABLE.csv",
		Short: "Fill a table's missing cells",
		Long: `Impute puts a best guess in each missing cell, and changes no other cell.
It assumes that values are missing at random. The output is your real data, identifiers included.`,
		Example: `  gibbs impute table.csv -o filled.csv
  gibbs impute table.csv --draws 20 -o draws.csv`,
		Args: oneFile("table"),
	}
	cmd.RunE = a.work(func(ctx context.Context, args []string) error {
		if err := a.checkOutput(output, args[0]); err != nil {
			return err
		}
		df, format, err := a.readTable(args[0], reading)
		if err != nil {
			return err
		}
		progress, finish := a.progress("imputing")
		opts.Format, opts.Progress = format, progress
		filled := make([]dataframe.DataFrame, 1)
		if draws == 0 {
			filled[0], err = gibbslib.Impute(ctx, df, opts)
		} else {
			filled, err = gibbslib.ImputeDraws(ctx, df, draws, opts)
		}
		finish()
		if err != nil {
			return about(args[0], err)
		}
		a.note(describeFilling(df, filled[0], format)...)
		return a.write(ctx, output, likeInput(stat(args[0], a.stdin)), func(w io.Writer) error {
			if draws == 0 {
				return gibbslib.WriteCSV(w, filled[0], format)
			}
			return writeDraws(w, filled, format)
		})
	})
	outputFlag(cmd, &output)
	seedFlag(cmd, &opts.Seed)
	cmd.Flags().Var(count(&draws, "N", 1, gibbslib.MaxDraws), "draws", "write N random completions one below another, numbered in a first column, .draw")
	readingFlags(cmd, &reading)
	return cmd
}

// writeDraws stacks the tables under one header, and numbers them from 1 in a new first column.
func writeDraws(w io.Writer, draws []dataframe.DataFrame, format gibbslib.Format) error {
	name := ".draw"
	for slices.Contains(draws[0].Names(), name) {
		name += "_"
	}
	for k, df := range draws {
		number := series.New(slices.Repeat([]int{k + 1}, df.Nrow()), series.Int, name)
		if err := gibbslib.WriteCSV(w, dataframe.New(number).CBind(df), format); err != nil {
			return err
		}
		format.NoHeader, format.BOM = true, false
	}
	return nil
}

// describeFilling says how many cells of each column were filled, after any that were left.
func describeFilling(before, after dataframe.DataFrame, format gibbslib.Format) []string {
	var left, filled []string
	for j, name := range before.Names() {
		changed, missing := 0, 0
		for i := range before.Nrow() {
			if cell := after.Elem(i, j).String(); cell != before.Elem(i, j).String() {
				changed++
			} else if format.IsMissing(name, cell) {
				missing++
			}
		}
		switch {
		case changed > 0:
			filled = append(filled, fmt.Sprintf("column %q: filled %d of %d cells", name, changed, before.Nrow()))
		case missing == before.Nrow():
			left = append(left, fmt.Sprintf("column %q: left empty, because it has no values to learn from", name))
		case missing > 0:
			left = append(left, fmt.Sprintf("column %q: left %d of %d cells missing, because it is taken for an identifier (see --kind)", name, missing, before.Nrow()))
		}
	}
	if len(left)+len(filled) == 0 {
		return []string{"no cell is missing"}
	}
	return append(left, filled...)
}
