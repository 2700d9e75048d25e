package mcmc

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// indexColumns are the names that R's posterior package gives a draw's position.
var indexColumns = []string{".chain", ".iteration", ".draw"}

// Draws holds the result of a run. Fill one in yourself to diagnose or plot
// draws that were made elsewhere.
type Draws struct {
	Names  []string
	Values [][][]float64 // Values[q][c][i] is draw i of chain c of the quantity Names[q]
}

// Chains returns one quantity's draws, chain by chain, as the diagnostics take
// them. They share memory with d. An unknown name gives nil.
func (d *Draws) Chains(name string) [][]float64 {
	if q := slices.Index(d.Names, name); q >= 0 && q < len(d.Values) {
		return d.Values[q]
	}
	return nil
}

// Pooled returns a copy of one quantity's draws, one chain after another.
// An unknown name gives none.
func (d *Draws) Pooled(name string) []float64 {
	return slices.Concat(d.Chains(name)...)
}

// Shape returns the number of chains and of draws in each. It is an error if
// those differ between quantities or chains, or if a name is not usable.
func (d *Draws) Shape() (chains, draws int, err error) {
	if d == nil || len(d.Values) == 0 || len(d.Values[0]) == 0 || len(d.Values[0][0]) == 0 {
		return 0, 0, errors.New("mcmc: there are no draws")
	}
	if len(d.Names) != len(d.Values) {
		return 0, 0, fmt.Errorf("mcmc: %d names for %d quantities", len(d.Names), len(d.Values))
	}
	chains, draws = len(d.Values[0]), len(d.Values[0][0])
	for q, quantity := range d.Values {
		if len(quantity) != chains {
			return 0, 0, fmt.Errorf("mcmc: quantity %q has %d chains, not %d", d.Names[q], len(quantity), chains)
		}
		for c, chain := range quantity {
			if len(chain) != draws {
				return 0, 0, fmt.Errorf("mcmc: chain %d of quantity %q has %d draws, not %d", c+1, d.Names[q], len(chain), draws)
			}
		}
	}
	return chains, draws, checkNames(d.Names)
}

// WriteCSV writes a row for each draw, at full precision, in the layout of R's
// posterior package: the columns .chain, .iteration and .draw, counted from 1,
// and then the quantities.
func (d *Draws) WriteCSV(w io.Writer) error {
	chains, draws, err := d.Shape()
	if err != nil {
		return err
	}
	out := csv.NewWriter(w)
	row := slices.Concat(indexColumns, d.Names)
	if err := out.Write(row); err != nil {
		return err
	}
	for c := range chains {
		for i := range draws {
			row = append(row[:0], strconv.Itoa(c+1), strconv.Itoa(i+1), strconv.Itoa(c*draws+i+1))
			for _, quantity := range d.Values {
				row = append(row, strconv.FormatFloat(quantity[c][i], 'g', -1, 64))
			}
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// checkNames refuses names that could not head a column of their own.
func checkNames(names []string) error {
	if len(names) == 0 {
		return errors.New("mcmc: Names lists no quantity")
	}
	seen := make(map[string]bool, len(names))
	for q, name := range names {
		trimmed := strings.TrimSpace(name)
		switch {
		case trimmed == "":
			return fmt.Errorf("mcmc: Names[%d] is blank", q)
		case seen[name]:
			return fmt.Errorf("mcmc: two quantities are named %q", name)
		case slices.Contains(indexColumns, name):
			return fmt.Errorf("mcmc: the name %q is reserved for a draw's position", name)
		case strings.ContainsAny(trimmed[:1], "=+-@"):
			return fmt.Errorf("mcmc: the name %q starts with %s, which a spreadsheet would take for a formula", name, trimmed[:1])
		}
		seen[name] = true
	}
	return nil
}
