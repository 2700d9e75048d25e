package gibbslib_test

import (
	"os/exec"
	"strings"
	"testing"
)

// Imports point one way, so that a program compiles only what it uses.
func TestImportsPointOneWay(t *testing.T) {
	const lib, gota, plot, gonb = "gibbs/gibbslib", "go-gota/gota", "gonum.org/v1/plot", "janpfeifer/gonb"
	for dir, barred := range map[string][]string{
		"./forest":     {gota, plot, gonb, lib + "/mcmc"},
		"./mcmc":       {gota, plot, gonb, lib + "/forest"},
		".":            {plot, gonb},
		"./datasets":   {plot, gonb},
		"./plots":      {gonb, lib + "/report"},
		"./report":     {gonb},
		"../cmd/gibbs": {gonb, lib + "/display"},
	} {
		refuseImports(t, dir, barred)
	}
}

// A stage knows none that comes after it, so it can be read and tested alone.
func TestStagesImportOneWay(t *testing.T) {
	var stages []string
	for name := range strings.FieldsSeq("sweep population lexicon spelling table declared schema subject disguise frame csvfile panel rules recode conditional generator") {
		stages = append(stages, "internal/"+name)
	}
	for i, stage := range stages {
		refuseImports(t, "./"+stage, stages[i+1:])
	}
}

func refuseImports(t *testing.T, dir string, barred []string) {
	t.Helper()
	deps, err := exec.Command("go", "list", "-deps", dir).CombinedOutput()
	if err != nil {
		t.Fatalf("go list -deps %s: %v\n%s", dir, err, deps)
	}
	for _, path := range barred {
		if strings.Contains(string(deps), path) {
			t.Errorf("package %s depends on %s", dir, path)
		}
	}
}
