package gibbslib

import (
	"cmp"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

// DrawsFrame returns a run's draws with a row for each, in the columns of
// [mcmc.Draws.WriteCSV]: .chain, .iteration, .draw and then the quantities.
func DrawsFrame(draws *mcmc.Draws) (dataframe.DataFrame, error) {
	chains, length, err := draws.Shape()
	if err != nil {
		return failed(err)
	}
	var chain, iteration, draw []int
	for i := range chains * length {
		chain, iteration, draw = append(chain, i/length+1), append(iteration, i%length+1), append(draw, i+1)
	}
	columns := []series.Series{
		series.New(chain, series.Int, ".chain"),
		series.New(iteration, series.Int, ".iteration"),
		series.New(draw, series.Int, ".draw"),
	}
	for q, name := range draws.Names {
		columns = append(columns, series.New(slices.Concat(draws.Values[q]...), series.Float, name))
	}
	df := dataframe.New(columns...)
	return df, df.Err
}

// SummaryFrame returns a run's summary with a row for each quantity, in the
// columns quantity, mean, sd, q5, median, q95, mcse_mean, ess_bulk, ess_tail,
// rhat and verdict. The verdict is "ok", or says why the row should not be trusted.
func SummaryFrame(summary mcmc.Summary) dataframe.DataFrame {
	names, verdicts := make([]string, len(summary)), make([]string, len(summary))
	headings := [...]string{"mean", "sd", "q5", "median", "q95", "mcse_mean", "ess_bulk", "ess_tail", "rhat"}
	var numbers [len(headings)][]float64
	for i, e := range summary {
		names[i], verdicts[i] = e.Name, cmp.Or(e.Warning, "ok")
		for j, v := range [...]float64{e.Mean, e.SD, e.Q5, e.Median, e.Q95, e.MCSEMean, e.ESSBulk, e.ESSTail, e.RHat} {
			numbers[j] = append(numbers[j], v)
		}
	}
	columns := []series.Series{series.New(names, series.String, "quantity")}
	for j, heading := range headings {
		columns = append(columns, series.New(numbers[j], series.Float, heading))
	}
	return dataframe.New(append(columns, series.New(verdicts, series.String, "verdict"))...)
}
