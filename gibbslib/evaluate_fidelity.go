package gibbslib

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/judge"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	maxRanges         = 10 // of one column
	maxLabels         = 12
	maxPairedColumns  = 60
	maxPairedRows     = 50_000
	maxPredicted      = 8
	maxPredictionRows = 3000
)

// rate rates one of so many differences. Chance alone gets any of them flagged
// in under one evaluation in 200.
func rate(d judge.Difference, comparisons int) Rating {
	if excess := d.Distance - d.Chance; excess > 0.05 && d.PValue < 0.005/float64(comparisons) {
		return failIf(excess > 0.15)
	}
	return Pass
}

// flagged returns the differences that do not pass, worst first.
func flagged(differences []judge.Difference) (which []int) {
	for i, d := range differences {
		if rate(d, len(differences)) != Pass {
			which = append(which, i)
		}
	}
	excess := func(i int) float64 { return differences[i].Distance - differences[i].Chance }
	slices.SortStableFunc(which, func(a, b int) int { return cmp.Compare(excess(b), excess(a)) })
	return which
}

func (x examination) names(columns []int) string {
	var names []string
	for _, j := range columns {
		names = append(names, x.tables[trainTable][j].Name)
	}
	return listed(names)
}

func (x examination) checkColumns(ctx context.Context) error {
	n := len(x.tables[trainTable])
	x.Columns = make([]ColumnFidelity, n)
	synthetic, holdout := make([]judge.Difference, n), make([]judge.Difference, n)
	groups := []judge.Groups{judge.NewGroups(x.tables[trainTable]), judge.NewGroups(x.tables[holdoutTable]), judge.NewGroups(x.tables[syntheticTable])}
	err := parallel.Each(ctx, n, func(j int) error {
		c, most := x.tables[trainTable][j], maxRanges
		if c.Kind == Category {
			most = maxLabels
		}
		bins := judge.NewBins(c, most)
		count := func(t int) judge.Tally { return groups[t].Count(bins.Of(x.tables[t][j].Values), len(bins.Names)) }
		real, made := count(trainTable), count(syntheticTable)
		synthetic[j], holdout[j] = real.Differ(made), real.Differ(count(holdoutTable))
		column := ColumnFidelity{Name: c.Name, Kind: c.Kind.String(), Distance: synthetic[j].Distance, NaturalDistance: synthetic[j].Chance, Bins: []Bin{}}
		for b, people := range bins.People(c) {
			if people >= judge.Handful {
				column.Bins = append(column.Bins, Bin{bins.Names[b], real.Counts[b] / float64(x.TrainRows), made.Counts[b] / float64(x.SyntheticRows)})
			}
		}
		x.Columns[j] = column
		return nil
	})
	if off := flagged(synthetic); off != nil {
		worst := synthetic[off[0]]
		x.find(fidelity, rate(worst, n), "Values are spread differently in %s. Up to %s of the rows are out of place, where chance explains %s.",
			x.names(off), percent(worst.Distance), percent(worst.Chance))
	}
	if off := flagged(holdout); off != nil {
		x.find(holdoutTopic, Caution, "The holdout differs from the training table in %s, which makes any generator look worse. %s.", x.names(off), x.howToSplit())
	}
	return err
}

// pick returns so many random rows of a table, or all that it has.
func (x examination) pick(t, rows int) []table.Column {
	return judge.Pick(x.tables[t], rows, rand.New(rand.NewPCG(x.seed, uint64(2+t))))
}

// spread returns up to so many of n places, evenly spaced and with the last among them.
func spread(n, most int) (places []int) {
	most = min(most, n)
	for i := range most {
		places = append(places, (i+1)*n/most-1)
	}
	return places
}

