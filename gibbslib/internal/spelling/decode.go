// Package spelling reads text as numbers, dates and labels, and remembers its
// look so as to write values alike. What a column means is for package schema.
package spelling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/lexicon"
	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// MaxCellBytes is the longest cell that is read.
const MaxCellBytes = 1 << 20

// A Reading is what a column's text is taken for.
type Reading uint8

// The readings.
const (
	Any Reading = iota // the first of the others that fits
	Numbers
	Dates
	Text
)

// Hints are what is known of a table's spelling before its cells are read.
type Hints struct {
	Separator rune // 0 means a comma

	// These settle columns that can be read both ways, such as 01/02/2024 and 1.234.
	DayFirst, MonthFirst       bool
	DecimalComma, DecimalPoint bool

	Looks map[string]Look // by column name
}

// Decoded is a column of text, read as numbers or dates where it can be.
type Decoded struct {
	As     Reading   // never Any
	Look   Look      // its Type holds the column without loss
	Values []float64 // NaN where missing; a date in seconds; text as an index into Labels
	Labels []string  // of Text
	Cells  []string  // of dates and of whole numbers too long for Values; empty where missing

	shown   Hints   // the conventions that this column proves
	offsets []int32 // of each value that is present, if they are instants whose place is still to be found
}

// IsEmpty reports whether every value is missing.
func (d *Decoded) IsEmpty() bool {
	return !slices.ContainsFunc(d.Values, func(v float64) bool { return !math.IsNaN(v) })
}

// DecodeAll calls decodeOne for n columns in parallel, with room for their cells.
// A column that can be read two ways follows the others.
func DecodeAll(n, rows int, h Hints, decodeOne func(j int, scratch []string, h Hints) (Decoded, error)) ([]Decoded, error) {
	all, errs := make([]Decoded, n), make([]error, n)
	_ = parallel.Workers(context.Background(), n, func() func(int) error {
		scratch := make([]string, rows)
		return func(j int) error {
			all[j], errs[j] = decodeOne(j, scratch, h) // so that every run reports the same error
			return nil
		}
	})
	proved := func(has func(Hints) bool) bool {
		return slices.ContainsFunc(all, func(d Decoded) bool { return has(d.shown) })
	}
	dayFirst, monthFirst := proved(func(h Hints) bool { return h.DayFirst }), proved(func(h Hints) bool { return h.MonthFirst })
	comma, point := proved(func(h Hints) bool { return h.DecimalComma }), proved(func(h Hints) bool { return h.DecimalPoint })
	h.DayFirst, h.MonthFirst = dayFirst && !monthFirst, monthFirst && !dayFirst
	h.DecimalComma = comma && !point
	h.DecimalPoint = point && !comma
	for j, err := range errs {
		if errors.Is(err, ErrDateOrder) || errors.Is(err, ErrDecimalMark) {
			// A point is the standard mark, except where semicolons make room for commas.
			usual := !comma && !point && errors.Is(err, ErrDecimalMark) &&
				(cmp.Or(h.Separator, ',') == ',' || h.Separator != ';' && all[j].Look.Number.Group != ",")
			settled := h
			settled.DecimalPoint = h.DecimalPoint || usual
			if all[j], err = decodeOne(j, make([]string, rows), settled); usual && all[j].Look.Number.Group == "," {
				all[j].Look.Note = "its commas were read as thousands separators"
			}
		}
		if err != nil {
			return nil, err
		}
	}
	findPlace(all)
	return all, nil
}

// Decode reads one column. A reading other than Any is insisted on.
func Decode(name string, cells []string, as Reading, h Hints) (Decoded, error) {
	for i, cell := range cells {
		if len(cell) > MaxCellBytes {
			return Decoded{}, &CellError{Row: i, Column: name, Err: fmt.Errorf("the cell is longer than the limit of %d bytes", MaxCellBytes)}
		}
		cells[i] = strings.TrimSpace(cell)
	}
	if as == Text {
		return decodeText(name, cells, h), nil
	}
	d, numbers, err := decodeNumbers(name, cells, as, h)
	if err != nil || d.As == Numbers {
		return d, err
	}
	var dates attempt
	if as == Dates || as == Any && !numbers.complete() {
		if d, dates, err = decodeDates(name, cells, h); err != nil || d.As == Dates {
			return d, err
		}
	}
	// A stray word must not silently turn a column of amounts into labels.
	if as == Numbers && numbers.bad > 0 || as == Any && numbers.nearlyComplete() && !lexicon.NamesCode(name) {
		return d, numbers.failure(name, cells, "number")
	}
	if as == Dates && dates.bad > 0 || dates.nearlyComplete() {
		return d, dates.failure(name, cells, "date")
	}
	if some := Sample(cells, 50); as == Any && Share(some, wordyDate.MatchString) > 0.9 && len(slices.Compact(slices.Sorted(slices.Values(some)))) > Evidence {
		return d, &CellError{Row: slices.Index(cells, some[0]), Column: name, Err: fmt.Errorf(
			"%s looks like a date, but only English months and plain day numbers are read: %w", Quote(some[0]), ErrMixedColumn)}
	}
	return decodeText(name, cells, h), nil
}

// wordyDate matches 5 août 2024 and Sept 5th, 2024, which would otherwise pass for identifiers.
var wordyDate = regexp.MustCompile(`^(?:\d\d?(?:\.|\pL\pL)?[ -](?:de )?\pL{3,}\.?,?[ -](?:de )?|\pL{3,}\.? \d\d?(?:\pL\pL)?,? )(?:19|20)\d\d\b`)

