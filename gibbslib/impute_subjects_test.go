package gibbslib_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
)

const (
	checkupHeader = "patient_id,income,sex,seen,pressure,dose,height,savings,ward"
	checkupSeed   = 0
)

// The columns of a table of checkups.
const (
	atPatient = iota
	atIncome
	atSex
	atSeen
	atPressure // a level of one's own, and noise of 4
	atDose     // changes at one visit in ten
	atHeight   // taken at the first visit only
	atSavings  // a walk in steps of 10, from a start in the millions
	atWard     // one of 60, and changes at one visit in ten
)

// checkups returns the true rows of some patients, and the same with gaps.
func checkups(first, patients int, chance float64) (truth, holed [][]string) {
	r := rand.New(rand.NewPCG(uint64(first), checkupSeed))
	for p := first; p < first+patients; p++ {
		income, sex, level, savings := 20_000+r.IntN(900_000), "fm"[r.IntN(2)], 130+15*r.NormFloat64(), 1e6*(1+9*r.Float64())
		day, height, dose := time.Date(2015, 1, 1+r.IntN(2000), 0, 0, 0, 0, time.UTC), strconv.Itoa(150+r.IntN(50)), r.IntN(5000)
		ward := r.IntN(60)
		for range 2 + r.IntN(8) {
			line := fmt.Sprintf("%d,%c,%s,%.0f,%d,%s,%.2f,%c%c", income, sex, day.Format(time.DateOnly), level+4*r.NormFloat64(), dose, height, savings, 'a'+ward/8, 'p'+ward%8)
			id := fmt.Sprintf("P%05d,", p)
			truth, holed = append(truth, strings.Split(id+line, ",")), append(holed, strings.Split(id+withGaps(r, chance, line), ","))
			if day, height, savings = day.AddDate(0, 0, 1+r.IntN(5)), "", savings+10*r.NormFloat64(); r.IntN(10) == 0 {
				dose = r.IntN(5000)
			}
			if r.IntN(10) == 0 {
				ward = r.IntN(60)
			}
		}
	}
	return truth, holed
}

