package report_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
	"github.com/gibbs/gibbs/gibbslib/report"
)

func ExampleWrite() {
	e, err := gibbslib.EvaluateTable(context.Background(), datasets.Penguins(), gibbslib.EvaluateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder // or a file
	if err := report.Write(&page, e); err != nil {
		log.Fatal(err)
	}
	fmt.Println("states the verdict:", strings.Contains(page.String(), e.Verdict.Summary))
	// Output: states the verdict: true
}
