package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func TestImputeApproachesTheGaussianAnswer(t *testing.T) {
	var truth []float64
	df, _ := frameOf(madeUp("x,y", 3000, func(r *rand.Rand) string {
		x := r.NormFloat64()
		truth = append(truth, 0.8*x+0.6*r.NormFloat64())
		if r.Float64() < 0.2+0.2*math.Tanh(x) { // missing at random, but not completely
			return fmt.Sprintf("%.3f,", x)
		}
		return fmt.Sprintf("%.3f,%.3f", x, truth[len(truth)-1])
	}))
	var draws [][]float64
	for _, frame := range ok(gibbslib.ImputeDraws(t.Context(), df, 99, gibbslib.ImputeOptions{})) {
		draws = append(draws, frame.Col("y").Float())
	}
	var gaps, covered, miss float64
	guesses := ok(gibbslib.Impute(t.Context(), df, gibbslib.ImputeOptions{})).Col("y").Float()
	for i, y := range df.Col("y").Float() {
		if !math.IsNaN(y) {
			continue
		}
		var seen []float64
		for _, draw := range draws {
			seen = append(seen, draw[i])
		}
		if slices.Sort(seen); seen[4] <= truth[i] && truth[i] <= seen[94] {
			covered++
		}
		gaps, miss = gaps+1, miss+math.Abs(guesses[i]-truth[i])
	}
	if best := 0.6 * math.Sqrt(2/math.Pi); !(miss/gaps < 1.12*best) {
		t.Errorf("the mean error is %.3f, and the true median's is %.3f", miss/gaps, best)
	}
	if covered/gaps < 0.85 || covered/gaps > 0.95 {
		t.Errorf("90%% intervals cover %.3f", covered/gaps)
	}
}

// filledCells imputes a file verbatim, and returns each completion's cells and the notes. 0 draws asks for the best guess.
func filledCells(t *testing.T, text string, draws int, opts gibbslib.ImputeOptions) (tables [][][]string, notes string) {
	t.Helper()
	df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{Header: true, Verbatim: true})
	opts.Format, opts.Note = format, func(line string) { notes += line + "\n" }
	var frames []dataframe.DataFrame
	if draws == 0 {
		frames = append(frames, ok(gibbslib.Impute(t.Context(), ok(df, err), opts)))
	} else {
		frames = ok(gibbslib.ImputeDraws(t.Context(), ok(df, err), draws, opts))
	}
	for _, frame := range frames {
		tables = append(tables, frame.Records()[1:])
	}
	return tables, notes
}

// guessAndDraws returns the best guess and a few draws, with the notes on the guess.
func guessAndDraws(t *testing.T, text string, opts gibbslib.ImputeOptions) (tables [][][]string, notes string) {
	t.Helper()
	tables, notes = filledCells(t, text, 0, opts)
	draws, _ := filledCells(t, text, 3, opts)
	return append(tables, draws...), notes
}

func wantNotes(t *testing.T, notes string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(notes, part) {
			t.Errorf("the notes lack %q:\n%s", part, notes)
		}
	}
}

// withGaps blanks each of a line's cells with the given chance.
func withGaps(r *rand.Rand, chance float64, line string) string {
	cells := strings.Split(line, ",")
	for j := range cells {
		if r.Float64() < chance {
			cells[j] = ""
		}
	}
	return strings.Join(cells, ",")
}

func TestImputeFillsGapsByTheRulesAndChangesNothingElse(t *testing.T) {
	for seed := range 4 {
		id := 0
		text := madeUp(shopHeader+",customer_id", 800+seed, func(r *rand.Rand) string {
			id++
			return fmt.Sprintf("%s,C%05d", withGaps(r, 0.12, shop(r)), 7*id)
		})
		tables, _ := guessAndDraws(t, text, gibbslib.ImputeOptions{Seed: uint64(seed)})
		for _, after := range tables {
			for i, before := range cellsOf(text) {
				for j, cell := range before {
					designed := j == 8 && after[i][0] == "free"
					if (after[i][j] == "") != designed || cell != "" && after[i][j] != cell {
						t.Fatalf("%q became %q", before, after[i])
					}
				}
			}
			checkShopRules(t, after)
		}
	}
}

