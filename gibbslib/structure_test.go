package gibbslib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib"
)

var structureSeed uint64 = 1

// A ruledTable has lines of CSV that are mostly, or never, of some sort.
type ruledTable struct {
	header string
	line   func(r *rand.Rand) string
	so     func(c cells) bool
}

type cells []string

func (c cells) number(j int) float64 { return ok(strconv.ParseFloat(c[j], 64)) }
func (c cells) date(j int) time.Time { return ok(time.Parse(time.DateOnly, c[j][:10])) }

func dayNumber(n int) time.Time       { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC) }
func dateText(n int) string           { return dayNumber(n).Format(time.DateOnly) }
func someAmount(r *rand.Rand) float64 { return math.Round(4000*math.Exp(0.7*r.NormFloat64())) / 100 }

func wholeYears(from, to time.Time) int {
	if to.Format("0102") < from.Format("0102") {
		return to.Year() - from.Year() - 1
	}
	return to.Year() - from.Year()
}

var ruledTables = map[string]ruledTable{
	"a rounded quotient, and its bands": {"km,minutes,speed,pace", func(r *rand.Rand) string {
		km, minutes := float64(20+r.IntN(300))/10, float64(20+r.IntN(60))
		speed := math.Round(600*km/minutes) / 10
		return fmt.Sprint(km, ",", minutes, ",", speed, ",", speed >= 20)
	}, func(c cells) bool {
		return math.Abs(c.number(2)-60*c.number(0)/c.number(1)) > 0.0501 || (c.number(2) >= 20) != (c[3] == "true")
	}},
	"rounded shares": {"rent,food,rest", func(r *rand.Rand) string {
		a, b, c := someAmount(r), someAmount(r), someAmount(r)
		return fmt.Sprintf("%.1f,%.1f,%.1f", 100*a/(a+b+c), 100*b/(a+b+c), 100*c/(a+b+c))
	}, func(c cells) bool { return math.Abs(c.number(0)+c.number(1)+c.number(2)-100) > 0.15 }},
	"shares that are a little off": {"rent,food,rest", func(r *rand.Rand) string {
		a, b, c := someAmount(r), someAmount(r), someAmount(r)
		return fmt.Sprintf("%.1f,%.1f,%.1f", 100*a/(a+b+c), 100*b/(a+b+c), 100*c/(a+b+c))
	}, func(c cells) bool { return math.Abs(c.number(0)+c.number(1)+c.number(2)-100) > 0.05 }},
	"years of service": {"hired,reviewed,years", func(r *rand.Rand) string {
		hired, reviewed := -r.IntN(12000), r.IntN(900)
		return fmt.Sprint(dateText(hired), ",", dateText(reviewed), ",", wholeYears(dayNumber(hired), dayNumber(reviewed)))
	}, func(c cells) bool { return float64(wholeYears(c.date(0), c.date(1))) != c.number(2) }},
	"a sum with typos": {"parts,labour,bill", func(r *rand.Rand) string {
		a, b := someAmount(r), someAmount(r)
		if r.IntN(20) == 0 {
			return fmt.Sprintf("%.2f,%.2f,%.2f", a, b, 2*someAmount(r))
		}
		return fmt.Sprintf("%.2f,%.2f,%.2f", a, b, a+b)
	}, func(c cells) bool { return math.Abs(c.number(0)+c.number(1)-c.number(2)) > 0.001 }},
	"equal for one label": {"plan,asked,got", func(r *rand.Rand) string {
		plan, asked, got := r.IntN(3), someAmount(r), someAmount(r)
		if plan == 0 {
			got = asked
		}
		return fmt.Sprintf("plan %c,%.2f,%.2f", 'a'+plan, asked, got)
	}, func(c cells) bool { return c[0] == "plan a" && c[1] != c[2] }},
	"equal in the first month, and missing before it": {"months,monthly,total", func(r *rand.Rand) string {
		switch monthly, months := someAmount(r), 2+r.IntN(70); {
		case r.IntN(200) == 0:
			return fmt.Sprintf("0,%.2f,", monthly)
		case r.IntN(8) == 0:
			return fmt.Sprintf("1,%.2f,%.2[1]f", monthly)
		default:
			return fmt.Sprintf("%d,%.2f,%.2f", months, monthly, monthly*float64(months)*(0.9+r.Float64()/5))
		}
	}, func(c cells) bool { return c[0] == "1" && c[1] != c[2] }},
	"equal by no label": {"asked,got", func(r *rand.Rand) string {
		asked, got := someAmount(r), someAmount(r)
		if r.IntN(4) == 0 {
			got = asked
		}
		return fmt.Sprintf("%.2f,%.2f", asked, got)
	}, func(c cells) bool { return c[0] == c[1] }},
	"an order with exceptions": {"opened,closed", func(r *rand.Rand) string {
		opened := r.IntN(1000)
		if r.IntN(40) == 0 {
			return dateText(opened) + "," + dateText(opened-1-r.IntN(300))
		}
		return dateText(opened) + "," + dateText(opened+r.IntN(1400-opened))
	}, func(c cells) bool { return c[1] < c[0] }},
	"a time before a date": {"sent,due", func(r *rand.Rand) string {
		due := r.IntN(700)
		return dayNumber(due+1).Add(-time.Duration(1+r.IntN(200_000))*time.Second).Format(time.DateTime) + "," + dateText(due)
	}, func(c cells) bool { return c.date(0).After(c.date(1)) }},
	"labels that never meet": {"shop,brand,spent", func(r *rand.Rand) string {
		shop := r.IntN(9 + 17*r.IntN(2))
		return fmt.Sprintf("shop %c,brand %c,%.2f", 'a'+shop, 'a'+(5*shop+r.IntN(3))%17, someAmount(r))
	}, func(c cells) bool { return (int(c[1][6]-'a')+17*8-5*int(c[0][5]-'a'))%17 > 2 }},
	"a price by two labels": {"drink,cup,price,tip", func(r *rand.Rand) string {
		drink, cup := r.IntN(12), r.IntN(4)
		return fmt.Sprintf("drink %c,cup %c,%d,%.2f", 'a'+drink, 'a'+cup, 10+(drink+2)*(cup+3)%23, someAmount(r))
	}, func(c cells) bool { return c.number(2) != float64(10+int(c[0][6]-'a'+2)*int(c[1][4]-'a'+3)%23) }},
	"minutes across a change of the clocks": {"left,arrived,minutes", func(r *rand.Rand) string {
		left, minutes := dayNumber(0).Add(time.Duration(r.IntN(700*1440))*time.Minute).In(ok(time.LoadLocation("America/Chicago"))), 30+r.IntN(5000)
		return fmt.Sprint(left.Format(time.RFC3339), ",", left.Add(time.Duration(minutes)*time.Minute).Format(time.RFC3339), ",", minutes)
	}, func(c cells) bool {
		return ok(time.Parse(time.RFC3339, c[1])).Sub(ok(time.Parse(time.RFC3339, c[0]))).Minutes() != c.number(2)
	}},
	"a sum with blanks for 0": {"fare,tip,tolls,paid", func(r *rand.Rand) string {
		fare, extra := someAmount(r), someAmount(r)/4
		if text := fmt.Sprintf("%.2f", extra); r.IntN(3) > 0 { // so no row has both
			return fmt.Sprintf("%.2f,%s,%.2f", fare, []string{text + ",", "," + text}[r.IntN(2)], fare+cells{text}.number(0))
		}
		return fmt.Sprintf("%.2f,,,%.2f", fare, fare)
	}, func(c cells) bool {
		extras := cells{"0" + c[1], "0" + c[2]}
		return math.Abs(c.number(0)+extras.number(0)+extras.number(1)-c.number(3)) > 0.001
	}},
	"a term in months": {"signed,months,ends", func(r *rand.Rand) string {
		signed, months := time.Date(2018, time.Month(r.IntN(60)), 1+r.IntN(28), 0, 0, 0, 0, time.UTC), 3*(1+r.IntN(8))
		return fmt.Sprint(signed.Format(time.DateOnly), ",", months, ",", signed.AddDate(0, months, 0).Format(time.DateOnly))
	}, func(c cells) bool {
		return c.date(0).Day() <= 28 && !c.date(0).AddDate(0, int(c.number(1)), 0).Equal(c.date(2))
	}},
	"overtime": {"hours,rate,pay", func(r *rand.Rand) string {
		hours, rate := float64(20+r.IntN(40)), someAmount(r)
		return fmt.Sprintf("%.0f,%.2f,%.2f", hours, rate, rate*(hours+max(hours-40, 0)))
	}, func(c cells) bool {
		return math.Abs(c.number(1)*(c.number(0)+max(c.number(0)-40, 0))-c.number(2)) > 0.006
	}},
	"a chain of formulas with all their digits": {"before,after,change,product", func(r *rand.Rand) string {
		before, after := float64(r.IntN(40)), float64(r.IntN(300))/10
		return fmt.Sprint(before, ",", after, ",", after-before, ",", after*(after-before))
	}, func(c cells) bool {
		return math.Abs(c.number(1)-c.number(0)-c.number(2))+math.Abs(c.number(1)*c.number(2)-c.number(3)) > 1e-6
	}},
	"a product that is given twice": {"area,copy,length,width", func(r *rand.Rand) string {
		length, width := someAmount(r), float64(1+r.IntN(300))/10
		return fmt.Sprintf("%.3f,%.3[1]f,%.2f,%.1f", length*width, length, width)
	}, func(c cells) bool { return c[0] != c[1] || math.Abs(c.number(2)*c.number(3)-c.number(0)) > 1e-6 }},
	"a product that is seldom given": {"qty,price,total", func(r *rand.Rand) string {
		qty, price := 1+r.IntN(9), someAmount(r)
		if price > 30 || r.IntN(4) > 0 {
			return fmt.Sprintf("%d,%.2f,", qty, price)
		}
		return fmt.Sprintf("%d,%.2f,%.2f", qty, price, float64(qty)*price)
	}, func(c cells) bool { return c[2] != "" && math.Abs(c.number(0)*c.number(1)-c.number(2)) > 0.001 }},
	"a rate by label within a sum": {"goods,net,tax,gross", func(r *rand.Rand) string {
		goods, net := r.IntN(2), someAmount(r)
		tax := math.Round(net*[]float64{7, 19}[goods]) / 100
		return fmt.Sprintf("kind %c,%.2f,%.2f,%.2f", 'a'+goods, net, tax, net+tax)
	}, func(c cells) bool {
		return math.Abs(c.number(1)*[]float64{0.07, 0.19}[c[0][5]-'a']-c.number(2)) > 0.0051 || math.Abs(c.number(1)+c.number(2)-c.number(3)) > 0.001
	}},
	"shipped on a working day": {"ordered,shipped", func(r *rand.Rand) string {
		ordered := r.IntN(900)
		shipped := ordered + 1 + r.IntN(6)
		for dayNumber(shipped).Weekday()%6 == 0 {
			shipped++
		}
		return dateText(ordered) + "," + dateText(shipped)
	}, func(c cells) bool { return c.date(1).Weekday()%6 == 0 }},
}