func fileOf(header string, rows [][]string) string {
	lines := []string{header}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

// checkCheckups judges filled rows, which are in the order of the true ones.
func checkCheckups(t *testing.T, truth, holed, filled [][]string, inOrder bool) {
	t.Helper()
	misses, times := map[int][]float64{}, map[string]bool{}
	var wards, rightWards float64
	for i, row := range filled {
		later := i > 0 && filled[i-1][atPatient] == row[atPatient]
		for j, cell := range row {
			known := slices.ContainsFunc(holed, func(other []string) bool { return other[atPatient] == row[atPatient] && other[j] != "" })
			fixed := j == atIncome || j == atSex
			switch {
			case cell == "" && j != atHeight, fixed && known && cell != truth[i][j], fixed && later && cell != filled[i-1][j]:
				t.Fatalf("row %d is %q, and was %q", i, row, truth[i])
			case known && holed[i][j] == "" && j == atWard:
				if wards++; cell == truth[i][j] {
					rightWards++
				}
			case known && holed[i][j] == "" && j > atSeen && j != atHeight:
				misses[j] = append(misses[j], math.Abs(ok(strconv.ParseFloat(cell, 64))-ok(strconv.ParseFloat(truth[i][j], 64))))
			}
		}
		if inOrder && (later && row[atSeen] <= filled[i-1][atSeen] || later != (row[atHeight] == "")) || times[row[atPatient]+row[atSeen]] {
			t.Fatalf("%q follows %q", row, filled[max(i-1, 0)])
		}
		times[row[atPatient]+row[atSeen]] = true
	}
	if rightWards < 0.55*wards {
		t.Errorf("%g of %g wards are right", rightWards, wards)
	}
	// A stranger's values would miss by about 12, 1,500 and 2,500,000.
	for j, most := range map[int]float64{atPressure: 7, atDose: 0, atSavings: 30} {
		if slices.Sort(misses[j]); misses[j][len(misses[j])/2] > most {
			t.Errorf("column %d: the median error is %g", j, misses[j][len(misses[j])/2])
		}
	}
}

func TestImputeUsesASubjectsOtherRowsInAnyOrder(t *testing.T) {
	truth, holed := checkups(0, 200, 0.2)
	sorted := make([]int, len(truth))
	for i := range sorted {
		sorted[i] = i
	}
	reversed := slices.Clone(sorted)
	slices.Reverse(reversed)
	for name, order := range map[string][]int{"sorted": sorted, "reversed": reversed, "shuffled": rand.New(rand.NewPCG(1, checkupSeed)).Perm(len(truth))} {
		t.Run(name, func(t *testing.T) {
			var rows [][]string
			for _, i := range order {
				rows = append(rows, holed[i])
			}
			tables, notes := guessAndDraws(t, fileOf(checkupHeader, rows), gibbslib.ImputeOptions{})
			for _, filled := range tables {
				for k, i := range order {
					rows[i] = filled[k]
				}
				checkCheckups(t, truth, holed, rows, name != "shuffled")
			}
			wantNotes(t, notes, `200 subjects, named by column "patient_id"`, "its subject's other rows", "where the row is not a subject's first")
		})
	}
}

func TestAValueOfTheFirstVisitIsCarriedOnWhenAskedFor(t *testing.T) {
	truth, _ := checkups(0, 100, 0)
	tables, _ := guessAndDraws(t, fileOf(checkupHeader, truth), gibbslib.ImputeOptions{Columns: []string{"height"}})
	for _, filled := range tables {
		for i, row := range filled {
			if truth[i][atHeight] == "" && row[atHeight] != filled[i-1][atHeight] {
				t.Fatalf("%q follows %q", row, filled[i-1])
			}
		}
	}
}

func TestARowWithoutItsKeyIsKnownByAnExactValue(t *testing.T) {
	truth, _ := checkups(0, 100, 0)
	i := slices.IndexFunc(truth, func(row []string) bool { return row[atHeight] == "" })
	holed := slices.Clone(truth)
	holed[i] = slices.Clone(truth[i])
	holed[i][atPatient], holed[i][atSavings] = "", ""
	tables, notes := filledCells(t, fileOf(checkupHeader, holed), 0, gibbslib.ImputeOptions{})
	if got := tables[0][i]; got[atPatient] != "" || math.Abs(ok(strconv.ParseFloat(got[atSavings], 64))-ok(strconv.ParseFloat(truth[i][atSavings], 64))) > 100 {
		t.Errorf("%q became %q", truth[i], got)
	}
	wantNotes(t, notes, "100 subjects", "taken for an identifier")
}

func TestAFixedValueKeepsTheRulesInAllOfItsSubjectsRows(t *testing.T) {
	r := rand.New(rand.NewPCG(2, checkupSeed))
	var rows [][]string
	for p := range 150 {
		limit := 100 + r.IntN(900)
		for range 6 {
			rows = append(rows, []string{fmt.Sprintf("C%04d", p), strconv.Itoa(limit), strconv.Itoa(r.IntN(limit))})
			if p%5 == 0 {
				rows[len(rows)-1][1] = ""
			}
		}
	}
	rows[3][2] = "1500" // above any limit that is known
	tables, _ := guessAndDraws(t, fileOf("customer_id,limit,spent", rows), gibbslib.ImputeOptions{Rules: []string{"spent <= limit"}})
	for _, filled := range tables {
		for i, row := range filled {
			if limit, _ := strconv.Atoi(row[1]); limit < ok(strconv.Atoi(row[2])) || row[1] != filled[i-i%6][1] {
				t.Fatalf("%q, of a subject that starts with %q", row, filled[i-i%6])
			}
		}
	}
}

func TestOnePersonsGapsAreNoDesign(t *testing.T) {
	r := rand.New(rand.NewPCG(3, checkupSeed))
	var rows [][]string
	for p := range 60 {
		team, score := fmt.Sprintf("team %c", 'a'+p%3), strconv.Itoa(r.IntN(100))
		if p == 0 {
			team = "reserve"
		}
		if p%10 == 0 {
			score = ""
		}
		for range 40 {
			rows = append(rows, []string{fmt.Sprintf("P%04d", p), team, score, fmt.Sprintf("%.2f", r.NormFloat64())})
		}
	}
	if _, notes := filledCells(t, fileOf("person_id,team,score,x", rows), 0, gibbslib.ImputeOptions{}); strings.Contains(notes, "by design") {
		t.Error(notes)
	}
}

// People with high values leave. Those who stay are no guide to them, and nor are the last values seen.
func TestDrawsAfterADropoutAreUnbiasedAndHangTogether(t *testing.T) {
	const people, years = 1500, 5
	r := rand.New(rand.NewPCG(4, checkupSeed))
	var rows [][]string
	var truth []float64
	for p := range people {
		level, gone := r.NormFloat64(), p%5 == 0
		for year := range years {
			y := level + 0.7*r.NormFloat64()
			truth, rows = append(truth, y), append(rows, []string{fmt.Sprintf("P%04d", p), strconv.Itoa(2000 + year), ""})
			if !gone {
				rows[len(rows)-1][2], gone = fmt.Sprintf("%.3f", y), r.Float64() < 1/(1+math.Exp(3-2*y))
			}
		}
	}
	tables, _ := filledCells(t, fileOf("person_id,year,y", rows), 5, gibbslib.ImputeOptions{})
	var errors, earlier, later []float64
	for _, filled := range tables {
		for i, row := range filled {
			switch y := ok(strconv.ParseFloat(row[2], 64)); {
			case rows[i][2] != "":
			case i/years%5 > 0:
				errors = append(errors, y-truth[i])
			case i%years > 0:
				earlier, later = append(earlier, ok(strconv.ParseFloat(filled[i-1][2], 64))), append(later, y)
			}
		}
	}
	if bias := stat.Mean(errors, nil); math.Abs(bias) > 0.2 {
		t.Errorf("the draws after a dropout are %.2f too high", bias)
	}
	if got := stat.Correlation(earlier, later, nil); math.Abs(got-1/1.49) > 0.12 {
		t.Errorf("the draws of someone who has no value correlate by %.2f", got)
	}
}

func TestAModelFillsNewSubjectsFromTheirOwnRows(t *testing.T) {
	old, _ := checkups(0, 300, 0)
	var saved bytes.Buffer
	if err := modelOf(t, fileOf(checkupHeader, old)).Save(&saved); err != nil {
		t.Fatal(err)
	}
	m := ok(gibbslib.Load(&saved))
	truth, holed := checkups(1000, 100, 0.2)
	text := fileOf(checkupHeader, holed)
	all, notes := completed(t, m, text)
	checkCheckups(t, truth, holed, cellsOf(all), true)
	wantNotes(t, notes, "100 subjects")
	df, format, err := m.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{})
	checkCheckups(t, truth, holed, ok(m.ImputeDraws(t.Context(), ok(df, err), 1, gibbslib.ImputeOptions{Format: format}))[0].Records()[1:], true)

	n := slices.IndexFunc(holed, func(row []string) bool { return row[atPatient] != holed[0][atPatient] })
	if one, _ := completed(t, m, fileOf(checkupHeader, holed[:n])); !strings.HasPrefix(all, one) {
		t.Errorf("on its own, the first subject became\n%s", one)
	}
	if single, _ := completed(t, m, checkupHeader+"\nP9,,f,,,,,,\n"); slices.Contains(cellsOf(single)[0], "") {
		t.Errorf("a row with no history became %s", single)
	}
	if unseen, _ := completed(t, m, "patient_id,sex\nP9,x\nP9,\n"); cellsOf(unseen)[1][1] != "x" {
		t.Errorf("a label that the model lacks was not the subject's own:\n%s", unseen)
	}
	_, notes = completed(t, m, "sex,pressure\nf,\nf,120\n")
	wantNotes(t, notes, "each row is filled on its own")
	apart := ok(m.Impute(t.Context(), df, gibbslib.ImputeOptions{Format: format, NoSubject: true})).Col("income").Records()
	if slices.Equal(apart, ok(m.Impute(t.Context(), df, gibbslib.ImputeOptions{Format: format})).Col("income").Records()) {
		t.Error("NoSubject changed nothing")
	}
	if _, err := m.Impute(t.Context(), df, gibbslib.ImputeOptions{Format: format, Subject: "nobody"}); err == nil || !strings.Contains(err.Error(), "nobody") {
		t.Errorf("an unknown subject gave %v", err)
	}
}
