package generator

import (
	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/recode"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// keepApart draws a step's cell again while it has a value that never meets an earlier one.
// If the forest keeps offering such values, rows that share an earlier one offer theirs.
func (s *sampler) keepApart(step *recode.Step, learned sweep.Conditional) sweep.Conditional {
	const byForest, byRow = 3, 16
	partners := step.Partners()
	alike := func(c *sweep.Chains, i int32) []int32 {
		j := partners[c.Streams[i].Below(len(partners))]
		if rows := s.table.Scales[j].RowsAt(c.RowLevels(i)[j]); s.table.Scales[j].Subjects.AtLeast(population.Crowd, rows) {
			return rows
		}
		return nil
	}
	var borrowed sweep.Sweep
	for _, draw := range step.Draws {
		borrowed = append(borrowed, s.confine(draw, s.likeARow(draw, alike)))
	}
	if !step.Plain() {
		borrowed = append(borrowed, s.decoder(step))
	}
	whileItClashes := func(times int, draw sweep.Conditional) sweep.Repeat {
		return sweep.Repeat{Times: times, Where: sweep.Where{Wanted: func(c *sweep.Chains, i int32) bool { return step.Clashes(c.Row(i)) }, Conditional: draw}}
	}
	return sweep.Sweep{learned, whileItClashes(byForest, learned), whileItClashes(byRow, borrowed)}
}
