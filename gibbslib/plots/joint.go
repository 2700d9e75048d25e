package plots

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
)

// Bivariate is draws of two variables, their exact density, or both.
type Bivariate struct {
	XLabel, YLabel string
	X, Y           []float64

	// Exact is the true density, up to a constant; not its logarithm.
	Exact func(x, y float64) float64

	// XRange and YRange fix the axes. Left zero, they hold the draws and the
	// bulk of Exact around them. Densities are those of the part in view.
	XRange, YRange [2]float64
}

// planeSize is the side of the main panel of Joint and Path.
const planeSize = 440

// Joint draws a distribution of two variables as density contours, with each
// variable's own distribution in the margin. Draws are blue, and the exact
// density is orange.
func Joint(b Bivariate) *Figure {
	main, exact, err := b.plane()
	if err != nil {
		return failed("%w", err)
	}
	x, y := main.x, main.y
	x.bare, y.bare = true, true
	top, side := &panel{x: x}, &panel{y: y}
	var (
		legend  []key
		heights [2][]float64
	)
	if len(b.X) > 0 {
		main.add(scatter(cloud{slices.Clone(b.X), slices.Clone(b.Y), paleBlue}),
			estimated(b.X, b.Y, x, y, planeSize).contours(blue, 1.6, 0.12))
		xBins, yBins := binsOver(x, 50, b.X), binsOver(y, 50, b.Y)
		heights = [2][]float64{xBins.density(b.X), yBins.density(b.Y)}
		top.add(xBins.bars(heights[0], blue, false))
		side.add(yBins.bars(heights[1], blue, true))
		legend = append(legend, patch("draws", translucent(blue, barOpacity)))
	}
	if b.Exact != nil {
		tint := 0.0
		if len(b.X) == 0 {
			tint = 0.2
		}
		main.add(exact.contours(orange, 1.8, tint))
		ofX, ofY := exact.marginals(x, y)
		style := solid(orange, 2)
		top.add(line(centres(x, planeSize), ofX, style))
		side.add(line(ofY, centres(y, planeSize), style))
		heights = [2][]float64{append(ofX, heights[0]...), append(ofY, heights[1]...)}
		legend = append(legend, key{"exact", style})
	}
	top.y, side.x = fromZero("", heights[0]), fromZero("", heights[1])
	top.y.hidden, side.x.hidden = true, true
	return &Figure{grid: &grid{
		legend: append(legend, key{name: contourKey}), columns: 2, panels: []*panel{top, nil, main, side},
		widths: []vg.Length{planeSize, 90}, heights: []vg.Length{90, planeSize}, tight: true,
	}}
}

// Path draws a Gibbs sampler's steps through the draws, over the contours of
// the exact density if there is one. Each step moves x and then y.
func Path(b Bivariate) *Figure {
	if len(b.X) == 0 {
		return failed("a path needs at least one draw")
	}
	main, exact, err := b.plane()
	if err != nil {
		return failed("%w", err)
	}
	xs, ys := []float64{b.X[0]}, []float64{b.Y[0]}
	for i := 1; i < len(b.X); i++ {
		xs, ys = append(xs, b.X[i], b.X[i]), append(ys, b.Y[i-1], b.Y[i])
	}
	style := solid(blue, 1.5)
	legend := []key{dot("start", ink, 5.5), {"path", style}}
	if b.Exact != nil {
		main.add(exact.contours(orange, 1.2, 0.1))
		legend = append(legend, key{"exact; " + contourKey, solid(orange, 2)})
	}
	main.add(line(xs, ys, style), markers(slices.Clone(b.X), slices.Clone(b.Y), blue, 3), markers(xs[:1], ys[:1], ink, 5.5))
	return tiled(1, planeSize, planeSize, []*panel{main}, legend...)
}

// plane checks b, and returns an empty panel for it and Exact over that panel.
func (b Bivariate) plane() (p *panel, exact surface, err error) {
	if len(b.X) != len(b.Y) {
		return nil, exact, fmt.Errorf("there are %d draws of x and %d of y", len(b.X), len(b.Y))
	}
	if len(b.X) == 0 && b.Exact == nil {
		return nil, exact, errors.New("there are neither draws nor an exact density")
	}
	for i := range b.X {
		if !finite(b.X[i]) || !finite(b.Y[i]) {
			return nil, exact, fmt.Errorf("draw %d is (%v, %v), which is not finite", i, b.X[i], b.Y[i])
		}
	}
	p = &panel{x: spanning(b.XLabel, b.X), y: spanning(b.YLabel, b.Y)}
	var unset [2]float64
	if b.Exact != nil && (b.XRange == unset || b.YRange == unset) {
		xs, ys, err := bulk(b.Exact, p.x, p.y)
		if err != nil {
			return nil, exact, err
		}
		p.x, p.y = spanning(b.XLabel, b.X, xs), spanning(b.YLabel, b.Y, ys)
	}
	for i, r := range [][2]float64{b.XRange, b.YRange} {
		if r == unset {
			continue
		}
		if !finite(r[1]-r[0]) || r[1]-r[0] < 1e-300 {
			return nil, exact, fmt.Errorf("the range %v must be finite and increasing", r)
		}
		a := []*axis{&p.x, &p.y}[i]
		a.min, a.max = r[0], r[1]
	}
	if b.Exact != nil {
		if exact, err = evaluated(b.Exact, p.x, p.y, planeSize); err == nil && floats.Max(exact.z) == 0 {
			err = errors.New("the exact density is zero everywhere in view")
		}
	}
	return p, exact, err
}

// bulk returns the coordinates at which a density is not negligible. It widens
// a window until the density has faded at its edges, then closes in on it.
func bulk(density func(x, y float64) float64, x, y axis) (xs, ys []float64, err error) {
	const size, tries = 100, 40
	for range tries {
		s, err := evaluated(density, x, y, size)
		if err != nil {
			return nil, nil, err
		}
		ofX, ofY := s.marginals(x, y)
		xs, xDone := x.focus(ofX)
		ys, yDone := y.focus(ofY)
		if xDone && yDone {
			return xs, ys, nil
		}
	}
	return nil, nil, errors.New("cannot find where the exact density lies; set XRange and YRange")
}

// focus takes one step of bulk's search along an axis. The marginal of a density
// that is zero throughout the window is NaN, which counts as not faded.
func (a *axis) focus(marginal []float64) (kept []float64, done bool) {
	const negligible = 0.003
	n, floor, span := len(marginal), negligible*floats.Max(marginal), a.max-a.min
	for i, v := range centres(*a, n) {
		if marginal[i] >= floor {
			kept = append(kept, v)
		}
	}
	switch faded := marginal[0] < floor && marginal[n-1] < floor; {
	case !faded:
		a.min, a.max = a.min-span/2, a.max+span/2
	case kept[len(kept)-1]-kept[0] < span/5:
		a.min, a.max = kept[0]-span/20, kept[len(kept)-1]+span/20
	default:
		done = true
	}
	return kept, done
}
