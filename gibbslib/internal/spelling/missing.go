package spelling

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
)

// IsMissing reports whether a trimmed cell means "no value" in any column.
func IsMissing(text string) bool {
	switch text {
	case "", "NA", "N/A", "n/a", "N/a", "?", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", `\N`:
		return true
	}
	return false
}

// Among numbers and dates these mean "no value" too. Among labels they are labels.
var placeholders = lexicon.Set(`na n/a n.a. nan nat null none nil missing unknown - -- --- – — . .. ... ??
	#div/0! #value! #ref! #num! #name? #null! 0000-00-00`)

// IsPlaceholder reports whether a trimmed cell means "no value" among numbers or dates.
func IsPlaceholder(text string) bool {
	return IsMissing(text) || len(text) <= 10 && placeholders[strings.ToLower(text)]
}

var worldRegions = lexicon.Set("EMEA APAC LATAM OC")

// naIsPlace reports whether NA is Namibia or North America, going by the other labels.
func naIsPlace(name string, cells []string) bool {
	places, others := map[string]bool{}, map[string]bool{}
	for _, cell := range cells {
		if IsMissing(cell) || places[cell] || others[cell] {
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
	words := lexicon.Split(name)
	if words.Any(lexicon.CountryWords) {
		return len(places) >= len(others)
	}
	// About half the codes of US states are also codes of countries.
	return len(places) >= 2 && len(places) >= 4*len(others) && !words.Any(lexicon.StateWords)
}
