package schema

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// A Role is what the text at the top of a column looks like.
type Role int

// The roles. A number, a date, a missing value or a label that comes again is LikeEither.
const (
	LikeEither Role = iota
	LikeData
	LikeName
)

// RoleOf compares the first cell of a column with the cells below it.
func RoleOf(cell string, below []string) Role {
	below = slices.DeleteFunc(slices.Clone(below), spelling.IsPlaceholder)
	value, missing := spelling.IsValue(cell)
	switch {
	case spelling.EmailPattern.MatchString(cell):
		return LikeData
	case value || missing || slices.Contains(below, cell):
		return LikeEither
	case isColumnName(cell):
		return LikeName
	case len(below) == 0:
		return LikeEither
	case isKnownName(cell) && spelling.Share(below, isKnownName) > 0:
		return LikeData
	case breaksHabit(cell, below) || isClosedSet(below):
		return LikeName
	}
	for _, like := range []func(string) bool{hasDigits(2), isFullName} {
		if like(cell) && spelling.Share(below, like) >= 0.5 && lexicon.SignalOf(cell) == lexicon.Silent {
			return LikeData
		}
	}
	return LikeEither
}

// isColumnName reports whether text is a letter, or is made of words that
// name columns. "Home town" is not enough, or "Kansas City" would be.
func isColumnName(text string) bool {
	w := lexicon.Split(text)
	return len(text) == 1 && len(w) == 1 || len(w) > 0 && !hasDigits(2)(text) && !slices.ContainsFunc(w, func(word string) bool {
		return lexicon.SignalOf(word) == lexicon.Silent && !lexicon.NameParts[word] && word != "email"
	})
}

// breaksHabit reports whether the cells below are all written in some way that cell is not.
func breaksHabit(cell string, below []string) bool {
	starts := func(is func(rune) bool) func(string) bool {
		return func(text string) bool {
			first, _ := utf8.DecodeRuneInString(text)
			return is(first)
		}
	}
	habits := []func(string) bool{
		starts(unicode.IsUpper), starts(unicode.IsLower), hasDigits(1), spelling.EmailPattern.MatchString, isSentence,
		func(text string) bool { return text == strings.ToUpper(text) },
		func(text string) bool { return text != strings.ToUpper(text) },
		func(text string) bool { return !strings.ContainsAny(text, "_?") },
	}
	return slices.ContainsFunc(habits, func(habit func(string) bool) bool { return !habit(cell) && spelling.Share(below, habit) == 1 })
}

// isClosedSet reports whether the cells repeat so much that a new one would be a surprise.
func isClosedSet(cells []string) bool {
	counts := spelling.Tally{}
	for _, cell := range cells {
		counts[cell]++
	}
	return spelling.Share(cells, func(cell string) bool { return counts[cell] == 1 }) <= 0.05
}
