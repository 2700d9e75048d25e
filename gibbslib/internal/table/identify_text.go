package table

import (
	"net/netip"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	emailPattern = regexp.MustCompile(`[^\s@]+@[^\s@]+\.\pL{2,}`)
	uuidPattern  = regexp.MustCompile(`^\{?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?$`)
	hexPattern   = regexp.MustCompile(`^[[:xdigit:]]{16,}$|^(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}$`)
	phonePattern = regexp.MustCompile(`^(?:\+\d[\d ().-]{7,}|\(\d{2,5}\)[\d .-]{6,}|0\d[\d /-]{7,}|\d{2,4}(?:[ .-]\d{2,7}){2,4}|\d{3}-\d{4}|\d{10,11})(?: ?x\d+)?$|` +
		`^[A-Z]{2}\d\d ?[A-Z\d]{4}[\dA-Z ]{7,}$`) // the last is an IBAN
	streetPattern = regexp.MustCompile(`(?i)^\d+\w?,? .*\b(?:st|street|ave|avenue|rd|road|lane|ln|drive|dr|blvd|boulevard|way|court|ct|place|pl|terrace|close|rue|apt|suite)\b|` +
		`(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|straat|laan|gatan|vej) \d|^(?:calle|avenida|rua|via|ul\.|ул\.) .*\d`)
	periodPattern   = regexp.MustCompile(`^(?:19|20)\d\d[-/ ]?[QWH]\d\d?$|^[QWH]\d\d?[-/ ](?:19|20)\d\d$`)
	titlePattern    = regexp.MustCompile(`(?:^|, )(?:Mr|Mrs|Ms|Miss|Dr|Prof|Herr|Frau|Mme|Sr|Sra)\.? \p{Lu}|^\p{Lu}\. ?\p{Lu}\p{Ll}+$|^\p{Lu}\p{Ll}+,? \p{Lu}\.$`)
	fullNamePattern = regexp.MustCompile(`^\p{Lu}[\pL'’-]*\p{Ll},?(?: \p{Lu}\.?)?(?: \p{Lu}[\pL'’-]*\p{Ll}){1,2}$|^\p{Lu}{3,},? \p{Lu}{3,}$`)
)

func share(texts []string, matches func(string) bool) float64 {
	count := 0
	for _, text := range texts {
		if matches(text) {
			count++
		}
	}
	return float64(count) / float64(max(len(texts), 1))
}

func isIP(version6 bool) func(string) bool {
	return func(text string) bool {
		address, err := netip.ParseAddr(text)
		return err == nil && address.Is6() == version6
	}
}

func hasDigits(n int) func(string) bool {
	return func(text string) bool {
		count := 0
		for i := range len(text) {
			if isDigit(text[i]) {
				count++
			}
		}
		return count >= n
	}
}

// isSentence counts characters where a script has no spaces.
func isSentence(text string) bool {
	return strings.Count(text, " ") >= 4 || utf8.RuneCountInString(text) >= 12 && strings.ContainsFunc(text, isHan)
}

// isFullName leaves out labels of the same shape, such as "Credit Card" and "First Owner".
func isFullName(text string) bool {
	last := strings.ToLower(text[strings.LastIndexByte(text, ' ')+1:])
	return fullNamePattern.MatchString(text) && !personWords[last] && !recordWords[last] && !thingWords[last]
}

func isHan(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }

// isKnownName reports whether text has a title or a common given or family name.
func isKnownName(text string) bool {
	if first, _ := utf8.DecodeRuneInString(text); isHan(first) {
		length := utf8.RuneCountInString(text)
		return length >= 2 && length <= 5 && strings.ContainsRune(eastAsianSurnames, first)
	}
	w := splitWords(text)
	return len(w) <= 4 && w.any(commonNames) && !w.any(placeWords) || titlePattern.MatchString(text)
}

// formOf returns the sort of stand-in that suits a column of text, and whether
// the column singles people out and so needs one.
func formOf(name string, labels []string, counts []int) (f form, private bool) {
	rows, rareRows := 0, 0
	for _, count := range counts {
		if rows += count; count < minLabelRows {
			rareRows += count
		}
	}
	distinct, some, says, words := len(labels), sample(labels, 200), signalOf(name), splitWords(name)
	most := func(matches func(string) bool) bool { return share(some, matches) >= 0.5 }
	repeats := float64(rows) / float64(distinct)
	honest := says == thing || says == code || most(periodPattern.MatchString) // it lists things, not people
	mostlyRare := 2*rareRows > rows && (distinct >= 10 || distinct == rows && !honest && rows >= 5)
	unshared := mostlyRare || !honest && distinct >= 10 && 3*rareRows > 2*distinct // most labels are rare, if not most rows
	byName := says == privateID && (distinct > 2 || distinct == rows || most(hasDigits(2))) || says == anyID && repeats < 10 ||
		(says == anyID || says == numbered) && distinct > 2 && most(hasDigits(4))
	named := share(some, isKnownName)

	switch {
	case share(some, emailPattern.MatchString) >= 0.2 && !most(isSentence):
		return emailForm, true
	case most(uuidPattern.MatchString):
		return uuidForm, mostlyRare || !honest
	case most(isIP(false)):
		return ipv4Form, mostlyRare || !honest
	case most(isIP(true)):
		return ipv6Form, true
	case most(phonePattern.MatchString) && most(hasDigits(7)) && !honest, words.any(phoneWords) && says != measure && most(hasDigits(6)):
		return phoneForm, true
	case most(streetPattern.MatchString), says == contact && words.any(addressWords) && (distinct > 10 || most(hasDigits(1))):
		return addressForm, true
	case most(func(text string) bool { return strings.Contains(text, "://") }):
		return urlForm, unshared || byName
	case says == personal && (distinct > 2 || named > 0 || repeats < minLabelRows),
		(says == person || says == anyName) && (named >= 0.25 || distinct > 12 || repeats < minLabelRows || distinct > 3 && most(isFullName)) && !most(hasDigits(1)),
		!honest && named >= 0.4 && (distinct >= 5 || distinct >= 2 && named == 1 && most(isFullName)),
		honest && named >= 0.7 && distinct >= 5 && most(isFullName),
		!honest && distinct >= evidence && repeats <= 30 && share(some, isFullName) >= 0.9:
		return nameForm, true
	case most(isSentence): // a question has few fixed answers, but a note repeats with its patient
		return textForm, unshared || !honest && distinct > 12 || says == contact && repeats < 10
	case says == contact && textWords[words[len(words)-1]]:
		return textForm, unshared || distinct > 12 && repeats < 50
	case most(hasDigits(1)) || says == privateID || says == anyID:
		issued := distinct >= evidence && (repeats < 8 && most(hasDigits(4)) || repeats < 50 && most(hasDigits(6))) ||
			distinct > 2 && most(hexPattern.MatchString)
		return codeForm, mostlyRare || byName || !honest && issued || (says == person || says == anyName) && distinct > 12
	}
	return itemForm, mostlyRare
}
