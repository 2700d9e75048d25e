package table

import "slices"

// signal is what a column's name says about it.
type signal int

const (
	silent    signal = iota
	measure          // price, patient_count
	thing            // country, product_name
	code             // zip, store_id
	numbered         // room_number
	person           // doctor, created_by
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
	if of := slices.Index(w, "of"); of > 0 && w[len(w)-1] != "kin" {
		if numberWords[w[of-1]] && !w[:of].any(phoneWords) {
			return measure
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
	case w.any(countWords) || measureWords[last] && !w.any(idWords):
		return measure
	case w.any(privateWords) || last == "login" || last == "password" || personWords[about] || recordWords[about] && w[marker] != "code":
		return privateID
	case len(w) == 1 && idWords[last] && last != "key" || w[0] == "unnamed":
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
	case w.any(nameWords) || len(w) == 1 && (last == "first" || last == "last"):
		return anyName
	case numberWords[last] && !measureWords[about]:
		return numbered
	case measureWords[w[0]] && w.any(linkWords): // "years with manager"
		return measure
	case personWords[last] || last == "by" && len(w) > 1:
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
