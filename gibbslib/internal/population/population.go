// Package population estimates the distribution that a column of numbers was
// drawn from, so that new values can come from it and not from the column.
//
// A population has two parts. A spike is a value that more rows share than
// chance explains, such as a zero or a cap, and it stays exact. The other values
// are the body: a smooth curve, in as few pieces as the evidence allows, that
// keeps their total and stops short of their extremes. Where values favour some
// [Endings], such as .99, those of the body keep them.
package population

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

const (
	// Crowd is how many people's rows must be alike to be a common case, and not one
	// person's.
	Crowd = 5
	// FewestCodeRows is Crowd for a value that is a code, as it is for a label.
	FewestCodeRows = 3
)

// A Tally is a column without its missing values.
type Tally struct {
	Levels []float64 // the distinct values, in rising order
	Rows   []int32   // by level: how many rows hold it
	People []int32   // the same, with a person counted once
	// Weights, if set, replaces People in the body, and may hold zeros.
	Weights []int32
	Known   []bool // by level, or nil: it is known to mean just itself, as a key does
	Round   func(float64) float64
	Odd     []float64 // as for NewGrid

	Calendar *Calendar // nil for numbers
}

// A Population is the smoothed distribution of a Tally.
type Population struct {
	// Exact holds, by level, the level that it comes out as, or InBody. That is
	// itself for a spike, and the nearest spike if there is no body to join.
	Exact []int32
	// Strays counts the people who are not imitated: they lay too far from all
	// others, or held a rare value among codes.
	Strays int

	grid   Grid
	pieces []piece
	// The body lies on an axis from which the spikes' places are cut out, so that
	// it adds nothing to their shares. Both lists have them in rising order.
	spikes, cuts []float64

	low, high  float64  // the body's reach
	endings    *Endings // or nil
	exactTicks []int64  // the spikes on the endings' ruler, in rising order
}

// InBody marks a level that is drawn from the body.
const InBody = -1

// Fit smooths a tally that has at least one level.
func Fit(t Tally) *Population {
	p := &Population{grid: NewGrid(t.Levels, t.Round, t.Odd...), Exact: make([]int32, len(t.Levels))}
	p.endings = findEndings(t, p.grid)
	rest := p.findSpikes(t)
	// A curve through a few odd values would only invent codes.
	if rest < Crowd {
		p.keepAsCodes(t)
	}
	var b body
	if t.Weights == nil {
		t.Weights = t.People
	}
	for level, exact := range p.Exact {
		if exact == InBody && t.Weights[level] > 0 {
			b.add(p.toAxis(t.Levels[level]), t.Weights[level])
		} else if v := t.Levels[level]; exact != InBody && p.grid.Step > 0 && len(b.levels) > 0 && p.grid.Round(v) == v {
			p.spikes, p.cuts = append(p.spikes, v), append(p.cuts, p.toAxis(v)-p.grid.Step/2)
		}
	}
	if len(b.levels) > 0 {
		b.step, b.margin, b.value = p.grid.Step, 0.499*p.endings.finestStep(p.grid), p.fromAxis
		p.Strays = b.dropStrays()
		p.pieces = b.pieces()
		p.low, p.high = p.Quantile(0), p.Quantile(1)
	}
	return p
}

// findSpikes sets Exact, and returns how many levels are left to the body.
func (p *Population) findSpikes(t Tally) (rest int) {
	// A value on a heap is bound to be commoner than its neighbours, so it is
	// compared with its own class. One that so many hold gives no one away.
	const throng = 4 * Crowd
	present := 0
	for _, rows := range t.Rows {
		present += int(rows)
	}
	every := random.Sequence(len(t.Levels))
	for level := range t.Levels {
		if p.Exact[level] = int32(level); !t.isSpike(every, level, present, p.grid.Step) {
			p.Exact[level] = InBody
			rest++
		}
	}
	e := p.endings
	if e == nil {
		return rest
	}
	classes := make([][]int32, len(e.classes))
	for level, v := range t.Levels {
		k := e.classOf(v)
		classes[k] = append(classes[k], int32(level))
	}
	for k, peers := range classes[:len(classes)-1] {
		for at, level := range peers {
			if p.Exact[level] != InBody && t.People[level] < throng && !t.isSpike(peers, at, present, e.step(k)) {
				p.Exact[level] = InBody
				rest++
			}
		}
	}
	for level, exact := range p.Exact {
		if exact != InBody {
			p.exactTicks = append(p.exactTicks, e.signedTicks(t.Levels[level]))
		}
	}
	return rest
}

