package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-gota/gota/dataframe"
	"golang.org/x/term"

	"github.com/gibbs/gibbs/gibbslib"
)

// standard is the path of standard input or output.
const standard = "-"

// Permissions, before the umask.
const (
	shared  fs.FileMode = 0o666
	private fs.FileMode = 0o600
)

// likeInput is for an output that holds an input's real rows: it is no more open than that file.
func likeInput(input fs.FileInfo) fs.FileMode {
	if input == nil || !input.Mode().IsRegular() {
		return shared
	}
	return input.Mode().Perm()&shared | private
}

func inputName(path string) string {
	if path == standard {
		return "standard input"
	}
	return path
}

// about names the input that err is about.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", inputName(path), err)
}

func (a *app) readTable(path string, opts gibbslib.ReadOptions) (dataframe.DataFrame, gibbslib.Format, error) {
	if path != standard {
		return gibbslib.ReadFile(path, opts)
	}
	df, format, err := gibbslib.ReadCSV(a.stdin, opts)
	return df, format, about(path, err)
}

func (a *app) readModel(path string) (*gibbslib.Model, error) {
	if path != standard {
		return gibbslib.LoadFile(path)
	}
	model, err := gibbslib.Load(a.stdin)
	return model, about(path, err)
}

// stat describes the file at path, or behind stream if path is "-". It returns
// nil if there is none.
func stat(path string, stream any) (info fs.FileInfo) {
	if path != standard {
		info, _ = os.Stat(path)
	} else if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isStdout also knows standard output by names such as /dev/stdout. To replace
// the file behind one would lose what the shell meant to append to.
func (a *app) isStdout(path string) bool {
	return path == standard || os.SameFile(stat(path, nil), stat(standard, a.stdout))
}

// checkOutput refuses, before the work starts, an output that is one of the
// inputs or cannot be written.
func (a *app) checkOutput(path string, inputs ...string) error {
	out := stat(path, a.stdout)
	if out != nil && !out.Mode().IsRegular() && !out.IsDir() {
		return nil // a device or a pipe, which even opening would disturb
	}
	for _, input := range inputs {
		if os.SameFile(out, stat(input, a.stdin)) {
			return fmt.Errorf("the output is the same file as the input (%s): write to another", inputName(input))
		}
	}
	if a.isStdout(path) {
		return nil
	}
	trial := errors.New("only a trial")
	if err := a.write(context.Background(), path, private, func(io.Writer) error { return trial }); !errors.Is(err, trial) {
		return err
	}
	return nil
}

// write sends an output to path. A file appears whole or not at all.
func (a *app) write(ctx context.Context, path string, perm fs.FileMode, write func(io.Writer) error) error {
	out := stat(path, a.stdout)
	if a.isStdout(path) {
		// The shell made the file, as open as any other.
		if perm == private && out != nil && out.Mode().IsRegular() {
			if err := a.stdout.(*os.File).Chmod(out.Mode().Perm() & private); err != nil {
				return err
			}
		}
		return write(a.stdout)
	}
	if out == nil || out.Mode().IsRegular() {
		a.unfinished.Lock()
		defer a.unfinished.Unlock()
	}
	return gibbslib.WriteFile(path, perm, func(w io.Writer) error { return write(stoppable{ctx, w}) })
}

// A stoppable writer fails once its context has ended.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

// reachesTerminal says whether an output at path would show on a terminal.
func (a *app) reachesTerminal(path string) bool {
	if a.isStdout(path) {
		return isTerminal(a.stdout)
	}
	if info := stat(path, nil); info == nil || info.Mode()&fs.ModeCharDevice == 0 {
		return false
	}
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	defer func() { _ = device.Close() }()
	return isTerminal(device)
}
