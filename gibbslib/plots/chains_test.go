package plots

import (
	"bytes"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

var chainFigures = map[string]func(*mcmc.Draws, ...string) *Figure{
	"Trace": Trace, "Ranks": Ranks, "Autocorrelation": Autocorrelation,
}

// awkwardDraws has a wandering, a two-valued, a constant and a huge quantity.
func awkwardDraws(chains, length int) *mcmc.Draws {
	rng := rand.New(rand.NewPCG(1, 2))
	d := &mcmc.Draws{Names: []string{"walk", "coin", "fixed", "huge"}, Values: make([][][]float64, 4)}
	for c := range chains {
		x := 0.0
		for q := range d.Values {
			d.Values[q] = append(d.Values[q], make([]float64, length))
		}
		for i := range length {
			x = 0.95*x + rng.NormFloat64()
			for q, v := range []float64{x, float64(rng.IntN(2)), 0.1, 1e200 * rng.NormFloat64()} {
				d.Values[q][c][i] = v
			}
		}
	}
	return d
}

func TestChainFiguresDrawAnyShape(t *testing.T) {
	for name, figure := range chainFigures {
		for _, shape := range [][2]int{{1, 1}, {2, 2}, {4, 700}} {
			data, err := figure(awkwardDraws(shape[0], shape[1])).Bytes()
			if err == nil {
				_, err = png.Decode(bytes.NewReader(data))
			}
			if err != nil {
				t.Errorf("%s of %v: %v", name, shape, err)
			}
		}
	}
}

func TestChainFiguresRefuseBadDraws(t *testing.T) {
	good, spoilt := awkwardDraws(2, 5), awkwardDraws(2, 5)
	spoilt.Values[0][1][2] = math.NaN()
	for name, figure := range chainFigures {
		for want, f := range map[string]*Figure{
			"no draws":                           figure(nil),
			`no quantity "absent"`:               figure(good, "absent"),
			"name at most 24":                    figure(good, slices.Repeat([]string{"walk"}, 25)...),
			"33 chains":                          figure(awkwardDraws(33, 5)),
			`"walk" is NaN in draw 3 of chain 2`: figure(spoilt),
		} {
			if _, err := f.Bytes(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got the error %v, want one with %q", name, err, want)
			}
		}
	}
}

func TestRankSharesSpreadTies(t *testing.T) {
	for _, c := range []struct{ chains, want [][]float64 }{
		{[][]float64{{1, 2}, {4, 3}}, [][]float64{{0.5, 0.5, 0, 0}, {0, 0, 0.5, 0.5}}},
		{[][]float64{{0, 0, 1}, {1, 0, 0}}, [][]float64{{0.25, 0.25, 0.25, 0.25}, {0.25, 0.25, 0.25, 0.25}}},
	} {
		if got := rankShares(c.chains, 4); !floats.EqualApprox(slices.Concat(got...), slices.Concat(c.want...), 1e-12) {
			t.Errorf("the ranks of %v are spread as %v, want %v", c.chains, got, c.want)
		}
	}
}

func TestLongTraceKeepsItsSpikes(t *testing.T) {
	chain := make([]float64, 100_000)
	chain[54_320], chain[99_999] = 7, -3
	xs, ys := peaks(chain, 100)
	if len(xs) > 200 || !slices.IsSorted(xs) || xs[floats.MaxIdx(ys)] != 54_321 || xs[floats.MinIdx(ys)] != 100_000 {
		t.Errorf("got the points %v, %v", xs, ys)
	}
}
