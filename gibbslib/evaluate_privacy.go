package gibbslib

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/judge"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func (x examination) checkHoldout(train, holdout judge.Rows) error {
	switch overlap := judge.Overlap(train, holdout); {
	case overlap >= 0.5:
		return errors.New("the holdout is largely the training table, so copies would pass unseen: use real rows that the generator never saw")
	case overlap > 0:
		x.find(holdoutTopic, Caution, "About %s of the rows seem to be in both the holdout and the training table, which can hide copies.", percent(overlap))
	}
	return nil
}

// beyond reports whether a share clearly exceeds the natural one. The margin
// grows with that, since a row that many people share singles out nobody.
func beyond(share, natural judge.Share, margin float64) bool {
	return share.Exceeds(natural, margin+natural.Value/10)
}

func (x examination) checkCopies(train, holdout judge.Rows) {
	synthetic := judge.NewRows(x.tables[syntheticTable])
	copies, natural := synthetic.In(train), holdout.In(train)
	x.Copies, x.NaturalCopies = copies.Value, natural.Value
	if beyond(copies, natural, 0.002) {
		x.find(privacy, Fail, "Of the synthetic rows, %s equal a training row. Of fresh real rows, %s do.", percent(x.Copies), percent(x.NaturalCopies))
		return
	}
	// Matching the count of every row is no fault where no row is unique.
	if synthetic.Identical(train) || synthetic.Reordered(train) && train.Repeats().Value < 1 {
		x.find(privacy, Fail, "The synthetic table holds exactly the rows of the training table.")
		return
	}
	if copies.Value == 0 || natural.Value > 0.02 {
		return
	}
	// A huge synthetic table could hold every training row and still have few copies.
	if found, fresh := train.In(synthetic), holdout.In(synthetic); beyond(found, fresh, 0.1) {
		x.find(privacy, Fail, "The synthetic table holds %s of the training rows, and %s of the holdout rows.", percent(found.Value), percent(fresh.Value))
		return
	}
	// Where real rows seldom repeat, a few copies are telling.
	matches := copies.Value * float64(x.SyntheticRows)
	switch chance, unheardOf := judge.ChanceOfCopies(synthetic, train, holdout); {
	case unheardOf && chance < 0.5:
		x.find(privacy, failIf(chance < 0.005), "A training row is repeated in %.0f of the synthetic rows, though no two real rows are equal.", matches)
	case chance < 0.005 && copies.Value > natural.Value+0.002:
		x.find(privacy, Caution, "A training row is repeated in %.0f of the synthetic rows, though real rows are seldom equal.", matches)
	}
}

func failIf(grave bool) Rating {
	if grave {
		return Fail
	}
	return Caution
}

func (x examination) checkNearness(ctx context.Context) error {
	n, err := judge.Near(ctx, x.tables[trainTable], x.tables[holdoutTable], x.tables[syntheticTable], x.seed)
	if err != nil {
		return err
	}
	x.Closeness, x.NearCopies, x.NaturalNearCopies = n.Closeness, n.NearCopies.Value, n.NaturalNearCopies.Value
	if beyond(n.NearCopies, n.NaturalNearCopies, 0.03) {
		x.find(privacy, failIf(beyond(n.NearCopies, n.NaturalNearCopies, 0.07)),
			"Of the synthetic rows, %s are near copies of a training row. Of fresh real rows, %s are.", percent(x.NearCopies), percent(x.NaturalNearCopies))
	}
	lean := math.Abs(x.Closeness - 0.5)
	switch rating := failIf(lean > 0.25); {
	case lean <= max(0.1+n.Noise, 3*n.Noise):
	case x.Closeness > 0.5:
		x.find(privacy, rating, "The nearest real row is a training row for %s of the synthetic rows. For fresh real rows it is 50%%.", percent(x.Closeness))
	default:
		x.find(privacy, rating, "The nearest real row is a holdout row for %s of the synthetic rows, not 50%%. Did the generator see the holdout, or are the two swapped?", percent(1-x.Closeness))
	}
	return nil
}

// checkIdentifiers looks for real identifiers in the synthetic table. It reads
// the frames, because columns keep none.
func (x examination) checkIdentifiers(frames []dataframe.DataFrame) {
	for _, c := range x.tables[trainTable] {
		if c.Kind != Identifier {
			continue
		}
		real := map[string]bool{}
		for _, id := range identifiers(frames[trainTable].Col(c.Name)) {
			real[id] = true
		}
		delete(real, "")
		reuse := func(t int) judge.Share {
			var reused []bool
			var owners []int32
			for i, id := range identifiers(frames[t].Col(c.Name)) {
				if id != "" {
					reused, owners = append(reused, real[id]), append(owners, x.tables[t][0].Subjects.Owner(i))
				}
			}
			var subjects *table.Subjects
			if x.tables[t][0].Subjects != nil {
				subjects = table.NewSubjects(owners, nil)
			}
			return judge.ShareOf(len(reused), subjects, func(i int) bool { return reused[i] })
		}
		reused, natural := reuse(syntheticTable), reuse(holdoutTable)
		x.Identifiers = append(x.Identifiers, IdentifierReuse{c.Name, reused.Value, natural.Value})
		switch {
		case reused.Value == 0:
		case isCounter(real):
			x.find(privacy, Caution, "In the identifier column %q, %s of the values are real ones. That is harmless if they only number the rows.", c.Name, percent(reused.Value))
		default:
			x.find(privacy, failIf(reused.Value > 0.5 || reused.Exceeds(natural, 0)), "In the identifier column %q, %s of the values are real ones.", c.Name, percent(reused.Value))
		}
	}
}

// identifiers returns the cells of s as text, which is empty where they are missing.
func identifiers(s series.Series) []string {
	ids := make([]string, s.Len())
	for i := range ids {
		e := s.Elem(i)
		id := strings.ToLower(strings.TrimSpace(e.String()))
		if s.Type() == series.Float {
			id = strconv.FormatFloat(e.Float(), 'f', -1, 64)
		}
		if _, missing := spelling.IsValue(id); !missing && !e.IsNA() {
			ids[i] = id
		}
	}
	return ids
}

// isCounter reports whether identifiers are whole numbers that fill so much of
// their range that made-up ones would hit them.
func isCounter(ids map[string]bool) bool {
	least, most := math.Inf(1), math.Inf(-1)
	for id := range ids {
		n, err := strconv.Atoi(id)
		if err != nil {
			return false
		}
		least, most = min(least, float64(n)), max(most, float64(n))
	}
	return most-least < 10*float64(len(ids))
}
