package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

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
		model   string
		columns []string
		draws   int
	)
	cmd := &cobra.Command{
		Use:   "impute TABLE.csv",
		Short: "Fill a table's missing cells",
		Long: `Impute puts a best guess in each missing cell, and changes no other cell.
It assumes that values are missing at random, and leaves the cells that are blank by design.
Where a person has several rows, it uses the others.
The output is your real data, identifiers included.`,
		Example: `  gibbs impute table.csv -o filled.csv
  gibbs impute table.csv --draws 20 -o draws.csv
  gibbs impute new.csv --model table.gibbs --columns income,region`,
		Args: oneFile("table"),
	}
	cmd.RunE = a.work(func(ctx context.Context, args []string) error {
		if err := a.checkOutput(output, args[0], cmp.Or(model, args[0])); err != nil {
			return err
		}
		df, format, with, err := a.readToImpute(args[0], model, reading)
		if err != nil {
			return err
		}
		var notes []string
		progress, finish := a.progress("imputing")
		opts.Format, opts.Progress, opts.Columns = format, progress, splitNames(columns, df.Names())
		opts.Note = func(note string) { notes = append(notes, optionsAsFlags.Replace(note)) }
		filled := make([]dataframe.DataFrame, 1)
		if draws == 0 {
			filled[0], err = with.guess(ctx, df, opts)
		} else {
			filled, err = with.draw(ctx, df, draws, opts)
		}
		finish()
		if err != nil {
			return about(args[0], err)
		}
		a.note(notes...)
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
	cmd.Flags().Var(parser{"A,B", func(text string) error {
		columns = append(columns, text)
		return nil
	}}, "columns", "fill only these columns, even where they are blank by design")
	fileFlag(cmd, &model, "model", "", "MODEL", "fill new rows from a model that fit saved, and learn nothing from them")
	ruleFlag(cmd, &opts.Rules)
	subjectFlags(cmd, &opts.Subject, &opts.NoSubject)
	readingFlags(cmd, &reading)
	return cmd
}

var optionsAsFlags = strings.NewReplacer("(see ImputeOptions.Columns)", "(see --columns)", "(see ImputeOptions.Kinds)", "(see --kind)",
	"(see the options Subject and NoSubject)", "(see --subject and --no-subject)")

// An imputer is the library's two calls, on a table alone or on a model.
type imputer struct {
	guess func(context.Context, dataframe.DataFrame, gibbslib.ImputeOptions) (dataframe.DataFrame, error)
	draw  func(context.Context, dataframe.DataFrame, int, gibbslib.ImputeOptions) ([]dataframe.DataFrame, error)
}

// readToImpute reads a table, as the model's was read if there is one.
func (a *app) readToImpute(path, modelPath string, opts gibbslib.ReadOptions) (df dataframe.DataFrame, format gibbslib.Format, with imputer, err error) {
	if modelPath == "" {
		df, format, err = a.readTable(path, opts)
		return df, format, imputer{gibbslib.Impute, gibbslib.ImputeDraws}, err
	}
	if path == standard && modelPath == standard {
		return df, format, with, errors.New("the table and the model cannot both come from standard input")
	}
	in := a.stdin
	if path != standard {
		file, err := os.Open(path)
		if err != nil {
			return df, format, with, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	model, err := a.readModel(modelPath)
	if err != nil {
		return df, format, with, err
	}
	df, format, err = model.ReadCSV(in, opts)
	return df, format, imputer{model.Impute, model.ImputeDraws}, about(path, err)
}

// splitNames cuts lists at their commas, unless one is a column's name as it stands.
func splitNames(lists, known []string) (names []string) {
	for _, list := range lists {
		if slices.Contains(known, list) {
			names = append(names, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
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