func (x examination) checkPairs(ctx context.Context) error {
	// Few rows get few bins, to leave about ten rows in each pair of bins.
	most := min(max(int(math.Sqrt(float64(min(x.TrainRows, x.SyntheticRows))/10)), 2), 8)
	side, chosen := most+2, spread(len(x.Columns), maxPairedColumns)
	real, made := x.pick(trainTable, maxPairedRows), x.pick(syntheticTable, maxPairedRows)
	realGroups, madeGroups := judge.NewGroups(real), judge.NewGroups(made)
	realBins, madeBins := map[int][]uint8{}, map[int][]uint8{}
	var pairs [][2]int
	for at, j := range chosen {
		bins := judge.NewBins(real[j], most)
		realBins[j], madeBins[j] = bins.Of(real[j].Values), bins.Of(made[j].Values)
		for _, k := range chosen[at+1:] {
			pairs = append(pairs, [2]int{j, k})
		}
	}
	x.Pairs = make([]PairFidelity, len(pairs))
	differences := make([]judge.Difference, len(pairs))
	err := parallel.Each(ctx, len(pairs), func(i int) error {
		j, k := pairs[i][0], pairs[i][1]
		a, b := realGroups.CountPairs(realBins[j], realBins[k], side), madeGroups.CountPairs(madeBins[j], madeBins[k], side)
		differences[i] = a.Differ(b)
		x.Pairs[i] = PairFidelity{[2]string{real[j].Name, real[k].Name}, a.Association(side), b.Association(side), differences[i].Distance, differences[i].Chance}
		return nil
	})
	if off := flagged(differences); off != nil {
		worst, names := differences[off[0]], x.Pairs[off[0]].Columns
		x.find(fidelity, rate(worst, len(pairs)), "Values are combined differently in %d of %d pairs of columns. The worst is %q with %q: %s of the rows are out of place, where chance explains %s.",
			len(off), len(pairs), names[0], names[1], percent(worst.Distance), percent(worst.Chance))
	}
	return err
}

func (x examination) checkPredictions(ctx context.Context) error {
	rows := min(x.TrainRows, x.SyntheticRows, maxPredictionRows)
	real, made, holdout := x.pick(trainTable, rows), x.pick(syntheticTable, rows), x.pick(holdoutTable, maxPredictionRows)
	for _, j := range spread(len(holdout), maxPredicted) {
		task, ok := judge.NewTask(holdout, j)
		if !ok {
			continue
		}
		p := Prediction{Column: holdout[j].Name, Metric: "R²", Guess: task.Guess}
		if holdout[j].Kind == Category {
			p.Metric = "accuracy"
		}
		var err error
		if p.Real, err = task.Score(ctx, real, x.seed); err != nil {
			return err
		}
		if p.Synthetic, err = task.Score(ctx, made, x.seed); err != nil {
			return err
		}
		x.Predictions = append(x.Predictions, p)
	}
	return nil
}

func (x examination) checkAdversary(ctx context.Context) error {
	contest, err := judge.Adversary(ctx, x.tables[holdoutTable], x.tables[syntheticTable], x.seed)
	if err != nil {
		return err
	}
	giveaways, err := contest.Giveaways(ctx)
	if err != nil {
		return err
	}
	a := accuracyOf(contest)
	x.Accuracy, x.AccuracyLow, x.AccuracyHigh = a.Mean, a.Low, a.High
	var telling []int
	for j, share := range giveaways {
		x.Columns[j].Giveaway = share
		if share >= slices.Max(giveaways)/2 {
			telling = append(telling, j)
		}
	}
	slices.SortStableFunc(telling, func(a, b int) int { return cmp.Compare(giveaways[b], giveaways[a]) })
	// On few rows, the better of two adversaries gets well above 0.5 by luck.
	if luck := 2.2 / math.Sqrt(float64(contest.Rows)); a.Mean > 0.5+max(0.1, luck) {
		x.find(fidelity, failIf(a.Mean > 0.75 && a.Low > 0.65), "An adversary tells synthetic rows from real ones %s of the time, where guessing scores 50%%. It leans most on %s.",
			percent(a.Mean), x.names(telling))
	}
	return nil
}
