package plots

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func gaussianDensity(rho float64) func(x, y float64) float64 {
	return func(x, y float64) float64 { return math.Exp(-(x*x + y*y - 2*rho*x*y) / (2 * (1 - rho*rho))) }
}

// The contour that holds a mass m of a Gaussian encloses an area of
// -2π√(1-ρ²)·ln(1-m), whether it comes from the density or from draws.
func TestContoursEncloseTheRightArea(t *testing.T) {
	a := axis{min: -4.5, max: 4.5}
	for _, rho := range []float64{0, -0.8, 0.99} {
		random := rand.New(rand.NewPCG(5, 6))
		xs, ys := make([]float64, 100_000), make([]float64, 100_000)
		for i := range xs {
			xs[i] = random.NormFloat64()
			ys[i] = rho*xs[i] + math.Sqrt(1-rho*rho)*random.NormFloat64()
		}
		exact, err := evaluated(gaussianDensity(rho), a, a, planeSize)
		if err != nil {
			t.Fatal(err)
		}
		// Smoothing widens an estimate: by 2% in area for the kernel, and a little for the pixels.
		for tolerance, s := range map[float64]surface{0.01: exact, 0.06: estimated(xs, ys, a, a, planeSize)} {
			for i, level := range s.levels() {
				got := float64(floats.Count(func(z float64) bool { return z >= level }, s.z)) * 81 / float64(len(s.z))
				want := -2 * math.Pi * math.Sqrt(1-rho*rho) * math.Log(1-contourMasses[i])
				if math.Abs(got/want-1) > tolerance {
					t.Errorf("rho %v, mass %v: area %.3f, want %.3f within %v", rho, contourMasses[i], got, want, tolerance)
				}
			}
		}
	}
}

func TestAxesFindTheExactDensity(t *testing.T) {
	for _, c := range []struct{ mean, sd float64 }{{0, 1}, {50, 10}, {-300, 2}, {0, 0.01}} {
		density := func(x, y float64) float64 { return gaussianDensity(0.5)((x-c.mean)/c.sd, y) }
		for _, draws := range [][]float64{nil, {c.mean}} {
			p, s, err := Bivariate{X: draws, Y: make([]float64, len(draws)), Exact: density}.plane()
			if err != nil {
				t.Fatalf("%v: %v", c, err)
			}
			if lo, hi := (p.x.min-c.mean)/c.sd, (p.x.max-c.mean)/c.sd; lo > -3 || lo < -5 || hi < 3 || hi > 5 {
				t.Errorf("%v: the axis runs from %.1f to %.1f standard deviations", c, lo, hi)
			}
			if ofX, _ := s.marginals(p.x, p.y); math.Abs(floats.Max(ofX)*c.sd*math.Sqrt(2*math.Pi)-1) > 0.01 {
				t.Errorf("%v: the marginal peaks at %v", c, floats.Max(ofX))
			}
		}
	}
}
