package rules

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

const (
	mostTerms   = 12
	mostFactors = 4
	// worthATerm is the χ² that a term must reach. A wrong one costs only time, as confirm has the last word.
	worthATerm = 14
)

// A sheet is a few rows of the numeric columns, on which equations are sought.
type sheet struct {
	*finder
	rows    []int
	power   float64     // to which the cells are raised; 0 takes logarithms, in which a product is a sum
	cells   [][]float64 // by column, like the next two
	centred [][]float64 // less their mean, at length 1, and 0 where missing
	inverse [][]float64 // the same of 1 / cell
}

func (f *finder) newSheet(rows []int, power float64) *sheet {
	n := len(f.columns)
	s := &sheet{finder: f, rows: rows, power: power, cells: make([][]float64, n), centred: make([][]float64, n), inverse: make([][]float64, n)}
	for _, j := range f.numbers {
		if power != 1 && f.columns[j].Kind == table.Date {
			continue
		}
		s.cells[j], s.inverse[j] = f.instants(j, rows), make([]float64, len(rows))
		for i, v := range s.cells[j] {
			if s.inverse[j][i], s.cells[j][i] = 1/v, raise(v, power); power == 0 {
				s.cells[j][i] = math.Log(math.Abs(v))
			}
		}
		s.centred[j], s.inverse[j] = centre(slices.Clone(s.cells[j])), centre(s.inverse[j])
	}
	return s
}

// centre returns nil for a constant.
func centre(v []float64) []float64 {
	var sum, n float64
	for _, x := range v {
		if finite(x) {
			sum, n = sum+x, n+1
		}
	}
	for i, x := range v {
		if v[i] = x - sum/n; !finite(x) {
			v[i] = 0
		}
	}
	if !(length(v) > 1e-12*math.Abs(sum/n)) {
		return nil
	}
	floats.Scale(1/length(v), v)
	return v
}

// A path is the terms that a pursuit has taken so far, with their fit.
type path struct {
	fit
	terms  []Term      // the constant first
	values [][]float64 // by term and row
	kept   []float64   // by row: 1 if the fit used it, and otherwise 0
}

// A pursuit explains one column by adding the term that helps most, until none does.
type pursuit struct {
	*sheet
	target int
	y      []float64
	keep   float64 // the share of rows to fit; the worst are taken for exceptions
}

func (s *sheet) pursuit(target int, keep float64) *pursuit {
	p := &pursuit{sheet: s, target: target, y: slices.Clone(s.cells[target]), keep: keep}
	// A fee that is 0 for many rows may have a formula for the others.
	for n, i := range s.rows {
		if s.scales[target].fine && s.classes[target].Of(s.columns[target].Values[i]) != Rest {
			p.y[n] = math.NaN()
		}
	}
	return p
}

func (s *sheet) valuesOf(t Term) []float64 {
	values := slices.Repeat([]float64{1}, len(s.rows))
	for _, f := range t.Factors {
		for i, v := range s.cells[f.Column] {
			values[i] *= raise(v, f.Power)
		}
	}
	return values
}

// follow fits the terms. With exceptions allowed, it fits again on the rows that lay nearest.
// The first fit uses the rows that are not 0 in from, or all if that is nil.
func (p *pursuit) follow(terms []Term, from []float64) (at path, ok bool) {
	const refits, spareRows = 3, 6
	at = path{terms: slices.Clone(terms), kept: make([]float64, len(p.y))}
	for _, t := range terms {
		at.values = append(at.values, p.valuesOf(t))
	}
	at.weights = make([]float64, len(terms))
	for round := 0; round == 0 || p.keep < 1 && round <= refits; round++ {
		off := slices.Clone(p.y)
		for k, values := range at.values {
			floats.AddScaled(off, -at.weights[k], values)
		}
		sizes := make([]float64, 0, len(off))
		for _, v := range off {
			if finite(v) {
				sizes = append(sizes, math.Abs(v))
			}
		}
		if p.keep*float64(len(sizes)) < float64(len(terms)+spareRows) {
			return at, false
		}
		worst := math.MaxFloat64
		if round > 0 {
			slices.Sort(sizes)
			worst = sizes[int(max(p.keep, 1-0.1*float64(len(terms)))*float64(len(sizes)))] // while few terms explain little, few rows are exceptions
		}
		for i, v := range off {
			if at.kept[i] = 0; math.Abs(v) <= worst && (round > 0 || from == nil || from[i] != 0) {
				at.kept[i] = 1
			}
		}
		if at.fit, ok = regress(p.y, at.values, at.kept); !ok {
			return at, false
		}
	}
	for k, weight := range at.weights {
		at.terms[k].Weight = weight
	}
	return at, true
}

