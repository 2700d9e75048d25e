package gibbslib

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// An Evaluation says whether a synthetic table is faithful and whether it gives
// training rows away. It is made to be passed on, so it holds only aggregates:
// no row, no identifier, and no label or range with fewer than five real people.
// A "natural" figure is what fresh real rows score.
type Evaluation struct {
	Verdict Verdict `json:"verdict"`

	TrainRows     int `json:"train_rows"`
	HoldoutRows   int `json:"holdout_rows"`
	SyntheticRows int `json:"synthetic_rows"`

	Subjects *SubjectFigures `json:"subjects,omitempty"` // nil if each row is its own

	// Accuracy is how often the [Adversary] tells synthetic rows from holdout
	// rows, with its 95% interval. Guessing scores 0.5.
	Accuracy     float64 `json:"accuracy"`
	AccuracyLow  float64 `json:"accuracy_low"`
	AccuracyHigh float64 `json:"accuracy_high"`

	// Closeness is the share of synthetic rows that lie nearer to a training
	// row than to any holdout row. Fresh rows score 0.5.
	Closeness float64 `json:"closeness"`

	// Copies is the share of synthetic rows that equal a training row.
	Copies        float64 `json:"copies"`
	NaturalCopies float64 `json:"natural_copies"`

	// NearCopies is the share of synthetic rows that lie as near to a training
	// row as the nearest 5% of holdout rows do.
	NearCopies        float64 `json:"near_copies"`
	NaturalNearCopies float64 `json:"natural_near_copies"`

	Columns     []ColumnFidelity  `json:"columns"`
	Pairs       []PairFidelity    `json:"pairs"`       // of at most 60 columns
	Predictions []Prediction      `json:"predictions"` // of at most 8 columns
	Identifiers []IdentifierReuse `json:"identifiers"` // the columns left out of all the rest

	Rules []BrokenRule `json:"rules,omitempty"` // those that were declared
}

// SubjectFigures describe an evaluation of tables in which a person, an order or
// a machine has several rows.
type SubjectFigures struct {
	By    []string `json:"by"`    // the column that names them, or those whose values recur together
	Fixed []string `json:"fixed"` // the columns that stay the same within a subject, without identifiers

	// The number of subjects in each table. It is 0 in one that lacks their identifier.
	Train     int `json:"train"`
	Holdout   int `json:"holdout"`
	Synthetic int `json:"synthetic"`

	// Shared is the share of holdout rows whose subject is in the training table too. It should be 0.
	Shared float64 `json:"shared"`

	// Copies is the share of synthetic subjects that have all of a training subject's fixed values.
	Copies        float64 `json:"copies"`
	NaturalCopies float64 `json:"natural_copies"`
}

// String says in a sentence or two who the subjects are, and whether they were held out whole.
func (s *SubjectFigures) String() string {
	var counts []string
	for t, count := range []int{s.Train, s.Holdout, s.Synthetic} {
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", tableNames[t]))
		}
	}
	text := fmt.Sprintf("Subjects, told apart by %s: %s.", listed(s.By), strings.Join(counts, ", "))
	switch {
	case s.Shared > fewShared:
		return text + " Some are in both real tables."
	case s.Holdout > 0:
		return text + " Whole subjects were held out."
	}
	return text
}

// A BrokenRule counts the rows of each table that break a declared rule.
type BrokenRule struct {
	Rule      string `json:"rule"`
	Train     int    `json:"train"`
	Holdout   int    `json:"holdout"`
	Synthetic int    `json:"synthetic"`
}

// A Rating sums up a verdict or a finding.
type Rating string

// The ratings, from best to worst.
const (
	Pass    Rating = "pass"
	Unsure  Rating = "unsure" // nothing was found, but the tables are too small to show much
	Caution Rating = "caution"
	Fail    Rating = "fail"
)

// A Verdict is an evaluation in plain words.
type Verdict struct {
	Rating   Rating    `json:"rating"` // that of the worst finding
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"` // worst first
}

// A Finding is one thing that the checks showed.
type Finding struct {
	Topic  string `json:"topic"` // "privacy", "fidelity" or "holdout"
	Rating Rating `json:"rating"`
	Text   string `json:"text"`
}