// The spread between draws must include the doubt about the model. With most values
// missing, draws that shared one fit would show under half of the right variance.
func TestDrawsVaryAsMuchAsTheMeanIsUncertain(t *testing.T) {
	const rows, draws, tables = 1000, 100, 4
	var ratio float64
	for seed := range tables {
		var seen []float64
		df, _ := frameOf(madeUp("x,y", rows+seed, func(r *rand.Rand) string {
			if r.Float64() < 0.8 {
				return fmt.Sprintf("%.3f,", r.NormFloat64())
			}
			seen = append(seen, r.NormFloat64())
			return fmt.Sprintf("%.3f,%.3f", r.NormFloat64(), seen[len(seen)-1])
		}))
		var means []float64
		for _, frame := range ok(gibbslib.ImputeDraws(t.Context(), df, draws, gibbslib.ImputeOptions{Seed: uint64(seed)})) {
			means = append(means, frame.Col("y").Mean())
		}
		ratio += stat.Variance(means, nil) / (stat.Variance(seen, nil) * (1/float64(len(seen)) - 1.0/rows)) / tables
	}
	if ratio < 0.75 || ratio > 1.6 { // its standard error is 0.07
		t.Errorf("the variance between draws is %.2f of what it should be", ratio)
	}
}

func TestFilledValuesFollowTheTrendBeyondTheObservedOnes(t *testing.T) {
	text := madeUp("x,y,left", 1500, func(r *rand.Rand) string {
		x := r.NormFloat64()
		if x > 1 {
			return fmt.Sprintf("%.3f,,", x)
		}
		return fmt.Sprintf("%.3f,%.2f,%.2f", x, 200+10*x+2*r.NormFloat64(), math.Exp(-2*x+0.2*r.NormFloat64()))
	})
	tables, _ := guessAndDraws(t, text, gibbslib.ImputeOptions{Columns: []string{"y", "left"}})
	for _, rows := range tables {
		var misses []float64
		for _, row := range rows {
			if x := numberOf(row[0]); x > 1.8 {
				misses = append(misses, numberOf(row[1])-200-10*x)
			}
			if numberOf(row[2]) < 0 {
				t.Fatalf("an amount turned negative: %v", row)
			}
		}
		if miss := stat.Mean(misses, nil); math.Abs(miss) > 5 { // the observed range ends 8 short
			t.Errorf("far rows miss the line by %.1f", miss)
		}
	}
}

func TestAFarPredictorDoesNotCarryAGuessAway(t *testing.T) {
	for name, xOf := range map[string]func(z float64, far bool) float64{
		"a long tail": func(z float64, _ bool) float64 { return math.Exp(2 * z) },
		"a code":      func(z float64, far bool) float64 { return unless(far, 9999, 50+10*z) },
	} {
		line := 0
		text := madeUp("x,y", 500, func(r *rand.Rand) string {
			if line++; line == 1 {
				return fmt.Sprintf("%.3f,", xOf(4, true))
			}
			z := r.NormFloat64()
			return fmt.Sprintf("%.3f,%.1f", xOf(z, false), 500+20*z+5*r.NormFloat64())
		})
		tables, _ := filledCells(t, text, 0, gibbslib.ImputeOptions{})
		if y := numberOf(tables[0][0][1]); y < 530 || y > 610 { // the line gives 580
			t.Errorf("%s: the guess is %v", name, y)
		}
	}
}

func TestImputeTakesARuleThatNoFullRowKeeps(t *testing.T) {
	text := madeUp("x,rent,mortgage", 200, func(r *rand.Rand) string {
		return fmt.Sprintf([]string{"%d,%d,", "%d,,%d", "%d,%[2]d,%[2]d"}[r.IntN(21)/10], r.IntN(50), r.IntN(900))
	})
	tables, _ := guessAndDraws(t, text, gibbslib.ImputeOptions{Rules: []string{"rent == nil || mortgage == nil"}})
	for _, rows := range tables {
		if !slices.EqualFunc(rows, cellsOf(text), slices.Equal) {
			t.Fatal("a cell that the rule leaves blank was filled")
		}
	}
}

const surveyHeader = "age,smokes,cigarettes,income"

// survey has a question for smokers and one for adults.
func survey(r *rand.Rand) string {
	age, smokes, income := 5+r.IntN(70), "no,", ""
	if r.IntN(3) == 0 {
		smokes = fmt.Sprintf("yes,%d", 1+r.IntN(30))
	}
	if age >= 18 {
		income = fmt.Sprint(1000 + 20*age + r.IntN(900))
	}
	return fmt.Sprintf("%d,%s,%s", age, smokes, income)
}