func (c ruledTable) fit(t *testing.T, rows int) (*gibbslib.Model, string) {
	r, text := rand.New(rand.NewPCG(structureSeed, 0)), []string{c.header}
	for range rows {
		text = append(text, c.line(r))
	}
	df, format, err := gibbslib.ReadCSV(strings.NewReader(strings.Join(text, "\n")), gibbslib.ReadOptions{Header: true})
	if err != nil {
		t.Fatal(err)
	}
	return ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Format: format, Seed: structureSeed})), strings.Join(text, "\n")
}

func (c ruledTable) share(csv string) (share float64) {
	lines := strings.Split(strings.TrimSpace(csv), "\n")[1:]
	for _, line := range lines {
		if c.so(strings.Split(line, ",")) {
			share += 1 / float64(len(lines))
		}
	}
	return share
}

func TestRowsBreakARuleAsOftenAsRealOnesDo(t *testing.T) {
	const rows = 1500
	for name, c := range ruledTables {
		model, text := c.fit(t, rows)
		want, got := c.share(text), c.share(csvOf(t, model, 2*rows, gibbslib.SampleOptions{Seed: structureSeed}))
		if math.Abs(got-want) > 3*math.Sqrt(want*(1-want)/rows) {
			t.Errorf("%s: a share of %.4f, want %.4f; notes %q", name, got, want, model.Notes())
		}
	}
}

