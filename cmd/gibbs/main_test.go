package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
)

// inFolder moves to a new folder that holds the table t.csv, and returns the table.
func inFolder(t *testing.T) string {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(1, 2))
	table := "id,age,town,pay\n"
	for i := range 300 {
		pay := fmt.Sprintf("%.2f", 100+r.NormFloat64()*9)
		if i%30 == 5 {
			pay = "NA"
		}
		table += fmt.Sprintf("%d,%d,%s,%s\n", i+1, 18+r.IntN(60), []string{"Oslo", `"Bath,UK"`}[r.IntN(2)], pay)
	}
	if err := os.WriteFile("t.csv", []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
	return table
}

// gibbs runs a command line that must end with the given code.
func gibbs(t *testing.T, code int, stdin, line string) (stdout, stderr string) {
	t.Helper()
	var out, notes strings.Builder
	a := &app{stdin: strings.NewReader(stdin), stdout: &out, stderr: &notes}
	if got := a.run(t.Context(), strings.Fields(line)); got != code {
		t.Fatalf("%s: exit code %d, want %d: %s", line, got, code, &notes)
	}
	return out.String(), notes.String()
}

func TestSynthIsFitThenShards(t *testing.T) {
	whole, notes := gibbs(t, 0, inFolder(t), "synth - --seed 7")
	gibbs(t, 0, "", "fit t.csv -o m --seed 7")
	first, _ := gibbs(t, 0, "", "sample m -n 100 --seed 7")
	second, quiet := gibbs(t, 0, "", "sample m -n 200 --start 0100 --seed 7 -q")
	if whole != first+second || strings.Count(whole, "\n") != 301 {
		t.Error("the shards do not join to synth's 300 rows")
	}
	if !strings.Contains(notes, `column "id"`) || quiet != "" {
		t.Errorf("the notes are %q, and %q when quiet", notes, quiet)
	}
	if info, err := os.Stat("m"); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the model file is %v, %v", info, err)
	}
}

func TestGivenRepeatsAndKeepsCommas(t *testing.T) {
	out, _ := gibbs(t, 0, inFolder(t), "synth - -n 20 --given town=Bath,UK --given age=40")
	if strings.Count(out, `,40,"Bath,UK",`) != 20 {
		t.Error(out)
	}
}

func TestRulesReachEveryVerb(t *testing.T) {
	const rule = " --rule age>=30"
	whole, notes := gibbs(t, 0, inFolder(t), "synth -"+rule)
	gibbs(t, 0, "", "fit t.csv -o m"+rule)
	saved, again := gibbs(t, 0, "", "sample m -n 300")
	if whole != saved || notes != again || !strings.Contains(notes, "age>=30 (broken by") || strings.Contains(whole, ",29,") {
		t.Errorf("the notes are %q and %q, and the rows %s", notes, again, whole)
	}
	if _, notes := gibbs(t, 0, "", "sample m -n 1 --given age=40"); !strings.Contains(notes, "met by only") {
		t.Errorf("the notes are %q", notes)
	}
	if out, _ := gibbs(t, 0, "", "evaluate t.csv"+rule); !strings.Contains(out, "broken by 0 synthetic") {
		t.Error(out)
	}
	// The model's notes would come first, had it been fitted.
	if _, message := gibbs(t, 1, "", "synth t.csv --given agee=40"); strings.Count(message, "\n") != 1 || !strings.Contains(message, `nearest is "age"`) {
		t.Error(message)
	}
}

func TestImputeChangesOnlyTheGaps(t *testing.T) {
	table := inFolder(t)
	out, notes := gibbs(t, 0, "", "impute t.csv")
	filled := strings.Split(out, "\n")
	for i, line := range strings.Split(table, "\n") {
		if kept, gap := strings.CutSuffix(line, "NA"); (filled[i] == line) == gap || !strings.HasPrefix(filled[i], kept) {
			t.Errorf("%q became %q", line, filled[i])
		}
	}
	_, left := gibbs(t, 0, "", "impute t.csv --kind pay=identifier")
	if !strings.Contains(notes, "filled 10 of 300") || !strings.Contains(left, "left 10 of 300") {
		t.Error(notes, left)
	}
	out, _ = gibbs(t, 0, "", "impute t.csv --draws 3")
	if !strings.HasPrefix(out, ".draw,id,") || strings.Count(out, "\n3,") != 300 || strings.Count(out, "\n") != 901 {
		t.Error("three draws are not stacked under one header")
	}
}

func TestEvaluate(t *testing.T) {
	inFolder(t)
	out, _ := gibbs(t, 0, "", "evaluate t.csv --json --report r.html")
	var figures map[string]any
	if err := json.Unmarshal([]byte(out), &figures); err != nil || figures["accuracy"] == nil {
		t.Error(err, out)
	}
	if page, err := os.ReadFile("r.html"); err != nil || !strings.Contains(string(page), "</html>") {
		t.Errorf("the report is not whole: %v", err)
	}
}

func TestErrorsNameTheCauseAndLoseNothing(t *testing.T) {
	table := inFolder(t)
	for _, test := range []struct {
		code              int
		stdin, line, want string
	}{
		{exitUsage, "", "synth", "needs a table"},
		{exitUsage, "", "synth t.csv --sweeps 99999999", "at most"},
		{exitUsage, "", "evaluate --train t.csv", "--holdout"},
		{exitFailure, "", "synth t.csv -o ./t.csv", "same file"},
		{exitFailure, "", "evaluate t.csv --report t.csv", "same file"},
		{exitFailure, "", "synth - -o absent/out.csv", "absent"},
		{exitFailure, "", "synth t.csv -o out.csv --given height=2", "height"},
		{exitFailure, "", "sample t.csv -n 1", "not a gibbs model"},
		{exitFailure, "400,410\n3,4\n5,6\n", "synth -", "--no-header"},
		{exitFailure, "d,n\n01/02/2024,1\n03/04/2024,2\n", "synth -", "--day-first"},
		{exitFailure, "a;b\n1.234;5\n2.345;6\n", "impute -", "--decimal-comma"},
		{exitFailure, table + "301,<5,Oslo,9\n", "synth -", "--kind"},
		{exitFailure, "", "synth \x1b[2J.csv", `\x1b[2J`},
	} {
		if out, message := gibbs(t, test.code, test.stdin, test.line); out != "" || !strings.Contains(message, test.want) {
			t.Errorf("%q printed %q and %q, want %q", test.line, out, message, test.want)
		}
	}
	files, _ := os.ReadDir(".")
	if text, _ := os.ReadFile("t.csv"); string(text) != table || len(files) != 1 {
		t.Errorf("the input changed, or files were left: %v", files)
	}
}
