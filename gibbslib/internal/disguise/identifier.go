// Package disguise takes out of a table what could single out a row: it trades
// identifiers for a recipe for stand-ins, and rare labels for common ones.
package disguise

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// form is how a sort of identifier is replaced.
type form struct {
	what   string // for the note
	recipe table.StandIn
	shaped bool // stand-ins copy the shape of the real values
}

var forms = map[schema.Form]form{
	schema.CodeForm:    {what: "identifiers", shaped: true},
	schema.PhoneForm:   {what: "phone or account numbers", shaped: true},
	schema.NameForm:    {what: "names", recipe: table.StandIn{Prefix: "Person "}},
	schema.EmailForm:   {what: "e-mail addresses", recipe: table.StandIn{Prefix: "person", Suffix: "@example.com"}},
	schema.AddressForm: {what: "addresses", recipe: table.StandIn{Suffix: " Example Street"}},
	schema.TextForm:    {what: "free text", recipe: table.StandIn{Prefix: "Text "}},
	schema.ItemForm:    {what: "mostly unique labels", recipe: table.StandIn{Prefix: "Item "}},
	schema.URLForm:     {what: "web addresses", recipe: table.StandIn{Prefix: "https://example.com/"}},
	schema.UUIDForm:    {what: "UUIDs", recipe: table.StandIn{Prefix: "00000000-0000-4000-8000-", Pattern: "############"}},
	schema.IPv4Form:    {what: "IP addresses", recipe: table.StandIn{Prefix: "240.", Pattern: "1##.1##.1##"}},
	schema.IPv6Form:    {what: "IP addresses", recipe: table.StandIn{Prefix: "2001:db8::", Pattern: "1###:1###:1###:1###"}},
}

// ReplaceIdentifier makes c an identifier that keeps only where it was missing,
// and a recipe for stand-ins. c comes with its real values, as labels or as numbers.
func ReplaceIdentifier(c *table.Column) {
	if len(c.Labels) > 0 {
		f, _ := schema.FormOf(c.Name, c.Labels, holders(c))
		replaceText(c, forms[f])
	} else if least, most := spelling.Bounds(c.Values); least <= most {
		replaceNumbers(c)
	}
}

// replaceNumbers makes c an identifier whose stand-ins count up from above the real numbers.
func replaceNumbers(c *table.Column) {
	_, most := spelling.Bounds(c.Values)
	c.StandIn = table.StandIn{Start: above(uint64(max(most, 0)))}
	c.StandIn.Suffix = string((&spelling.NumberStyle{MinDecimals: c.Look.Number.MinDecimals, Comma: c.Look.Number.Comma}).AppendDigits(nil, []byte("0"))[1:])
	forget(c, forms[schema.CodeForm])
}

// replaceText makes c, which holds labels so far, an identifier.
func replaceText(c *table.Column, f form) {
	plain := !slices.ContainsFunc(c.Labels, func(label string) bool { return !spelling.IsDigits(label) || label[0] == '0' && label != "0" })
	recipe, ok := f.recipe, false
	switch {
	case plain:
		recipe, ok = counted(table.StandIn{}, c.Labels)
	case recipe.Pattern != "":
		ok = !anyHasPrefix(c.Labels, recipe.Prefix)
	case !f.shaped:
		recipe, ok = counted(recipe, c.Labels)
	}
	if !ok {
		recipe = shaped(c.Labels)
	}
	if c.StandIn = recipe; c.Look.Type != series.Int || !ok || !plain {
		c.Look.Type = series.String // only text is sure to hold the stand-ins
	}
	forget(c, f)
}

// What notes say of stand-ins.
const (
	repeating = "repeating stand-ins"
	oneEach   = "stand-ins, one for each subject,"
)

// forget drops all trace of the real values but where they were missing, and which rows of a subject share one.
func forget(c *table.Column, f form) {
	how, shared := "unique stand-ins", repeating
	values := c.Values
	numberOf := func(int) int32 { return 0 }
	switch own, nested := ownValues(c); {
	case own != nil:
		how, shared = oneEach, "stand-ins that some subjects share,"
		values, numberOf, c.StandIn.Numbered = own, c.Subjects.Owner, true
		if c.Subjects.By[0] == c.Name { // drawn apart from its site, a shared number could make two subjects one
			values = nil
		}
	case nested:
		how, values = "stand-ins, each within one subject,", nil
		numberOf, c.StandIn.Numbered = table.NewSubjects(c.Values, nil).Owner, true
	}
	sorted := spelling.SortedPresent(values)
	if present, distinct := len(sorted), len(slices.Compact(sorted)); distinct < present {
		c.StandIn.Repeats, how = repeatShare(distinct, present, len(values)), shared
	}
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[i] = float64(numberOf(i))
		}
	}
	c.Kind, c.Labels = table.Identifier, nil
	c.AddNote(fmt.Sprintf("taken for %s, kept out of the model and replaced by %s such as %q", f.what, how, c.StandIn.Append(nil, 0, 0)))
}

// Renumber gives each subject one stand-in, if an identifier that was disguised without them had about as many values as there are subjects.
func Renumber(c *table.Column) {
	had := (1 - c.StandIn.Repeats) * float64(len(c.Values))
	if c.StandIn.Repeats == 0 || math.Abs(had/float64(c.Subjects.Count)-1) > 0.15 {
		return
	}
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[i] = float64(c.Subjects.Of[i])
		}
	}
	c.StandIn.Repeats, c.StandIn.Numbered, c.Note = 0, true, strings.Replace(c.Note, repeating, oneEach, 1)
}