func TestAGivenResultKeepsItsFormula(t *testing.T) {
	for name, given := range map[string]string{"years of service": "years=12", "a rounded quotient, and its bands": "speed=18.5", "rounded shares": "rent>50"} {
		c := ruledTables[name]
		model, _ := c.fit(t, 1500)
		if got := c.share(csvOf(t, model, 500, gibbslib.SampleOptions{Seed: structureSeed, Given: []string{given}})); got > 0 {
			t.Errorf("given %s, a share of %.3f is off the formula", given, got)
		}
	}
}

func TestConditionsMayAskForLabelsThatNeverMet(t *testing.T) {
	c := ruledTables["labels that never meet"]
	model, _ := c.fit(t, 1500)
	if got := c.share(csvOf(t, model, 20, gibbslib.SampleOptions{Given: []string{"shop=shop a", "brand=brand k"}})); got < 0.99 {
		t.Errorf("a share of %.2f has the pair", got)
	}
}

func TestATypoDoesNotCarryAFilledCellAway(t *testing.T) {
	r, lines := rand.New(rand.NewPCG(structureSeed, 0)), []string{"width,depth,count", ",1130,9000"}
	for range 1500 {
		width := 100 + r.IntN(500)
		lines = append(lines, fmt.Sprint(width, ",", width/3+r.IntN(30), ",", 5000+r.IntN(9000)))
	}
	df, format := frameOf(strings.Join(lines, "\n"))
	filled := ok(gibbslib.Impute(t.Context(), df, gibbslib.ImputeOptions{Format: format}))
	if got := filled.Elem(0, 0).Float(); !(got >= 100 && got <= 1100) {
		t.Errorf("a width of %v, among widths of 100 to 600", got)
	}
}
