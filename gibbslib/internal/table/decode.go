package table

import (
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

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// Errors that an option settles. Each is wrapped with the cell that raised it.
var (
	ErrDateOrder   = errors.New("say whether the day or the month comes first")
	ErrDecimalMark = errors.New("say whether the decimal mark is a comma or a point")
	ErrMixedColumn = errors.New("correct the cell or set the column's kind")
)

// CellError is a fault in one cell.
type CellError struct {
	Row    int // from 0
	Column string
	Err    error
}

// Error names the place and the cause.
func (e *CellError) Error() string {
	return fmt.Sprintf("row %d, column %q: %v", e.Row+1, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *CellError) Unwrap() error { return e.Err }

// Decoded is a column of text, read as numbers or dates where it can be.
type Decoded struct {
	Kind   Kind      // Number, Date, or Category for any other text
	Look   Look      // its Type holds the column without loss
	Values []float64 // as in a Column
	Labels []string  // of a Category
	Cells  []string  // of dates and of whole numbers too long for Values; empty where missing

	shown Format // the conventions that this column proves
}

// DecodeAll decodes columns in parallel. A column that can be read two ways
// follows the others. fill puts the text of column j in cells.
func DecodeAll(names []string, rows int, fill func(j int, cells []string), opts Options) ([]Decoded, error) {
	return decodeAll(len(names), rows, opts.Format, func(j int, cells []string, f Format) (Decoded, error) {
		fill(j, cells)
		return decode(names[j], cells, opts.Kinds[names[j]], f)
	})
}

func decodeAll(n, rows int, f Format, decodeOne func(j int, scratch []string, f Format) (Decoded, error)) ([]Decoded, error) {
	all, errs := make([]Decoded, n), make([]error, n)
	_ = parallel.Workers(context.Background(), n, func() func(int) error {
		scratch := make([]string, rows)
		return func(j int) error {
			all[j], errs[j] = decodeOne(j, scratch, f) // so that every run reports the same error
			return nil
		}
	})
	proved := func(has func(Format) bool) bool {
		return slices.ContainsFunc(all, func(d Decoded) bool { return has(d.shown) })
	}
	dayFirst, monthFirst := proved(func(f Format) bool { return f.DayFirst }), proved(func(f Format) bool { return f.MonthFirst })
	comma, point := proved(func(f Format) bool { return f.DecimalComma }), proved(func(f Format) bool { return f.DecimalPoint })
	f.DayFirst, f.MonthFirst = dayFirst && !monthFirst, monthFirst && !dayFirst
	f.DecimalComma = comma && !point
	f.DecimalPoint = point && !comma
	for j, err := range errs {
		if errors.Is(err, ErrDateOrder) || errors.Is(err, ErrDecimalMark) {
			// A point is the standard mark, except where semicolons make room for commas.
			usual := !comma && !point && errors.Is(err, ErrDecimalMark) &&
				(f.separator() == ',' || f.Separator != ';' && all[j].Look.Number.Group != ",")
			settled := f
			settled.DecimalPoint = f.DecimalPoint || usual
			if all[j], err = decodeOne(j, make([]string, rows), settled); usual && all[j].Look.Number.Group == "," {
				all[j].Look.Note = "its commas were read as thousands separators"
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// decode reads one column. A kind other than Auto is insisted on.
func decode(name string, cells []string, kind Kind, f Format) (Decoded, error) {
	for i, cell := range cells {
		if len(cell) > MaxCellBytes {
			return Decoded{}, &CellError{i, name, fmt.Errorf("the cell is longer than the limit of %d bytes", MaxCellBytes)}
		}
		cells[i] = strings.TrimSpace(cell)
	}
	if kind == Category || kind == Identifier {
		return decodeText(name, cells, f), nil
	}
	d, numbers, err := decodeNumbers(name, cells, kind, f)
	if err != nil || d.Kind == Number {
		return d, err
	}
	var dates attempt
	if kind == Date || kind == Auto && !numbers.complete() {
		if d, dates, err = decodeDates(name, cells, f); err != nil || d.Kind == Date {
			return d, err
		}
	}
	// A stray word must not silently turn a column of amounts into labels.
	if kind == Number && numbers.bad > 0 || kind == Auto && numbers.nearlyComplete() && !namesCode(name) {
		return d, numbers.failure(name, cells, "number")
	}
	if kind == Date && dates.bad > 0 || dates.nearlyComplete() {
		return d, dates.failure(name, cells, "date")
	}
	if some := sample(cells, 50); kind == Auto && share(some, wordyDate.MatchString) > 0.9 && len(slices.Compact(slices.Sorted(slices.Values(some)))) > evidence {
		return d, &CellError{slices.Index(cells, some[0]), name, fmt.Errorf(
			"%s looks like a date, but only English months and plain day numbers are read: %w", quote(some[0]), ErrMixedColumn)}
	}
	return decodeText(name, cells, f), nil
}

// wordyDate matches 5 août 2024 and Sept 5th, 2024, which would otherwise pass for identifiers.
var wordyDate = regexp.MustCompile(`^(?:\d\d?(?:\.|\pL\pL)?[ -](?:de )?\pL{3,}\.?,?[ -](?:de )?|\pL{3,}\.? \d\d?(?:\pL\pL)?,? )(?:19|20)\d\d\b`)

func decodeNumbers(name string, cells []string, kind Kind, f Format) (d Decoded, a attempt, err error) {
	if kind == Date {
		return d, a, nil
	}
	reader := newNumberReader(cells, false)
	a = try(cells, reader.read)
	if !a.complete() || reader.marked() {
		commaReader := newNumberReader(cells, true)
		b := try(cells, commaReader.read)
		comma := better(b, a)
		if !a.complete() || !b.complete() {
			d.shown = Format{DecimalComma: b.complete(), DecimalPoint: a.complete()}
		} else if row := a.differs(b); row >= 0 {
			look, known := f.Looks[name]
			comma = f.DecimalComma || look.Number.Comma
			if !known && !f.DecimalComma && !f.DecimalPoint {
				err = &CellError{row, name, fmt.Errorf("%s could be %v or %v: %w", quote(cells[row]), a.values[row], b.values[row], ErrDecimalMark)}
			}
		}
		if comma {
			a, reader = b, commaReader
		}
	}
	if a.bad > 0 && isInfinity(cells[a.firstBad]) && a.good > 0 && !a.abandoned {
		return Decoded{}, a, &CellError{a.firstBad, name, errInfinite}
	}
	if !a.complete() || reader.code && !reader.fractional && kind != Number {
		return Decoded{}, a, nil
	}
	d.Kind, d.Values = Number, a.values
	d.Look = Look{Type: series.Int, Missing: a.missing.commonest(), Number: reader.finalStyle()}
	switch long := hasLong(a.values); {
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

var errInfinite = errors.New("an infinite number cannot be modelled: correct the cell or empty it")

func isInfinity(text string) bool {
	v, _ := strconv.ParseFloat(text, 64)
	return math.IsInf(v, 0) || strings.TrimLeft(text, "+-") == "∞"
}

func decodeDates(name string, cells []string, f Format) (d Decoded, a attempt, err error) {
	reader := &dateReader{dayFirst: true}
	a = try(cells, reader.read)
	if !a.complete() || slices.ContainsFunc(reader.styles, func(s DateStyle) bool { return s.dayFirst() }) {
		monthReader := &dateReader{}
		b := try(cells, monthReader.read)
		monthFirst := better(b, a)
		if !a.complete() || !b.complete() {
			d.shown = Format{DayFirst: a.complete(), MonthFirst: b.complete()}
		} else {
			known := f.Looks[name].Date
			monthFirst = f.MonthFirst || known.Layout != "" && !known.dayFirst() && !f.DayFirst
			ordered := known.Layout != "" && !strings.HasPrefix(known.Layout, "2006")
			if row := a.differs(b); row >= 0 && !ordered && !f.DayFirst && !f.MonthFirst {
				return d, a, &CellError{row, name, fmt.Errorf("%s could be either of two dates: %w", quote(cells[row]), ErrDateOrder)}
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
	d.Kind, d.Values, d.Cells = Date, a.values, a.present(cells)
	d.Look = Look{Type: series.String, Missing: a.missing.commonest(), Date: style}
	if mixedZones {
		d.Look.Note = "its times are in several zones, and are all written in one"
	}
	return d, a, nil
}

func decodeText(name string, cells []string, f Format) Decoded {
	known, ok := f.Looks[name]
	keepNA := known.NAIsLabel || !ok && slices.Contains(cells, "NA") && naIsPlace(name, cells)
	missing, trues, falses := tally{}, tally{}, tally{}
	boolean := true
	for i, cell := range cells {
		switch {
		case isMissing(cell) && (cell != "NA" || !keepNA):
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
	look := Look{Type: series.String, Missing: missing.commonest(), NAIsLabel: keepNA}
	if boolean && len(trues)+len(falses) > 0 {
		look.Type, look.True, look.False = series.Bool, trues.commonest(), falses.commonest()
		for i, cell := range cells {
			if cell != "" {
				cells[i] = look.spell(len(cell) == len("true"))
			}
		}
	}
	labels, values := encode(cells)
	return Decoded{Kind: Category, Look: look, Labels: labels, Values: values}
}

// IsValue reports whether a cell is a number, a date or an e-mail address,
// which a column's name seldom is. Missing cells are neither.
func IsValue(text string) (value, missing bool) {
	var n numeral
	_, isDate := (&dateReader{}).read(text)
	_, isDayFirst := (&dateReader{dayFirst: true}).read(text)
	isNumber := (n.scan(text, false) || n.scan(text, true)) && !strings.ContainsFunc(n.suffix, unicode.IsLetter)
	return isNumber || isDate || isDayFirst || emailPattern.MatchString(text), isPlaceholder(text)
}
