package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"

	"github.com/gibbs/gibbs/gibbslib"
)

const (
	maxNotes = 40
	barDelay = time.Second // quicker work shows no bar
)

// say prints a message on standard error.
func (a *app) say(message string) { _, _ = fmt.Fprintln(a.stderr, "gibbs:", printable(message)) }

// printable escapes whatever in text could drive a terminal, apart from line ends and tabs.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if r == utf8.RuneError || !unicode.IsGraphic(r) && r != '\n' && r != '\t' {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		out.WriteString(char)
		text = text[size:]
	}
	return out.String()
}

// note prints a line for each note, leaving out the middle of a long list.
func (a *app) note(notes ...string) {
	if a.quiet {
		return
	}
	for i, note := range notes {
		switch {
		case i < maxNotes-2 || i == len(notes)-1 || len(notes) <= maxNotes:
			a.say(strings.ReplaceAll(note, "\n", `\n`))
		case i == maxNotes-2:
			a.say(fmt.Sprintf("... %d more notes ...", len(notes)-maxNotes+1))
		}
	}
}

// progress returns a callback that draws a bar once the work has proved long,
// and a function that removes the bar.
func (a *app) progress(label string) (gibbslib.Progress, func()) {
	if a.quiet || !isTerminal(a.stderr) {
		return nil, func() {}
	}
	start := time.Now()
	var bar *progressbar.ProgressBar
	update := func(done, total int) {
		if bar == nil && done < total && time.Since(start) > barDelay {
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(label),
				progressbar.OptionFullWidth(), progressbar.OptionThrottle(100*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set(done)
		}
	}
	return update, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
