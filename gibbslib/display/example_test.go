package display_test

import (
	"context"
	"log"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
	"github.com/gibbs/gibbs/gibbslib/display"
	"github.com/gibbs/gibbs/gibbslib/plots"
)

// In a cell this shows a progress bar, a table and a figure. Elsewhere it prints nothing.
func Example() {
	ctx, real := context.Background(), datasets.Penguins()
	model, err := gibbslib.Fit(ctx, real, gibbslib.FitOptions{Progress: display.Progress("Fitting")})
	if err != nil {
		log.Fatal(err)
	}
	synthetic, err := model.Sample(ctx, real.Nrow(), gibbslib.SampleOptions{})
	if err != nil {
		log.Fatal(err)
	}
	display.Table(synthetic)
	display.Figure(plots.Pair(real, synthetic))
	// Output:
}
