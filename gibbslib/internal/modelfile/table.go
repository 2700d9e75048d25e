package modelfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Format is a saved schema.Format.
type Format struct {
	Separator                  rune
	NoHeader, CRLF, BOM        bool
	TrailingSeparator          bool
	DayFirst, MonthFirst       bool
	DecimalComma, DecimalPoint bool
	Looks                      map[string]Look
	Kinds                      map[string]Kind `cbor:",omitempty"` // not in version 1
	Subject                    []string        `cbor:",omitempty"` // since version 4
}

// Column is a saved table.Column.
type Column struct {
	Name        string
	Kind        Kind
	Values      []float64
	Labels      []string
	Note        string
	Look        Look
	StandIn     StandIn
	Precision   // its fields are saved as the column's own
	Least, Most string
}

// Kind is a saved table.Kind: its place in kinds.
type Kind uint8

var kinds = []table.Kind{table.Auto, table.Number, table.Category, table.Date, table.Identifier}

// Look is a saved spelling.Look.
type Look struct {
	Type        string
	Unnamed     bool
	Missing     string
	NAIsLabel   bool
	True, False string
	Number      NumberStyle
	Date        DateStyle
	Note        string
}

// NumberStyle is a saved spelling.NumberStyle.
type NumberStyle struct {
	MinDecimals                  int
	Comma                        bool
	Group, Prefix, Suffix, Minus string
	Plus                         bool
	Exponent                     string
	Scientific, BareExponent     bool
}

// DateStyle is a saved spelling.DateStyle.
type DateStyle struct {
	Layout, Zone    string
	Offset          int
	BareHour, Upper bool
	Place           string `cbor:",omitempty"` // since version 3
}

// Precision is a saved spelling.Precision.
type Precision struct {
	Decimals, Digits int
	Odd              []float64
	Step, Phase      int
	Monthly          bool
}

// StandIn is a saved table.StandIn.
type StandIn struct {
	Prefix, Suffix, Pattern string
	Start                   uint64
	Repeats                 float64
	Numbered                bool `cbor:",omitempty"` // since version 4
}

// SaveFormat returns the saved form of f.
func SaveFormat(f schema.Format) Format {
	return Format{
		Separator: f.Separator, NoHeader: f.NoHeader, CRLF: f.CRLF, BOM: f.BOM, TrailingSeparator: f.TrailingSeparator,
		DayFirst: f.DayFirst, MonthFirst: f.MonthFirst, DecimalComma: f.DecimalComma, DecimalPoint: f.DecimalPoint,
		Looks: convertAll(f.Looks, saveLook), Kinds: convertAll(f.Kinds, saveKind), Subject: f.Subject,
	}
}

// RestoreFormat rebuilds a format from data that may have been tampered with.
func RestoreFormat(s Format) (schema.Format, error) {
	f := schema.Format{
		Separator: s.Separator, NoHeader: s.NoHeader, CRLF: s.CRLF, BOM: s.BOM, TrailingSeparator: s.TrailingSeparator,
		DayFirst: s.DayFirst, MonthFirst: s.MonthFirst, DecimalComma: s.DecimalComma, DecimalPoint: s.DecimalPoint,
		Looks: convertAll(s.Looks, restoreLook), Kinds: convertAll(s.Kinds, restoreKind), Subject: s.Subject,
	}
	return f, f.Validate()
}

// SaveColumns returns the saved form of the columns, which shares their memory.
func SaveColumns(columns []table.Column) []Column {
	saved := make([]Column, len(columns))
	for j, c := range columns {
		saved[j] = Column{
			Name: c.Name, Kind: saveKind(c.Kind), Values: c.Values, Labels: c.Labels, Note: c.Note,
			Look: saveLook(c.Look), StandIn: StandIn(c.StandIn), Precision: Precision(c.Precision), Least: c.Least, Most: c.Most,
		}
	}
	return saved
}

// RestoreColumns rebuilds a table from data that may have been tampered with.
// Its columns are valid, equally long and within the limits.
func RestoreColumns(saved []Column) ([]table.Column, error) {
	if len(saved) == 0 || len(saved) > table.MaxColumns {
		return nil, errors.New("its columns are missing or too many")
	}
	columns := make([]table.Column, len(saved))
	for j, s := range saved {
		if rows := len(s.Values); rows != len(saved[0].Values) || rows == 0 || rows > table.MaxRows {
			return nil, fmt.Errorf("column %q has the wrong number of rows", s.Name)
		}
		columns[j] = table.Column{
			Name: s.Name, Kind: restoreKind(s.Kind), Values: s.Values, Labels: s.Labels, Note: s.Note,
			Look: restoreLook(s.Look), StandIn: table.StandIn(s.StandIn), Precision: spelling.Precision(s.Precision), Least: s.Least, Most: s.Most,
		}
		if err := columns[j].Validate(); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// Subjects is a saved table.Subjects.
type Subjects struct {
	Of    []int32
	Count int
	By    []string
}

// RestoreSubjects gives columns their subjects, from data that may have been tampered with.
func RestoreSubjects(saved *Subjects, columns []table.Column) error {
	subjects := (*table.Subjects)(saved)
	if err := subjects.Validate(columns); err != nil {
		return err
	}
	for j := range columns {
		columns[j].Subjects = subjects
	}
	return nil
}

func saveKind(k table.Kind) Kind { return Kind(slices.Index(kinds, k)) }

func restoreKind(k Kind) table.Kind {
	if int(k) >= len(kinds) {
		return math.MaxUint8 // no kind, so validation refuses it
	}
	return kinds[k]
}

func saveLook(l spelling.Look) Look {
	return Look{
		Type: string(l.Type), Unnamed: l.Unnamed, Missing: l.Missing, NAIsLabel: l.NAIsLabel, True: l.True, False: l.False,
		Number: NumberStyle(l.Number), Date: DateStyle(l.Date), Note: l.Note,
	}
}

func restoreLook(s Look) spelling.Look {
	return spelling.Look{
		Type: series.Type(s.Type), Unnamed: s.Unnamed, Missing: s.Missing, NAIsLabel: s.NAIsLabel, True: s.True, False: s.False,
		Number: spelling.NumberStyle(s.Number), Date: spelling.DateStyle(s.Date), Note: s.Note,
	}
}

// convertAll converts each value of a map. A nil map stays nil.
func convertAll[A, B any](from map[string]A, convert func(A) B) map[string]B {
	if from == nil {
		return nil
	}
	to := make(map[string]B, len(from))
	for name, value := range from {
		to[name] = convert(value)
	}
	return to
}
