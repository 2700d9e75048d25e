package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// A motif is a few columns that real tables have. Its cells go with z, which a row's motifs share.
type motif struct {
	header string
	cells  func(r *rand.Rand, z float64) string
}

// motifs returns one of each, with its common values at a share p of the rows.
func motifs(p float64) []motif {
	edge := math.Sqrt2 * math.Erfinv(2*p-1) // that share of z lies below
	return []motif{
		{"plain", func(r *rand.Rand, z float64) string { return fmt.Sprintf("%.2f", 10*z+5*r.NormFloat64()) }},
		{"age", func(r *rand.Rand, z float64) string { return fmt.Sprintf("%.0f", 45+6*z+6*r.NormFloat64()) }},
		{"cap", func(_ *rand.Rand, z float64) string { return fmt.Sprintf("%.1f", min(500-80*(z-edge), 500)) }},
		{"floor", func(r *rand.Rand, z float64) string {
			return fmt.Sprintf("%.2f", max(100*(math.Exp(0.6*z+0.8*r.NormFloat64()-edge)-1), 0))
		}},
		{"gappy", func(r *rand.Rand, z float64) string {
			return unless(r.Float64() < p, "NA", fmt.Sprintf("%.1f", 70+9*z+r.NormFloat64()))
		}},
		{"left,right", func(r *rand.Rand, z float64) string {
			return unless(z < edge, "NA,NA", fmt.Sprintf("%.1f,%.0f", 20+r.NormFloat64(), 300+40*r.NormFloat64()))
		}},
		{"length,depth,ratio", func(r *rand.Rand, z float64) string {
			length, depth := math.Round(440+50*z)/10, math.Round(170+20*r.NormFloat64())/10
			return unless(r.Float64() < p/10, "NA,NA,NA", fmt.Sprintf("%.1f,%.1f,%v", length, depth, length/depth))
		}},
		{"net,tax,total", func(r *rand.Rand, z float64) string {
			net, tax := math.Round(3000*math.Exp(z/2)), unless(r.Float64() < p, 0, float64(r.IntN(900)))
			return fmt.Sprintf("%.2f,%.2f,%.2f", net/100, tax/100, (net+tax)/100)
		}},
		{"plan,fee", func(r *rand.Rand, z float64) string {
			return []string{"free,0", "basic,4.99", "plus,4.99", "max,20"}[unless(z < edge, 0, 1+r.IntN(3))]
		}},
		{"class", func(r *rand.Rand, z float64) string {
			return unless(z > 1.8, "rare", unless(r.Float64() < p, "some", "other"))
		}},
	}
}

func unless[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func TestEveryColumnKeepsItsDistribution(t *testing.T) {
	const tables, many = 60, 4000
	for k := range uint64(tables) {
		r := rand.New(rand.NewPCG(populationSeed, k))
		rows := int(100 * math.Pow(20, r.Float64()))
		var chosen []motif
		var names []string
		for _, m := range r.Perm(len(motifs(0)))[:[]int{1, 1, 2, 3, 5}[k%5]] {
			chosen = append(chosen, motifs(0.1 + 0.7*r.Float64())[m])
			names = append(names, strings.Split(chosen[len(chosen)-1].header, ",")...)
		}
		text := madeUp(strings.Join(names, ","), rows, func(*rand.Rand) string {
			z, cells := r.NormFloat64(), []string{}
			for _, m := range chosen {
				cells = append(cells, m.cells(r, z))
			}
			return strings.Join(cells, ",")
		})
		t.Run(fmt.Sprintf("%d rows of %s", rows, strings.Join(names, " ")), func(t *testing.T) {
			real, made := cellsOf(text), imitated(t, text, many, populationSeed+k)
			for j, name := range names {
				checkColumnKept(t, name, real, made, j)
			}
		})
	}
}

// checkColumnKept allows column j to differ as that of another sample of the population might.
func checkColumnKept(t *testing.T, name string, real, made [][]string, j int) {
	t.Helper()
	tally := func(rows [][]string) (counts map[string]float64, numbers []float64) {
		counts = map[string]float64{}
		for _, row := range rows {
			counts[row[j]]++
			if v, err := strconv.ParseFloat(row[j], 64); err == nil {
				numbers = append(numbers, v)
			}
		}
		slices.Sort(numbers)
		return counts, numbers
	}
	realCounts, realNumbers := tally(real)
	madeCounts, madeNumbers := tally(made)
	n, m := float64(len(real)), float64(len(made))
	for cell, count := range realCounts {
		// Rarer labels are disguised, and rarer numbers may be ties by chance.
		if _, err := strconv.ParseFloat(cell, 64); count < 5 || err == nil && count < max(0.1*n, 25) {
			continue
		}
		p, q := count/n, madeCounts[cell]/m
		if math.Abs(p-q) > 3*math.Sqrt(p*(1-p)*(1/n+1/m)) || q < p/2 {
			t.Errorf("%s: %q has the share %.3f, and %.3f in the table", name, cell, q, p)
		}
	}
	if len(realNumbers) > 0 {
		const critical = 1.63 // of Kolmogorov's distribution, at 1%
		distance := stat.KolmogorovSmirnov(realNumbers, nil, madeNumbers, nil)
		if distance > critical*math.Sqrt(1/float64(len(realNumbers))+1/float64(len(madeNumbers))) {
			t.Errorf("%s: the distributions are %.3f apart", name, distance)
		}
	}
}