// isSpike reports whether a crowd holds the level peers[at], and more than its neighbours
// among the peers explain. Other ties are an accident of the grid. Without a grid, none is.
func (t Tally) isSpike(peers []int32, at, present int, step float64) bool {
	const (
		window      = 5    // levels on each side that set the expected count
		scale       = 20   // levels: so few are codes or the steps of a scale
		major       = 0.05 // of the rows: so common a value means just itself
		falseAlarms = 0.05 // in a column
	)
	level := peers[at]
	count := t.People[level]
	switch {
	case t.Known != nil && t.Known[level]:
		return true
	case count < Crowd:
		return false
	case len(t.Levels) <= scale:
		return true
	case float64(count)-2*math.Sqrt(float64(count)) >= major*float64(present): // even if the count is high by chance
		return true
	}
	low, high := max(at-window, 0), min(at+window, len(peers)-1)
	others := -count
	for _, near := range peers[low : high+1] {
		others += min(t.People[near], count)
	}
	expected := float64(others) * step / (t.Levels[peers[high]] - t.Levels[peers[low]])
	// One row makes the level a candidate, so only the others are evidence.
	return !(expected > 0) || mathext.GammaIncReg(float64(count-1), expected) < falseAlarms/float64(len(t.Levels))
}

// keepAsCodes does without a body, if any level is common enough to keep.
func (p *Population) keepAsCodes(t Tally) {
	var kept []int32
	for level, people := range t.People {
		if people >= FewestCodeRows || p.Exact[level] != InBody || len(t.Levels) == 1 {
			kept = append(kept, int32(level))
		}
	}
	// Beside one common value, such as no claim, a few others are amounts.
	amounts := len(kept) == 1 && len(t.Levels) > FewestCodeRows
	if len(kept) == 0 || amounts {
		return
	}
	for level := range t.Levels {
		k, _ := slices.BinarySearch(kept, int32(level))
		below, above, v := kept[max(k-1, 0)], kept[min(k, len(kept)-1)], t.Levels[level]
		p.Exact[level] = above
		if v-t.Levels[below] < t.Levels[above]-v {
			p.Exact[level] = below
		}
		if p.Exact[level] != int32(level) {
			p.Strays += int(t.People[level])
		}
	}
}

// Reach returns the lowest and the highest value that can come out, of a population fitted to these levels.
func (p *Population) Reach(levels []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	if len(p.pieces) > 0 {
		low, high = p.low, p.high
	}
	for _, exact := range p.Exact {
		if exact != InBody {
			low, high = min(low, levels[exact]), max(high, levels[exact])
		}
	}
	return low, high
}

// Quantile returns the value that the share u of the body lies below.
func (p *Population) Quantile(u float64) float64 {
	k := sort.Search(len(p.pieces)-1, func(k int) bool { return u < p.pieces[k].to })
	s := &p.pieces[k]
	return p.fromAxis(s.quantile((u - s.from) / (s.to - s.from)))
}

func (p *Population) fromAxis(x float64) float64 {
	return p.grid.Round(x + float64(p.grid.Step*float64(sort.SearchFloat64s(p.cuts, x))))
}

func (p *Population) toAxis(v float64) float64 {
	return v - float64(p.grid.Step*float64(sort.SearchFloat64s(p.spikes, v)))
}

// Shares returns the shares of the body below v and up to v, which differ by
// the chance of v itself.
func (p *Population) Shares(v float64) (below, upTo float64) {
	x := p.toAxis(v)
	return p.cdf(x - p.grid.Step/2), p.cdf(x + p.grid.Step/2)
}

func (p *Population) cdf(v float64) float64 {
	k := sort.Search(len(p.pieces)-1, func(k int) bool { return v < p.pieces[k].high })
	s := &p.pieces[k]
	return s.from + (s.to-s.from)*s.cdf(v)
}
