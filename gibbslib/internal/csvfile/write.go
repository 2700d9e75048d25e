package csvfile

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// lineWriter quotes as RFC 4180 does. Unlike a csv.Writer it appends to a
// slice, so that numbers need no string of their own.
type lineWriter struct {
	separator, end string
	special        [256]bool
	alone          bool // there is one column, so an empty cell would be an empty line
}

func newLineWriter(f schema.Format, columns int) *lineWriter {
	w := &lineWriter{separator: string(cmp.Or(f.Separator, ',')), end: "\n", alone: columns == 1}
	if f.CRLF {
		w.end = "\r\n"
	}
	if f.TrailingSeparator {
		w.end = w.separator + w.end
	}
	special := "\"\r\n" + w.separator[:1]
	if w.alone { // with no second column to show the separator, any could pass for it
		special += ",;\t|"
	}
	for _, b := range []byte(special) {
		w.special[b] = true
	}
	return w
}

// finish quotes the cell in dst[start:] if it needs it, and appends what follows it.
func (w *lineWriter) finish(dst []byte, start int, last bool) []byte {
	quoted := len(dst) == start && (w.alone || w.separator == " ")
	for _, b := range dst[start:] {
		if w.special[b] {
			quoted = true
			break
		}
	}
	if quoted {
		cell := strings.ReplaceAll(string(dst[start:]), `"`, `""`)
		dst = append(append(append(dst[:start], '"'), cell...), '"')
	}
	switch {
	case last:
		return append(dst, w.end...)
	case len(w.separator) == 1:
		return append(dst, w.separator[0])
	}
	return append(dst, w.separator...)
}

// AppendHeader appends what comes before the first row, which may be nothing.
func AppendHeader(dst []byte, columns []table.Column, f schema.Format) []byte {
	if f.BOM {
		dst = utf8.AppendRune(dst, '\uFEFF')
	}
	if f.NoHeader {
		return dst
	}
	w := newLineWriter(f, len(columns))
	for j := range columns {
		start := len(dst)
		if !columns[j].Look.Unnamed {
			dst = append(dst, columns[j].Name...)
		}
		dst = w.finish(dst, start, j == len(columns)-1)
	}
	return dst
}

// AppendRows appends a line for each row. Many goroutines may call it at once.
func AppendRows(dst []byte, columns []table.Column, f schema.Format, b table.Block) []byte {
	w := newLineWriter(f, len(columns))
	for i := range b.Rows {
		for j, v := range b.Values[i*len(columns) : (i+1)*len(columns)] {
			dst = w.finish(columns[j].AppendText(dst, v, b.First+int64(i), b.Seed), len(dst), j == len(columns)-1)
		}
	}
	return dst
}

// Write writes a dataframe in a format. It rounds nothing, and writes text as it is.
func Write(out io.Writer, df dataframe.DataFrame, f schema.Format) error {
	if df.Err != nil {
		return df.Err
	}
	if err := f.Validate(); err != nil {
		return err
	}
	columns := make([]table.Column, df.Ncol())
	for j, name := range df.Names() {
		columns[j] = table.Column{Name: name, Look: f.Looks[name]}
	}
	w := newLineWriter(f, len(columns))
	buffer := AppendHeader(nil, columns, f)
	for i := range df.Nrow() {
		for j := range columns {
			buffer = w.finish(appendElement(buffer, &columns[j].Look, df.Elem(i, j)), len(buffer), j == len(columns)-1)
		}
		if len(buffer) >= 1<<16 {
			if _, err := out.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	_, err := out.Write(buffer)
	return err
}

func appendElement(dst []byte, l *spelling.Look, e series.Element) []byte {
	switch t := e.Type(); {
	case e.IsNA():
		return append(dst, l.Missing...)
	case t == series.Float:
		return l.Number.Append(dst, e.Float(), spelling.MaxDecimals)
	case t == series.Int:
		n, _ := e.Int() // fails only when missing
		var digits [20]byte
		return l.Number.AppendDigits(dst, strconv.AppendInt(digits[:0], int64(n), 10))
	case t == series.Bool:
		return append(dst, l.Spell(e.Float() == 1)...)
	}
	return append(dst, e.String()...)
}
