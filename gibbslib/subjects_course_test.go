package gibbslib_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
)

func TestABalanceRunsOnFromItsOpening(t *testing.T) {
	text := panelOf("opening,amount,balance", 300, func(r *rand.Rand, _ int) (lines []string) {
		opening := r.IntN(900_000)
		for balance, rows := opening, 5+r.IntN(35); rows > 0; rows-- {
			amount := r.IntN(10_000) - 5000
			balance += amount
			lines = append(lines, fmt.Sprintf("%d,%d,%d", opening, amount, balance))
		}
		return lines
	})
	for _, rows := range newHistories(t, modelOf(t, text), 4000) {
		balance := numberOf(rows[0][1])
		for _, row := range rows {
			if balance += numberOf(row[2]); balance != numberOf(row[3]) {
				t.Fatalf("the account %v does not add up", rows)
			}
		}
	}
}

// Each row follows from the one before, and no rule gives the first balance that leads to a last of nothing.
func TestRulesThatNoWholeSubjectKeepsAreGivenUp(t *testing.T) {
	text := panelOf("lowest,rise,payment,balance", 200, func(r *rand.Rand, _ int) (lines []string) {
		rise, payments, balance := r.IntN(5000), []int{1000 + r.IntN(90_000)}, 0
		for k := range 2 + r.IntN(8) {
			payments = append(payments, payments[k]+(k+1)*rise)
		}
		for _, payment := range slices.Backward(payments) {
			lines, balance = slices.Insert(lines, 0, fmt.Sprintf("%d,%d,%d,%d", payments[0], rise, payment, balance)), balance+payment
		}
		return lines
	})
	model := modelOf(t, text)
	if csvOf(t, ok(gibbslib.Load(bytes.NewReader(savedModel(t, model)))), 300, gibbslib.SampleOptions{}) != csvOf(t, model, 300, gibbslib.SampleOptions{}) {
		t.Error("the loaded model differs")
	}
	made := newHistories(t, model, 2600)
	wantNear(t, "the number of loans", float64(len(made)), 200*2600/float64(len(cellsOf(text))), 0.05)
}

func TestAllSubjectsGoThroughTheSeasons(t *testing.T) {
	text := panelOf("month,kwh", 150, func(r *rand.Rand, _ int) (lines []string) {
		level := math.Exp(5.5 + 0.4*r.NormFloat64())
		for k := range 36 {
			kwh := level * (1 + math.Cos(float64(k)*math.Pi/6)/2) * math.Exp(0.05*r.NormFloat64())
			lines = append(lines, fmt.Sprintf("%d-%02d-01,%.0f", 2020+k/12, 1+k%12, kwh))
		}
		return lines
	})
	made := slices.Concat(newHistories(t, modelOf(t, text), 10800)...)
	meanIn := func(month string) float64 {
		return stat.Mean(numbersIn(slices.DeleteFunc(slices.Clone(made), func(row []string) bool { return row[1] != month }), 2), nil)
	}
	wantNear(t, "January over July, in the third year", meanIn("2022-01-01")/meanIn("2022-07-01"), 3, 0.15)
}

func TestSittingsKeepTheirHours(t *testing.T) {
	text := panelOf("at,page", 300, func(r *rand.Rand, _ int) (lines []string) {
		for day, sittings := 0, 1+r.IntN(6); sittings > 0; sittings-- {
			day += 1 + r.IntN(20)
			at := time.Date(2021, 1, day, 19, 0, int(7000*r.NormFloat64()), 0, time.UTC)
			for range 1 + r.IntN(8) {
				at = at.Add(time.Duration(3+r.IntN(120)) * time.Second)
				lines = append(lines, fmt.Sprintf("%s,page %c", at.Format(time.DateTime), 'a'+r.IntN(4)))
			}
		}
		return lines
	})
	inEvening := func(row []string) bool { return row[1][11:] >= "16" && row[1][11:] < "22" }
	made := slices.Concat(newHistories(t, modelOf(t, text), 9000)...)
	wantNear(t, "the evening's share", shareOf(made, inEvening), shareOf(cellsOf(text), inEvening), 0.07)
	soonAfter := func(rows [][]string) (share float64) {
		for n, row := range rows[1:] {
			if step := ok(time.Parse(time.DateTime, row[1])).Sub(ok(time.Parse(time.DateTime, rows[n][1]))); step > 0 && step < 3*time.Minute {
				share++
			}
		}
		return share / float64(len(rows))
	}
	wantNear(t, "the share that goes on with a sitting", soonAfter(made), soonAfter(cellsOf(text)), 0.05)
}

func TestBusySubjectsFillTheYearEvenly(t *testing.T) {
	text := panelOf("day,amount", 400, func(r *rand.Rand, subject int) (lines []string) {
		if subject == 9 {
			lines = append(lines, dayAfter(3700)+",5") // a mistyped year
		}
		for range 2 + int(1500*math.Pow(float64(1+subject), -1.1)) {
			lines = append(lines, fmt.Sprintf("%s,%d", dayAfter(r.IntN(360)), 1+r.IntN(90)))
		}
		return lines
	})
	atTheEnd := func(row []string) bool { return row[1] >= dayAfter(355) }
	if share := shareOf(slices.Concat(newHistories(t, modelOf(t, text), 30000)...), atTheEnd); share > 1.6*5/360 {
		t.Errorf("the last five days have %.3f of the rows", share)
	}
}

