package display

import (
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/report"
)

// Report shows an evaluation as the page that [report.Write] writes.
func Report(e *gibbslib.Evaluation) {
	if output, err := reportOutput(e); err != nil {
		complain("report", err)
	} else {
		send(output)
	}
}

func reportOutput(e *gibbslib.Evaluation) (*protocol.DisplayData, error) {
	var html strings.Builder
	err := report.WriteFragment(&html, e)
	return htmlOutput(html.String()), err
}
