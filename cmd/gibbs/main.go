// Gibbs makes synthetic tables from CSV files, fills their gaps, and judges
// synthetic data. Run "gibbs help" for its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// Exit codes, apart from 0 and death by a signal.
const (
	exitFailure = 1
	exitUsage   = 2
)

// An app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	quiet          bool

	// working is set once the command line has passed its checks. An error
	// before then is one of usage.
	working bool

	// unfinished is held while a half-written file exists.
	unfinished sync.Mutex
}

func main() {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	code := make(chan int)
	go func() { code <- a.run(ctx, os.Args[1:]) }()
	select {
	case c := <-code:
		os.Exit(c)
	case s := <-signals:
		// The work may be blocked on a pipe, so wait only for it to clear up.
		cancel()
		a.unfinished.Lock()
		if isTerminal(os.Stderr) {
			_, _ = fmt.Fprint(os.Stderr, "\r\x1b[K") // erases any progress bar
		}
		dieOf(s)
	}
}

// run carries out a command line, and returns the exit code.
func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil, errors.Is(err, syscall.EPIPE):
		return exitFailure // whoever stopped us knows why
	case !a.working:
		a.say(fmt.Sprintf("%v\nRun '%s --help' for usage.", err, cmd.CommandPath()))
		return exitUsage
	}
	a.say(err.Error() + remedy(err))
	return exitFailure
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gibbs",
		Short: "Synthetic tables by Gibbs sampling over random forests",
		Long: `Gibbs makes synthetic tables by Gibbs sampling over random forests.

A file named - is standard input or output. Data goes to standard output unless
-o is given. Notes and progress go to standard error.`,
		Example:       "  gibbs synth table.csv -o synthetic.csv",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "print no notes and no progress")
	root.AddCommand(a.synthCommand(), a.fitCommand(), a.sampleCommand(), a.imputeCommand(), a.evaluateCommand())
	return root
}

// version is the module's version, which go build and go install record.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// work adapts what a verb does once its command line has been accepted.
func (a *app) work(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.working = true
		return do(cmd.Context(), args)
	}
}

// oneFile accepts exactly one argument, called what in the error.
func oneFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return fmt.Errorf("%s needs a %s, or - for standard input", cmd.Name(), what)
		case len(args) > 1:
			return fmt.Errorf("%s takes one %s, and %q is a second", cmd.Name(), what, args[1])
		}
		return nil
	}
}

// dieOf ends the process by signal s, so that a shell's loop stops too.
func dieOf(s os.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(128 + int(s.(syscall.Signal)))
}
