package table

import (
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// signal is what a column's name says about it.
type signal int

const (
	silent    signal = iota
	measure          // price, patient_count
	thing            // country, product_name
	code             // zip, store_id
	numbered         // room_number
	person           // doctor
	anyName          // name
	anyID            // visit_id
	personal         // surname
	privateID        // id, patient_no, ssn
	contact          // phone, address, notes: private, unless a yes or no
)

func signalOf(name string) signal {
	w := splitWords(name)
	if len(w) == 0 {
		return silent
	}
	last := w[len(w)-1]
	// The word that "id" or "number" is about: before it in English, after it in many languages.
	about := ""
	marker := slices.IndexFunc(w, func(word string) bool { return idWords[word] || numberWords[word] || word == "code" })
	if marker > 0 {
		about = w[marker-1]
	} else if marker == 0 && len(w) > 1 {
		about = last
	}
	switch {
	case w.any(countWords) || measureWords[last] && !w.any(idWords):
		return measure
	case w.any(privateWords) || personWords[about] || recordWords[about] && w[marker] != "code":
		return privateID
	case len(w) == 1 && idWords[last] || w[0] == "unnamed":
		return privateID
	case w.any(personalWords) || w.any(nameWords) && (w.any(personWords) || w.any(nameParts)):
		return personal
	case w.any(postalWords) || marker >= 0 && w.any(thingWords) && !numberWords[w[marker]] || last == "code":
		return code
	case w.any(idWords):
		return anyID
	case thingWords[last] || w.any(nameWords) && w.any(thingWords):
		return thing
	case w.any(phoneWords) || w.any(addressWords) || textWords[last]:
		return contact
	case w.any(nameWords):
		return anyName
	case numberWords[last]:
		return numbered
	case personWords[last]:
		return person
	case w.any(measureWords):
		return measure
	}
	return silent
}

// namesCode reports whether a column of this name may well mix numbers and words.
func namesCode(name string) bool {
	s := signalOf(name)
	return s != silent && s != measure
}

func sortedPresent(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	return sorted
}

// numberKind tells amounts from the codes, dates and identifiers that are
// written as whole numbers. exact has the digits of those too long for a float64.
func numberKind(c *Column, exact []string) Kind {
	least, most := bounds(c.Values)
	style, name := &c.Look.Number, signalOf(c.Name)
	if least > most || c.Decimals > 0 || style.Prefix+style.Suffix != "" || least < 0 && name != privateID {
		return Number
	}
	if name != privateID && name != contact {
		if layout, _ := compactDates(c.Values); layout.Layout != "" {
			return Date
		}
	}
	if name == measure {
		return Number
	}
	distinct := sortedPresent(c.Values)
	rows := len(distinct)
	distinct = slices.Compact(distinct)
	count := len(distinct)
	if exact != nil {
		labels, _ := encode(exact)
		count, exact = len(labels), sample(labels, 200)
	} else if least >= 1e12 {
		for i := 0; i < count; i += 1 + count/200 {
			exact = append(exact, strconv.FormatFloat(distinct[i], 'f', 0, 64))
		}
	}
	switch {
	case name == privateID && (count > 2 || count == rows || most > 1),
		c.Look.Unnamed && count == rows,
		name == contact && distinct[len(distinct)/2] >= 1e5,
		name == person && (count > 10 || least >= 1000),
		(name == anyID || name == anyName || name == personal) && rows < 10*count && most > 1,
		name == numbered && count >= 10 && 10*count >= 9*rows,
		name == code && count >= 10 && 4*count > 3*rows,
		len(exact) >= 5 && share(exact, isCardNumber) > 0.9:
		return Identifier
	case (name == code || name == anyID) && most > 1, most >= exactBelow && rows >= 10*count:
		return Category
	case isEpoch(least, most) || c.Decimals < 0 || style.Group == ",":
		return Number
	case count == rows && isSerial(c.Values, distinct):
		return Identifier
	case isIssued(distinct) && name == thing:
		return Category
	case isIssued(distinct):
		return Identifier
	}
	return Number
}

// isEpoch reports whether the range is that of recent Unix times, in seconds or finer.
func isEpoch(least, most float64) bool {
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if least >= 3e8*unit && most > 1.01e9*unit && most < 2.1e9*unit {
			return true
		}
	}
	return false
}

// isSerial reports whether numbers without repeats were counted out: measured
// ones lying so close together would have repeated by chance.
func isSerial(values, sorted []float64) bool {
	n, least, most := float64(len(sorted)), sorted[0], sorted[len(sorted)-1]
	if least >= 1500 && most <= 2200 || most >= exactBelow { // years
		return false
	}
	if n >= 10 && most-least+1 == n && slices.IsSorted(values) {
		return true
	}
	neighbours := false // a grid such as 0, 10, 20 is a measurement
	for i := 1; i < len(sorted); i++ {
		neighbours = neighbours || sorted[i]-sorted[i-1] == 1
	}
	expectedRepeats := n * (n - 1) / 2 / (most - least + 1)
	return neighbours && expectedRepeats > 12
}