func TestSubjectsComeBackToAValueOfTheirOwn(t *testing.T) {
	text := panelOf("latitude,fare", 150, func(r *rand.Rand, _ int) (lines []string) {
		home := 52 + r.Float64()
		for range 30 {
			lines = append(lines, fmt.Sprintf("%.5f,%d", []float64{home, 52 + r.Float64()}[r.IntN(2)], 300+r.IntN(2000)))
		}
		return lines
	})
	var atHome []float64
	model := modelOf(t, strings.Replace(text, "patient_id", "bike_id", 1)) // only the home shows that it is a person's
	for _, rows := range newHistories(t, model, 6000) {
		_, count := stat.Mode(numbersIn(rows, 1), nil)
		atHome = append(atHome, count/30)
	}
	wantNear(t, "the share of trips from home", stat.Mean(atHome, nil), 0.5, 0.35)
}

func TestAShuffledHouseholdKeepsItsOneHead(t *testing.T) {
	text := panelOf("role,hours", 400, func(r *rand.Rand, _ int) (lines []string) {
		for _, role := range slices.Concat([]string{"head", "spouse"}[:1+r.IntN(2)], slices.Repeat([]string{"child"}, r.IntN(4))) {
			lines = append(lines, fmt.Sprintf("%s,%d", role, r.IntN(60)))
		}
		return lines
	})
	for _, rows := range newHistories(t, modelOf(t, inAnyOrder(text)), 3000) {
		if heads := shareOf(rows, func(row []string) bool { return row[1] == "head" }) * float64(len(rows)); math.Round(heads) != 1 {
			t.Fatalf("the household is %v", rows)
		}
	}
}

func TestExactSumsHoldBesideRoundedOnes(t *testing.T) {
	text := panelOf("annual,base,bonus,gross,tax,net", 250, func(r *rand.Rand, _ int) (lines []string) {
		annual := 100 * (200 + r.IntN(800))
		for month := range 12 {
			base, bonus := int(math.Round(float64(annual)*100/12)), month/11*r.IntN(300000)
			tax := int(math.Round(float64(base+bonus) / 5))
			line := fmt.Sprint(annual)
			for _, cents := range []int{base, bonus, base + bonus, tax, base + bonus - tax} {
				line += fmt.Sprintf(",%d.%02d", cents/100, cents%100)
			}
			lines = append(lines, line)
		}
		return lines
	})
	for _, row := range slices.Concat(newHistories(t, modelOf(t, text), 3000)...) {
		if gross := numberOf(row[4]); math.Abs(numberOf(row[2])+numberOf(row[3])-gross)+math.Abs(numberOf(row[5])+numberOf(row[6])-gross) > 1e-6 {
			t.Fatalf("the pay slip %v does not add up", row)
		}
	}
}

func TestOnePersonsTimesAndGappyAddressStayTheirOwn(t *testing.T) {
	text := panelOf("email,age", 300, func(r *rand.Rand, subject int) (lines []string) {
		age, rows := 30+20*r.Float64(), 1+r.IntN(8)
		if subject == 0 {
			age, rows = 95, 8
		}
		for range rows {
			age += 0.1 + r.Float64()
			lines = append(lines, withGaps(r, 0.1, fmt.Sprintf("p%d@private.example", subject))+fmt.Sprintf(",%.2f", age))
		}
		return lines
	})
	for _, rows := range newHistories(t, modelOf(t, text), 20000) {
		var addresses []string
		for _, row := range rows {
			if addresses = append(addresses, strings.Fields(row[1])...); numberOf(row[2]) > 75 {
				t.Fatalf("%v has the oldest person's age", row)
			}
		}
		if len(slices.Compact(addresses)) > 1 {
			t.Fatalf("one person has the addresses %v", addresses)
		}
	}
}

func TestEvaluateSeesRealPeopleThroughGapsAndSlips(t *testing.T) {
	r := rand.New(rand.NewPCG(panelSeed, 1))
	all := histories(t, panelOf(followUpHeader, 600, followUp))
	fileOfPeople := func(people [][][]string, change func(row []string)) string {
		rows := slices.Concat(people...)
		for i := range rows {
			rows[i] = slices.Clone(rows[i])
			change(rows[i])
		}
		return fileOf("patient_id,"+followUpHeader, rows)
	}
	spoil := func(row []string) {
		for _, j := range []int{1, 3, 4} {
			row[j] = []string{row[j], "", all[r.IntN(600)][0][j]}[max(r.IntN(100)-97, 0)]
		}
	}
	train, format := frameOf(fileOfPeople(all[:300], spoil))
	holdout, _ := frameOf(fileOfPeople(all[300:], spoil))
	copied, _ := frameOf(fileOfPeople(all[:300], func(row []string) {
		row[0], row[5], row[6] = "9"+row[0], dayAfter(r.IntN(600)), fmt.Sprint(100+r.IntN(60))
	}))
	e := ok(gibbslib.Evaluate(t.Context(), train, holdout, copied, gibbslib.EvaluateOptions{Format: format}))
	wantFinding(t, "real people", e, gibbslib.Fail, "have a training subject's values")
}
