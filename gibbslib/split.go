package gibbslib

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Split shuffles the rows of df and sets the given share aside for testing.
// The Format of df serves both parts. If a person may have several rows, use
// [SplitBySubject]: a test part that holds the training part's people hides leaks.
func Split(df dataframe.DataFrame, testShare float64, seed uint64) (train, test dataframe.DataFrame, err error) {
	return split(df, nil, testShare, seed)
}

// SplitOptions say how SplitBySubject reads a table. All are as in FitOptions.
type SplitOptions struct {
	Format    Format
	Kinds     map[string]Kind
	Subject   string
	NoSubject bool
}

// SplitBySubject sets whole subjects aside for testing, about the given share of
// the rows. Both parts keep the table's order, which may be its only sign of time.
// A table without subjects is split as by [Split].
func SplitBySubject(df dataframe.DataFrame, testShare float64, seed uint64, opts SplitOptions) (train, test dataframe.DataFrame, err error) {
	columns, err := frame.ToColumns(df, frame.Options{Format: opts.Format, Kinds: opts.Kinds, Subject: subject.Choose(opts.Subject, opts.NoSubject), KeepRare: true})
	if err != nil {
		train, err = failed(err)
		return train, train, err
	}
	return split(df, columns[0].Subjects, testShare, seed)
}

func split(df dataframe.DataFrame, subjects *table.Subjects, testShare float64, seed uint64) (train, test dataframe.DataFrame, err error) {
	if df.Err != nil {
		return df, df, df.Err
	}
	cut := math.Round(testShare * float64(df.Nrow()))
	if !(cut >= 1 && cut < float64(df.Nrow())) {
		train, err = failed(fmt.Errorf("a test share of %v leaves one side of %d rows empty", testShare, df.Nrow()))
		return train, train, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	if subjects == nil {
		rows := random.Perm(df.Nrow())
		return df.Subset(rows[int(cut):]), df.Subset(rows[:int(cut)]), nil
	}
	if subjects.Count < 2 {
		train, err = failed(fmt.Errorf("all rows have the same %s, so no subject can be set aside", listed(subjects.By)))
		return train, train, err
	}
	partOf := deal(subjects.Rows(), [2]int{df.Nrow() - int(cut), int(cut)}, random)
	var rows [2][]int
	for i, s := range subjects.Of {
		rows[partOf[s]] = append(rows[partOf[s]], i)
	}
	return df.Subset(rows[0]), df.Subset(rows[1]), nil
}

// deal gives each subject to one of two parts, which have room for so many rows. Long subjects
// go first, while they still fit. Lest one of them be a part on its own, each part gets at
// least a quarter of its share of the subjects.
func deal(subjects [][]int32, room [2]int, random *rand.Rand) (partOf []int) {
	var long, short []int
	for _, s := range random.Perm(len(subjects)) {
		if len(subjects[s]) > min(room[0], room[1])/20 {
			long = append(long, s)
		} else {
			short = append(short, s)
		}
	}
	slices.SortStableFunc(long, func(a, b int) int { return len(subjects[b]) - len(subjects[a]) })
	var owed [2]int
	for part := range owed {
		owed[part] = int(math.Ceil(float64(len(subjects)) * float64(room[part]) / float64(room[0]+room[1]) / 4))
	}
	partOf = make([]int, len(subjects))
	for dealt, s := range slices.Concat(long, short) {
		part, size, left := 0, len(subjects[s]), len(subjects)-dealt
		switch {
		case owed[0] == left:
		case owed[1] == left:
			part = 1
		case size > min(room[0], room[1]):
			if room[1] > room[0] {
				part = 1
			}
		case random.IntN(room[0]+room[1]) < room[1]:
			part = 1
		}
		partOf[s], room[part], owed[part] = part, room[part]-size, owed[part]-1
	}
	return partOf
}
