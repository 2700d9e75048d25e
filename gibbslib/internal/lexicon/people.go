package lexicon

// A Referent is who or what a column's values stand for, going by its name.
type Referent int

// The referents, each with names that give it.
const (
	Unknown   Referent = iota
	Client             // patient_id, customer, ssn: whom a table is about
	Provider           // doctor_id, cashier, created_by: who serves many of those
	Catalogue          // product_id, city, clinic
	Innate             // sex, born
	Trait              // age, income
	Time               // year, visit_date
)

var (
	providerWords = Set(`doctor physician nurse provider teacher manager agent salesperson seller host assignee contact
		clinician therapist surgeon pharmacist cashier driver arzt`)
	placeWords  = Set("clinic centre center ward practice facility office warehouse supplier vendor merchant")
	innateWords = Set("sex gender geschlecht sexe sexo female male birth born dob birthday birthdate geburtsdatum geboren naissance nacimiento")
	traitWords  = Set("age alter edad income salary race ethnicity")
	timeWords   = Set(`year yr quarter month week wk day date wave period visit round cycle hour hr minute time timestamp
		years months weeks days hours jahr datum zeit fecha`)
)

// ReferentOf reads a column's name.
func ReferentOf(name string) Referent {
	w, signal := Split(name), SignalOf(name)
	names := signal == PrivateID || signal == Person || signal == Personal || signal == AnyID
	switch {
	case signal == Thing || signal == Code || w.Any(placeWords):
		return Catalogue
	case w.Any(providerWords) || signal == Person && w[len(w)-1] == "by":
		return Provider
	case !names && w.Any(innateWords):
		return Innate
	case !names && len(w) <= 2 && w.Any(traitWords):
		return Trait
	case names && (w.Any(PersonWords) || w.Any(privateWords) || w.Any(patientWords)):
		return Client
	case !names && w.Any(timeWords):
		return Time
	}
	return Unknown
}

// patientWords are short for a person, beside "id" or "no".
var patientWords = Set("pat pt emp staff pid uid")