func decodeNumbers(name string, cells []string, as Reading, h Hints) (d Decoded, a attempt, err error) {
	if as == Dates {
		return d, a, nil
	}
	reader := newNumberReader(cells, false)
	a = try(cells, reader.read)
	if !a.complete() || reader.marked() {
		commaReader := newNumberReader(cells, true)
		b := try(cells, commaReader.read)
		comma := better(b, a)
		if !a.complete() || !b.complete() {
			d.shown = Hints{DecimalComma: b.complete(), DecimalPoint: a.complete()}
		} else if row := a.differs(b); row >= 0 {
			look, known := h.Looks[name]
			comma = h.DecimalComma || look.Number.Comma
			if !known && !h.DecimalComma && !h.DecimalPoint {
				err = &CellError{Row: row, Column: name, Err: fmt.Errorf("%s could be %v or %v: %w", Quote(cells[row]), a.values[row], b.values[row], ErrDecimalMark)}
			}
		}
		if comma {
			a, reader = b, commaReader
		}
	}
	if a.bad > 0 && isInfinity(cells[a.firstBad]) && a.good > 0 && !a.abandoned {
		return Decoded{}, a, &CellError{Row: a.firstBad, Column: name, Err: ErrInfinite}
	}
	if !a.complete() || reader.code && !reader.fractional && as != Numbers {
		return Decoded{}, a, nil
	}
	d.As, d.Values = Numbers, a.values
	d.Look = Look{Type: series.Int, Missing: a.missing.Commonest(), Number: reader.finalStyle()}
	switch long := HasLong(a.values); {
	case reader.fractional || long && reader.dressed:
		d.Look.Type = series.Float
	case long:
		d.Cells = a.present(cells)
		for _, cell := range d.Cells {
			if _, err := strconv.Atoi(cell); err != nil && cell != "" {
				d.Look.Type = series.String
			}
		}
	}
	return d, a, err
}

func isInfinity(text string) bool {
	v, _ := strconv.ParseFloat(text, 64)
	return math.IsInf(v, 0) || strings.TrimLeft(text, "+-") == "∞"
}

func decodeDates(name string, cells []string, h Hints) (d Decoded, a attempt, err error) {
	reader := &dateReader{dayFirst: true}
	a = try(cells, reader.read)
	if !a.complete() || slices.ContainsFunc(reader.styles, func(s DateStyle) bool { return s.dayFirst() }) {
		monthReader := &dateReader{}
		b := try(cells, monthReader.read)
		monthFirst := better(b, a)
		if !a.complete() || !b.complete() {
			d.shown = Hints{DayFirst: a.complete(), MonthFirst: b.complete()}
		} else {
			known := h.Looks[name].Date
			monthFirst = h.MonthFirst || known.Layout != "" && !known.dayFirst() && !h.DayFirst
			ordered := known.Layout != "" && !strings.HasPrefix(known.Layout, "2006")
			if row := a.differs(b); row >= 0 && !ordered && !h.DayFirst && !h.MonthFirst {
				return d, a, &CellError{Row: row, Column: name, Err: fmt.Errorf("%s could be either of two dates: %w", Quote(cells[row]), ErrDateOrder)}
			}
		}
		if monthFirst {
			a, reader = b, monthReader
		}
	}
	if !a.complete() {
		return d, a, nil
	}
	style, mixedZones := reader.finalStyle(cells)
	d.As, d.Values, d.Cells = Dates, a.values, a.present(cells)
	d.Look = Look{Type: series.String, Missing: a.missing.Commonest(), Date: style}
	if mixedZones {
		d.Look.Note = "its times are in several zones, and are all written in one"
	}
	switch known := h.Looks[name].Date; {
	case known.Place != "":
		for i, v := range d.Values {
			d.Values[i] = known.adopt(v, &style)
		}
		d.Look.Date, d.Look.Note = known, ""
	case known.Layout == "" && style.hasInstants():
		d.offsets = reader.offsets
	}
	return d, a, nil
}

func decodeText(name string, cells []string, h Hints) Decoded {
	known, ok := h.Looks[name]
	keepNA := known.NAIsLabel || !ok && slices.Contains(cells, "NA") && naIsPlace(name, cells)
	missing, trues, falses := Tally{}, Tally{}, Tally{}
	boolean := true
	for i, cell := range cells {
		switch {
		case IsMissing(cell) && (cell != "NA" || !keepNA):
			missing[cell]++
			cells[i] = ""
		case boolean && strings.EqualFold(cell, "true"):
			trues[cell]++
		case boolean && strings.EqualFold(cell, "false"):
			falses[cell]++
		default:
			boolean = false
		}
	}
	look := Look{Type: series.String, Missing: missing.Commonest(), NAIsLabel: keepNA}
	if boolean && len(trues)+len(falses) > 0 {
		look.Type, look.True, look.False = series.Bool, trues.Commonest(), falses.Commonest()
		for i, cell := range cells {
			if cell != "" {
				cells[i] = look.Spell(len(cell) == len("true"))
			}
		}
	}
	labels, values := Encode(cells)
	return Decoded{As: Text, Look: look, Labels: labels, Values: values}
}

// EmailPattern finds an e-mail address.
var EmailPattern = regexp.MustCompile(`[^\s@]+@[^\s@]+\.\pL{2,}`)

// IsValue reports whether a cell is a number, a date or an e-mail address,
// which a column's name seldom is. Missing cells are neither.
func IsValue(text string) (value, missing bool) {
	var n numeral
	_, isDate := (&dateReader{}).read(text)
	_, isDayFirst := (&dateReader{dayFirst: true}).read(text)
	isNumber := (n.scan(text, false) || n.scan(text, true)) && !strings.ContainsFunc(n.suffix, unicode.IsLetter)
	return isNumber || isDate || isDayFirst || EmailPattern.MatchString(text), IsPlaceholder(text)
}
