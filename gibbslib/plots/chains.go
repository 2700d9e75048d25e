package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

// The most quantities and chains that one figure shows.
const (
	maxQuantities = 24
	maxChains     = 32
)

// Trace draws each named quantity's chains in the order drawn, beside their
// histograms. Chains that have mixed lie on top of each other, with no drift.
// With no names it draws every quantity. The limit is 24 of them, and 32 chains.
func Trace(draws *mcmc.Draws, names ...string) *Figure {
	chosen, err := chooseQuantities(draws, names)
	if err != nil {
		return failed("%w", err)
	}
	var panels []*panel
	for q, chains := range chosen.Values {
		length := len(chains[0])
		trace := &panel{x: axis{label: "draw", max: float64(length + 1), whole: true}, y: spanning(chosen.Names[q], chains...)}
		trace.x.bare, trace.y.whole = q < len(chosen.Values)-1, allWhole(chains...)
		side := &panel{y: trace.y}
		b := binsOver(trace.y, 30, chains...)
		width := vg.Length(1)
		if length < plainWidth/2 {
			width = 1.5
		}
		var densities [][]float64
		for c, chain := range chains {
			xs, ys := peaks(chain, plainWidth)
			trace.add(line(xs, ys, solid(translucent(seriesColor(c), 0.7), width)))
			if length <= fewPoints {
				trace.add(markers(xs, ys, seriesColor(c), 2))
			}
			densities = append(densities, b.density(chain))
			side.add(sidewaysOutline(b, densities[c], seriesColor(c)))
		}
		side.x = fromZero("", densities...)
		side.x.hidden, side.y.bare = true, true
		panels = append(panels, trace, side)
	}
	f := tiled(2, plainWidth, vg.Length(max(300/len(chosen.Names), 110)), panels, chainKeys(chosen)...)
	f.grid.widths, f.grid.tight = []vg.Length{plainWidth, 90}, true
	return f
}

// sidewaysOutline draws a histogram unfilled, since several fills would turn to mud.
func sidewaysOutline(b bins, heights []float64, c color.Color) layer {
	xs, ys := []float64{0}, []float64{b.edge(0)}
	for i, height := range heights {
		xs, ys = append(xs, height, height), append(ys, b.edge(i), b.edge(i+1))
	}
	return line(append(xs, 0), append(ys, b.edge(b.count)), solid(c, 1.25))
}

// peaks returns the points of a trace, with the draws counted from 1. Of the
// draws that share a pixel column it keeps the extremes, which look the same.
func peaks(chain []float64, columns int) (xs, ys []float64) {
	first := 0
	for run := range slices.Chunk(chain, len(chain)/columns+1) {
		low, high := floats.MinIdx(run), floats.MaxIdx(run)
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			xs, ys = append(xs, float64(first+i+1)), append(ys, run[i])
		}
		first += len(run)
	}
	return xs, ys
}

// Ranks ranks each named quantity's draws over all chains, and draws a histogram
// of each chain's ranks. Chains that have mixed are all flat. Unlike a trace, it
// stays readable however long they are. Names and limits are as for [Trace].
func Ranks(draws *mcmc.Draws, names ...string) *Figure {
	chosen, err := chooseQuantities(draws, names)
	if err != nil {
		return failed("%w", err)
	}
	even := dashed(ink, 1)
	var panels []*panel
	for q, chains := range chosen.Values {
		b := bins{width: 1.0 / 20, count: 20}
		shares := rankShares(chains, b.count)
		_, tallest := extent(shares...)
		unit := 0.9 / max(tallest, 1.6*b.width)

		// Each chain has a strip one unit high, the first on top.
		p := &panel{title: chosen.Names[q], x: axis{label: "rank among all draws", max: 1, percent: true}}
		labels := make([]string, len(chains))
		for c, heights := range shares {
			strip := len(chains) - 1 - c
			labels[strip] = chainName(c)
			floor := float64(strip) - 0.5
			for i, share := range heights {
				p.add(box(b.edge(i)+0.003, floor, b.edge(i+1)-0.003, floor+share*unit, translucent(seriesColor(c), 0.75)))
			}
			p.add(level(floor, solid(grey, 1)), level(floor+b.width*unit, even))
		}
		p.y = categories("", labels)
		panels = append(panels, p)
	}
	return chainPanels(panels, vg.Length(max(55*len(chosen.Values[0]), 110)), key{"if the chains agree", even})
}