// isIssued reports whether numbers have the fixed length of phone and account
// numbers. Amounts spread over several lengths, or are round.
func isIssued(sorted []float64) bool {
	n := len(sorted)
	least, most := sorted[n/20], sorted[n-1-n/20]
	round := 0
	for _, v := range sorted {
		if math.Mod(v, 100) == 0 {
			round++
		}
	}
	shortest, longest := magnitude(least), magnitude(most)
	switch unit := math.Pow10(shortest - 1); {
	case n < 3 || 2*round > n || least >= exactBelow || longest > 16:
		return false
	case shortest >= 8:
		return longest == shortest || shortest >= 9 && longest == shortest+1 && n >= evidence
	default: // shorter ones must also fill their range evenly, which amounts do not
		return shortest >= 6 && n >= 30 && magnitude(sorted[0]) == magnitude(sorted[n-1]) &&
			least < 2*unit && most > 9*unit && sorted[n/2] > 4.5*unit
	}
}

// isCardNumber checks the length and the Luhn digit.
func isCardNumber(text string) bool {
	sum := 0
	for i := range len(text) {
		digit := int(text[len(text)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return len(text) >= 13 && len(text) <= 19 && sum%10 == 0
}

// compactDates reads numbers such as 20240131. The style is zero unless all are dates.
func compactDates(values []float64) (DateStyle, []float64) {
	least, most := bounds(values)
	style := DateStyle{Layout: "20060102"}
	if least > 1e13 {
		style.Layout, least, most = "20060102150405", least/1e6, most/1e6
	}
	if least < 1900_00_00 || most > 2100_00_00 {
		return DateStyle{}, nil
	}
	dates := slices.Clone(values)
	for i, v := range values {
		if !math.IsNaN(v) {
			var ok bool
			if dates[i], ok = style.parse(strconv.FormatInt(int64(v), 10)); !ok {
				return DateStyle{}, nil
			}
		}
	}
	return style, dates
}

var (
	emailPattern = regexp.MustCompile(`[^\s@]+@[^\s@]+\.\pL{2,}`)
	uuidPattern  = regexp.MustCompile(`^\{?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?$`)
	hexPattern   = regexp.MustCompile(`^[[:xdigit:]]{16,}$|^(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}$`)
	phonePattern = regexp.MustCompile(`^(?:\+\d[\d ().-]{7,}|\(\d{2,5}\)[\d .-]{6,}|0\d[\d /-]{7,}|\d{2,4}(?:[ .-]\d{2,7}){2,4})(?: ?x\d+)?$|` +
		`^[A-Z]{2}\d\d ?[A-Z\d]{4}[\dA-Z ]{7,}$`) // the last is an IBAN
	streetPattern = regexp.MustCompile(`(?i)^\d+\w?,? .*\b(?:st|street|ave|avenue|rd|road|lane|ln|drive|dr|blvd|boulevard|way|court|ct|place|pl|terrace|close|rue|apt|suite)\b|` +
		`(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|straat|laan|gatan|vej) \d|^(?:calle|avenida|rua|via|ul\.|ул\.) .*\d`)
	titlePattern    = regexp.MustCompile(`(?:^|, )(?:Mr|Mrs|Ms|Miss|Dr|Prof|Herr|Frau|Mme|Sr|Sra)\.? \p{Lu}|^\p{Lu}\. ?\p{Lu}\p{Ll}+$|^\p{Lu}\p{Ll}+,? \p{Lu}\.$`)
	fullNamePattern = regexp.MustCompile(`^\p{Lu}[\pL'’-]*\p{Ll},?(?: \p{Lu}\.?)?(?: \p{Lu}[\pL'’-]*\p{Ll}){1,2}$`)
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
	honest := says == thing || says == code // its name says that it lists things, not people
	mostlyRare := 2*rareRows > rows && (distinct >= 10 || distinct == rows && !honest && rows >= 5)
	unshared := mostlyRare || !honest && distinct >= 10 && 3*rareRows > 2*distinct // most labels are rare, if not most rows
	byName := says == privateID && (distinct > 2 || distinct == rows || most(hasDigits(2))) || says == anyID && repeats < 10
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
	case most(phonePattern.MatchString) && most(hasDigits(8)) && !honest, words.any(phoneWords) && says != measure && most(hasDigits(6)):
		return phoneForm, true
	case most(streetPattern.MatchString), says == contact && words.any(addressWords) && (distinct > 10 || most(hasDigits(1))):
		return addressForm, true
	case most(func(text string) bool { return strings.Contains(text, "://") }):
		return urlForm, unshared || byName
	case says == personal && (distinct > 2 || named > 0 || repeats < minLabelRows),
		(says == person || says == anyName) && (named >= 0.25 || distinct > 12 || repeats < minLabelRows) && !most(hasDigits(1)),
		!honest && named >= 0.4 && (distinct >= 5 || distinct >= 2 && named == 1 && most(fullNamePattern.MatchString)),
		honest && named >= 0.7 && distinct >= 5 && most(fullNamePattern.MatchString),
		!honest && distinct >= evidence && repeats <= 30 && share(some, fullNamePattern.MatchString) >= 0.9:
		return nameForm, true
	case most(isSentence), says == contact && textWords[words[len(words)-1]]:
		return textForm, unshared || !honest && distinct > 50 && repeats < 20
	case most(hasDigits(1)) || says == privateID || says == anyID:
		issued := distinct >= evidence && repeats < 8 && most(hasDigits(4)) || distinct > 2 && most(hexPattern.MatchString)
		return codeForm, mostlyRare || byName || !honest && issued || (says == person || says == anyName) && distinct > 12
	}
	return itemForm, mostlyRare
}
