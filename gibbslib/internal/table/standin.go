package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/series"
)

// StandIn is a recipe for fresh identifiers: a counter between a prefix and a
// suffix. None equals a real value, either because no real value has the
// prefix or because the counter starts above them all.
type StandIn struct {
	Prefix, Suffix string
	// Pattern spells the counter: # is a digit, A and a are letters, and the rest
	// stands for itself. What does not fit follows in plain digits.
	Pattern string
	Start   uint64
	Repeats float64 // the share of rows that repeat the row before
}

// maxStart leaves any counter room in an int64.
const maxStart = 9e18

func (s *StandIn) validate() error {
	if len(s.Prefix)+len(s.Suffix)+len(s.Pattern) > 4*maxDecimals || s.Start > maxStart || !(s.Repeats >= 0 && s.Repeats < 1) {
		return errors.New("its stand-ins are out of range")
	}
	return nil
}

func (s *StandIn) append(dst []byte, row int64, seed uint64) []byte {
	n := uint64(row)
	if s.Repeats > 0 {
		n = uint64(float64(n+seed%16) * (1 - s.Repeats))
	}
	dst, rest := fill(append(dst, s.Prefix...), s.Pattern, n+s.Start)
	if rest > 0 || s.Pattern == "" {
		dst = strconv.AppendUint(dst, rest, 10)
	}
	return append(dst, s.Suffix...)
}

// fill appends n spelled in a pattern, and returns what did not fit.
func fill(dst []byte, pattern string, n uint64) (_ []byte, rest uint64) {
	dst = append(dst, pattern...)
	for i := len(dst) - 1; i >= len(dst)-len(pattern); i-- {
		switch dst[i] {
		case '#':
			dst[i], n = '0'+byte(n%10), n/10
		case 'A', 'a':
			dst[i], n = dst[i]+byte(n%26), n/26
		}
	}
	return dst, n
}

// form is a sort of identifier.
type form struct {
	what   string // for the note
	recipe StandIn
	shaped bool // stand-ins copy the shape of the real values
}

var (
	codeForm    = form{what: "identifiers", shaped: true}
	phoneForm   = form{what: "phone or account numbers", shaped: true}
	nameForm    = form{what: "names", recipe: StandIn{Prefix: "Person "}}
	emailForm   = form{what: "e-mail addresses", recipe: StandIn{Prefix: "person", Suffix: "@example.com"}}
	addressForm = form{what: "addresses", recipe: StandIn{Suffix: " Example Street"}}
	textForm    = form{what: "free text", recipe: StandIn{Prefix: "Text "}}
	itemForm    = form{what: "mostly unique labels", recipe: StandIn{Prefix: "Item "}}
	urlForm     = form{what: "web addresses", recipe: StandIn{Prefix: "https://example.com/"}}
	uuidForm    = form{what: "UUIDs", recipe: StandIn{Prefix: "00000000-0000-4000-8000-", Pattern: "############"}}
	ipv4Form    = form{what: "IP addresses", recipe: StandIn{Prefix: "240.", Pattern: "1##.1##.1##"}}
	ipv6Form    = form{what: "IP addresses", recipe: StandIn{Prefix: "2001:db8::", Pattern: "1###:1###:1###:1###"}}
)

// replaceNumbers makes c an identifier whose stand-ins count up from above the real numbers.
func (c *Column) replaceNumbers() {
	sorted := sortedPresent(c.Values)
	present := len(sorted)
	_, most := bounds(sorted)
	c.StandIn = StandIn{Start: above(uint64(max(most, 0)))}
	c.StandIn.Suffix = string((&NumberStyle{MinDecimals: c.Look.Number.MinDecimals, Comma: c.Look.Number.Comma}).appendDigits(nil, []byte("0"))[1:])
	c.forget(codeForm, len(slices.Compact(sorted)), present)
}

// replaceText makes c, which holds labels so far, an identifier.
func (c *Column) replaceText(f form) {
	plain := !slices.ContainsFunc(c.Labels, func(label string) bool { return !isDigits(label) || label[0] == '0' && label != "0" })
	recipe, ok := f.recipe, false
	switch {
	case plain:
		recipe, ok = counted(StandIn{}, c.Labels)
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
	present := 0
	for _, count := range c.labelCounts() {
		present += count
	}
	c.forget(f, len(c.Labels), present)
}

// forget drops all trace of the real values but where they were missing.
func (c *Column) forget(f form, distinct, present int) {
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[i] = 0
		}
	}
	c.Kind, c.Labels, c.Precision = Identifier, nil, Precision{}
	how := "unique"
	if distinct < present {
		c.StandIn.Repeats, how = repeatShare(distinct, present, len(c.Values)), "repeating"
	}
	c.addNote(fmt.Sprintf("taken for %s, kept out of the model and replaced by %s stand-ins such as %q", f.what, how, c.StandIn.append(nil, 0, 0)))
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
func counted(recipe StandIn, labels []string) (StandIn, bool) {
	var most uint64
	prefix, suffix := strings.ToLower(recipe.Prefix), strings.ToLower(recipe.Suffix)
	for _, label := range labels {
		if digits := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(label), prefix), suffix); isDigits(digits) {
			n, err := strconv.ParseUint(digits, 10, 64)
			if err != nil || n >= maxStart {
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
func shaped(labels []string) StandIn {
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
			opening, rest := fill([]byte(tag), pattern[:cut], n)
			if rest > 0 {
				break
			}
			if !taken[strings.ToLower(string(opening))] {
				return StandIn{Prefix: string(opening), Pattern: pattern[cut:]}
			}
		}
	}
	// Every opening is taken, so the stand-ins are longer than any real value that could match.
	longest := 0
	for _, label := range labels {
		if len(label) <= maxStyleBytes {
			longest = max(longest, len(label))
		}
	}
	return StandIn{Prefix: tag, Pattern: strings.Repeat("#", max(longest+1-len(tag)-len(pattern), 1)) + pattern}
}

// commonShape returns the letters that open every label, such as "INV-", and a
// pattern for the rest of the labels of the commonest length.
func commonShape(labels []string) (tag, pattern string) {
	if len(labels) >= minLabelRows {
		tag = labels[0][:max(strings.IndexAny(labels[0], "0123456789"), 0)]
		if len(tag) > 12 || slices.ContainsFunc(labels, func(label string) bool { return !strings.HasPrefix(label, tag) }) {
			tag = ""
		}
	}
	shapes := tally{}
	for _, label := range labels[:min(len(labels), 500)] {
		shapes[strings.Map(shapeOf, label[len(tag):min(len(label), 80)])]++
	}
	pattern = shapes.commonest()
	if 2*shapes[pattern] < min(len(labels), 500) && hexPattern.MatchString(labels[0]) {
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
