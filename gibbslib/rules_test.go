package gibbslib_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

const ordersHeader = "plan,age,price,qty,total,town"

// order has a total that no single formula gives.
func order(r *rand.Rand) string {
	plan, price, qty := []string{"basic", "basic", "plus", "max"}[r.IntN(4)], 500+r.IntN(9000), 1+r.IntN(8)
	total := price*qty + 499
	if plan == "max" {
		total = price*qty - 50*qty*qty
	}
	return fmt.Sprintf("%s,%d,%.2f,%d,%.2f,%s", plan, 16+r.IntN(60), float64(price)/100, qty, float64(total)/100, []string{"Oslo", "Rome"}[r.IntN(2)])
}

func fitWith(t *testing.T, text string, opts gibbslib.FitOptions) (*gibbslib.Model, error) {
	df, format := frameOf(text)
	opts.Format = format
	return gibbslib.Fit(t.Context(), df, opts)
}

func hasNote(notes []string, part string) bool {
	return slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, part) })
}

func TestEveryRowKeepsTheDeclaredRules(t *testing.T) {
	real := madeUp(ordersHeader, 800, order)
	for rule, keeps := range map[string]func(r []string) bool{
		"qty <= age / 8 || plan == 'max'": func(r []string) bool { return numberOf(r[3]) <= numberOf(r[1])/8 || r[0] == "max" },
		"age % 5 == 0":                    func(r []string) bool { return int(numberOf(r[1]))%5 == 0 },
		"age > 72 && plan == 'basic'":     func(r []string) bool { return numberOf(r[1]) > 72 && r[0] == "basic" },
		"plan != 'max' || total == qty * (price - qty / 2)": func(r []string) bool {
			return r[0] != "max" || math.Abs(numberOf(r[4])-numberOf(r[3])*(numberOf(r[2])-numberOf(r[3])/2)) < 1e-6
		},
	} {
		model := ok(fitWith(t, real, gibbslib.FitOptions{Rules: []string{rule}}))
		broken := math.Round(800 * (1 - shareOf(cellsOf(real), keeps)))
		if !hasNote(model.Notes(), fmt.Sprintf("%s (broken by %v of 800 real rows)", rule, broken)) || model.Rows() != 800 {
			t.Errorf("%s: %v rows break it, and the notes are %q", rule, broken, model.Notes())
		}
		for _, opts := range []gibbslib.SampleOptions{{}, {Sweeps: 2}, {Given: []string{"qty>=6"}}} {
			rows := cellsOf(csvOf(t, model, 500, opts))
			if kept := shareOf(rows, keeps); kept != 1 {
				t.Errorf("%s, with %+v: %.3f of the rows keep it", rule, opts, kept)
			}
			if shareOf(rows, func(row []string) bool { return strings.Contains(real, "\n"+strings.Join(row, ",")+"\n") }) > 0 {
				t.Errorf("%s, with %+v: a real row came out", rule, opts)
			}
		}
	}
}

// In those rows y is no second measurement, so a match with a real row shows no more than its x.
func TestACellThatARuleGivesInSomeRowsDoesNotMakeThemRecords(t *testing.T) {
	for rule, y := range map[string]func(x int) int{
		"":                                    func(x int) int { return x * x / 7 },
		"g != 'a' || y == floor(x^3/7) + x%5": func(x int) int { return x*x*x/7 + x%5 },
	} {
		real := madeUp("x,g,y", 400, func(r *rand.Rand) string {
			x, g := 1+r.IntN(70), r.IntN(3)
			return fmt.Sprintf("%d,%c,%d", x, 'a'+g, unless(g == 0, y(x), 3*x+1))
		})
		var opts gibbslib.FitOptions
		if rule != "" {
			opts.Rules = []string{rule}
		}
		model, err := fitWith(t, real, opts)
		if err != nil {
			t.Error(err)
			continue
		}
		if hasNote(model.Notes(), "only roughly") {
			t.Errorf("%q: the notes are %q", rule, model.Notes())
		}
	}
}

func TestSharesAreThoseOfTheRowsThatKeepARule(t *testing.T) {
	const rows, many = 2000, 8000
	real, isMax := madeUp(ordersHeader, rows, order), func(r []string) bool { return r[0] == "max" }
	for rule, stays := range map[string]func(r []string) bool{
		"plan != 'max' || age >= 60":              func(r []string) bool { return !isMax(r) || numberOf(r[1]) >= 60 },
		"plan != 'max' || total == price * qty/3": func([]string) bool { return true }, // no real row keeps it, and each is worked out
	} {
		want := shareOf(slices.DeleteFunc(cellsOf(real), func(r []string) bool { return !stays(r) }), isMax)
		got := shareOf(cellsOf(csvOf(t, ok(fitWith(t, real, gibbslib.FitOptions{Rules: []string{rule}})), many, gibbslib.SampleOptions{})), isMax)
		if math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/many) {
			t.Errorf("%s: %.3f of the plans are max, want %.3f", rule, got, want)
		}
	}
}

