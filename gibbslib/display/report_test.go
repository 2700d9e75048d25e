package display

import (
	"strings"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/gibbs/gibbs/gibbslib"
)

func TestReportOutput(t *testing.T) {
	output, err := reportOutput(&gibbslib.Evaluation{Columns: []gibbslib.ColumnFidelity{{Name: "$x$"}}})
	if err != nil {
		t.Fatal(err)
	}
	got := output.Data[protocol.MIMETextHTML].(string)
	if !strings.HasPrefix(got, `<div class="mathjax_ignore`) || !strings.Contains(got, "$x$") || strings.Contains(got, "<html") {
		t.Errorf("want a div that is safe from formulas, got %s", got)
	}
	if _, err := reportOutput(nil); err == nil {
		t.Error("no evaluation, and no error")
	}
}
