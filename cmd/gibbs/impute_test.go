package main

import (
	"os"
	"strings"
	"testing"
)

func TestImputeTakesAModelColumnsAndRules(t *testing.T) {
	t.Chdir(t.TempDir())
	table := "size,kind,note\n" + strings.Repeat("1,small,a\n2,small,b\n8,large,a\n9,large,b\n", 30)
	if err := os.WriteFile("t.csv", []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	gibbs(t, 0, "", "fit t.csv -o m.gibbs")
	if out, _ := gibbs(t, 0, "note,kind,size\n,large,\n", "impute - --model m.gibbs --columns size,kind --rule size!=9"); out != "note,kind,size\n,large,8\n" {
		t.Errorf("got %q", out)
	}
	if _, message := gibbs(t, exitFailure, "kind,size\n,big\n", "impute - --model m.gibbs"); !strings.Contains(message, `"big" is not a number`) || strings.Contains(message, "kind") {
		t.Errorf("got %q", message)
	}
}
