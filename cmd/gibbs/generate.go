package main

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gibbs/gibbs/gibbslib"
)

func (a *app) synthCommand() *cobra.Command {
	var (
		reading  gibbslib.ReadOptions
		fitting  gibbslib.FitOptions
		sampling gibbslib.SampleOptions
		output   string
		rows     int
	)
	cmd := &cobra.Command{
		Use:   "synth TABLE.csv",
		Short: "Make a synthetic table like a real one",
		Long:  "Synth learns a table and writes synthetic rows in the same format. It is fit and sample in one step.",
		Example: `  gibbs synth table.csv -o synthetic.csv
  gibbs synth table.csv -n 500 --given sex=Female --given 'age>=65'
  gibbs synth table.csv --rule 'discharged >= admitted'`,
		Args: oneFile("table"),
	}
	cmd.RunE = a.work(func(ctx context.Context, args []string) error {
		if err := a.checkOutput(output, args[0]); err != nil {
			return err
		}
		fitting.Given = sampling.Given
		model, err := a.fit(ctx, args[0], reading, fitting)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("rows") {
			rows = model.Rows()
		}
		sampling.Seed = fitting.Seed
		return a.sample(ctx, model, rows, sampling, output)
	})
	cmd.Flags().VarP(count(&rows, "ROWS", 0, math.MaxInt), "rows", "n", "how many rows to make (default: as many as were read)")
	outputFlag(cmd, &output)
	seedFlag(cmd, &fitting.Seed)
	methodFlag(cmd, &fitting.Method)
	ruleFlag(cmd, &fitting.Rules)
	subjectFlags(cmd, &fitting.Subject, &fitting.NoSubject)
	samplingFlags(cmd, &sampling)
	readingFlags(cmd, &reading)
	return cmd
}

func (a *app) fitCommand() *cobra.Command {
	var (
		reading gibbslib.ReadOptions
		fitting gibbslib.FitOptions
		output  string
	)
	cmd := &cobra.Command{
		Use:     "fit TABLE.csv -o MODEL",
		Short:   "Learn a table and save the model",
		Long:    "Fit learns a table and saves the model for sample.\nThe model holds real values, so only its owner may read the file. Keep it as private as the table.",
		Example: "  gibbs fit table.csv -o table.gibbs",
		Args:    oneFile("table"),
	}
	cmd.RunE = a.work(func(ctx context.Context, args []string) error {
		if a.reachesTerminal(output) {
			return errors.New("a model is not text, and is not written to a terminal: give -o a file")
		}
		if err := a.checkOutput(output, args[0]); err != nil {
			return err
		}
		model, err := a.fit(ctx, args[0], reading, fitting)
		if err != nil {
			return err
		}
		return a.write(ctx, output, private, model.Save)
	})
	fileFlag(cmd, &output, "output", "o", "MODEL", "where to save the model (required)")
	require(cmd, "output")
	seedFlag(cmd, &fitting.Seed)
	methodFlag(cmd, &fitting.Method)
	ruleFlag(cmd, &fitting.Rules)
	subjectFlags(cmd, &fitting.Subject, &fitting.NoSubject)
	readingFlags(cmd, &reading)
	return cmd
}

func (a *app) sampleCommand() *cobra.Command {
	var (
		sampling gibbslib.SampleOptions
		output   string
		rows     int
	)
	cmd := &cobra.Command{
		Use:   "sample MODEL -n ROWS",
		Short: "Make rows from a saved model",
		Long:  "Sample streams rows from a model that fit saved.\nShards made with --start join to the same bytes as one run: only the first has a header.",
		Example: `  gibbs sample table.gibbs -n 1000 -o first.csv
  gibbs sample table.gibbs -n 1000 --start 1000 -o second.csv`,
		Args: oneFile("model"),
	}
	cmd.RunE = a.work(func(ctx context.Context, args []string) error {
		if err := a.checkOutput(output, args[0]); err != nil {
			return err
		}
		model, err := a.readModel(args[0])
		if err != nil {
			return err
		}
		a.note(modelNotes(model)...)
		return a.sample(ctx, model, rows, sampling, output)
	})
	cmd.Flags().VarP(count(&rows, "ROWS", 0, math.MaxInt), "rows", "n", "how many rows to make (required)")
	require(cmd, "rows")
	outputFlag(cmd, &output)
	seedFlag(cmd, &sampling.Seed)
	cmd.Flags().Var(count(&sampling.Start, "ROW", 0, math.MaxInt), "start", "the index of the first row, counted from 0")
	samplingFlags(cmd, &sampling)
	return cmd
}

func (a *app) fit(ctx context.Context, path string, reading gibbslib.ReadOptions, opts gibbslib.FitOptions) (*gibbslib.Model, error) {
	df, format, err := a.readTable(path, reading)
	if err != nil {
		return nil, err
	}
	progress, finish := a.progress("fitting")
	opts.Format, opts.Progress = format, progress
	model, err := gibbslib.Fit(ctx, df, opts)
	finish()
	if err != nil {
		return nil, about(path, err)
	}
	a.note(modelNotes(model)...)
	return model, nil
}

func (a *app) sample(ctx context.Context, model *gibbslib.Model, rows int, opts gibbslib.SampleOptions, output string) error {
	notes, err := model.NotesGiven(opts.Given)
	if err != nil {
		return err
	}
	a.note(notes...)
	progress, finish := a.progress("sampling")
	defer finish()
	if !a.reachesTerminal(output) { // or the bar would land among the rows
		opts.Progress = progress
	}
	return a.write(ctx, output, shared, func(w io.Writer) error { return model.WriteCSV(ctx, w, rows, opts) })
}

// modelNotes returns a model's notes, which name flags in place of the library's options.
func modelNotes(model *gibbslib.Model) []string {
	notes := model.Notes()
	for k, note := range notes {
		notes[k] = strings.Replace(note, "(see the options Subject and NoSubject)", "(see --subject and --no-subject)", 1)
	}
	return notes
}
