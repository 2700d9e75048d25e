package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// makers returns generators of cells, by what they are.
func makers() map[string]func(int) string {
	r := newRandom()
	pick := func(list string) string { all := cellsOf(list); return all[r.IntN(len(all))] }
	word := func(n int) string { return string(fillOnly("Aaaaaa", uint64(n)*7919+12345)) }
	skewed := func(median float64) float64 { return median * math.Exp(0.6*r.NormFloat64()) }
	return map[string]func(int) string{
		"amount":     func(int) string { return fmt.Sprintf("%.2f", skewed(9000)) },
		"weight":     func(int) string { return fmt.Sprintf("%.0f", skewed(180_000)) },
		"millions":   func(int) string { return fmt.Sprintf("%.0f", skewed(3e7)*skewed(1)) },
		"count":      func(int) string { return strconv.Itoa(20 + r.IntN(8000)) },
		"small":      func(int) string { return strconv.Itoa(1 + r.IntN(16)) },
		"epoch":      func(int) string { return strconv.Itoa(1_600_000_000 + r.IntN(1e8)) },
		"long":       func(int) string { return strconv.Itoa(1e17 + r.IntN(8e17)) },
		"years":      func(i int) string { return strconv.Itoa(1500 + i%600) },
		"grid":       func(i int) string { return strconv.Itoa(5 * i) },
		"row":        func(i int) string { return strconv.Itoa(i + 1) },
		"some rows":  func(i int) string { return strconv.Itoa((i*2 + r.IntN(2)) * 7 % 1200) },
		"six digits": func(int) string { return strconv.Itoa(100_000 + r.IntN(900_000)) },
		"visits":     func(i int) string { return strconv.Itoa(4000 + i/12*37) },
		"ten digits": func(i int) string { return strconv.Itoa(2_120_000_000 + i/3*7_654_321) },
		"card": func(int) string {
			for {
				if n := strconv.Itoa(4e15 + r.IntN(1e15)); isCardNumber(n) {
					return n
				}
			}
		},
		"19 digits": func(int) string { return strconv.Itoa(9e18 + r.IntN(2e17)) },
		"phone":     func(i int) string { return fmt.Sprintf("(%d) 555-%04d", 200+i/10, i/10*13) },
		"e164":      func(int) string { return fmt.Sprintf("+44%d", 7e9+r.IntN(1e9)) },
		"code":      func(int) string { return fmt.Sprintf("%04d-%s", r.IntN(1e4), fillOnly("AAAAA", r.Uint64())) },
		"tagged":    func(i int) string { return fmt.Sprintf("P%05d", i/4) },
		"padded":    func(i int) string { return fmt.Sprintf("%03d", i) },
		"email":     func(i int) string { return fmt.Sprintf("person%d@example.com", i/20) },
		"uuid":      func(i int) string { return fmt.Sprintf("%08x-1b2c-4d3e-8f4a-%012x", i/5*99991, i/5) },
		"ip":        func(i int) string { return fmt.Sprintf("10.0.%d.7", i/10) },
		"name":      func(int) string { return pick("Maria|John|Wei|Priya") + " " + pick("Smith|Okoro|Quist") },
		"given":     func(int) string { return pick("Maria|John|Anna|Priya|Tom|Xolani|Sven") },
		"odd name":  func(i int) string { return word(i/6) + " " + word(i/6+999) },
		"han name":  func(int) string { return pick("王|李|张|刘") + pick("伟|芳|秀英") },
		"street":    func(i int) string { return fmt.Sprintf("%d %s Road", i/8+1, word(i/8)) },
		"sentence":  func(i int) string { return "called about the late bill, see " + word(i) },
		"few notes": func(i int) string {
			return map[bool]string{true: "he has moved in with " + word(i), false: "ok"}[i%5 == 0]
		},
		"same notes":  func(i int) string { return "he has moved in with " + word(i%16) },
		"local phone": func(i int) string { return fmt.Sprintf("555-%04d", i%16*37) },
		"long visits": func(i int) string { return strconv.Itoa(3e17 + i%16*7_654_321_987) },
		"weeks":       func(i int) string { return fmt.Sprintf("%d-W%02d", 2020+i/200, 1+i%50) },
		"payments":    func(int) string { return pick("Credit Card|Debit Card|Gift Card|Bank Transfer") },
		"answers":     func(int) string { return "I would " + pick("always|often|never") + " buy this again" },
		"words":       func(i int) string { return word(i % 100) },
		"two words":   func(i int) string { return word(i%50) + " " + word(i%50+3) },
		"cities":      func(int) string { return pick("San Jose|Santa Maria|Charlotte|New York|Paris|Rome|Oslo") },
		"labels":      func(i int) string { return fmt.Sprintf("L%04d", i%40) },
		"zip":         func(i int) string { return strconv.Itoa(10001 + i%90*701) },
		"ranges":      func(int) string { return pick("10000-19999|20000-29999|30000-39999") },
		"yes or no":   func(int) string { return pick("Yes|No") },
		"flag":        func(int) string { return pick("0|1") },
		"species":     func(int) string { return pick("Iris-setosa|Iris-virginica|Iris-versicolor") },
	}
}

func fillOnly(pattern string, n uint64) []byte {
	text, _ := fill(nil, pattern, n)
	return text
}

