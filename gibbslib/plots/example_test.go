package plots_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/plots"
)

// Gibbs draws from a Gaussian with correlation 0.8, against its exact density.
func ExampleJoint() {
	draws := plots.Bivariate{
		XLabel: "x", YLabel: "y",
		Exact: func(x, y float64) float64 { return math.Exp(-(x*x - 1.6*x*y + y*y) / 0.72) },
	}
	var x, y float64
	for range 10_000 {
		x = 0.8*y + 0.6*rand.NormFloat64()
		y = 0.8*x + 0.6*rand.NormFloat64()
		draws.X, draws.Y = append(draws.X, x), append(draws.Y, y)
	}
	figure := plots.Joint(draws).Title("10,000 draws")
	_, err := figure.Bytes() // or figure.Save("joint.png")
	fmt.Println(figure.MIME(), err)
	// Output: image/png <nil>
}

// A figure carries its error until it is saved or shown.
func ExamplePair() {
	real := dataframe.LoadRecords([][]string{{"water", "strength"}, {"162", "79.9"}, {"228", "40.3"}})
	_, err := plots.Pair(real, real.Drop("strength")).Bytes()
	fmt.Println(err)
	// Output: plots: the generated table has no column "strength"
}