func TestFaultyRulesAndConditionsFailBeforeTheForests(t *testing.T) {
	real := madeUp(ordersHeader, 300, order)
	for _, c := range []struct {
		rules, given []string
		want         string
	}{
		{[]string{"prize > 0"}, nil, `the nearest is "price"`},
		{[]string{"town != 'Olso'"}, nil, `no label "Olso"`},
		{[]string{"qty > 0", "age > 200"}, nil, `no real row keeps the rule "age > 200"`},
		{[]string{"age > 50", "age < 40"}, nil, `the rules "age > 50" and "age < 40"`},
		{nil, []string{"prize>3"}, `the nearest is "price"`},
		{nil, []string{"age>200"}, `"age>200"`},
		{[]string{"age >= 30"}, []string{"age<25"}, `meets "age<25" and keeps the rule "age >= 30"`},
		{[]string{"age >= 30 || qty < 5"}, []string{"age<25", "qty=7"}, `the rule "age >= 30 || qty < 5"`},
	} {
		began := func(int, int) { t.Errorf("%q given %q: forests were grown", c.rules, c.given) }
		if _, err := fitWith(t, real, gibbslib.FitOptions{Rules: c.rules, Given: c.given, Progress: began}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q given %q: got %v, want an error with %s", c.rules, c.given, err, c.want)
		}
	}
	if _, err := fitWith(t, madeUp(shopHeader, 300, shop), gibbslib.FitOptions{Given: []string{"plan=max", "fee=5"}}); err == nil {
		t.Error("conditions that contradict a rule of the table's own passed")
	}
	if _, err := fitWith(t, real, gibbslib.FitOptions{Method: gibbslib.Article, Rules: []string{"age > 20"}}); err == nil {
		t.Error("the article's method took a rule that it would not keep")
	}
}

func TestModelSavesARuleThatNamesARareLabel(t *testing.T) {
	real := madeUp(ordersHeader, 300, order) + "basic,17,10.00,1,14.99,Bath\n"
	model := ok(fitWith(t, real, gibbslib.FitOptions{Rules: []string{"age >= 30 || town == 'Bath'"}}))
	young := shareOf(cellsOf(real), func(r []string) bool { return numberOf(r[1]) < 30 })
	if !hasNote(model.Notes(), fmt.Sprintf("broken by %v of", math.Round(301*young)-1)) {
		t.Errorf("the notes are %q", model.Notes())
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		t.Fatal(err)
	}
	tampered := sealed(bytes.Replace(bodyOf(file.Bytes()), []byte("age >= 30"), []byte("age>now()"), 1))
	if _, err := gibbslib.Load(bytes.NewReader(tampered)); err == nil {
		t.Error("a model with a faulty rule loaded")
	}
	loaded := ok(gibbslib.Load(&file))
	if csvOf(t, loaded, 500, gibbslib.SampleOptions{}) != csvOf(t, model, 500, gibbslib.SampleOptions{}) || !slices.Equal(loaded.Notes(), model.Notes()) {
		t.Error("the loaded model differs")
	}
}

func TestNotesSayWhenFewRowsMeetAConditionButNotOtherwise(t *testing.T) {
	i := 0
	model := modelOf(t, madeUp("group,x", 200, func(r *rand.Rand) string {
		i++
		return fmt.Sprintf("%s,%.3f", []string{"few", "enough", "enough"}[min(i/30, 2)], r.Float64())
	}))
	if notes := ok(model.NotesGiven([]string{"group=few"})); !hasNote(notes, "only 29 of 200") {
		t.Errorf("the notes are %q", notes)
	}
	if notes := ok(model.NotesGiven([]string{"group=enough"})); notes != nil {
		t.Errorf("the notes are %q", notes)
	}
}

func TestEvaluationCountsTheRowsThatBreakARule(t *testing.T) {
	train, format := frameOf(madeUp(ordersHeader, 200, order))
	holdout, _ := frameOf(madeUp(ordersHeader, 201, order))
	synthetic, _ := frameOf(madeUp(ordersHeader, 202, order))
	young := func(ages []float64) int {
		return len(slices.DeleteFunc(ages, func(age float64) bool { return age >= 30 }))
	}
	want := gibbslib.BrokenRule{Rule: "age >= 30", Train: young(train.Col("age").Float()), Holdout: young(holdout.Col("age").Float()), Synthetic: young(synthetic.Col("age").Float())}
	e := ok(gibbslib.Evaluate(t.Context(), train, holdout, synthetic, gibbslib.EvaluateOptions{Format: format, Rules: []string{want.Rule}}))
	if !slices.Equal(e.Rules, []gibbslib.BrokenRule{want}) || e.Verdict.Rating == gibbslib.Pass {
		t.Errorf("got %+v and %s, want %+v", e.Rules, e.Verdict.Rating, want)
	}
}

// Nearly every row that the rule allows is a real one, and the guard must not take them for records.
func TestAColumnThatARuleGivesIsNoMeasurement(t *testing.T) {
	real := madeUp("x,group,y", 1000, func(r *rand.Rand) string {
		x := 1 + r.IntN(60)
		if r.IntN(3) == 0 {
			return fmt.Sprintf("%d,a,%d", x, x*x/7)
		}
		return fmt.Sprintf("%d,b,%d", x, 3*x+1)
	})
	if _, err := fitWith(t, real, gibbslib.FitOptions{Rules: []string{"y == (group == 'a' ? floor(x^2 / 7) : 3*x + 1)"}}); err != nil {
		t.Error(err)
	}
}
