package gibbslib

// Accuracy is how often an adversary tells synthetic rows from real ones, with
// a 95% interval. Guessing scores 0.5, so lower is better down to that.
type Accuracy struct {
	Mean, Low, High float64
}
