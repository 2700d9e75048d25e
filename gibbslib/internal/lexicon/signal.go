package lexicon

import "slices"

// Signal is what a column's name says about it.
type Signal int

// The signals, each with names that give it.
const (
	Silent    Signal = iota
	Measure          // price, patient_count
	Thing            // country, product_name
	Code             // zip, store_id
	Numbered         // room_number
	Person           // doctor, created_by
	AnyName          // name
	AnyID            // visit_id
	Personal         // surname
	PrivateID        // id, patient_no, ssn
	Contact          // phone, address, notes: private, unless a yes or no
)

// SignalOf reads a column's name.
func SignalOf(name string) Signal {
	w := Split(name)
	if len(w) == 0 {
		return Silent
	}
	if of := slices.Index(w, "of"); of > 0 && w[len(w)-1] != "kin" {
		if numberWords[w[of-1]] && !w[:of].Any(PhoneWords) {
			return Measure
		}
		w = slices.Concat(w[of+1:], w[:of]) // "name of patient" is "patient name"
	}
	last := w[len(w)-1]
	// The word that "id" or "number" is about: before it in English, after it in many languages.
	about := ""
	marker := slices.IndexFunc(w, func(word string) bool { return idWords[word] || numberWords[word] || word == "code" })
	if marker > 0 {
		about = w[marker-1]
	} else if marker == 0 && len(w) > 1 && !slices.Contains([]string{"num", "number", "no"}, w[0]) {
		about = last
	}
	switch {
	case w.Any(countWords) || measureWords[last] && !w.Any(idWords):
		return Measure
	case w.Any(privateWords) || last == "login" || last == "password" || PersonWords[about] || RecordWords[about] && w[marker] != "code":
		return PrivateID
	case len(w) == 1 && idWords[last] && last != "key" || w[0] == "unnamed":
		return PrivateID
	case w.Any(personalWords) || w.Any(nameWords) && (w.Any(PersonWords) || w.Any(NameParts)):
		return Personal
	case w.Any(postalWords) || marker >= 0 && w.Any(ThingWords) && !numberWords[w[marker]] || last == "code":
		return Code
	case w.Any(idWords):
		return AnyID
	case ThingWords[last] || w.Any(nameWords) && w.Any(ThingWords):
		return Thing
	case w.Any(PhoneWords) || w.Any(AddressWords) || TextWords[last]:
		return Contact
	case w.Any(nameWords) || len(w) == 1 && (last == "first" || last == "last"):
		return AnyName
	case numberWords[last] && !measureWords[about]:
		return Numbered
	case measureWords[w[0]] && w.Any(linkWords): // "years with manager"
		return Measure
	case PersonWords[last] || last == "by" && len(w) > 1:
		return Person
	case w.Any(measureWords):
		return Measure
	}
	return Silent
}

// NamesCode reports whether a column of this name may well mix numbers and words.
func NamesCode(name string) bool {
	s := SignalOf(name)
	return s != Silent && s != Measure
}
