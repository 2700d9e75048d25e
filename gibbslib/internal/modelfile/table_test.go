package modelfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func encode(v any) []byte { return ok(ok(cbor.CoreDetEncOptions().EncMode()).Marshal(v)) }

func decode[T any](data []byte) (v T) {
	err := cbor.Unmarshal(data, &v)
	return ok(v, err)
}

// fill sets each field of v to a valid value other than zero, so that a field
// that a conversion forgets is missed.
func fill(v reflect.Value, name string) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Type.Kind() != reflect.Pointer {
				fill(value, field.Name)
			}
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), name)
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fill(value, name)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("x"), value)
	case reflect.String:
		v.SetString(cmp.Or(map[string]string{"Type": "int", "Least": "1", "Most": "2", "Place": "Europe/Berlin"}[name], name))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Float64:
		v.SetFloat(0.5)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func filled[T any]() (v T) {
	fill(reflect.ValueOf(&v).Elem(), "")
	return v
}

func TestEveryFieldComesBack(t *testing.T) {
	columns := filled[[]table.Column]()
	columns[0].Context = table.Context{} // only recoded columns have one
	if got := ok(RestoreColumns(decode[[]Column](encode(SaveColumns(columns))))); !reflect.DeepEqual(got, columns) {
		t.Errorf("got %+v, want %+v", got, columns)
	}
	work := filled[generator.Work]()
	work.Rows = new(filled[generator.Work]())
	if got := RestoreWork(decode[*Work](encode(SaveWork(&work)))); !reflect.DeepEqual(got, &work) {
		t.Errorf("got %+v, want %+v", got, work)
	}
	for _, first := range []bool{true, false} {
		f := filled[schema.Format]()
		f.DayFirst, f.MonthFirst, f.DecimalComma, f.DecimalPoint = first, !first, first, !first
		if got := ok(RestoreFormat(decode[Format](encode(SaveFormat(f))))); !reflect.DeepEqual(got, f) {
			t.Errorf("got %+v, want %+v", got, f)
		}
	}
}

// What is read from a released file saves to the same bytes, so no key is lost or added.
func TestVersion1HasTheseTypes(t *testing.T) {
	const head = len("gibbs model\n") + 4
	for _, name := range []string{"v1-default.model", "v1-article.model"} {
		file := ok(os.ReadFile(filepath.Join("..", "..", "testdata", name)))
		raw := decode[struct {
			Format cbor.RawMessage
			Model  struct{ Columns cbor.RawMessage }
		}](file[head : len(file)-sha256.Size])
		if f := ok(RestoreFormat(decode[Format](raw.Format))); !bytes.Equal(encode(SaveFormat(f)), raw.Format) {
			t.Errorf("%s: the format was read as %+v", name, f)
		}
		if columns := ok(RestoreColumns(decode[[]Column](raw.Model.Columns))); !bytes.Equal(encode(SaveColumns(columns)), raw.Model.Columns) {
			t.Errorf("%s: the columns were read as %+v", name, columns)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	one := []float64{1}
	for name, saved := range map[string][]Column{
		"no columns":    nil,
		"no rows":       {{Kind: 1}},
		"ragged":        {{Kind: 1, Values: one}, {Kind: 1, Values: []float64{1, 2}}},
		"unknown kind":  {{Kind: 5, Values: one}},
		"missing label": {{Kind: 2, Values: one}},
	} {
		if _, err := RestoreColumns(saved); err == nil {
			t.Errorf("%s passed", name)
		}
	}
	for _, saved := range []Format{
		{Separator: '"'},
		{Kinds: map[string]Kind{"x": 5}},
		{Looks: map[string]Look{"x": {Number: NumberStyle{MinDecimals: -1}}}},
	} {
		if _, err := RestoreFormat(saved); err == nil {
			t.Errorf("%+v passed", saved)
		}
	}
}

func TestDamagedSubjectsAreRefused(t *testing.T) {
	restore := func(saved *Subjects, numbers ...float64) error {
		return RestoreSubjects(saved, []table.Column{{Name: "id", Kind: table.Identifier, StandIn: table.StandIn{Numbered: true}, Values: numbers}})
	}
	id := []string{"id"}
	whole := &Subjects{[]int32{0, 1, 0}, 2, id}
	for name, err := range map[string]error{
		"too few rows":        restore(&Subjects{[]int32{0, 1}, 2, id}, 0, 1, 0),
		"a wrong count":       restore(&Subjects{whole.Of, 3, id}, 0, 1, 0),
		"a negative subject":  restore(&Subjects{[]int32{0, -1, 0}, 2, id}, 0, 1, 0),
		"an unknown column":   restore(&Subjects{whole.Of, 2, []string{"x"}}, 0, 1, 0),
		"no columns":          restore(&Subjects{whole.Of, 2, nil}, 0, 1, 0),
		"a negative stand-in": restore(whole, 0, -1, 0),
		"numbers for no one":  restore(nil, 0, 1, 0),
	} {
		if err == nil {
			t.Errorf("%s passed", name)
		}
	}
	if err := restore(whole, 0, 1, 0); err != nil {
		t.Error(err)
	}
}