// ownValues returns each subject's value, if an identifier is fixed. Otherwise it reports whether
// the identifier is nested: its values repeat, each within one subject. Either allows for a few slips.
func ownValues(c *table.Column) (own []float64, nested bool) {
	if c.Subjects == nil {
		return nil, false
	}
	own = slices.Repeat([]float64{math.NaN()}, c.Subjects.Count)
	owners := map[float64]int32{}
	var later, changed, repeats, strays int
	for i, v := range c.Values {
		if math.IsNaN(v) {
			continue
		}
		subject := c.Subjects.Of[i]
		if math.IsNaN(own[subject]) {
			own[subject] = v
		} else if later++; own[subject] != v {
			changed++
		}
		if owner, seen := owners[v]; !seen {
			owners[v] = subject
		} else if repeats++; owner != subject {
			strays++
		}
	}
	const rowsASlip = 20
	if rowsASlip*changed <= later {
		return own, false
	}
	return nil, repeats > 0 && rowsASlip*strays <= repeats
}

// repeatShare finds the run length at which as many stand-ins are left as
// there were identifiers, once the missing cells are taken out.
func repeatShare(distinct, present, rows int) float64 {
	missing := 1 - float64(present)/float64(rows)
	low, high := 1.0, float64(rows)
	for range 60 {
		if run := (low + high) / 2; (1-math.Pow(missing, run))/run > float64(distinct)/float64(rows) {
			low = run
		} else {
			high = run
		}
	}
	return math.Round((1-1/low)*1e9) / 1e9
}

// above returns a round number above n, which tells only n's first digit.
func above(n uint64) uint64 {
	unit := uint64(1)
	for n/unit >= 10 {
		unit *= 10
	}
	return (n/unit + 1) * unit
}

// counted starts a recipe's counter above any real value of the same form.
func counted(recipe table.StandIn, labels []string) (table.StandIn, bool) {
	var most uint64
	prefix, suffix := strings.ToLower(recipe.Prefix), strings.ToLower(recipe.Suffix)
	for _, label := range labels {
		if digits := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(label), prefix), suffix); spelling.IsDigits(digits) {
			n, err := strconv.ParseUint(digits, 10, 64)
			if err != nil || n >= table.MaxStart {
				return recipe, false
			}
			most = max(most, n)
		}
	}
	recipe.Start = above(most)
	return recipe, true
}

func anyHasPrefix(labels []string, prefix string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		return len(label) >= len(prefix) && strings.EqualFold(label[:len(prefix)], prefix)
	})
}

// shaped makes stand-ins of the labels' commonest shape. They all open with
// the shortest run of characters that opens no real value.
func shaped(labels []string) table.StandIn {
	tag, pattern := commonShape(labels)
	cut := 1
	if len(pattern) > 4 && anyHasPrefix(labels, "0") {
		cut = 2 // leaves room for a leading zero
	}
	for ; cut < len(pattern); cut++ {
		taken := map[string]bool{}
		for _, label := range labels {
			taken[strings.ToLower(label[:min(len(tag)+cut, len(label))])] = true
		}
		// Where the real values are numbers, so are the stand-ins: they gain no leading zero.
		n := uint64(0)
		if tag == "" && strings.Trim(pattern, "#") == "" && !anyHasPrefix(labels, "0") {
			n = uint64(math.Pow10(min(cut-1, 18)))
		}
		for ; ; n++ {
			opening, rest := table.Fill([]byte(tag), pattern[:cut], n)
			if rest > 0 {
				break
			}
			if !taken[strings.ToLower(string(opening))] {
				return table.StandIn{Prefix: string(opening), Pattern: pattern[cut:]}
			}
		}
	}
	// Every opening is taken, so the stand-ins are longer than any real value that could match.
	longest := 0
	for _, label := range labels {
		if len(label) <= spelling.MaxStyleBytes {
			longest = max(longest, len(label))
		}
	}
	return table.StandIn{Prefix: tag, Pattern: strings.Repeat("#", max(longest+1-len(tag)-len(pattern), 1)) + pattern}
}

// commonShape returns the letters that open every label, such as "INV-", and a
// pattern for the rest of the labels of the commonest length.
func commonShape(labels []string) (tag, pattern string) {
	if len(labels) >= schema.MinLabelRows {
		tag = labels[0][:max(strings.IndexAny(labels[0], "0123456789"), 0)]
		if len(tag) > 12 || slices.ContainsFunc(labels, func(label string) bool { return !strings.HasPrefix(label, tag) }) {
			tag = ""
		}
	}
	shapes := spelling.Tally{}
	for _, label := range labels[:min(len(labels), 500)] {
		shapes[strings.Map(shapeOf, label[len(tag):min(len(label), 80)])]++
	}
	pattern = shapes.Commonest()
	if 2*shapes[pattern] < min(len(labels), 500) && schema.HexPattern.MatchString(labels[0]) {
		pattern = strings.NewReplacer("A", "#", "a", "#").Replace(pattern) // digits are valid anywhere in a hash
	}
	return strings.Clone(tag), cmp.Or(pattern, "#")
}

func shapeOf(r rune) rune {
	switch {
	case '0' <= r && r <= '9':
		return '#'
	case strings.ContainsRune(" -_./:()+", r):
		return r
	case 'a' <= r && r <= 'z':
		return 'a'
	}
	return 'A'
}
