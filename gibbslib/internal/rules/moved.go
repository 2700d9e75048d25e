package rules

import "slices"

// Moved returns an Order, a Lookup or an Equation with column to[j] for each column j, in rows of the given width. It takes no blank for 0.
func (r *Rule) Moved(to []int32, width int) *Rule {
	m := *r
	m.Target, m.Sources, m.Terms, m.When = int(to[r.Target]), nil, slices.Clone(r.Terms), slices.Clone(r.When)
	m.scales, m.blankIsZero = make([]scale, width), false
	for _, j := range r.Sources {
		m.Sources = append(m.Sources, int(to[j]))
	}
	for k, t := range r.Terms {
		m.Terms[k].Factors = slices.Clone(t.Factors)
		for n, f := range t.Factors {
			m.Terms[k].Factors[n].Column, m.scales[to[f.Column]] = int(to[f.Column]), r.scales[f.Column]
		}
	}
	for k, c := range r.When {
		m.When[k].Column = int(to[c.Column])
	}
	return &m
}
