package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/spf13/cobra"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/report"
)

func (a *app) evaluateCommand() *cobra.Command {
	var (
		reading gibbslib.ReadOptions
		opts    gibbslib.EvaluateOptions
		three   = make([]string, 3) // train, holdout and synthetic
		asJSON  bool
		page    string
	)
	cmd := &cobra.Command{
		Use:   "evaluate {TABLE.csv | --train T.csv --holdout H.csv --synthetic S.csv}",
		Short: "Say whether to trust synthetic data",
		Long: `Evaluate measures how real synthetic rows look, and how near they come to real ones.
Given one table, it holds rows out, fits and samples by itself. Given three, it judges the output of any generator.`,
		Example: `  gibbs evaluate table.csv --report report.html
  gibbs evaluate --train train.csv --holdout holdout.csv --synthetic synthetic.csv --json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if page == standard && asJSON {
				return errors.New("--json and --report - cannot share standard output")
			}
			return checkTables(cmd, args, three)
		},
	}
	cmd.RunE = a.work(func(ctx context.Context, paths []string) error {
		if len(paths) == 0 {
			paths = three
		}
		for _, output := range []string{standard, page} {
			if output == "" {
				continue
			}
			if err := a.checkOutput(output, paths...); err != nil {
				return err
			}
		}
		e, err := a.evaluate(ctx, paths, reading, opts)
		if err != nil {
			return err
		}
		if page != "" {
			err := a.write(ctx, page, shared, func(w io.Writer) error { return report.Write(w, e) })
			if err != nil || a.isStdout(page) {
				return err
			}
		}
		if asJSON {
			encoder := json.NewEncoder(a.stdout)
			encoder.SetIndent("", "  ")
			return encoder.Encode(e)
		}
		_, err = fmt.Fprintln(a.stdout, printable(strings.TrimRight(e.String(), "\n")))
		return err
	})
	fileFlag(cmd, &three[0], "train", "", "T.csv", "the real rows that the generator learned from")
	fileFlag(cmd, &three[1], "holdout", "", "H.csv", "real rows that the generator never saw")
	fileFlag(cmd, &three[2], "synthetic", "", "S.csv", "the generator's output")
	fileFlag(cmd, &page, "report", "", "OUT.html", "also write a page to pass on, with a verdict and plots")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	seedFlag(cmd, &opts.Seed)
	ruleFlag(cmd, &opts.Rules)
	subjectFlags(cmd, &opts.Subject, &opts.NoSubject)
	readingFlags(cmd, &reading)
	return cmd
}

// checkTables accepts one table as an argument, or three as flags.
func checkTables(cmd *cobra.Command, args, three []string) error {
	switch none := strings.Join(three, "") == ""; {
	case none && len(args) > 0:
		return oneFile("table")(cmd, args)
	case len(args) > 0 || slices.Contains(three, ""):
		return errors.New("evaluate needs either one table, or all of --train, --holdout and --synthetic")
	case slices.Contains(three[slices.Index(three, standard)+1:], standard):
		return errors.New("only one table can come from standard input")
	}
	return nil
}

func (a *app) evaluate(ctx context.Context, paths []string, reading gibbslib.ReadOptions, opts gibbslib.EvaluateOptions) (*gibbslib.Evaluation, error) {
	tables := make([]dataframe.DataFrame, len(paths))
	for i, path := range paths {
		own := reading
		if i == 2 { // a synthetic table may lack the identifiers
			own.Kinds = maps.Clone(own.Kinds)
			maps.DeleteFunc(own.Kinds, func(_ string, kind gibbslib.Kind) bool { return kind == gibbslib.Identifier })
		}
		df, format, err := a.readTable(path, own)
		if err != nil {
			return nil, err
		}
		if tables[i] = df; i == 0 {
			opts.Format = format
		}
	}
	progress, finish := a.progress("evaluating")
	defer finish()
	opts.Progress = progress
	if len(tables) == 1 {
		e, err := gibbslib.EvaluateTable(ctx, tables[0], opts)
		return e, about(paths[0], err)
	}
	return gibbslib.Evaluate(ctx, tables[0], tables[1], tables[2], opts)
}
