package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

const seed = 1

// A visit is a conditional that only logs its name and the chains it was given.
type visit struct {
	name string
	log  *strings.Builder
}

func (v visit) Draw(_ *sweep.Chains, active []int32) { fmt.Fprint(v.log, v.name, active) }

func TestOrderOfVisits(t *testing.T) {
	var log strings.Builder
	a, b := visit{"a", &log}, visit{"b", &log}
	each := sweep.Each(func(_ *sweep.Chains, i int32) { fmt.Fprint(&log, i) })
	above := func(least int32) sweep.Where {
		return sweep.Where{Wanted: func(_ *sweep.Chains, i int32) bool { return i > least }, Conditional: a}
	}
	for _, c := range []struct {
		name   string
		sweeps []sweep.Sweep
		want   string
	}{
		{"in turn", []sweep.Sweep{{a, b}, {b}}, "a[3 0 2]b[3 0 2]b[3 0 2]"},
		{"nested", []sweep.Sweep{{sweep.Sweep{b, a}, b}}, "b[3 0 2]a[3 0 2]b[3 0 2]"},
		{"a chain at a time", []sweep.Sweep{{each}}, "302"},
		{"wanted by some", []sweep.Sweep{{above(0), b}}, "a[3 2]b[3 0 2]"},
		{"wanted by none", []sweep.Sweep{{above(3), b}}, "b[3 0 2]"},
	} {
		log.Reset()
		if err := sweep.Run(t.Context(), nil, []int32{3, 0, 2}, c.sweeps...); err != nil || log.String() != c.want {
			t.Errorf("%s: visited %s with error %v, want %s", c.name, &log, err, c.want)
		}
	}
}

func TestRunStopsWithinASweepWhenCancelled(t *testing.T) {
	var log strings.Builder
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := sweep.Each(func(*sweep.Chains, int32) { cancel() })
	err := sweep.Run(ctx, nil, []int32{0}, sweep.Sweep{visit{"a", &log}, stop, visit{"b", &log}})
	if !errors.Is(err, context.Canceled) || log.String() != "a[0]" {
		t.Errorf("visited %s with error %v", &log, err)
	}
}

func TestChainsDoNotOverlap(t *testing.T) {
	var c sweep.Chains
	for _, size := range []struct{ chains, width int }{{2, 3}, {5, 4}, {3, 1}} {
		c.Resize(size.chains, size.width)
		if len(c.Streams) != size.chains || len(c.Leaves) != size.chains {
			t.Fatalf("%+v: %d streams and %d leaves", size, len(c.Streams), len(c.Leaves))
		}
		for _, i := range random.Sequence(size.chains) {
			c.RowLevels(i)[size.width] = -1
			for j := range size.width {
				c.Set(i, j, float64(i), i)
			}
		}
		for _, i := range random.Sequence(size.chains) {
			values, levels := slices.Repeat([]float64{float64(i)}, size.width), append(slices.Repeat([]int32{i}, size.width), -1)
			if !slices.Equal(c.Row(i), values) || !slices.Equal(c.RowLevels(i), levels) {
				t.Errorf("%+v: chain %d has values %v and levels %v", size, i, c.Row(i), c.RowLevels(i))
			}
		}
	}
}

// Drawing both cells from the row as it stood before the sweep would give the
// right margins and no correlation.
func TestGibbsReachesABivariateNormal(t *testing.T) {
	const chains, sweeps, rho = 5000, 30, 0.8
	given := func(j, other int) sweep.Each {
		return func(c *sweep.Chains, i int32) {
			c.Set(i, j, rho*c.Row(i)[other]+math.Sqrt(1-rho*rho)*mathext.NormalQuantile(c.Streams[i].Uniform()), 0)
		}
	}
	var c sweep.Chains
	c.Resize(chains, 2)
	all := random.Sequence(chains)
	for _, i := range all {
		c.Streams[i] = random.Stream(random.Hash(seed, uint64(i)))
		copy(c.Row(i), []float64{10, -10})
	}
	if err := sweep.Run(t.Context(), &c, all, slices.Repeat([]sweep.Sweep{{given(0, 1), given(1, 0)}}, sweeps)...); err != nil {
		t.Fatal(err)
	}
	var x, y []float64
	for _, i := range all {
		x, y = append(x, c.Row(i)[0]), append(y, c.Row(i)[1])
	}
	for name, m := range map[string]struct{ got, want, deviation float64 }{
		"mean":        {stat.Mean(x, nil), 0, 1},
		"variance":    {stat.Variance(y, nil), 1, math.Sqrt2},
		"correlation": {stat.Correlation(x, y, nil), rho, 1 - rho*rho},
	} {
		if !(math.Abs(m.got-m.want) <= 4*m.deviation/math.Sqrt(chains)) {
			t.Errorf("the %s is %.3f, want %v", name, m.got, m.want)
		}
	}
}