// ColumnFidelity compares one column of the synthetic and the training table.
type ColumnFidelity struct {
	Name string `json:"name"`
	Kind string `json:"kind"`

	// Giveaway is the column's share in the adversary's success. It means
	// little when the adversary does no better than guessing.
	Giveaway float64 `json:"giveaway"`

	// Distance is the share of rows that would have to move to another bin for
	// the tables to agree.
	Distance        float64 `json:"distance"`
	NaturalDistance float64 `json:"natural_distance"`

	Bins []Bin `json:"bins"` // those that hold at least five training rows, or subjects
}

// A Bin is a label or a range, with the share of each table's rows in it.
type Bin struct {
	Label     string  `json:"label"`
	Real      float64 `json:"real"`
	Synthetic float64 `json:"synthetic"`
}

// PairFidelity compares two columns, taken together, of the synthetic and the
// training table.
type PairFidelity struct {
	Columns [2]string `json:"columns"`

	// Real and Synthetic say how strongly the columns go together, from 0 to 1.
	Real      float64 `json:"real"`
	Synthetic float64 `json:"synthetic"`

	// Distance is that of [ColumnFidelity], over pairs of bins.
	Distance        float64 `json:"distance"`
	NaturalDistance float64 `json:"natural_distance"`
}

// A Prediction is how well a forest predicts a column of the holdout from the
// others, after training on real rows and on equally many synthetic ones.
type Prediction struct {
	Column    string  `json:"column"`
	Metric    string  `json:"metric"` // "accuracy" or "R²"
	Real      float64 `json:"real"`
	Synthetic float64 `json:"synthetic"`
	Guess     float64 `json:"guess"` // the score of the commonest label, or of the mean
}

// IdentifierReuse is the share of an identifier column's synthetic values that
// the training table holds too.
type IdentifierReuse struct {
	Name          string  `json:"name"`
	Reused        float64 `json:"reused"`
	NaturalReused float64 `json:"natural_reused"`
}

// String returns the verdict and the main figures as plain text for a terminal.
func (e *Evaluation) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n\n", strings.ToUpper(string(e.Verdict.Rating)), wrap(e.Verdict.Summary, len(e.Verdict.Rating)+2, ""))
	for _, f := range e.Verdict.Findings {
		fmt.Fprintf(&out, "  %-8s %s\n", f.Rating, wrap(f.Text, 11, strings.Repeat(" ", 11)))
	}
	figures := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintf(figures, "\n\tsynthetic\tfresh real rows\n"+
		"accuracy\t%.3f (%.3f to %.3f)\t0.500\ncloseness\t%.3f\t0.500\nnear copies\t%.3f\t%.3f\ncopies\t%.3f\t%.3f\n",
		e.Accuracy, e.AccuracyLow, e.AccuracyHigh, e.Closeness, e.NearCopies, e.NaturalNearCopies, e.Copies, e.NaturalCopies)
	if s := e.Subjects; s != nil && len(s.Fixed) > 0 {
		_, _ = fmt.Fprintf(figures, "copied subjects\t%.3f\t%.3f\n", s.Copies, s.NaturalCopies)
	}
	_ = figures.Flush() // a Builder never fails
	fmt.Fprintf(&out, "\nRows: %d training, %d holdout, %d synthetic.\n", e.TrainRows, e.HoldoutRows, e.SyntheticRows)
	if e.Subjects != nil {
		fmt.Fprintf(&out, "%s\n", wrap(e.Subjects.String(), 0, ""))
	}
	if len(e.Identifiers) > 0 {
		var names []string
		for _, id := range e.Identifiers {
			names = append(names, id.Name)
		}
		fmt.Fprintf(&out, "%s\n", wrap("Left out as identifiers: "+listed(names)+".", 0, ""))
	}
	return out.String() + "These checks are evidence, not a guarantee such as differential privacy.\n"
}

// wrap breaks text that starts at a given column into lines that fit a terminal.
func wrap(text string, at int, indent string) string {
	var out strings.Builder
	for word := range strings.SplitAfterSeq(text, " ") {
		if at+len(word) > 80 && out.Len() > 0 {
			out.WriteString("\n" + indent)
			at = len(indent)
		}
		out.WriteString(word)
		at += len(word)
	}
	return strings.ReplaceAll(out.String(), " \n", "\n")
}

// listed quotes the first few names, which also disarms control characters.
func listed(names []string) string {
	const few = 4
	var quoted []string
	for _, name := range names[:min(len(names), few)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-few)
	}
	return strings.Join(quoted, ", ")
}
