package panel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A memory sums up one column of a subject's earlier rows in a few cells of the next. Its
// fields are the places of those cells, or None for the ones that the column has no use for.
//
// A subject's own level is not drawn beforehand. Each row is drawn given the level's posterior
// mean so far, which comes to the same.
type memory struct {
	column int
	priors []prior // by topic, or just one

	previous        int // the latest value
	usual, uses     int // the commonest, and how many rows hold it
	level, offLevel int // the level so far, and how far the latest lies from it
	step, unrest    int // the latest change, and the mean size of all: for labels, their share
	filled, blank   int // the share of rows with a value, and whether the latest lacked one
}

// remember adds the columns of a memory of column j, which goes by a column of topics unless that is nil.
func (r *Recoding) remember(j int, topics *table.Column) memory {
	c := r.Rows[j]
	m := memory{j, nil, None, None, None, None, None, None, None, None, None}
	figure := func(name string, role table.Role) int {
		return r.add(table.Column{Name: name + " " + c.Name, Kind: table.Number}, role, j)
	}
	like := func(name string, role table.Role) int {
		alike := c
		alike.Name = name + " " + c.Name
		return r.add(alike, role, j)
	}
	m.previous = like("the previous", table.Previous)
	twoValued := hasAtMost(c.Values, 2)
	switch {
	case twoValued:
		m.level, m.unrest = figure("the level of", table.Level), figure("the unrest of", table.Hint)
	case c.Ordered():
		m.step, m.unrest = figure("the step of", table.Hint), figure("the unrest of", table.Hint)
		if j != r.clock.column {
			m.level, m.offLevel = figure("the level of", table.Level), figure("the excess of", table.Hint)
		}
	default:
		m.unrest = figure("the unrest of", table.Hint)
	}
	if !twoValued && (!c.Ordered() || r.comesBack(c.Values)) {
		m.usual, m.uses = like("the usual", table.Usual), figure("the count of the usual", table.Hint)
	}
	if topics == nil {
		m.priors = []prior{r.priorOf(c.Values, func(int32) bool { return m.level != None })}
	}
	for k := 0; topics != nil && k < len(topics.Labels); k++ {
		m.priors = append(m.priors, r.priorOf(c.Values, func(i int32) bool { return int(topics.Values[i]) == k }))
	}
	if slices.ContainsFunc(c.Values, math.IsNaN) {
		m.filled, m.blank = figure("the filling of", table.Hint), figure("the gap in", table.Hint)
	}
	return m
}

// A prior is the level that a subject is taken to have before its first row, and how many rows that
// is worth. The plain mean would take early luck for a level, and spread subjects too widely.
type prior struct{ mean, rows float64 }

// priorOf compares the variance within subjects with that between them. Each subject counts once.
func (r *Recoding) priorOf(values []float64, counts func(row int32) bool) prior {
	const mostRows = 100
	var means, variances, shares, own []float64
	for _, rows := range r.Histories {
		own = own[:0]
		for _, i := range rows {
			if counts(i) && !math.IsNaN(values[i]) {
				own = append(own, values[i])
			}
		}
		if len(own) > 0 {
			means, shares = append(means, stat.Mean(own, nil)), append(shares, 1/float64(len(own)))
		}
		if len(own) > 1 {
			variances = append(variances, stat.Variance(own, nil))
		}
	}
	within := stat.Mean(variances, nil)
	between := stat.Variance(means, nil) - float64(within*stat.Mean(shares, nil))
	if worth := within / max(between, within/mostRows); worth > 0 {
		return prior{stat.Mean(means, nil), worth}
	}
	return prior{}
}

// note takes in the row's own cell, which so many rows came before. count adds one to a value's rows, and returns them.
func (m *memory) note(row []float64, position float64, p prior, count func(j int, v float64) float64) {
	set := func(j int, v float64) {
		if j != None {
			row[j] = v
		}
	}
	// blend makes v the nth value in a running mean.
	blend := func(j int, v, n float64) {
		if j != None && n > 1 {
			row[j] += (v - row[j]) / n
		} else {
			set(j, v)
		}
	}
	v, previous, values := row[m.column], row[m.previous], position+1
	if m.filled != None {
		row[m.blank] = indicator(math.IsNaN(v))
		blend(m.filled, 1-row[m.blank], position+1)
		values = math.Round(row[m.filled] * values)
	}
	if math.IsNaN(v) {
		return
	}
	row[m.previous] = v
	if m.usual != None {
		if n := count(m.column, v); !(n <= row[m.uses]) {
			row[m.usual], row[m.uses] = v, n
		}
	}
	if math.IsNaN(previous) {
		set(m.level, p.mean)
	}
	if blend(m.level, v, values+p.rows); m.offLevel != None {
		row[m.offLevel] = table.Distance(v, row[m.level])
	}
	if math.IsNaN(previous) {
		return
	}
	if m.step != None {
		row[m.step] = table.Distance(v, previous)
		blend(m.unrest, math.Abs(row[m.step]), values-1)
		return
	}
	blend(m.unrest, indicator(v != previous), values-1)
}

// comesBack reports whether subjects often return to an exact value of their own, as to a home's coordinates.
func (r *Recoding) comesBack(values []float64) bool {
	const rowsAReturn, times, enough = 20, 3, 5000
	rows, returns, byChance, others := 0, 0, 0, map[float64]bool{}
	for _, own := range r.Histories {
		seen := map[float64]bool{}
		for n, i := range own {
			if v := values[i]; n > 1 && v != values[own[n-1]] {
				rows, returns, byChance = rows+1, returns+int(indicator(seen[v])), byChance+int(indicator(others[v]))
			}
			seen[values[i]] = true
		}
		if others = seen; rows > enough {
			break
		}
	}
	return rowsAReturn*returns > rows && returns > times*byChance+beyondChance
}

func indicator(so bool) float64 {
	if so {
		return 1
	}
	return 0
}

// hasAtMost reports whether there are no more than n distinct values, gaps aside.
func hasAtMost(values []float64, n int) bool {
	seen := map[float64]bool{}
	for _, v := range values {
		if !math.IsNaN(v) {
			if seen[v] = true; len(seen) > n {
				return false
			}
		}
	}
	return true
}
