package gibbslib_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
)

var panelSeed uint64 = 1

// panelOf returns a file whose first column, patient_id, is followed by the lines that each call of rows gives.
func panelOf(header string, subjects int, rows func(r *rand.Rand, subject int) []string) string {
	r, lines := rand.New(rand.NewPCG(panelSeed, uint64(subjects))), []string{"patient_id," + header}
	for subject := range subjects {
		for _, line := range rows(r, subject) {
			lines = append(lines, fmt.Sprintf("%d,%s", 1000+subject, line))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func inAnyOrder(text string) string {
	lines := slices.Collect(strings.Lines(text))
	rand.New(rand.NewPCG(panelSeed, 0)).Shuffle(len(lines)-1, func(a, b int) { lines[a+1], lines[b+1] = lines[b+1], lines[a+1] })
	return strings.Join(lines, "")
}

// histories groups neighbouring rows by their first cell, which must not come again later.
func histories(t *testing.T, text string) (all [][][]string) {
	t.Helper()
	seen := map[string]bool{}
	for _, row := range cellsOf(text) {
		if last := len(all) - 1; last >= 0 && all[last][0][0] == row[0] {
			all[last] = append(all[last], row)
		} else if all = append(all, [][]string{row}); seen[row[0]] {
			t.Fatalf("subject %s comes twice", row[0])
		}
		seen[row[0]] = true
	}
	return all
}

// newHistories leaves out the last subject, which the number of rows may cut short.
func newHistories(t *testing.T, m *gibbslib.Model, rows int, given ...string) [][][]string {
	t.Helper()
	all := histories(t, csvOf(t, m, rows, gibbslib.SampleOptions{Seed: panelSeed, Given: given}))
	return all[:len(all)-1]
}

func dayAfter(days int) string {
	return time.Date(2020, 1, 6+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func daysTo(cell string) float64 { return float64(ok(time.Parse(time.DateOnly, cell)).Unix() / 86400) }

const followUpHeader = "born,sex,income,left,seen,pressure"

// followUp has a level of its own for each patient, and visits that end before the patient leaves.
func followUp(r *rand.Rand, _ int) (lines []string) {
	days := []int{r.IntN(300)}
	for r.Float64() < 0.85 {
		days = append(days, days[len(days)-1]+10+r.IntN(50))
	}
	fixed := fmt.Sprintf("%s,%c,%.0f,%s", dayAfter(-7000-r.IntN(20000)), "fm"[r.IntN(2)], math.Exp(10.5+r.NormFloat64()/2), dayAfter(days[len(days)-1]+r.IntN(40)))
	level := 130 + 15*r.NormFloat64()
	for _, day := range days {
		lines = append(lines, fmt.Sprintf("%s,%s,%.0f", fixed, dayAfter(day), level+5*r.NormFloat64()))
	}
	return lines
}

func checkFollowUps(t *testing.T, all [][][]string) {
	t.Helper()
	for _, rows := range all {
		for n, row := range rows {
			if !slices.Equal(row[:5], rows[0][:5]) || row[5] > row[4] || n > 0 && row[5] <= rows[n-1][5] {
				t.Fatalf("a patient changes, or is seen out of order or after leaving: %v", rows)
			}
		}
	}
}

// courseOf returns the mean spread of column j within subjects, and that of their means.
func courseOf(all [][][]string, j int) (within, between float64) {
	var variances, means []float64
	for _, rows := range all {
		if mean, variance := stat.MeanVariance(numbersIn(rows, j), nil); len(rows) > 1 {
			means, variances = append(means, mean), append(variances, variance)
		}
	}
	return math.Sqrt(stat.Mean(variances, nil)), stat.StdDev(means, nil)
}

func wantNear(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %.4g, and really %.4g", what, got, want)
	}
}

func TestWholeNewSubjectsComeOutOfRowsInAnyOrder(t *testing.T) {
	text := panelOf(followUpHeader, 400, followUp)
	real, made := histories(t, text), newHistories(t, modelOf(t, inAnyOrder(text)), 12000)
	checkFollowUps(t, made)
	for _, rows := range made {
		if strings.Contains(text, strings.Join(rows[0][1:4], ",")) {
			t.Errorf("%v is a real patient", rows[0])
		}
	}
	describe := func(all [][][]string) (lengths, gaps []float64) {
		for _, rows := range all {
			lengths = append(lengths, float64(len(rows)))
			for n, row := range rows[1:] {
				gaps = append(gaps, daysTo(row[5])-daysTo(rows[n][5]))
			}
		}
		return slices.Sorted(slices.Values(lengths)), slices.Sorted(slices.Values(gaps))
	}
	realLengths, realGaps := describe(real)
	lengths, gaps := describe(made)
	if distance := stat.KolmogorovSmirnov(realLengths, nil, lengths, nil); distance > 0.04 {
		t.Errorf("the numbers of rows are %.3f off", distance)
	}
	if distance := stat.KolmogorovSmirnov(realGaps, nil, gaps, nil); distance > 0.06 {
		t.Errorf("the gaps are %.3f off", distance)
	}
	realWithin, realBetween := courseOf(real, 6)
	within, between := courseOf(made, 6)
	wantNear(t, "the spread within patients", within, realWithin, 0.12)
	wantNear(t, "the spread between patients", between, realBetween, 0.12)
}

func TestSubjectsAreTheSameInShardsAndOnAnyCores(t *testing.T) {
	model := modelOf(t, panelOf(followUpHeader, 150, followUp))
	loaded := ok(gibbslib.Load(bytes.NewReader(savedModel(t, model))))
	for _, opts := range []gibbslib.SampleOptions{{}, {Given: []string{"pressure>=135"}}, {Sweeps: 1}} {
		whole, cores, joined := csvOf(t, model, 11000, opts), runtime.GOMAXPROCS(1), ""
		for _, rows := range []int{1, 4000, 6999} {
			joined += csvOf(t, loaded, rows, opts)
			opts.Start += rows
		}
		if runtime.GOMAXPROCS(cores); joined != whole || len(cellsOf(whole)) != 11000 {
			t.Errorf("with %+v, the shards do not join to the whole", opts)
		}
		checkFollowUps(t, histories(t, whole))
	}
	if far := csvOf(t, model, 3, gibbslib.SampleOptions{Start: 1 << 50}); strings.Count(far, "\n") != 3 {
		t.Errorf("three far rows are %q", far)
	}
}

func TestSubjectsMeetConditionsAndDeclaredRules(t *testing.T) {
	df, format := frameOf(panelOf(followUpHeader, 300, followUp))
	model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format, Rules: []string{"income >= 20000", "sex == 'm' || pressure <= 160"}}))
	for given, meets := range map[string]func(row []string) bool{
		"sex=f":                  func(row []string) bool { return row[2] == "f" },
		"income>50000":           func(row []string) bool { return numberOf(row[3]) > 50000 },
		"pressure>=145":          func(row []string) bool { return numberOf(row[6]) >= 145 },
		"seen=" + dayAfter(300):  func(row []string) bool { return row[5] == dayAfter(300) },
		"left<=" + dayAfter(100): func(row []string) bool { return row[4] <= dayAfter(100) },
	} {
		made := newHistories(t, model, 1000, given)
		checkFollowUps(t, made)
		for _, row := range slices.Concat(made...) {
			if !meets(row) || numberOf(row[3]) < 20000 || row[2] == "f" && numberOf(row[6]) > 160 {
				t.Fatalf("given %s, %v came out", given, row)
			}
		}
		if several := len(made) < 800; several != !strings.HasPrefix(given, "seen") {
			t.Errorf("given %s, 1000 rows have %d subjects", given, len(made))
		}
	}
	_, err := model.Sample(t.Context(), 5, gibbslib.SampleOptions{Given: []string{"left<=" + dayAfter(100), "seen>=" + dayAfter(400)}})
	if err == nil || !strings.Contains(err.Error(), "hardly any row") {
		t.Errorf("a visit after leaving gives %v", err)
	}
}

func TestAFineValueOfAChangingColumnCanBeAskedFor(t *testing.T) {
	model := modelOf(t, panelOf("visit,dose", 200, func(r *rand.Rand, _ int) (lines []string) {
		level := r.NormFloat64()
		for visit := range 4 {
			lines = append(lines, fmt.Sprintf("%d,%.6f", visit, level+r.NormFloat64()))
		}
		return lines
	}))
	if doses := numbersIn(slices.Concat(newHistories(t, model, 50, "dose=0.5")...), 2); slices.Min(doses) != 0.5 || slices.Max(doses) != 0.5 {
		t.Errorf("the doses are %v", doses)
	}
}

func TestWhatOneLongSubjectHoldsStaysOut(t *testing.T) {
	text := panelOf("day,ward,charge", 200, func(r *rand.Rand, subject int) (lines []string) {
		rows, level := 1+r.IntN(8), 100+15*r.NormFloat64()
		for day := range rows + 20000*max(1-subject, 0) + 12*max(3-subject, 0) {
			ward, charge := "abc"[r.IntN(3):][:1], level+5*r.NormFloat64()
			switch subject {
			case 0:
				ward, charge = "isolation", 9000+charge
			case 1, 2:
				charge = 111.11
			}
			lines = append(lines, fmt.Sprintf("%d,%s,%.2f", day, ward, charge))
		}
		return lines
	})
	made := newHistories(t, modelOf(t, text), 30000)
	rows := slices.Concat(made...)
	for _, row := range rows {
		if row[2] == "isolation" || numberOf(row[3]) > 300 {
			t.Fatalf("%v is the long subject's", row)
		}
	}
	if share := shareOf(rows, func(row []string) bool { return row[3] == "111.11" }); share > 0.002 {
		t.Errorf("%.3f of the charges are one that two people hold", share)
	}
}

func TestOrdersKeepTheirLinesAndTotals(t *testing.T) {
	order := 0
	nested := panelOf("order_id,placed,item,qty", 250, func(r *rand.Rand, _ int) (lines []string) {
		for day, orders := 0, 1+r.IntN(4); orders > 0; orders-- {
			order, day = order+1, day+1+r.IntN(60)
			for _, item := range r.Perm(8)[:1+r.IntN(4)] {
				lines = append(lines, fmt.Sprintf("%d,%s,item %c,%d", 70000+order, dayAfter(day), 'a'+item, 1+r.IntN(5)))
			}
		}
		return lines
	})
	owners, items := map[string]string{}, map[string]bool{}
	rows := slices.Concat(newHistories(t, modelOf(t, nested), 6000)...)
	for _, row := range rows {
		if owner, seen := owners[row[1]]; seen && owner != row[0]+row[2] || items[row[1]+row[3]] {
			t.Fatalf("order %s has two customers or dates, or an item twice", row[1])
		}
		owners[row[1]], items[row[1]+row[3]] = row[0]+row[2], true
	}
	wantNear(t, "the number of lines in an order", float64(len(rows))/float64(len(owners)), float64(len(cellsOf(nested)))/float64(order), 0.1)

	bills := panelOf("total,tax,charge", 400, func(r *rand.Rand, _ int) (lines []string) {
		cents, total := make([]int, 1+r.IntN(5)), 0
		for k := range cents {
			cents[k] = 100 + r.IntN(5000)
			total += cents[k]
		}
		for _, charge := range cents {
			lines = append(lines, fmt.Sprintf("%.2f,%.2f,%.2f", float64(total)/100, float64(total)/500, float64(charge)/100))
		}
		return lines
	})
	for _, rows := range newHistories(t, modelOf(t, bills), 3000) {
		total := stat.Mean(numbersIn(rows, 3), nil) * float64(len(rows))
		if math.Abs(numberOf(rows[0][1])-total) > 1e-6 || math.Abs(numberOf(rows[0][2])-total/5) > 0.0051 {
			t.Fatalf("the bill %v does not add up", rows)
		}
	}
}

func TestWhatMovesInStepsOrSeldomKeepsToThat(t *testing.T) {
	text := panelOf("year,age,town,salary,balance,paid,state", 400, func(r *rand.Rand, _ int) (lines []string) {
		year, age, town, salary, balance := 2000+r.IntN(6), 20+r.IntN(40), r.IntN(20), 20000+r.IntN(40000), r.IntN(900000)
		for rows := 1 + r.IntN(10); rows > 0; rows-- {
			step, paid, state := 1+r.IntN(5)/4, r.IntN(50000), "open"
			if r.IntN(10) == 0 {
				town = (town + 1 + r.IntN(19)) % 20
			}
			if r.IntN(5) == 0 {
				salary += 500 + r.IntN(2000)
			}
			if rows == 1 && r.IntN(2) == 0 {
				state = "closed"
			}
			year, age, balance = year+step, age+step, balance+paid
			lines = append(lines, fmt.Sprintf("%d,%d,town %c,%d,%d,%d,%s", year, age, 'a'+town, salary, balance, paid, state))
		}
		return lines
	})
	var steps, moves, rises float64
	for _, rows := range newHistories(t, modelOf(t, inAnyOrder(text)), 8000) {
		for n, row := range rows[1:] {
			change := func(j int) float64 { return numberOf(row[j]) - numberOf(rows[n][j]) }
			if change(1) < 1 || change(2) != change(1) || change(4) < 0 || change(5) != numberOf(row[6]) || rows[n][7] == "closed" {
				t.Fatalf("%v follows %v", row, rows[n])
			}
			if steps, rises = steps+1, rises+min(change(4), 1); row[3] != rows[n][3] {
				moves++
			}
		}
	}
	wantNear(t, "the rate of moves", moves/steps, 0.1, 0.3)
	wantNear(t, "the rate of rises", rises/steps, 0.2, 0.2)
}

func TestAValueFollowsTheLastOfTheSameTest(t *testing.T) {
	text := panelOf("test,result", 250, func(r *rand.Rand, _ int) (lines []string) {
		levels := []float64{140 + 10*r.NormFloat64(), 80 + 10*r.NormFloat64(), 30 + 5*r.NormFloat64()}
		for range 2 + r.IntN(14) {
			test := r.IntN(3)
			lines = append(lines, fmt.Sprintf("%s,%.1f", []string{"sodium", "pulse", "urea"}[test], levels[test]+r.NormFloat64()))
		}
		return lines
	})
	made := newHistories(t, modelOf(t, text), 8000)
	for k, rows := range made {
		made[k] = slices.DeleteFunc(rows, func(row []string) bool { return row[1] != "pulse" })
	}
	within, between := courseOf(made, 2)
	wantNear(t, "the spread of one patient's pulse", within, 1, 0.5)
	wantNear(t, "that between patients", between, 10, 0.2)
}

func TestTimesThatStepOnKeepTheirHoursAndSpikes(t *testing.T) {
	text := panelOf("at,debt", 400, func(r *rand.Rand, _ int) (lines []string) {
		day, debt := r.IntN(200), 1000+r.IntN(50000)
		for range 1 + r.IntN(9) {
			day, debt = day+2+r.IntN(30), debt+r.IntN(200)-100
			shown := debt * min(r.IntN(12), 1)
			lines = append(lines, fmt.Sprintf("%s %02d:%02d,%d", dayAfter(day/5*7+day%5), []int{8, 8, 8, 8, 9, 10, 11, 12, 13, 14}[r.IntN(10)], r.IntN(60), shown))
		}
		return lines
	})
	rows := slices.Concat(newHistories(t, modelOf(t, text), 8000)...)
	for _, row := range rows {
		if at := ok(time.Parse("2006-01-02 15:04", row[1])); at.Weekday()%6 == 0 || at.Hour() < 8 || at.Hour() > 14 {
			t.Fatalf("%v is out of hours", row)
		}
	}
	for what, match := range map[string]func(row []string) bool{
		"the share of the first hour": func(row []string) bool { return strings.Contains(row[1], " 08:") },
		"the share with no debt":      func(row []string) bool { return row[2] == "0" },
	} {
		wantNear(t, what, shareOf(rows, match), shareOf(cellsOf(text), match), 0.15)
	}
}

func TestLongHistoriesKeepTheSpreadOfLevels(t *testing.T) {
	text := panelOf("day,steps", 150, func(r *rand.Rand, _ int) (lines []string) {
		level := 8000 + 1000*r.NormFloat64()
		for day := range 100 {
			lines = append(lines, fmt.Sprintf("%d,%.0f", day, level+1500*r.NormFloat64()))
		}
		return lines
	})
	_, real := courseOf(histories(t, text), 2)
	_, made := courseOf(newHistories(t, modelOf(t, text), 45000), 2)
	wantNear(t, "the spread of levels", made, real, 0.2)
}
