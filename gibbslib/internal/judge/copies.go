package judge

import (
	"github.com/gibbs/gibbs/gibbslib/internal/rowhash"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Copies returns the share of other's rows that equal a row of train.
func Copies(train, other []table.Column) float64 {
	counts, rows, copies := rowhash.Count(train), rowhash.All(other), 0
	for _, hash := range rows {
		if counts[hash] > 0 {
			copies++
		}
	}
	return float64(copies) / float64(len(rows))
}
