package declared

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var (
	keywords = strings.Fields("and or not in matches contains startsWith endsWith true false nil if else let $env")

	// A token is a quoted text, a comment, a number, a word with any dot before it, an operator of two characters, or any other character.
	token = regexp.MustCompile(`^(?s:"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`" + `|//[^\n]*|/\*.*?\*/|\d\w*|\.\.|\.?[\pL_$][\pL\pM\pN_]*|[=!<>]=|&&|\|\||.)`)
	// A pipe hands a value to a function, as in city | lower().
	pipe = regexp.MustCompile(`^\|\s*\w+\(`)
	// moreOfName is how a name may go on after its first word.
	moreOfName = regexp.MustCompile(`^[ .-]([\pL_][\pL\pM\pN_]*)`)
)

// quoteNames rewrites each column's name in a rule as $env["name"], which is how expr
// takes any name. So fu.date and total sulfur dioxide may be written as they are.
func quoteNames(rule string, names []string) (string, error) {
	var out strings.Builder
	for rest, previous := rule, ""; rest != ""; {
		next := token.FindString(rest)
		written, name := next, leadingName(rest, names)
		first, _ := utf8.DecodeRuneInString(next)
		switch {
		case name != "":
			next, written = name, "$env["+strconv.Quote(name)+"]"
		case first == '`' && len(next) > 1 && previous != "matches":
			written = "$env[" + strconv.Quote(next[1:len(next)-1]) + "]"
		case next == "=":
			return "", errors.New(`compare with ==, !=, <= or >=, and write "if A then B" as !(A) || B`)
		case next == "&" || next == "|" && !pipe.MatchString(rest):
			return "", errors.New("join tests with && and ||")
		case keyword(next) != "":
			written = keyword(next)
		case (unicode.IsLetter(first) || first == '_') && !isCalled(rest[len(next):]):
			return "", unknownName(rest, len(next), names)
		}
		out.WriteString(written)
		if rest = rest[len(next):]; !unicode.IsSpace(first) {
			previous = written
		}
	}
	return out.String(), nil
}

// keyword returns expr's spelling of a word of its own, such as AND, or else "".
func keyword(word string) string {
	if k := slices.IndexFunc(keywords, func(k string) bool { return strings.EqualFold(k, word) }); k >= 0 {
		return keywords[k]
	}
	if strings.EqualFold(word, "null") {
		return "nil"
	}
	return ""
}

// leadingName returns the longest name that the text starts with. One that reads as a
// number, a keyword or a call does not count.
func leadingName(text string, names []string) (longest string) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		rest, found := strings.CutPrefix(text, name)
		if !found || len(name) <= len(longest) || !strings.ContainsFunc(name, unicode.IsLetter) || slices.Contains(keywords, name) {
			continue
		}
		after, _ := utf8.DecodeRuneInString(rest)
		if !unicode.IsLetter(after) && !unicode.IsDigit(after) && after != '_' && !isCalled(rest) {
			longest = name
		}
	}
	return longest
}

func isCalled(rest string) bool { return strings.HasPrefix(strings.TrimSpace(rest), "(") }

// unknownName is the error for a text whose first word, of the given length, is no column.
func unknownName(text string, end int, names []string) error {
	for {
		more := moreOfName.FindStringSubmatch(text[end:])
		if more == nil || keyword(more[1]) != "" {
			return table.NoColumn(text[:end], names)
		}
		end += len(more[0])
	}
}
