package table

import (
	"strings"

	"github.com/go-gota/gota/series"
	"golang.org/x/text/language"
)

// isMissing reports whether a trimmed cell means "no value" in any column.
func isMissing(text string) bool {
	switch text {
	case "", "NA", "N/A", "n/a", "N/a", "?", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", `\N`:
		return true
	}
	return false
}

// Among numbers and dates these mean "no value" too. Among labels they are labels.
var placeholders = wordSet(`na n/a n.a. nan nat null none nil missing unknown - -- --- – — . .. ... ??
	#div/0! #value! #ref! #num! #name? #null! 0000-00-00`)

func isPlaceholder(text string) bool {
	return isMissing(text) || len(text) <= 10 && placeholders[strings.ToLower(text)]
}

// IsMissing reports whether a cell of the named column, as the file spells it, has no value.
func (f Format) IsMissing(column, cell string) bool {
	look, cell := f.Looks[column], strings.TrimSpace(cell)
	if look.Type == series.Int || look.Type == series.Float || look.Date.Layout != "" {
		return isPlaceholder(cell)
	}
	return isMissing(cell) && (cell != "NA" || !look.NAIsLabel)
}

var worldRegions = wordSet("EMEA APAC LATAM OC")

// naIsPlace reports whether NA is Namibia or North America, going by the other labels.
func naIsPlace(name string, cells []string) bool {
	places, others := map[string]bool{}, map[string]bool{}
	for _, cell := range cells {
		if isMissing(cell) || places[cell] || others[cell] {
			continue
		}
		if worldRegions[cell] {
			return true
		}
		if _, err := language.ParseRegion(cell); err == nil && len(cell) == 2 && cell == strings.ToUpper(cell) {
			places[cell] = true
		} else if others[cell] = true; len(others) > 60 {
			return false
		}
	}
	words := splitWords(name)
	if words.any(countryWords) {
		return len(places) >= len(others)
	}
	// About half the codes of US states are also codes of countries.
	return len(places) >= 2 && len(places) >= 4*len(others) && !words.any(stateWords)
}

// tally counts texts.
type tally map[string]int

func (t tally) commonest() (best string) {
	most := 0
	for text, count := range t {
		if count > most || count == most && text < best {
			best, most = text, count
		}
	}
	return best
}

// sample returns up to n cells that are not missing, spread evenly.
func sample(cells []string, n int) []string {
	picked := make([]string, 0, n+1)
	for i := 0; i < len(cells) && len(picked) < n; i++ {
		if !isPlaceholder(cells[i]) {
			picked = append(picked, cells[i])
			i += max(len(cells)/n-1, 0)
		}
	}
	return picked
}
