package population

import "math"

// A piece is a stretch of the body. Of all distributions between its ends that
// have its rows' mean, it is the one that says least else: its density rises or
// falls exponentially.
type piece struct {
	from, to  float64 // the shares of the body below its two ends
	low, high float64

	rising bool
	decay  float64 // the density falls by exp(-decay) from the denser end to the other
	mass   float64 // 1 - exp(-decay)
}

func newPiece(low, high, mean float64) piece {
	p := piece{low: low, high: high}
	centre := (mean/2 - low/2) / (high/2 - low/2)
	if p.rising = centre > 0.5; p.rising {
		centre = 1 - centre
	}
	// The mean of a falling piece is 1/decay - 1/(exp(decay) - 1) of the way along.
	least, most := 1e-4, 1e4
	for range 32 {
		if p.decay = math.Sqrt(least * most); 1/p.decay-1/math.Expm1(p.decay) > centre {
			least = p.decay
		} else {
			most = p.decay
		}
	}
	p.mass = -math.Expm1(-p.decay)
	return p
}

func (p *piece) quantile(u float64) float64 {
	dense, sparse := p.low, p.high
	if p.rising {
		dense, sparse, u = sparse, dense, 1-u
	}
	along := min(-math.Log1p(-min(max(u, 0), 1)*p.mass)/p.decay, 1)
	return dense*(1-along) + sparse*along
}

func (p *piece) cdf(v float64) float64 {
	switch along := (v/2 - p.low/2) / (p.high/2 - p.low/2); {
	case v == p.low && v == p.high:
		return 0.5
	case v <= p.low:
		return 0
	case v >= p.high:
		return 1
	case p.rising:
		return 1 + math.Expm1(-p.decay*(1-along))/p.mass
	default:
		return -math.Expm1(-p.decay*along) / p.mass
	}
}
