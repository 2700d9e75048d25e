package gibbslib

import (
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/declared"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// countBroken reads declared rules, and counts the rows of df that break each. The columns
// are those of df, and are read again if they have lost rare labels, which a rule may name.
func countBroken(texts []string, df dataframe.DataFrame, columns []table.Column, opts frame.Options) (broken []int, err error) {
	disguised := func(c table.Column) bool { return c.Kind == table.Category && c.Note != "" }
	if len(texts) > 0 && (columns == nil || slices.ContainsFunc(columns, disguised)) {
		opts.KeepRare, opts.Subject = true, subject.Choice{None: true}
		if columns, err = frame.ToColumns(df, opts); err != nil {
			return nil, err
		}
	}
	rules, err := declared.Parse(texts, columns)
	for _, rule := range rules {
		broken = append(broken, rule.Broken(columns))
	}
	return broken, err
}

func (m *Model) ruleNotes() (notes []string) {
	for k, text := range m.rules {
		notes = append(notes, fmt.Sprintf("declared rule kept: %s (broken by %d of %d real rows)", text, m.broken[k], m.Rows()))
	}
	return notes
}

// checkRules counts the rows of each table that break each declared rule.
func (x examination) checkRules(texts []string) error {
	rules, err := declared.Parse(texts, x.tables[trainTable])
	for _, rule := range rules {
		b := BrokenRule{rule.Text, rule.Broken(x.tables[trainTable]), rule.Broken(x.tables[holdoutTable]), rule.Broken(x.tables[syntheticTable])}
		rating := Pass
		if b.Synthetic > 0 {
			rating = Caution
		}
		x.Rules = append(x.Rules, b)
		x.find(fidelity, rating, "The rule %q is broken by %d synthetic, %d training and %d holdout rows.", b.Rule, b.Synthetic, b.Train, b.Holdout)
	}
	return err
}