// trusted returns the rows from which to start the next fit.
func (p *pursuit) trusted(at path) []float64 {
	if p.keep == 1 {
		return nil
	}
	return at.kept
}

// run goes on from the given terms, and then drops those that later ones made needless.
func (p *pursuit) run(start ...Term) (path, bool) {
	at, ok := p.follow(append([]Term{{}}, start...), nil)
	for ok && len(at.terms) <= mostTerms {
		term, worthy := p.bestTerm(&at)
		if !worthy {
			break
		}
		next, fits := p.follow(append(slices.Clip(at.terms), term), p.trusted(at))
		if !fits || !(next.noise < at.noise) {
			break
		}
		at = next
	}
	for ok && len(at.terms) > 1 {
		weakest, least := 0, math.Sqrt(worthATerm)
		for k := 1; k < len(at.terms); k++ {
			if z := math.Abs(at.weights[k]) / (at.noise * at.standardError(k)); z < least {
				weakest, least = k, z
			}
		}
		if weakest == 0 {
			return at, true
		}
		at, ok = p.follow(slices.Delete(at.terms, weakest, weakest+1), p.trusted(at))
	}
	return at, false
}

// bestTerm tries each promising column by itself, and as a factor or a divisor of each term.
func (p *pursuit) bestTerm(at *path) (best Term, worthy bool) {
	handicap := 0.9 * p.keep * p.keep // near a tie a sum wins over a product, the more so among exceptions
	most, scratch := 0.0, make([]float64, len(p.y))
	try := func(k, j int, power float64, x []float64, worth float64) {
		if x == nil {
			return
		}
		for i, kept := range at.kept {
			if scratch[i] = 0; kept != 0 {
				scratch[i] = at.values[k][i] * x[i]
			}
		}
		along, all := floats.Dot(scratch, at.residue), floats.Dot(scratch, scratch)
		fresh := all
		for _, direction := range at.directions {
			known := floats.Dot(scratch, direction)
			fresh -= known * known
		}
		if gain := worth * along * along / fresh; gain > most && fresh > 1e-12*all {
			most, best = gain, at.terms[k].times(j, power)
		}
	}
	isDate := func(f Factor) bool { return p.columns[f.Column].Kind == table.Date }
	for _, j := range p.promising(at) {
		try(0, j, 1, p.centred[j], 1)
		for k, t := range at.terms {
			if p.power != 1 || len(at.terms) > mostFactors+1 || isDate(Factor{Column: j}) || isDate(Factor{Column: p.target}) ||
				len(t.Factors) == mostFactors || slices.ContainsFunc(t.Factors, isDate) {
				continue
			}
			if try(k, j, -1, p.inverse[j], handicap); k > 0 {
				try(k, j, 1, p.centred[j], handicap)
			}
		}
	}
	return best, most > worthATerm/p.keep*at.noise*at.noise
}

// promising lists the path's own columns, and those that go best with its residue.
func (p *pursuit) promising(at *path) (columns []int) {
	const others = 6
	type hope struct {
		column   int
		strength float64
	}
	leads := make([]hope, 0, others+1)
	for _, j := range p.numbers {
		if j == p.target || p.centred[j] == nil {
			continue
		}
		if slices.ContainsFunc(at.terms, func(t Term) bool { return t.power(j) != 0 }) {
			columns = append(columns, j)
		} else if l := (hope{j, math.Abs(floats.Dot(p.centred[j], at.residue))}); len(leads) < others || l.strength > leads[others-1].strength {
			k, _ := slices.BinarySearchFunc(leads, l, func(a, b hope) int { return cmp.Compare(b.strength, a.strength) })
			leads = slices.Insert(leads, k, l)
			leads = leads[:min(len(leads), others)]
		}
	}
	for _, l := range leads {
		columns = append(columns, l.column)
	}
	return columns
}

// times returns the term with one more factor.
func (t Term) times(j int, power float64) Term {
	factors := slices.DeleteFunc(slices.Clone(t.Factors), func(f Factor) bool { return f.Column == j })
	if power += t.power(j); power != 0 {
		factors = append(factors, Factor{j, power})
	}
	slices.SortFunc(factors, func(a, b Factor) int { return a.Column - b.Column })
	return Term{t.Weight, factors}
}
