//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// TestMain lets a test run its own binary as the command.
func TestMain(m *testing.M) {
	if os.Getenv("GIBBS_TEST_AS_COMMAND") != "" {
		main()
	}
	m.Run()
}

func TestASignalLeavesNoPartOfAFile(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	inFolder(t)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, self, "synth", "t.csv", "-n", "1000000000", "-o", "out.csv")
	cmd.Env = append(os.Environ(), "GIBBS_TEST_AS_COMMAND=1")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for writing := false; !writing && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		temps, _ := filepath.Glob(".gibbs-*")
		for _, temp := range temps {
			info, err := os.Stat(temp)
			writing = err == nil && info.Size() > 0
		}
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	files, _ := os.ReadDir(".")
	if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM || len(files) != 1 {
		t.Errorf("the command ended with %v, and left %v", err, files)
	}
}