func checkSurvey(t *testing.T, rows [][]string) {
	t.Helper()
	for _, row := range rows {
		if row[1] == "" || (row[1] == "no") != (row[2] == "") || (numberOf(row[0]) < 18) != (row[3] == "") {
			t.Fatalf("%q has a wrong blank, or lacks one", row)
		}
	}
}

func TestBlanksByDesignStayUnlessTheirColumnIsNamed(t *testing.T) {
	text := madeUp(surveyHeader, 1500, func(r *rand.Rand) string { return withGaps(r, 0.1, survey(r)) })
	tables, notes := guessAndDraws(t, text, gibbslib.ImputeOptions{})
	for _, rows := range tables {
		checkSurvey(t, rows)
	}
	wantNotes(t, notes, "where smokes is no", "where age < 18")

	tables, notes = guessAndDraws(t, text, gibbslib.ImputeOptions{Columns: []string{"cigarettes"}})
	for _, rows := range tables {
		for i, before := range cellsOf(text) {
			if row := rows[i]; row[2] == "" || row[0] != before[0] || row[1] != before[1] || row[3] != before[3] {
				t.Fatalf("%q became %q", before, row)
			}
		}
	}
	if strings.Count(notes, "\n") != 1 {
		t.Errorf("the notes are %q", notes)
	}
}

func TestFilledCellsKeepDeclaredRulesOrStayEmpty(t *testing.T) {
	line := 0
	text := madeUp("age,children,rent,fee,job,hours", 600, func(r *rand.Rand) string {
		if line++; line == 7 {
			return "16,,500,,yes,20" // even no children are too many
		}
		rent := 400 + 10*r.IntN(300)
		fee := rent/10 + 10*max(r.IntN(20)-17, 0)
		return withGaps(r, 0.1, fmt.Sprintf("%d,%d,%d,%d,%s,%d", 18+r.IntN(30), r.IntN(5), rent, fee, []string{"yes", "no"}[r.IntN(2)], 1+r.IntN(40)))
	})
	rules := []string{"children <= (age - 17) / 2", "fee == rent / 10", "job == 'yes' || hours == nil"}
	tables, notes := guessAndDraws(t, text, gibbslib.ImputeOptions{Rules: rules})
	for _, rows := range tables {
		for i, before := range cellsOf(text) {
			row, filled := rows[i], func(j int) bool { return before[j] == "" || before[j+1] == "" }
			if i == 6 && row[1] == "" && row[3] == "50" {
				continue
			}
			if filled(0) && 2*numberOf(row[1]) > numberOf(row[0])-17 || filled(2) && numberOf(row[2]) != 10*numberOf(row[3]) || filled(4) && (row[4] == "no") != (row[5] == "") {
				t.Fatalf("%q became %q", before, row)
			}
		}
	}
	wantNotes(t, notes, `rule "fee == rent / 10": broken by `, `"children": left 1 of 600 cells missing`, "row 7")
}

func TestADeclaredBlankOrValueCountsHoweverItIsWritten(t *testing.T) {
	text := madeUp(surveyHeader, 600, func(r *rand.Rand) string { return withGaps(r, 0.1, survey(r)) })
	for rule, blank := range map[string]func(row []string) bool{
		"income == nil || smokes == 'no'":     func(row []string) bool { return numberOf(row[0]) < 18 || row[1] == "yes" },
		"!(smokes == 'yes' && income != nil)": func(row []string) bool { return numberOf(row[0]) < 18 || row[1] == "yes" },
		"income < 2400 || income == nil":      func(row []string) bool { return numberOf(row[0]) < 18 },
		"smokes == 'no' || income != nil":     func(row []string) bool { return numberOf(row[0]) < 18 && row[1] == "no" },
	} {
		tables, notes := guessAndDraws(t, text, gibbslib.ImputeOptions{Rules: []string{rule}})
		if regexp.MustCompile(`"income".*no value was found`).MatchString(notes) {
			t.Errorf("%s: the notes are %s", rule, notes)
		}
		for _, rows := range tables {
			for i, before := range cellsOf(text) {
				if before[3] == "" && (rows[i][3] == "") != blank(rows[i]) {
					t.Fatalf("%s: %q became %q", rule, before, rows[i])
				}
			}
		}
	}
}