// rankShares returns the share of each chain's draws in each bin of ranks. Tied
// draws are spread over the ranks that they span, so mixed chains stay flat.
func rankShares(chains [][]float64, count int) [][]float64 {
	sorted := slices.Concat(chains...)
	slices.Sort(sorted)
	perRank := float64(count) / float64(len(sorted))
	shares := make([][]float64, len(chains))
	for c, chain := range chains {
		shares[c] = make([]float64, count)
		for _, v := range chain {
			from := perRank * float64(sort.SearchFloat64s(sorted, v))
			to := perRank * float64(sort.Search(len(sorted), func(i int) bool { return sorted[i] > v }))
			for bin := math.Floor(from); bin < min(to, float64(count)); bin++ {
				shares[c][int(bin)] += (min(to, bin+1) - max(from, bin)) / (to - from) / float64(len(chain))
			}
		}
	}
	return shares
}

// Autocorrelation draws how each named quantity's chains correlate with their own
// past, out to somewhat beyond the lag where that dies away. The sooner it does,
// the more each draw is worth. Names and limits are as for [Trace].
func Autocorrelation(draws *mcmc.Draws, names ...string) *Figure {
	chosen, err := chooseQuantities(draws, names)
	if err != nil {
		return failed("%w", err)
	}
	length, lags := len(chosen.Values[0][0]), 20
	rhos := make([][][]float64, len(chosen.Values))
	for q, chains := range chosen.Values {
		for _, chain := range chains {
			rho := mcmc.Autocorrelation(chain)
			lags = max(lags, slices.IndexFunc(rho, func(r float64) bool { return math.Abs(r) < 0.05 })*3/2)
			rhos[q] = append(rhos[q], rho)
		}
	}
	lags = min(lags, length/2)

	var panels []*panel
	for q, chains := range rhos {
		p := &panel{title: chosen.Names[q], x: spanning("lag", []float64{0, float64(max(lags, 1))})}
		p.x.whole = true
		p.add(level(0, solid(grey, 1)))
		shown, constant := [][]float64{{-0.1, 1}}, 0
		for c, rho := range chains {
			if !finite(rho[0]) {
				constant++
				continue
			}
			xs, ys := peaks(rho[:lags+1], plainWidth)
			floats.AddConst(-1, xs)
			p.add(line(xs, ys, solid(seriesColor(c), 1.5)))
			shown = append(shown, ys)
		}
		if constant > 0 {
			p.title += fmt.Sprintf(" (constant in %d of %d chains)", constant, len(chains))
		}
		p.y = spanning("autocorrelation", shown...)
		panels = append(panels, p)
	}
	return chainPanels(panels, 220, chainKeys(chosen)...)
}

// chainPanels tiles a panel for each quantity, at most three to a row.
func chainPanels(panels []*panel, height vg.Length, legend ...key) *Figure {
	columns := min(len(panels), 3)
	if len(panels) == 4 {
		columns = 2
	}
	return tiled(columns, vg.Length(max(plainWidth/columns, 220)), height, panels, legend...)
}

// chooseQuantities returns the named quantities, or all of them, if they can be drawn.
func chooseQuantities(draws *mcmc.Draws, names []string) (*mcmc.Draws, error) {
	chains, _, err := draws.Shape()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = draws.Names
	}
	if len(names) > maxQuantities {
		return nil, fmt.Errorf("%d quantities are too many for one figure; name at most %d", len(names), maxQuantities)
	}
	if chains > maxChains {
		return nil, fmt.Errorf("%d chains are too many for one figure; the limit is %d", chains, maxChains)
	}
	chosen := &mcmc.Draws{Names: names}
	for _, name := range names {
		values := draws.Chains(name)
		if values == nil {
			return nil, fmt.Errorf("the draws have no quantity %q", name)
		}
		for c, chain := range values {
			if i := slices.IndexFunc(chain, func(v float64) bool { return !finite(v) }); i >= 0 {
				return nil, fmt.Errorf("quantity %q is %v in draw %d of %s", name, chain[i], i+1, chainName(c))
			}
		}
		chosen.Values = append(chosen.Values, values)
	}
	return chosen, nil
}

func chainName(c int) string { return fmt.Sprint("chain ", c+1) }

func chainKeys(draws *mcmc.Draws) (keys []key) {
	for c := range draws.Values[0] {
		keys = append(keys, key{chainName(c), solid(seriesColor(c), 2)})
	}
	return keys
}
