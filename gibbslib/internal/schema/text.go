package schema

import (
	"net/netip"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// MinLabelRows is how many rows must hold a label for it not to be rare.
const MinLabelRows = 3

// A Form is a sort of identifier.
type Form int

// The forms.
const (
	CodeForm Form = iota
	PhoneForm
	NameForm
	EmailForm
	AddressForm
	TextForm
	ItemForm
	URLForm
	UUIDForm
	IPv4Form
	IPv6Form
)

// HexPattern matches a hash or a hardware address.
var HexPattern = regexp.MustCompile(`^[[:xdigit:]]{16,}$|^(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}$`)

var (
	uuidPattern  = regexp.MustCompile(`^\{?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?$`)
	phonePattern = regexp.MustCompile(`^(?:\+\d[\d ().-]{7,}|\(\d{2,5}\)[\d .-]{6,}|0\d[\d /-]{7,}|\d{2,4}(?:[ .-]\d{2,7}){2,4}|\d{3}-\d{4}|\d{10,11})(?: ?x\d+)?$|` +
		`^[A-Z]{2}\d\d ?[A-Z\d]{4}[\dA-Z ]{7,}$`) // the last is an IBAN
	streetPattern = regexp.MustCompile(`(?i)^\d+\w?,? .*\b(?:st|street|ave|avenue|rd|road|lane|ln|drive|dr|blvd|boulevard|way|court|ct|place|pl|terrace|close|rue|apt|suite)\b|` +
		`(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|straat|laan|gatan|vej) \d|^(?:calle|avenida|rua|via|ul\.|ул\.) .*\d`)
	periodPattern   = regexp.MustCompile(`^(?:19|20)\d\d[-/ ]?[QWH]\d\d?$|^[QWH]\d\d?[-/ ](?:19|20)\d\d$`)
	titlePattern    = regexp.MustCompile(`(?:^|, )(?:Mr|Mrs|Ms|Miss|Dr|Prof|Herr|Frau|Mme|Sr|Sra)\.? \p{Lu}|^\p{Lu}\. ?\p{Lu}\p{Ll}+$|^\p{Lu}\p{Ll}+,? \p{Lu}\.$`)
	fullNamePattern = regexp.MustCompile(`^\p{Lu}[\pL'’-]*\p{Ll},?(?: \p{Lu}\.?)?(?: \p{Lu}[\pL'’-]*\p{Ll}){1,2}$|^\p{Lu}{3,},? \p{Lu}{3,}$`)
)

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
			if spelling.IsDigit(text[i]) {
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
	return fullNamePattern.MatchString(text) && !lexicon.PersonWords[last] && !lexicon.RecordWords[last] && !lexicon.ThingWords[last]
}

func isHan(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }

// isKnownName reports whether text has a title or a common given or family name.
func isKnownName(text string) bool {
	if first, _ := utf8.DecodeRuneInString(text); isHan(first) {
		length := utf8.RuneCountInString(text)
		return length >= 2 && length <= 5 && strings.ContainsRune(lexicon.EastAsianSurnames, first)
	}
	w := lexicon.Split(text)
	return len(w) <= 4 && w.Any(lexicon.CommonNames) && !w.Any(lexicon.PlaceWords) || titlePattern.MatchString(text)
}

// FormOf returns the sort of stand-in that suits a column of text, and whether
// the column singles people out and so needs one.
func FormOf(name string, labels []string, counts []int) (f Form, private bool) {
	rows, rareRows := 0, 0
	for _, count := range counts {
		if rows += count; count < MinLabelRows {
			rareRows += count
		}
	}
	distinct, some, says, words := len(labels), spelling.Sample(labels, 200), lexicon.SignalOf(name), lexicon.Split(name)
	most := func(matches func(string) bool) bool { return spelling.Share(some, matches) >= 0.5 }
	repeats := float64(rows) / float64(distinct)
	honest := says == lexicon.Thing || says == lexicon.Code || most(periodPattern.MatchString) // it lists things, not people
	mostlyRare := 2*rareRows > rows && (distinct >= 10 || distinct == rows && !honest && rows >= 5)
	unshared := mostlyRare || !honest && distinct >= 10 && 3*rareRows > 2*distinct // most labels are rare, if not most rows
	byName := says == lexicon.PrivateID && (distinct > 2 || distinct == rows || most(hasDigits(2))) || says == lexicon.AnyID && repeats < 10 ||
		(says == lexicon.AnyID || says == lexicon.Numbered) && distinct > 2 && most(hasDigits(4))
	named := spelling.Share(some, isKnownName)

	switch {
	case spelling.Share(some, spelling.EmailPattern.MatchString) >= 0.2 && !most(isSentence):
		return EmailForm, true
	case most(uuidPattern.MatchString):
		return UUIDForm, mostlyRare || !honest
	case most(isIP(false)):
		return IPv4Form, mostlyRare || !honest
	case most(isIP(true)):
		return IPv6Form, true
	case most(phonePattern.MatchString) && most(hasDigits(7)) && !honest, words.Any(lexicon.PhoneWords) && says != lexicon.Measure && most(hasDigits(6)):
		return PhoneForm, true
	case most(streetPattern.MatchString), says == lexicon.Contact && words.Any(lexicon.AddressWords) && (distinct > 10 || most(hasDigits(1))):
		return AddressForm, true
	case most(func(text string) bool { return strings.Contains(text, "://") }):
		return URLForm, unshared || byName
	case says == lexicon.Personal && (distinct > 2 || named > 0 || repeats < MinLabelRows),
		(says == lexicon.Person || says == lexicon.AnyName) && (named >= 0.25 || distinct > 12 || repeats < MinLabelRows || distinct > 3 && most(isFullName)) && !most(hasDigits(1)),
		!honest && named >= 0.4 && (distinct >= 5 || distinct >= 2 && named == 1 && most(isFullName)),
		honest && named >= 0.7 && distinct >= 5 && most(isFullName),
		!honest && distinct >= spelling.Evidence && repeats <= 30 && spelling.Share(some, isFullName) >= 0.9:
		return NameForm, true
	case most(isSentence): // a question has few fixed answers, but a note repeats with its patient
		return TextForm, unshared || !honest && distinct > 12 || says == lexicon.Contact && repeats < 10
	case says == lexicon.Contact && lexicon.TextWords[words[len(words)-1]]:
		return TextForm, unshared || distinct > 12 && repeats < 50
	case most(hasDigits(1)) || says == lexicon.PrivateID || says == lexicon.AnyID:
		issued := distinct >= spelling.Evidence && (repeats < 8 && most(hasDigits(4)) || repeats < 50 && most(hasDigits(6))) ||
			distinct > 2 && most(HexPattern.MatchString)
		return CodeForm, mostlyRare || byName || !honest && issued || (says == lexicon.Person || says == lexicon.AnyName) && distinct > 12
	}
	return ItemForm, mostlyRare
}