func TestABlankThatTakesTwoConditionsStays(t *testing.T) {
	text := madeUp("sex,smokes,advice", 900, func(r *rand.Rand) string {
		line := []string{"F,yes,", "F,no,", "M,yes,", "M,no,"}[r.IntN(4)]
		if line != "M,no," {
			line += fmt.Sprint(r.IntN(10))
		}
		return withGaps(r, 0.1, line) + ",x"
	})
	tables, notes := guessAndDraws(t, strings.Replace(text, "advice", "advice,site", 1), gibbslib.ImputeOptions{})
	wantNotes(t, notes, "sex is M", " and ", "smokes is no")
	for _, row := range slices.Concat(tables...) {
		if row[0] == "" || row[1] == "" || (row[0] == "M" && row[1] == "no") != (row[2] == "") {
			t.Fatalf("%q has a wrong blank, or lacks one", row)
		}
	}
}

func TestAWorkedOutPriceKeepsItsEnding(t *testing.T) {
	text := madeUp("price,qty,total,site", 1000, func(r *rand.Rand) string {
		price, qty := 100*(5+r.IntN(80))+99, 1+r.IntN(5)
		return withGaps(r, 0.25, fmt.Sprintf("%.2f,%d,%.2f", float64(price)/100, qty, float64(price*qty)/100)) + ",x"
	})
	tables, _ := guessAndDraws(t, text, gibbslib.ImputeOptions{})
	before := cellsOf(text)
	for i, row := range slices.Concat(tables...) {
		if !strings.HasSuffix(row[0], ".99") || math.Abs(numberOf(row[0])*numberOf(row[1])-numberOf(row[2])) > 1e-6 {
			t.Fatalf("%q became %q", before[i%len(before)], row)
		}
	}
}

// With four rows a group, some groups never show their key together with a column that it determines.
func TestAKeyThatALookupLacksLeavesNoGap(t *testing.T) {
	line := 0
	text := madeUp("group,ward,age,x", 600, func(r *rand.Rand) string {
		group := line / 4
		line++
		return fmt.Sprintf("%d,%d,%s,%.3f", group, group*37%150, withGaps(r, 0.5, fmt.Sprint(20+group*group%47)), r.Float64())
	})
	tables, notes := guessAndDraws(t, text, gibbslib.ImputeOptions{})
	for _, row := range slices.Concat(tables...) {
		if slices.Contains(row, "") {
			t.Fatalf("%q came out, with the notes %s", row, notes)
		}
	}
}

func TestImputeRefusesWhatItCannotDo(t *testing.T) {
	df := datasets.Penguins()
	for want, opts := range map[string]gibbslib.ImputeOptions{
		`the nearest is "sex"`:    {Columns: []string{"Sex"}},
		`the nearest is "island"`: {Rules: []string{"iland == 'Dream'"}},
		"no real row":             {Rules: []string{"body_mass_g > 9000"}},
		"identifier":              {Columns: []string{"sex"}, Kinds: map[string]gibbslib.Kind{"sex": gibbslib.Identifier}},
	} {
		if _, err := gibbslib.Impute(t.Context(), df, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestImputeFillsLabelsThatASeriesHoldsAsNumbers(t *testing.T) {
	spellings := [][]string{{"10 115", "20 095"}, {"1,5", "2,25"}, {"$5", "$1200"}, {"7%", "19%"}, {"TRUE", "FALSE"}}
	for _, labels := range spellings {
		text := madeUp("x;code", 100, func(r *rand.Rand) string {
			return fmt.Sprintf("%d;%s", r.IntN(50), []string{labels[0], labels[1], ""}[r.IntN(3)])
		})
		df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{})
		filled := ok(gibbslib.Impute(t.Context(), ok(df, err), gibbslib.ImputeOptions{Format: format, Kinds: map[string]gibbslib.Kind{"code": gibbslib.Category}}))
		for _, cell := range filled.Col("code").Records() {
			if cell == "NaN" || !slices.Contains(df.Col("code").Records(), cell) || !slices.Equal(filled.Types(), df.Types()) {
				t.Fatalf("%q: got %q in a series of %s", labels, cell, filled.Col("code").Type())
			}
		}
	}
}

func TestImputeKeepsTypesAndItsInput(t *testing.T) {
	df := datasets.Penguins()
	filled := ok(gibbslib.Impute(t.Context(), df, gibbslib.ImputeOptions{}))
	if !slices.Equal(filled.Types(), df.Types()) || !df.Col("sex").HasNaN() {
		t.Errorf("the types are %v, or the input changed", filled.Types())
	}
	for _, name := range filled.Names() {
		if filled.Col(name).HasNaN() {
			t.Errorf("column %s still has gaps", name)
		}
	}
	if _, err := gibbslib.ImputeDraws(t.Context(), df, 0, gibbslib.ImputeOptions{}); err == nil {
		t.Error("no error for 0 draws")
	}
}
