package population

import (
	"math"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// A Correction brings values that were made in another way, such as sums, back to
// the rates of a column's endings. It moves as few of them as it can.
type Correction struct {
	endings *Endings
	leave   []float64 // by class: the chance that a value must leave it
	lack    []float64 // by class: its part of the values that leave others
}

// CorrectionFor takes a sample of such values. It returns nil if chance explains
// their rates, as it does for a nil receiver.
func (e *Endings) CorrectionFor(made []float64) *Correction {
	const standardErrors = 3
	if e == nil || len(made) == 0 {
		return nil
	}
	n, shares := float64(len(made)), make([]float64, len(e.classes))
	for _, v := range made {
		shares[e.classOf(v)] += 1 / n
	}
	c := &Correction{e, make([]float64, len(shares)), make([]float64, len(shares))}
	lacking, differ := 0.0, false
	for k, share := range shares {
		excess, mean := share-e.classes[k].share, (share+e.classes[k].share)/2
		differ = differ || math.Abs(excess) > standardErrors*math.Sqrt(2*mean*(1-mean)/n)+1/n
		if excess > 0 {
			c.leave[k] = excess / share
		} else {
			c.lack[k], lacking = -excess, lacking-excess
		}
	}
	if !differ || lacking == 0 {
		return nil
	}
	for k := range c.lack {
		c.lack[k] /= lacking
	}
	return c
}

// Apply returns v, or the nearest value of a class that is too rare. A nil Correction returns v.
func (c *Correction) Apply(v float64, r *random.Stream) float64 {
	if c == nil || math.IsNaN(v) || r.Uniform() >= c.leave[c.endings.classOf(v)] {
		return v
	}
	k := 0
	for u := r.Uniform(); k < len(c.lack)-1 && u >= c.lack[k]; k++ {
		u -= c.lack[k]
	}
	near, _ := c.endings.nearest(k, v, farReach, func(float64) bool { return true })
	return near
}
