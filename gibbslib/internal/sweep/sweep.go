// Package sweep is the Gibbs sampler for tables: the one loop that every method,
// condition and imputation runs.
//
// A chain is one row. A sweep visits the columns in turn, and redraws each from
// its conditional given the rest of the row as it then stands. Many chains move
// together, because a forest is far quicker to descend with a batch of rows.
package sweep

import (
	"context"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// A Conditional is the distribution of one column given the others.
type Conditional interface {
	// Draw gives each active chain a new cell in that column. A chain's draw may
	// depend on the chains listed before it, and on no later one.
	Draw(c *Chains, active []int32)
}

// A Sweep is one conditional after another, and so a conditional of all their columns.
type Sweep []Conditional

// Draw implements Conditional.
func (s Sweep) Draw(c *Chains, active []int32) {
	for _, conditional := range s {
		conditional.Draw(c, active)
	}
}

// Run takes the active chains through the sweeps, until ctx ends.
func Run(ctx context.Context, c *Chains, active []int32, sweeps ...Sweep) error {
	for _, sweep := range sweeps {
		for _, conditional := range sweep {
			if err := ctx.Err(); err != nil {
				return err
			}
			conditional.Draw(c, active)
		}
	}
	return nil
}

// Where is a conditional that only some chains draw from. The others keep their cell.
type Where struct {
	Wanted func(c *Chains, i int32) bool
	Conditional
}

// Draw implements Conditional.
func (w Where) Draw(c *Chains, active []int32) { Repeat{w, 1}.Draw(c, active) }

// Repeat is a Where that draws again for the chains that still want it, up to so many times.
type Repeat struct {
	Where
	Times int
}

// Draw implements Conditional.
func (r Repeat) Draw(c *Chains, active []int32) {
	for range r.Times {
		var wanting []int32
		for _, i := range active {
			if r.Wanted(c, i) {
				wanting = append(wanting, i)
			}
		}
		if active = wanting; len(active) == 0 {
			return
		}
		r.Conditional.Draw(c, active)
	}
}

// Each is a conditional that gains nothing from a batch, and takes a chain at a time.
type Each func(c *Chains, i int32)

// Draw implements Conditional.
func (draw Each) Draw(c *Chains, active []int32) {
	for _, i := range active {
		draw(c, i)
	}
}

// Chains is the state of a batch of chains.
type Chains struct {
	Width  int
	Values []float64 // row after row
	// Levels holds each value's rank among the training column's distinct values,
	// which is what trees split on. A row has one more, for a conditional's own use.
	Levels  []int32
	Streams []random.Stream

	Leaves, Uses []int32 // scratch memory for conditionals; Uses is all 0 between draws
}

// Resize makes room for a number of chains, whose state is then arbitrary.
func (c *Chains) Resize(chains, width int) {
	c.Width = width
	c.Values, c.Levels = resized(c.Values, chains*width), resized(c.Levels, chains*(width+1))
	c.Streams, c.Leaves = resized(c.Streams, chains), resized(c.Leaves, chains)
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Row returns chain i's values.
func (c *Chains) Row(i int32) []float64 { return c.Values[int(i)*c.Width:][:c.Width] }

// RowLevels returns chain i's levels.
func (c *Chains) RowLevels(i int32) []int32 { return c.Levels[int(i)*(c.Width+1):][:c.Width+1] }

// Set writes one cell.
func (c *Chains) Set(i int32, j int, v float64, level int32) {
	c.Values[int(i)*c.Width+j], c.Levels[int(i)*(c.Width+1)+j] = v, level
}
