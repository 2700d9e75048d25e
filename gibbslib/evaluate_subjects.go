package gibbslib

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/judge"
	"github.com/gibbs/gibbs/gibbslib/internal/panel"
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// fewShared is the share of a holdout that may be the training table's subjects. Two people can have the same fixed values.
const fewShared = 0.01

// checkSubjects makes the checks that only tables with subjects need, and leaves every table with its subjects.
func (x examination) checkSubjects(frames []dataframe.DataFrame) {
	train := x.tables[trainTable]
	if train[0].Subjects == nil {
		return
	}
	x.Subjects = &SubjectFigures{By: train[0].Subjects.By, Fixed: []string{}}
	var fixed []int // gaps and a few slips do not make a birth date less someone's own
	for j, stillness := range panel.ShapeOf(train).Stillness {
		if stillness >= panel.Usual {
			fixed, x.Subjects.Fixed = append(fixed, j), append(x.Subjects.Fixed, train[j].Name)
		}
	}
	longest := 0
	for t, count := range []*int{&x.Subjects.Train, &x.Subjects.Holdout, &x.Subjects.Synthetic} {
		if subjects := x.tables[t][0].Subjects; subjects != nil {
			if *count = subjects.Count; t != syntheticTable {
				longest = max(longest, len(slices.MaxFunc(subjects.Rows(), func(a, b []int32) int { return len(a) - len(b) })))
			}
		}
		x.settleSubjects(t, fixed, 2*longest)
	}
	x.checkSharedSubjects(frames, fixed)
	if fixed != nil {
		x.checkCopiedSubjects(fixed)
		x.checkFixedColumns(fixed)
	}
}

// known returns some fixed columns of a table, with each gap filled from its subject's other rows.
func (x examination) known(t int, columns []int) (some []table.Column) {
	for _, j := range columns {
		c := x.tables[t][j]
		if c.Subjects != nil && slices.ContainsFunc(c.Values, math.IsNaN) {
			own := panel.OwnValues(&c, c.Subjects.Rows())
			c.Values = slices.Clone(c.Values)
			for i, v := range c.Values {
				if math.IsNaN(v) {
					c.Values[i] = own[c.Subjects.Of[i]]
				}
			}
		}
		some = append(some, c)
	}
	return some
}

// hashes returns a hash of some fixed columns for each row of a table.
func (x examination) hashes(t int, columns []int) []uint64 {
	if len(columns) == 0 {
		return make([]uint64, len(x.tables[t][0].Values))
	}
	return rowhash.All(x.known(t, columns))
}

// people returns a table with a row for each subject, or several if it changes in these columns.
func (x examination) people(t int, columns []int) judge.Rows {
	return judge.NewRows(x.known(t, columns)).Distinct()
}

// settleSubjects gives a table the subjects that its tolerances come from. Without their identifier,
// rows with the same fixed values belong together. None has more than so many rows, or a
// synthetic table could excuse any fault by making all its rows one person's.
func (x examination) settleSubjects(t int, fixed []int, most int) {
	keys, seen := x.hashes(t, fixed), map[uint64]int{}
	for i, key := range keys {
		if known := x.tables[t][0].Subjects; known != nil {
			key = uint64(known.Of[i])
		}
		keys[i] = rowhash.Add(rowhash.Add(key, 0), float64(seen[key]/most))
		seen[key]++
	}
	subjects := table.NewSubjects(keys, x.Subjects.By)
	for j := range x.tables[t] {
		x.tables[t][j].Subjects = subjects
	}
}

// checkSharedSubjects looks for the training table's people in the holdout. An identifier alone does
// not show that, since each file may number its own people, and the holdout may lack it.
func (x examination) checkSharedSubjects(frames []dataframe.DataFrame, fixed []int) {
	type person struct {
		name  string
		fixed uint64
	}
	persons := func(t int) (all []person) {
		names := make([]string, frames[t].Nrow())
		if key := x.Subjects.By[0]; !slices.Contains(table.Names(x.tables[t]), key) {
			names = identifiers(frames[t].Col(key))
		} else {
			names = slices.Repeat([]string{"unnamed"}, len(names))
		}
		for i, hash := range x.hashes(t, fixed) {
			all = append(all, person{names[i], hash})
		}
		return all
	}
	trained := map[person]bool{}
	for _, p := range persons(trainTable) {
		trained[p] = p.name != ""
	}
	held := persons(holdoutTable)
	shared := judge.ShareOf(len(held), nil, func(i int) bool { return trained[held[i]] }).Value
	if shared == 0 && fixed != nil {
		if train := x.people(trainTable, fixed); train.Repeats().Value < 0.5 { // fixed values tell most people apart
			shared = judge.Overlap(train, x.people(holdoutTable, fixed))
		}
	}
	if x.Subjects.Shared = shared; shared > fewShared {
		x.find(holdoutTopic, Caution, "Of the holdout's rows, %s belong to a subject of the training table. Such a holdout hides leaks, because real people then pass for fresh ones. %s.",
			percent(shared), x.howToSplit())
	}
}