func TestWhatIsNoIdentifier(t *testing.T) {
	for kind, tests := range map[Kind]string{
		Number: "x:amount|charges:amount|x:weight|x:millions|x:count|cnt:count|education_num:small|x:epoch|x:long|x:years|x:grid|" +
			"number_of_patients:count|patient_age:small|account_balance:six digits|revenue:ten digits|phone:flag|has_id:flag|day:row|num_orders:small|" +
			"num_claim:small|login_attempts:small|household:small|room_no:small|age of patient:small|YearsWithCurrManager:small|CompanySizeNumber:weight|no of patient:count|turnover:six digits",
		Category: "x:words|country:words|product_name:two words|x:cities|x:labels|zip:zip|store_id:small|x:ranges|PhoneService:yes or no|" +
			"x:answers|Name:species|customer:yes or no|email:yes or no|product_id:labels|x:weeks|paid_by:payments|name of city:two words|code:tagged",
	} {
		for _, test := range cellsOf(tests) {
			name, maker, _ := strings.Cut(test, ":")
			if c := mustColumn(t, name, generate(600, makers()[maker]), Options{}); c.Kind != kind {
				t.Errorf("%s is a %v, want a %v: %s", test, c.Kind, kind, c.Note)
			}
		}
	}
}

func TestIdentifiersAreReplaced(t *testing.T) {
	for test, shape := range map[string]string{
		"x:row": `[1-9]\d*`, "x:some rows": `\d+`, "x:six digits": `\d+`, "x:ten digits": `\d{10}`, "x:card": `\d{16}`,
		"patient_no:visits": `\d+`, "Patientennummer:visits": `\d+`, "subject:visits": `\d+`, "id_cliente:visits": `\d+`, "userId:small": `\d+`,
		"id:19 digits": `[1-9]\d{18}`, "tweet_id:long": `[1-9]\d{17}`,
		"x:phone": `\(\d{3}\) \d{3}-\d{4}`, "x:e164": `\+\d{12}`, "x:code": `\d{4}-[A-Z]{5}`, "x:tagged": `P\d{5}`, "x:padded": `\d+`,
		"x:email": `person\d+@example\.com`, "x:uuid": uuidPattern.String(), "x:ip": `240(\.1\d\d){3}`,
		"x:name": `Person \d+`, "x:given": `Person \d+`, "x:odd name": `Person \d+`, "x:han name": `Person \d+`,
		"Nachname:words": `Person \d+`, "first:words": `Person \d+`, "doctor:words": `Person \d+`, "фамилия:words": `Person \d+`,
		"x:street": `\d+ Example Street`, "x:sentence": `Text \d+`, "x:few notes": `Text \d+`,
		"file_no:visits": `\d+`, "visit_id:visits": `\d+`, "file_no:labels": `L\d{4}`, "x:long visits": `\d{18}`, "x:local phone": `\d{3}-\d{4}`,
		"x:same notes": `Text \d+`, "name of patient:words": `Person \d+`, "ID of patient:visits": `\d+`, "complaint:words": `Text \d+`, "next_of_kin:two words": `Person \d+`, "created_by:words": `Person \d+`,
	} {
		t.Run(test, func(t *testing.T) {
			name, maker, _ := strings.Cut(test, ":")
			cells := generate(600, makers()[maker])
			c := mustColumn(t, name, cells, Options{})
			if c.Kind != Identifier || c.Note == "" {
				t.Fatalf("got a %v with the note %q", c.Kind, c.Note)
			}
			originals, kept := tally{}, fmt.Sprintf("%#v", c)
			for _, cell := range cells {
				if originals[cell]++; len(cell) > 5 && strings.Contains(kept, cell) {
					t.Fatalf("the column keeps %q", cell)
				}
			}
			pattern, seen := regexp.MustCompile("^(?:"+shape+")$"), tally{}
			const rows = 6000
			for i, standIn := range ToFrame([]Column{*c}, Block{Values: make([]float64, rows), Rows: rows, Seed: 3}).Col(name).Records() {
				if seen[standIn]++; originals[standIn] > 0 || i < 600 && !pattern.MatchString(standIn) {
					t.Fatalf("stand-in %d is %q", i, standIn)
				}
			}
			want := len(originals) * rows / len(cells)
			if len(seen) < want-2 || len(seen) > want+2 || want == rows && len(seen) != rows {
				t.Errorf("%d distinct stand-ins, want %d", len(seen), want)
			}
		})
	}
}

func TestShardsJoin(t *testing.T) {
	columns := mustColumns(t, Options{}, textSeries("patient_id", generate(600, makers()["tagged"])))
	rows := func(first, n int) string {
		return string(AppendRows(nil, columns, Format{}, Block{Values: make([]float64, n), Rows: n, First: int64(first), Seed: 7}))
	}
	if rows(0, 100) != rows(0, 33)+rows(33, 67) {
		t.Error("two shards differ from one run")
	}
}

func TestKindsCanBeOverridden(t *testing.T) {
	for maker, kind := range map[string]Kind{"row": Number, "padded": Number, "small": Category, "name": Category, "amount": Identifier, "cities": Identifier} {
		if c := mustColumn(t, "x", generate(600, makers()[maker]), Options{Kinds: map[string]Kind{"x": kind}}); c.Kind != kind {
			t.Errorf("%s is a %v, want a %v", maker, c.Kind, kind)
		}
	}
}
