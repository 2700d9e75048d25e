// Package lexicon knows words: those that name columns, and those that name
// people and places. It never sees a column's values as a whole.
package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Set returns the words of a list that spaces set apart.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Words are the parts of a name or a label, as Split gives them.
type Words []string

// Any reports whether one of the words is in the set.
func (w Words) Any(set map[string]bool) bool {
	return slices.ContainsFunc(w, func(word string) bool { return set[word] })
}

// Split cuts customerID, customer_id and customerid alike into lower-case
// words without accents.
func Split(text string) (w Words) {
	var spaced strings.Builder
	previous := ' '
	for _, r := range norm.NFD.String(strings.ReplaceAll(text[:min(len(text), 200)], "#", " no ")) {
		if unicode.Is(unicode.Mn, r) {
			continue
		}
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	for word := range strings.FieldsSeq(norm.NFC.String(spaced.String())) {
		w = append(w, unglue(word)...)
	}
	return w
}

func unglue(word string) []string {
	for _, ending := range []string{"id", "key", "no", "nr", "num", "number", "nummer", "code", "name", "番号", "编号", "번호"} {
		if stem, ok := strings.CutSuffix(word, ending); ok {
			// German joins words with -en, -n or -s.
			for _, s := range []string{stem, strings.TrimSuffix(stem, "en"), strings.TrimSuffix(stem, "n"), strings.TrimSuffix(stem, "s")} {
				if PersonWords[s] || RecordWords[s] || ThingWords[s] || PhoneWords[s] || NameParts[s] && ending == "name" {
					return []string{s, ending}
				}
			}
		}
	}
	return []string{word}
}

// Words in the names of columns, in English and some other widely used languages.
var (
	idWords     = Set("id pid uid uuid guid identifier identifiant identificador kennung key pk rowid rownames")
	numberWords = Set("no nr num nbr number nummer numero numer ref reference номер 番号 编号 번호")
	countWords  = Set("per count cnt anzahl has is")
	linkWords   = Set("with as at for in to from since")
	nameWords   = Set("name nom nombre nome naam navn namn nimi nev isim nama 名前")
	NameParts   = Set("first last full middle given family maiden nick sur fore screen display completo complet")

	personalWords = Set(`surname fname lname vorname nachname familienname prenom apellido apellidos cognome sobrenome
		voornaam achternaam fornavn efternavn fornamn efternamn imie nazwisko jmeno prijmeni soyad имя фамилия фио отчество
		姓名 氏名 이름 성명 الاسم שם`)
	privateWords = Set(`ssn mrn nhs nino iban passport imei imsi msisdn vin cpf dni nif nie curp pesel bsn aadhaar npi
		personnummer cpr 身份证 身份证号 снилс инн паспорт`)
	PersonWords = Set(`patient case customer cust client user member employee student pupil person subject
		participant respondent account acct holder cardholder owner author doctor physician nurse provider teacher driver
		passenger guest buyer seller manager agent salesperson applicant candidate donor voter player visitor subscriber
		sender recipient borrower tenant host reviewer assignee mother father spouse contact
		subj guardian kin caregiver carer clinician therapist surgeon pharmacist resident beneficiary payee cashier
		kunde mitarbeiter benutzer konto arzt cliente paciente usuario empleado cuenta paziente utente conto compte
		utilisateur klant kund pacjent klient клиент пациент 患者 客户 顧客 用户 会員 고객 환자`)
	RecordWords = Set(`record row order invoice transaction txn ticket booking reservation session policy claim
		pat pt emp staff rep household card chart
		encounter admission loan application serial device badge licence license security insurance tax national medical
		tracking receipt contract rechnung auftrag bestell versicherung pedido factura commande`)
	PhoneWords = Set(`phone telephone tel mobile cell cellphone fax whatsapp telefon telefono telefone telefoon handy
		movil celular portable телефон 电话 電話 手机 手机号 전화`)
	AddressWords = Set("address addr street adresse anschrift strasse straße direccion domicilio indirizzo endereco adres адрес 地址 住所 주소")
	TextWords    = Set(`note notes comment comments remark remarks description text message feedback review summary complaint narrative memo
		bemerkung kommentar commentaire comentario comentarios observaciones комментарии 备注 備考`)
	postalWords  = Set("zip zipcode postcode postal plz cep fips sku icd naics")
	CountryWords = Set("country countries nation nationality citizenship iso continent land pays pais paese")
	StateWords   = Set("state province")
	ThingWords   = Set(`country nation nationality continent state province region county district city town village place
		location area zone borough neighbourhood neighborhood station airport port origin destination product item article
		brand model make manufacturer company store shop branch department dept team school hospital site category cat
		class type kind group label level status segment species breed variety genre language currency color colour job
		occupation title role industry sector course drug diagnosis procedure test plan campaign channel source version
		land stadt ort produkt kategorie pays ville produit pais ciudad producto categoria citta город страна 城市 国家`)
	measureWords = Set(`amount amt price cost costs charge charges fee fare salary wage wages pay income revenue sales
		profit balance budget spend value worth cap assets debt gdp population pop total sum cumulative volume quantity qty
		size bytes weight wgt fnlwgt height length width depth distance mileage odometer duration age year years month week day
		days hour hours minute minutes second seconds ms time timestamp ts epoch date score rating rank rate ratio percent
		turnover premium payment deposit impressions points views clicks followers usd eur gbp preis betrag gehalt umsatz einwohner jahr prix montant salaire precio
		importe salario poblacion`)
)

// Words in the cells of columns.
var (
	CalendarWords = Set(`mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday
		jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august september october november december`)
	PlaceWords = Set("san santa santo sao saint st port fort lake mount new north south east west city county island islands university inc ltd")

	CommonNames = Set(`aaron abdul adam adrian ahmed ahmad aisha alan albert alberto alejandro alex alexander alexandra ali alice
		alicia amanda amelia amina amir amit amy ana andrea andreas andrew angela anil anita ann anna anne anthony antonio arjun
		arthur ashley ayse barbara ben benjamin bernd betty bill bob brandon brenda brian bruno camille carl carla carlos carmen
		carol caroline catherine charles chen chloe chris christian christina christine christopher claire clara claudia cynthia
		dan daniel daniela dave david deborah deepak dennis diana diego dieter dmitri donald donna dorothy edward elena elizabeth
		ella emeka emily emma eric erik erin ethan eva eve fatima felix fernando fiona francesca francesco francisco francois frank
		gabriel gary george giovanni giulia giuseppe grace greg gregory hannah hans harry hassan heather heidi helen helga henry
		hiroshi hugo ian ibrahim igor ines ingrid irina isabel isabella ivan jack jacob jacques james jane janet jason javier
		jean jeffrey jennifer jens jessica jim joao joe johan johann john jonas jonathan jorge jose joseph joshua juan judy julia
		julie jurgen justin karen karl katarzyna kate katherine kelly kenji kenneth kevin kimberly klaus kwame larry lars laura
		lauren lea lena leo liam linda lisa luca lucas lucia lucy luis lukas manuel marc marco margaret maria marie mario mark
		marta martin mary matteo matthew megan mehmet mei melissa mia michael michel michelle miguel mike mohamed mohammed monika
		muhammad mustafa nancy natalia nathan nicholas nicolas nicole nina noah olga oliver olivia omar oscar pablo pamela paolo
		patricia patrick paul paula pedro peter petra philip pierre piotr pooja priya rachel rafael rahul raj ravi rebecca ricardo
		richard robert roberto ronald rosa ruth ryan sabine sam samantha samuel sandra sanjay sara sarah scott sean sergei sharon
		simon sofia sophia sophie stefan stephanie stephen steve steven susan sven tatiana teresa thomas tim timothy tom tomasz
		tyler ursula uwe victor vladimir walter wei wendy william wolfgang yuki yusuf zoe
		adams allen andersen anderson baker becker bernard bianchi campbell carter clark cohen collins costa davies davis diaz
		dubois edwards evans fernandez ferrari fischer flores garcia gomez gonzalez gupta harris hernandez hoffmann huang ivanov
		jackson jansen jensen johansson johnson jones kaya khan kim kowalski kumar lee lewis li liu lopez martinez meyer miller
		mitchell moore moreau morris mueller muller murphy nelson nguyen nielsen novak nowak okafor oliveira parker patel pereira
		perez phillips ramirez roberts robinson rodriguez rossi russo sanchez santos sato schmidt schneider schulz sharma silva
		singh smith stewart suzuki takahashi tanaka taylor thompson torres tran turner wagner walker wang watanabe weber williams
		wilson wright wu yamamoto yang yilmaz zhang zhao
		александр алексеи анна андреи дмитрии екатерина елена иван ирина мария михаил наталья ольга сергеи татьяна иванов иванова`)
)

// EastAsianSurnames has the first characters of common Chinese, Japanese and Korean family names.
const EastAsianSurnames = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马朱胡郭何林罗高郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡佐鈴渡伊加吉松井木김이박최정강조윤장임한오서신권"
