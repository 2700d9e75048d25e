package gibbslib

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/go-gota/gota/dataframe"
)

// Split shuffles the rows of df and sets the given share aside for testing.
// The Format of df serves both parts.
func Split(df dataframe.DataFrame, testShare float64, seed uint64) (train, test dataframe.DataFrame, err error) {
	if df.Err != nil {
		return df, df, df.Err
	}
	cut := math.Round(testShare * float64(df.Nrow()))
	if !(cut >= 1 && cut < float64(df.Nrow())) {
		train, err = failed(fmt.Errorf("a test share of %v leaves one side of %d rows empty", testShare, df.Nrow()))
		return train, train, err
	}
	rows := rand.New(rand.NewPCG(seed, 0)).Perm(df.Nrow())
	return df.Subset(rows[int(cut):]), df.Subset(rows[:int(cut)]), nil
}
