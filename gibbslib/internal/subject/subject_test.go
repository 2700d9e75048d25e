package subject_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

// A row has more cells than any one test looks at.
type row map[string]any

func day(n int) string { return time.Date(1930, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

func round(v float64, decimals int) string { return fmt.Sprintf("%.*f", decimals, v) }

func word(n int) string { return string(tabletest.Spell("Aaaaaa", uint64(n)*7919+12345)) }

// visits makes up people with so many visits each, and so many lines for each visit, in a random order.
func visits(people, lines int, size func(r *rand.Rand) int) (rows []row) {
	r, order := tabletest.Random(), 50_000
	for k := range people {
		born, sex, income, level := day(r.IntN(25_000)), r.IntN(2), round(math.Exp(10.5+r.NormFloat64()/2), 0), 130+15*r.NormFloat64()
		lat, lon, height, weight := 50+r.NormFloat64(), 9+r.NormFloat64(), float64(160+r.IntN(30)), float64(60+r.IntN(30))
		doctor, today := r.IntN(people/12+1), 33_000
		for wave := range size(r) {
			order, today = order+1, today+10+r.IntN(80)
			for range lines {
				thing, date, quantity := r.IntN(60), r.IntN(300), 1+r.IntN(5)
				price := float64(thing*thing*7919%9973)/100 + 1
				rows = append(rows, row{
					"patient_id": 700_001 + 37*k, "k": k + 1, "email": word(k) + "@mail.org", "name": word(k) + " " + word(k+9999),
					"born": born, "sex": sex, "income": income, "lat": round(lat, 5), "lon": round(lon, 5),
					"height": height, "weight": weight, "bmi": round(1e4*weight/height/height, 3),
					"first_name": []string{"Anna", "John", "Maria", "Paul", "Sara", "Peter", "Eva", "Mark"}[sex+2*(k%4)],
					"doctor_id":  5000 + doctor, "fee": round(float64(doctor*doctor%97)*1.37, 2),
					"order_id": order, "o": order - 50_000, "seen": day(today), "wave": wave,
					"pressure": round(level+4*r.NormFloat64(), 0), "amount": round(math.Exp(3+r.NormFloat64()), 2),
					"product_id": 100 + thing, "title": word(thing), "price": round(price, 2), "grams": thing*thing*31%2999 + 50,
					"quantity": quantity, "total": round(price*float64(quantity), 2),
					"date": day(33_000 + date), "rate": round(1+float64(date*date*7919%9973)/1e4, 4),
					"dose": date, "response": round(math.Sqrt(float64(date)), 3), "band": date / 30,
					"area": round(math.Sqrt(height*weight)/60, 5), "wobble": round(math.Sin(float64(date)/9), 4), "depth": float64(date) / 2,
					"site": k / 70, "at_site": 1 + k%70, "grade": fmt.Sprintf("%c%d", 'A'+thing/5, thing%5), "interest": round(5+float64(thing)*0.37, 2),
					"id": k + 1, "case_id": 1 + k/4*4, "set": k / 4 * 7919 % 50,
				})
			}
		}
	}
	r.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
	return rows
}

func each(n int) func(*rand.Rand) int { return func(*rand.Rand) int { return n } }

func several(r *rand.Rand) int { return 1 + int(5*r.ExpFloat64()) }

// columnsOf takes the named cells. With "x=born", the column is called x.
func columnsOf(t *testing.T, rows []row, names string) (columns []table.Column) {
	for name := range strings.FieldsSeq(names) {
		name, cell, renamed := strings.Cut(name, "=")
		if !renamed {
			cell = name
		}
		cells := tabletest.Generate(len(rows), func(i int) string { return fmt.Sprint(rows[i][cell]) })
		columns = append(columns, *tabletest.Column(t, name, cells, table.Auto))
	}
	return columns
}

func found(t *testing.T, rows []row, names string) (by string, count int) {
	s := subject.Search(columnsOf(t, rows, names))
	if s == nil {
		return "", 0
	}
	return strings.Join(slices.Sorted(slices.Values(s.By)), " "), s.Count
}

func TestSubjectsAreFound(t *testing.T) {
	const people = 300
	usual, orders, eyes := visits(people, 1, several), visits(people, 2, several), visits(people, 1, each(2))
	few := visits(people, 1, func(r *rand.Rand) int { return 1 + r.IntN(7)/6 })
	slips := visits(people, 1, several)
	for i := 0; i < len(slips); i += 50 {
		slips[i]["income"], slips[i+1-min(i, 2)]["sex"] = 40_000+i, 1
	}
	gaps := visits(people, 1, each(6))
	for i := 0; i < len(gaps); i += 11 {
		gaps[i][[]string{"born", "income", "lat"}[i%3]] = ""
	}
	for _, c := range []struct {
		rows      []row
		names, by string
	}{
		{usual, "doctor_id patient_id born sex seen", "patient_id"},
		{usual, "x=k y=sex z=amount", "x"},
		{usual, "x=k pressure", "x"},
		{usual, "x=k wave amount", "x"},
		{usual, "email amount", "email"},
		{usual, "name born amount", "name"},
		{eyes, "x=k y=income amount", "x"},
		{few, "x=k y=born amount", "x"},
		{slips, "x=k sex income amount", "x"},
		{orders, "order_id customer_id=patient_id seen product_id price", "customer_id"},
		{orders, "x=o y=k z=born seen amount", "y"},
		{orders, "order_id born income seen amount", "born income"},
		{usual, "doctor_id born income amount", "born income"},
		{usual, "x=lat y=lon amount", "x y"},
		{usual, "x=born y=sex amount", "x y"},
		{usual, "x=income y=sex wave amount", "x y"},
		{few, "x=lat y=lon amount", "x y"},
		{gaps, "born income lat amount", "born income lat"},
		{usual, "x=at_site y=site sex wave amount", "x y"},
	} {
		if by, count := found(t, c.rows, c.names); by != c.by || count > people || count < people-5 {
			t.Errorf("%s: got %d subjects by %q, want %d by %q", c.names, count, by, people, c.by)
		}
	}
	if by, _ := found(t, orders, "order_id seen product_id price"); by != "order_id" {
		t.Errorf("orders without customers go by %q", by)
	}
}

func TestFewPeopleWithManyRowsAndSomeSlips(t *testing.T) {
	rows := visits(40, 1, each(100))
	if by, count := found(t, rows, "x=lat y=lon amount"); by != "x y" || count != 40 {
		t.Errorf("got %d subjects by %q", count, by)
	}
	rows = visits(200, 1, each(10))
	for i := 0; i < len(rows); i += 50 {
		rows[i]["income"] = 40_000 + i
	}
	if by, count := found(t, rows, "born income amount"); by != "born income" || count != 200 {
		t.Errorf("with slips, got %d subjects by %q", count, by)
	}
}

func TestPeopleWhoShareABirthDateStayApart(t *testing.T) {
	if by, count := found(t, visits(5000, 1, each(3)), "born income amount"); by != "born income" || count < 4995 {
		t.Errorf("got %d subjects by %q", count, by)
	}
}

func TestOneRowEachHasNoSubjects(t *testing.T) {
	rows := visits(3000, 1, each(1))
	for _, names := range []string{
		"born sex income lat lon pressure amount",
		"patient_id doctor_id fee pressure",
		"doctor_id fee sex pressure",
		"product_id price grams quantity total",
		"x=title y=price z=grams amount",
		"x=price y=grams quantity total",
		"grade interest amount",
		"first_name sex amount",
		"date rate amount",
		"height weight bmi area amount",
		"x=dose response band amount",
		"x=dose wobble amount",
		"x=depth wobble amount",
		"id case_id set amount",
	} {
		if by, count := found(t, rows, names); by != "" {
			t.Errorf("%s: got %d subjects by %q", names, count, by)
		}
	}
	if by, _ := found(t, slices.Concat(rows, rows[:2000]), "patient_id born income amount"); by != "" {
		t.Errorf("repeated records are subjects by %q", by)
	}
}

func TestSubjectsAreFoundInAWideTable(t *testing.T) {
	rows, r, names := visits(150, 1, several), tabletest.Random(), ""
	for j := range 100 {
		name := word(j)
		for _, row := range rows {
			row[name] = round(r.NormFloat64(), 2)
		}
		names += name + " "
	}
	if by, _ := found(t, rows, names+"x=lat y=lon"); by != "x y" {
		t.Errorf("got %q", by)
	}
}

func TestRowsWithoutAKeyGoByWhatIsFixed(t *testing.T) {
	rows := visits(100, 1, each(10))
	for _, row := range rows {
		if row["k"].(int) <= 20 {
			row["patient_id"] = ""
		}
	}
	if _, count := found(t, rows, "patient_id born income amount"); count != 100 {
		t.Errorf("got %d subjects, want 100", count)
	}
	if _, count := found(t, rows, "patient_id sex amount"); count != 80+200 {
		t.Errorf("with too little to go by, got %d subjects, want 280", count)
	}
}

func TestAChoiceWins(t *testing.T) {
	columns := columnsOf(t, visits(50, 1, each(3)), "patient_id order_id born wave nothing")
	for choice, want := range map[string]string{"wave": "3 subjects", "order_id": "[]", "nothing": "fewer than two values", "bron": `nearest is "born"`} {
		s, err := subject.Find(columns, subject.Choose(choice, false))
		if got := fmt.Sprint(subject.Notes(s), err); !strings.Contains(got, want) || want == "[]" && err != nil {
			t.Errorf("%s: got %s, want %s", choice, got, want)
		}
	}
	if s, err := subject.Find(columns, subject.Choose("", true)); s != nil || err != nil {
		t.Errorf("with none chosen, got %v and %v", s, err)
	}
}