// checkCopiedSubjects looks for real people in new rows: by all that is fixed about them, and by
// the two most detailed columns, which single out a person whatever became of the others.
func (x examination) checkCopiedSubjects(fixed []int) {
	variety := map[int]int{}
	for _, j := range fixed {
		variety[j] = len(rowhash.Count(x.hashes(trainTable, []int{j})))
	}
	finest := slices.SortedStableFunc(slices.Values(fixed), func(a, b int) int { return cmp.Compare(variety[b], variety[a]) })
	columns, pair := fixed, finest[:min(2, len(finest))]
	copies, natural, rating := x.copiedSubjects(fixed, 0.002)
	x.Subjects.Copies, x.Subjects.NaturalCopies = copies, natural
	if pairCopies, pairNatural, pairRating := x.copiedSubjects(pair, 0.1); rating != Fail && pairRating == Fail {
		columns, copies, natural, rating = pair, pairCopies, pairNatural, Fail
	}
	if rating != Pass {
		x.find(privacy, rating, "Of the synthetic subjects, %s have a training subject's values in %s. Of fresh real subjects, %s do.",
			percent(copies), x.names(columns), percent(natural))
	}
}

// copiedSubjects rates the share of synthetic subjects that equal a training subject in some columns.
// Each training subject is a fresh one to the others, so a holdout that has them too can be left out.
func (x examination) copiedSubjects(columns []int, margin float64) (copies, natural float64, rating Rating) {
	train, synthetic := x.people(trainTable, columns), x.people(syntheticTable, columns)
	made, fresh := synthetic.In(train), train.Repeats()
	var holdout judge.Rows
	if x.Subjects.Shared <= fewShared {
		holdout = x.people(holdoutTable, columns)
		fresh = fresh.With(holdout.In(train))
	}
	chance, unheardOf := judge.ChanceOfCopies(synthetic, train, holdout)
	// Subjects that are known by their values never match each other. How often the generator hits on
	// people that it never saw then shows what luck does, unless that is too often to be luck.
	const mostLuck = 0.05
	if lucky := synthetic.In(holdout); unheardOf && lucky.Value > 0 && lucky.Value <= mostLuck {
		more := float64(train.Len()) / float64(holdout.Len())
		fresh = judge.Share{Value: min(lucky.Value*more, 1), Rows: int(math.Ceil(float64(lucky.Rows) / max(more, 1)))}
		chance = 1
	}
	switch {
	case beyond(made, fresh, margin), unheardOf && chance < 0.005:
		return made.Value, fresh.Value, Fail
	case fresh.Value <= 0.02 && chance < 0.005, unheardOf && chance < 0.05:
		return made.Value, fresh.Value, Caution
	}
	return made.Value, fresh.Value, Pass
}

// checkFixedColumns looks for synthetic subjects that change where real ones do not.
func (x examination) checkFixedColumns(fixed []int) {
	var several [3][][]int32 // by table: the subjects that have several rows
	for t := range several {
		several[t] = slices.DeleteFunc(x.tables[t][0].Subjects.Rows(), func(rows []int32) bool { return len(rows) == 1 })
	}
	changing := func(t, j int) judge.Share {
		values := x.hashes(t, []int{j})
		return judge.ShareOf(len(several[t]), nil, func(s int) bool {
			return slices.ContainsFunc(several[t][s], func(i int32) bool { return values[i] != values[several[t][s][0]] })
		})
	}
	var off []int
	var worst, natural float64
	for _, j := range fixed {
		if made, real := changing(syntheticTable, j), changing(trainTable, j).With(changing(holdoutTable, j)); made.Exceeds(real, 0.01) {
			if off = append(off, j); made.Value-real.Value > worst-natural {
				worst, natural = made.Value, real.Value
			}
		}
	}
	if off != nil {
		x.find(fidelity, failIf(worst-natural > 0.15), "A real subject keeps the same %s. Up to %s of the synthetic subjects with several rows do not, beside %s of real ones.",
			x.names(off), percent(worst), percent(natural))
	}
}
