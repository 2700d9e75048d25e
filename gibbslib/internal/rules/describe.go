package rules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var (
	partNames     = [...]string{Year: "the year of ", Month: "the month of ", DayOfMonth: "the day of ", Weekday: "the weekday of ", Hour: "the hour of "}
	calendarNames = [...]string{Instant: ", as time passes", Midnight: ", by their dates", Anniversary: ", by the calendar", FirstOfMonth: ", by their months", FirstOfYear: ", by their years"}
	roundingNames = [...]string{Nearest: ", rounded", Down: ", rounded down", Up: ", rounded up", Loose: ", to within rounding"}
)

// Describe states a rule in the table's own names.
func (r *Rule) Describe(columns []table.Column) string {
	target, source := columns[r.Target].Name, columns[r.Sources[0]].Name
	switch {
	case r.Kind == Lookup:
		return r.describeLookup(columns, target)
	case r.Kind == Together:
		return list(names(columns, r.Columns()), "and") + " are missing together"
	case r.Kind == Apart:
		return r.describeApart(columns)
	case r.Kind == Equation:
		blanks := ""
		if slices.ContainsFunc(r.Sources, r.TakesBlankForZero) {
			blanks = ", with a blank as 0"
		}
		return target + " = " + r.solution(columns) + calendarNames[r.Part] + roundingNames[r.Rounding] + blanks + r.extent(columns)
	case r.Least > 0:
		return target + " > " + source + r.extent(columns)
	case r.Least < 0:
		return target + " >= the date of " + source + r.extent(columns)
	}
	return target + " >= " + source + r.extent(columns)
}

func (r *Rule) describeLookup(columns []table.Column, targets ...string) string {
	verb := " determines "
	if len(r.Sources) > 1 {
		verb = " determine "
	}
	if r.Edges != nil {
		return "the range of " + columns[r.Sources[0]].Name + verb + list(targets, "and")
	}
	return partNames[r.Part] + list(names(columns, r.Sources), "and") + verb + list(targets, "and")
}

// describeApart names the pair of classes that chance would have had meet most often.
func (r *Rule) describeApart(columns []table.Column) string {
	text := fmt.Sprintf("no row has %s%s and %s", partNames[r.Part], r.Classes[0].describe(columns, r.example[0]), r.Classes[1].describe(columns, r.example[1]))
	if pairs := len(slices.DeleteFunc(slices.Clone(r.meeting), func(m Meeting) bool { return m == May })); pairs > 1 {
		text += fmt.Sprintf(" (one of %d such pairs)", pairs)
	}
	return text
}

// describe says that the column has one of some classes.
func (c Classes) describe(columns []table.Column, classes ...int) string {
	var values []string
	for _, class := range classes {
		switch {
		case class == Missing:
			values = append(values, "missing")
		case class == Rest && len(c.Values) == 0:
			values = append(values, "present")
		case class == Rest:
			values = append(values, "not "+c.describeValues(columns))
		default:
			values = append(values, strconv.Quote(columns[c.Column].Text(c.Values[class-FirstValue])))
		}
	}
	return columns[c.Column].Name + " " + list(values, "or")
}

func (c Classes) describeValues(columns []table.Column) string {
	var values []string
	for _, v := range c.Values {
		values = append(values, strconv.Quote(columns[c.Column].Text(v)))
	}
	return list(values, "or")
}

func names(columns []table.Column, some []int) (names []string) {
	for _, j := range some {
		names = append(names, columns[j].Name)
	}
	return names
}

