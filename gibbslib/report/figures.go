package report

import (
	"context"
	"encoding/base64"
	"html/template"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/plots"
)

const maxGiveaways = 10

// figures are images as data URIs, or empty where there is nothing to draw.
type figures struct {
	Giveaways, Shares, RealPairs, SyntheticPairs template.URL
}

func draw(e *gibbslib.Evaluation, shown []gibbslib.ColumnFidelity) (f figures, err error) {
	jobs := []struct {
		figure *plots.Figure
		uri    *template.URL
	}{
		{shares(shown), &f.Shares},
		{giveaways(e), &f.Giveaways},
		{pairs(e, "Association in the real table", func(p gibbslib.PairFidelity) float64 { return p.Real }), &f.RealPairs},
		{pairs(e, "Association in the synthetic table", func(p gibbslib.PairFidelity) float64 { return p.Synthetic }), &f.SyntheticPairs},
	}
	err = parallel.Each(context.Background(), len(jobs), func(i int) error {
		if jobs[i].figure == nil {
			return nil
		}
		image, err := jobs[i].figure.Bytes()
		*jobs[i].uri = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(image))
		return err
	})
	return f, err
}

// giveaways is nil for an adversary that only guessed, whose choices are noise.
func giveaways(e *gibbslib.Evaluation) *plots.Figure {
	if e.AccuracyLow <= 0.5 {
		return nil
	}
	var names []string
	var values []float64
	for _, c := range highest(e.Columns, maxGiveaways, func(c gibbslib.ColumnFidelity) float64 { return c.Giveaway }) {
		names, values = append(names, c.Name), append(values, math.Round(100*c.Giveaway))
	}
	return plots.Bars("share in the adversary's success (%)", names, values)
}

func shares(columns []gibbslib.ColumnFidelity) *plots.Figure {
	var panels []plots.ColumnShares
	for _, c := range columns {
		panel := plots.ColumnShares{Name: c.Name}
		for _, bin := range c.Bins {
			panel.Labels, panel.Real, panel.Synthetic = append(panel.Labels, bin.Label), append(panel.Real, bin.Real), append(panel.Synthetic, bin.Synthetic)
		}
		if len(c.Bins) > 0 {
			panels = append(panels, panel)
		}
	}
	if panels == nil {
		return nil
	}
	return plots.Shares(panels...)
}

// pairs draws a value for each pair of columns. The diagonal is 1, which gives
// every such figure the same scale.
func pairs(e *gibbslib.Evaluation, title string, value func(gibbslib.PairFidelity) float64) *plots.Figure {
	if len(e.Pairs) == 0 {
		return nil
	}
	var names []string
	for _, p := range e.Pairs {
		for _, name := range p.Columns {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	matrix := make([][]float64, len(names))
	for i := range matrix {
		matrix[i] = make([]float64, len(names))
		matrix[i][i] = 1
	}
	for _, p := range e.Pairs {
		i, j := slices.Index(names, p.Columns[0]), slices.Index(names, p.Columns[1])
		matrix[i][j], matrix[j][i] = value(p), value(p)
	}
	return plots.Heatmap(names, matrix).Title(title)
}
