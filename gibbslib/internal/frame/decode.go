package frame

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

func decodeFrame(df dataframe.DataFrame, opts Options) ([]spelling.Decoded, error) {
	switch {
	case df.Err != nil:
		return nil, df.Err
	case df.Nrow() == 0 || df.Ncol() == 0:
		return nil, errors.New("the table has no rows")
	case df.Ncol() > table.MaxColumns:
		return nil, fmt.Errorf("the table has %d columns, and the limit is %d", df.Ncol(), table.MaxColumns)
	case df.Nrow() > table.MaxRows:
		return nil, fmt.Errorf("the table has %d rows, and the limit is %d", df.Nrow(), table.MaxRows)
	}
	names, types := df.Names(), df.Types()
	for j, name := range names {
		if slices.Contains(names[:j], name) {
			return nil, fmt.Errorf("two columns are named %q", name)
		}
	}
	if err := cmp.Or(schema.CheckKinds(opts.Kinds, names), opts.Format.Validate()); err != nil {
		return nil, err
	}
	return spelling.DecodeAll(len(names), df.Nrow(), schema.Hints(opts.Format), func(j int, cells []string, h spelling.Hints) (spelling.Decoded, error) {
		name, t := names[j], types[j]
		if kind, ok := opts.Kinds[name]; ok {
			return decodeSeries(df, j, cells, name, t, kind.Reading(), h)
		}
		// The format's kind is not insisted on, since the column may have changed.
		as := schema.KindIn(opts.Format, name, t).Reading()
		if look := h.Looks[name]; look.HoldsNumbers() && as == spelling.Dates {
			as = spelling.Any // 20240131 was read as a number
		}
		d, err := decodeSeries(df, j, cells, name, t, as, h)
		if err != nil && as != spelling.Any {
			return decodeSeries(df, j, cells, name, t, spelling.Any, h)
		}
		return d, err
	})
}

// decodeSeries reads column j, with cells as scratch. What the file's look says
// comes first, so that any part of a table is read as the whole was.
func decodeSeries(df dataframe.DataFrame, j int, cells []string, name string, t series.Type, as spelling.Reading, h spelling.Hints) (spelling.Decoded, error) {
	look, known := h.Looks[name]
	if (t == series.Int || t == series.Float) && as != spelling.Dates {
		values := make([]float64, df.Nrow())
		for i := range values {
			if values[i] = df.Elem(i, j).Float(); math.IsInf(values[i], 0) {
				return spelling.Decoded{}, &spelling.CellError{Row: i, Column: name, Err: spelling.ErrInfinite}
			}
		}
		if t == series.Float || !spelling.HasLong(values) {
			if least, most := spelling.Bounds(values); !known && max(-least, most) >= 1e21 {
				look.Number.Exponent = "e"
			}
			look.Type = t
			return spelling.Decoded{As: spelling.Numbers, Look: look, Values: values}, nil
		}
	}
	for i := range cells {
		switch e := df.Elem(i, j); {
		case e.IsNA():
			cells[i] = ""
		case t == series.Float:
			cells[i] = strconv.FormatFloat(e.Float(), 'f', -1, 64)
		default:
			cells[i] = e.String()
		}
	}
	wasText := known && !look.HoldsNumbers() && look.Date.Layout == ""
	if look.HoldsNumbers() && as == spelling.Text {
		as = spelling.Any // as a typed series is read, whatever kind it is to become
	} else if wasText && as == spelling.Any && !slices.ContainsFunc(cells, overflows) {
		as = spelling.Text
	}
	d, err := spelling.Decode(name, cells, as, h)
	asBefore := d.Look.Type == look.Type && (d.As == spelling.Dates) == (look.Date.Layout != "")
	if known && (asBefore || d.IsEmpty()) {
		d.Look = look
		if look.Type == series.Bool {
			for i, label := range d.Labels {
				d.Labels[i] = look.Spell(strings.EqualFold(label, "true"))
			}
		}
	}
	if !known || t != series.String {
		d.Look.Type = t
	}
	if known {
		d.Look.Unnamed, d.Look.Missing = look.Unnamed, look.Missing
	}
	return d, err
}

// overflows reports whether a cell may be text only because no Int series could hold it.
func overflows(cell string) bool { return len(cell) > 18 && spelling.IsLongWhole(cell) }