// list joins words, and counts those past the first few.
func list(words []string, conjunction string) string {
	const most = 10
	if len(words) > most {
		words = append(words[:most-1:most-1], fmt.Sprintf("%d others", len(words)-most+1))
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// extent says in which rows the rule holds, unless that is all.
func (r *Rule) extent(columns []table.Column) string {
	switch {
	case r.Strays == 1:
		return ", though 1 real row breaks it"
	case r.Strays > 1:
		return fmt.Sprintf(", though %d real rows break it", r.Strays)
	case r.Always():
		return ""
	}
	decimals := max(0, -int(math.Floor(math.Log10(100*r.Broken))))
	text := fmt.Sprintf(", in %.*f%% of rows", decimals, 100*(1-r.Broken))
	var conditions []string
	for _, c := range r.When {
		conditions = append(conditions, c.describeMet(columns))
	}
	if conditions != nil {
		text += ", and in all with " + list(conditions, "and")
	}
	return text
}

func (c *Condition) describeMet(columns []table.Column) string {
	var classes []int
	for class, met := range c.met {
		if met {
			classes = append(classes, class)
		}
	}
	if classes != nil {
		return c.describe(columns, classes...)
	}
	column, words := &columns[c.Column], [2]string{" from ", " under "}
	cut := column.Round(c.cut)
	if cut < c.cut {
		words = [2]string{" over ", " up to "}
	}
	if c.below {
		return column.Name + words[1] + column.Text(cut)
	}
	return column.Name + words[0] + column.Text(cut)
}

// solution writes out an Equation solved for its target.
func (r *Rule) solution(columns []table.Column) string {
	var with, without []Term
	power := 0.0
	for _, t := range r.Terms {
		if own := t.power(r.Target); own == 0 {
			without = append(without, t)
		} else {
			t.Weight = -t.Weight
			with, power = append(with, t.times(r.Target, -own)), own
		}
	}
	if power < 0 {
		with, without = without, with
	}
	for k, first := 0, with[0].Weight; k < len(with)+len(without); k++ {
		if k < len(with) {
			with[k].Weight /= first
		} else {
			without[k-len(with)].Weight /= first
		}
	}
	text, divisor := r.sum(columns, without), r.sum(columns, with)
	if divisor != "1" {
		text = bracket(text, len(without) > 1) + " / " + bracket(divisor, strings.Contains(divisor, " "))
	}
	if math.Abs(power) != 1 {
		text = fmt.Sprintf("(%s)^%s", text, number(1/math.Abs(power)))
	}
	return text
}

func bracket(text string, needed bool) string {
	if needed {
		return "(" + text + ")"
	}
	return text
}

// sum writes the terms that are added before those that are taken away.
func (r *Rule) sum(columns []table.Column, terms []Term) (text string) {
	place := func(t Term) int {
		if len(t.Factors) == 0 {
			return len(columns)
		}
		return t.Factors[0].Column
	}
	slices.SortStableFunc(terms, func(a, b Term) int {
		if (a.Weight < 0) != (b.Weight < 0) {
			return int(math.Copysign(1, b.Weight))
		}
		return place(a) - place(b)
	})
	text, terms = r.timeBetween(columns, terms)
	for _, t := range terms {
		switch {
		case t.Weight < 0 && text == "":
			text = "-"
		case t.Weight < 0:
			text += " - "
		case text != "":
			text += " + "
		}
		text += r.product(columns, t)
	}
	return text
}

// timeBetween words the difference of two dates, if sorted terms have one, and returns the other terms.
func (r *Rule) timeBetween(columns []table.Column, terms []Term) (string, []Term) {
	isDate := func(t Term) bool { return len(t.Factors) == 1 && columns[t.Factors[0].Column].Kind == table.Date }
	dates := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return !isDate(t) })
	if len(dates) != 2 || dates[0].Weight != -dates[1].Weight || spanOf(dates[0].Weight) == "" || columns[r.Target].Kind == table.Date {
		return "", terms
	}
	from, to := columns[dates[1].Factors[0].Column].Name, columns[dates[0].Factors[0].Column].Name
	return spanOf(dates[0].Weight) + " from " + from + " to " + to, slices.DeleteFunc(terms, isDate)
}

// spanOf names the unit that a weight turns seconds into, or returns "".
func spanOf(weight float64) string {
	for _, s := range slices.Concat(spans, roughSpans) {
		if math.Abs(weight*s.seconds-1) < 1e-9 {
			return s.name
		}
	}
	return ""
}

func (r *Rule) product(columns []table.Column, t Term) string {
	var above, below []string
	weight := math.Abs(t.Weight)
	for _, f := range t.Factors {
		name := columns[f.Column].Name
		if number(math.Abs(f.Power)) != "1" {
			name += "^" + number(math.Abs(f.Power))
		}
		if columns[f.Column].Kind == table.Date && columns[r.Target].Kind != table.Date && spanOf(weight) != "" {
			name, weight = spanOf(weight)+" from 1970 to "+name, 1
		}
		if f.Power > 0 {
			above = append(above, name)
		} else {
			below = append(below, name)
		}
	}
	if r.Part == Anniversary && columns[r.Target].Kind == table.Date && weight >= month {
		return strings.Join(append(slices.DeleteFunc([]string{number(weight / month)}, func(n string) bool { return n == "1" && above != nil }), above...), " × ") + " months"
	}
	if len(number(1/weight)) < len(number(weight))-2 && len(above) > 0 {
		below = append(below, number(1/weight))
	} else if weight != 1 || len(above) == 0 {
		above = slices.Insert(above, 0, number(weight))
	}
	return strings.Join(slices.Insert(below, 0, strings.Join(above, " × ")), " / ")
}

func number(v float64) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 7, 64), 64)
	return strconv.FormatFloat(v, 'f', -1, 64)
}
