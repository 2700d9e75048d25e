package mcmc

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// Autocorrelation returns a chain's correlation with itself at the lags 0 to
// len(chain)-1, computed by FFT. They are NaN if the draws are constant or not
// all finite.
func Autocorrelation(chain []float64) []float64 {
	n := len(chain)
	if n == 0 || slices.Min(chain) == slices.Max(chain) {
		return slices.Repeat([]float64{math.NaN()}, n)
	}
	centred := slices.Clone(chain)
	floats.AddConst(-floats.Sum(chain)/float64(n), centred)
	floats.Scale(1/floats.Norm(centred, math.Inf(1)), centred)
	var a autocovariance
	a.reset(centred, n)
	a.transform()
	variance := a.lags[0]
	for lag := range a.lags {
		a.lags[lag] /= variance
	}
	return a.lags
}

// nearLags is how many lags are summed directly before turning to the FFT.
// A chain that mixes well needs only a few, and they cost far less.
const nearLags = 64

// An autocovariance is the mean autocovariance of centred chains of one length.
type autocovariance struct {
	chains []float64 // one after another
	n      int       // draws in each
	lags   []float64 // every lag, or empty before transform

	padded, power []complex128
}

func (a *autocovariance) reset(chains []float64, n int) {
	a.chains, a.n, a.lags = chains, n, a.lags[:0]
}

func (a *autocovariance) at(lag int) float64 {
	if lag < nearLags {
		sum := 0.0
		for chain := range slices.Chunk(a.chains, a.n) {
			sum += floats.Dot(chain[:a.n-lag], chain[lag:])
		}
		return sum / float64(len(a.chains))
	}
	if len(a.lags) == 0 {
		a.transform()
	}
	return a.lags[lag]
}

// transform finds every lag as the inverse transform of the power spectrum.
func (a *autocovariance) transform() {
	// Padding to twice the length keeps the chain from wrapping round on itself.
	size := 1 << bits.Len(uint(2*a.n-1))
	a.padded, a.power = resize(a.padded, size), resize(a.power, size)
	clear(a.power)
	// Two chains share a transform, as its real and imaginary parts. Their cross
	// terms end up in the imaginary part of the result.
	for pair := range slices.Chunk(a.chains, 2*a.n) {
		clear(a.padded)
		for i, v := range pair[:a.n] {
			a.padded[i] = complex(v, 0)
		}
		for i, v := range pair[a.n:] {
			a.padded[i] += complex(0, v)
		}
		for i, c := range fourier.CoefficientsRadix2(a.padded) {
			a.power[i] += complex(real(c)*real(c)+imag(c)*imag(c), 0)
		}
	}
	scale := 1 / float64(size) / float64(len(a.chains))
	for _, c := range fourier.SequenceRadix2(a.power)[:a.n] {
		a.lags = append(a.lags, real(c)*scale)
	}
}
