package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/gibbs/gibbs/gibbslib"
)

// A parser is a flag that checks its value as the command line is read.
type parser struct {
	metavar string // stands for the value in the help
	set     func(string) error
}

func (p parser) Set(text string) error { return p.set(text) }
func (p parser) Type() string          { return p.metavar }
func (p parser) String() string        { return "" }

// count reads a whole number in base ten, so that a shard's "0100" is a hundred.
func count(into *int, metavar string, least, most int) parser {
	return parser{metavar, func(text string) (err error) {
		*into, err = strconv.Atoi(text)
		switch {
		case errors.Is(err, strconv.ErrSyntax) || *into < least:
			return fmt.Errorf("it must be a whole number, %d or more", least)
		case err != nil || *into > most:
			return fmt.Errorf("it must be at most %d", most)
		}
		return nil
	}}
}

func seedFlag(cmd *cobra.Command, seed *uint64) {
	cmd.Flags().Var(parser{"N", func(text string) (err error) {
		if *seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			return fmt.Errorf("it must be a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return nil
	}}, "seed", "the same seed gives the same output (default 0)")
}

func fileFlag(cmd *cobra.Command, path *string, name, short, metavar, usage string) {
	cmd.Flags().VarP(parser{metavar, func(text string) error {
		if *path = text; text == "" {
			return errors.New("the file name is empty")
		}
		return nil
	}}, name, short, usage)
}

func outputFlag(cmd *cobra.Command, path *string) {
	*path = "-"
	fileFlag(cmd, path, "output", "o", "OUT.csv", "write here instead of to standard output")
}

func methodFlag(cmd *cobra.Command, method *gibbslib.Method) {
	methods := map[string]gibbslib.Method{"default": gibbslib.Default, "article": gibbslib.Article}
	cmd.Flags().Var(parser{"NAME", func(text string) error {
		var known bool
		if *method, known = methods[text]; !known {
			return errors.New("the methods are default and article")
		}
		return nil
	}}, "method", "default, or article, which is for learning and returns some real rows")
	suggest(cmd, "method", "default", "article")
}

func samplingFlags(cmd *cobra.Command, opts *gibbslib.SampleOptions) {
	sweeps := count(&opts.Sweeps, "N", 0, gibbslib.MaxSweeps)
	cmd.Flags().Var(parser{"N", func(text string) error {
		err := sweeps.Set(text)
		if opts.Sweeps == 0 {
			opts.Sweeps = gibbslib.NoSweeps
		}
		return err
	}}, "sweeps", "how often each cell is redrawn (default: the method's own number)")
	cmd.Flags().Var(parser{"EXPR", func(text string) error {
		if !strings.ContainsAny(text, "=<>") {
			return errors.New("a condition looks like sex=Female or 'age>=65'; quote < and > from the shell")
		}
		opts.Given = append(opts.Given, text)
		return nil
	}}, "given", "a condition on every row, such as sex=Female or 'age>=65'; repeatable")
}

func ruleFlag(cmd *cobra.Command, rules *[]string) {
	cmd.Flags().Var(parser{"EXPR", func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("a rule looks like 'end >= start'")
		}
		*rules = append(*rules, text)
		return nil
	}}, "rule", "a rule that every row keeps, such as 'age >= 18 || !married'; repeatable")
}

func subjectFlags(cmd *cobra.Command, column *string, none *bool) {
	cmd.Flags().Var(parser{"COLUMN", func(text string) error {
		if *column = text; text == "" {
			return errors.New("the column's name is empty")
		}
		return nil
	}}, "subject", "the column that says whose each row is, if people have several (default: found)")
	cmd.Flags().BoolVar(none, "no-subject", false, "take every row for a person of its own")
	cmd.MarkFlagsMutuallyExclusive("subject", "no-subject")
}

// readingFlags adds the flags that settle what a CSV file leaves open.
func readingFlags(cmd *cobra.Command, opts *gibbslib.ReadOptions) {
	flags := cmd.Flags()
	opts.Kinds = map[string]gibbslib.Kind{}
	flags.Var(parser{"COLUMN=KIND", func(text string) (err error) {
		at := strings.LastIndex(text, "=") // a column's name may hold one too
		if at < 0 {
			return errors.New("it must be a column and a kind, such as zip=category")
		}
		opts.Kinds[text[:at]], err = gibbslib.ParseKind(text[at+1:])
		return err
	}}, "kind", "take a column as number, category, date or identifier; repeatable")
	flags.Var(parser{"CHAR", func(text string) (err error) {
		opts.Separator, err = parseSeparator(text)
		return err
	}}, "separator", "one character, or comma, semicolon, tab, bar or space (default: found)")
	suggest(cmd, "separator", "comma", "semicolon", "tab", "bar", "space")

	flags.BoolVar(&opts.Header, "header", false, "the first row names the columns")
	flags.BoolVar(&opts.NoHeader, "no-header", false, "the first row is data")
	flags.BoolVar(&opts.DayFirst, "day-first", false, "01/02/2024 is in February")
	flags.BoolVar(&opts.MonthFirst, "month-first", false, "01/02/2024 is in January")
	flags.BoolVar(&opts.DecimalComma, "decimal-comma", false, "1,234 is a little more than one")
	flags.BoolVar(&opts.DecimalPoint, "decimal-point", false, "1.234 is a little more than one")
	cmd.MarkFlagsMutuallyExclusive("header", "no-header")
	cmd.MarkFlagsMutuallyExclusive("day-first", "month-first")
	cmd.MarkFlagsMutuallyExclusive("decimal-comma", "decimal-point")
}

func parseSeparator(text string) (rune, error) {
	named := map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "bar": '|', "space": ' '}
	if r, ok := named[text]; ok {
		return r, nil
	}
	r, size := utf8.DecodeRuneInString(text)
	if size != len(text) || r == utf8.RuneError || strings.ContainsRune("\"\r\n", r) {
		return 0, errors.New("it must be one character other than a quote or a line end, or comma, semicolon, tab, bar or space")
	}
	return r, nil
}

// remedy names the flags that settle an error, if any do.
func remedy(err error) string {
	switch {
	case errors.Is(err, gibbslib.ErrHeader):
		return "\nAdd --header or --no-header."
	case errors.Is(err, gibbslib.ErrDateOrder):
		return "\nAdd --day-first or --month-first."
	case errors.Is(err, gibbslib.ErrDecimalMark):
		return "\nAdd --decimal-comma or --decimal-point."
	case errors.Is(err, gibbslib.ErrMixedColumn):
		return "\nCorrect the cell, or add --kind COLUMN=category."
	}
	return ""
}

// suggest gives the shell a flag's values to complete.
func suggest(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

func require(cmd *cobra.Command, flag string) { cobra.CheckErr(cmd.MarkFlagRequired(flag)) }
