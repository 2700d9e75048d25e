// Package csvfile reads and writes CSV as people save it. It finds the separator
// and the header, and refuses what it could only guess at.
package csvfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// MaxRowBytes is the longest row that is read.
const MaxRowBytes = 32 << 20

// headBytes is how much of a file is looked at before it is read.
const headBytes = 256 << 10

// file is a table as text.
type file struct {
	grid
	header []string // empty strings where there is no name
	names  []string
	format schema.Format
}

// source feeds the CSV reader, and stops it once a row is too long.
type source struct {
	io.Reader
	oldMac  bool // lines end in a bare CR
	allowed int
}

var errRowTooLong = fmt.Errorf("the row is longer than the limit of %d bytes; is a quote left open?", MaxRowBytes)

func (s *source) Read(p []byte) (int, error) {
	if s.allowed < 0 {
		return 0, errRowTooLong
	}
	n, err := s.Reader.Read(p)
	s.allowed -= n
	if s.oldMac {
		copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	}
	return n, err
}

var (
	separatorLine = regexp.MustCompile(`^"?sep=([^"\r\n])"?\r?\n`) // Excel's hint
	notText       = regexp.MustCompile(`^(?:PK\x03\x04|PAR1|%PDF|\x1f|[^\n]*\x00)`)
	quoted        = regexp.MustCompile(`"[^"]*(?:"|$)`)
)

// readText cuts a file into cells. With insist, its first row is the header unless f says there is none.
func readText(r io.Reader, f schema.Format, insist bool) (*file, error) {
	raw := bufio.NewReader(r)
	start, err := raw.Peek(3)
	if err != nil && err != io.EOF {
		return nil, err
	}
	f.BOM = string(start) == "\uFEFF"
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if notText.Match(head[:min(len(head), 1000)]) {
		return nil, errors.New("this is not a text file: unpack it, or save it as CSV in UTF-8")
	}
	unquoted := quoted.ReplaceAll(head[:min(len(head), 1<<12)], nil)
	end := bytes.IndexByte(head, '\n')
	in := &source{Reader: text, oldMac: bytes.ContainsRune(head, '\r') && end < 0 || bytes.Count(unquoted, []byte("\r")) > 1 && !bytes.ContainsRune(unquoted, '\n')}
	f.CRLF = end > 0 && head[end-1] == '\r' || bytes.Contains(unquoted, []byte("\r\n"))
	if in.oldMac {
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	if end := bytes.LastIndexByte(head, '\n'); len(head) == headBytes && end > 0 {
		head = head[:end+1]
	}
	if m := separatorLine.FindSubmatch(head); m != nil {
		if f.Separator == 0 {
			f.Separator, _ = utf8.DecodeRune(m[1])
		}
		head = append([]byte("\n"), head[len(m[0]):]...)
	}
	d := findDialect(head, f.Separator)
	f.Separator = d.separator
	if err := f.Validate(); err != nil {
		return nil, err
	}
	first, err := findStart(d.records(head), &f, insist)
	if err != nil {
		return nil, err
	}
	t := &file{format: f}
	if err := t.readRows(d, in, first); err != nil {
		return nil, err
	}
	return t, t.finish()
}

// findStart returns the line on which the table starts, and sets f.NoHeader.
func findStart(records []record, f *schema.Format, insist bool) (line int, err error) {
	if len(records) == 0 { // reading will say why
		return 1, nil
	}
	if width, _ := usualWidth(records); width > table.MaxColumns {
		return records[0].line, nil
	}
	records = skipTitle(records, f.NoHeader)
	ragged := len(records) > 1 && filled(records[1].cells) > len(records[0].cells)
	if !f.NoHeader && !insist && !ragged {
		header, err := hasHeader(records)
		if err != nil {
			return 0, err
		}
		f.NoHeader = !header
	}
	if !f.NoHeader {
		err = checkSecondRow(records)
	}
	return records[0].line, err
}

func (t *file) readRows(d dialect, in *source, first int) error {
	reader := d.reader(bufio.NewReaderSize(in, 1<<16))
	reader.ReuseRecord = true
	var header []string // as written
	named, next := 0, 1 // the cells that a row must have; the line after the last row
	for {
		in.allowed = MaxRowBytes
		cells, err := reader.Read()
		if err != nil {
			return readError(err, next)
		}
		line, _ := reader.FieldPos(0)
		gap := line - next
		next, _ = reader.FieldPos(len(cells) - 1)
		next += 1 + strings.Count(cells[len(cells)-1], "\n")
		switch width := len(t.columns); {
		case d.bareQuotes && next > line+1 && strings.Count(cells[len(cells)-1], string(d.separator)) >= width-1:
			return fmt.Errorf("line %d: a quote is left open", line)
		case line < first || len(cells) != width && filled(cells) == 0:
			continue
		case width == 0:
			if named, err = t.start(cells, line); err != nil {
				return err
			}
			if !t.format.NoHeader {
				header = slices.Clone(cells)
				continue
			}
		case len(cells) < named || len(cells) > width && filled(cells[width:]) > 0:
			return fmt.Errorf("line %d has %s, but line %d has %d (the separator is %q)", line, countCells(len(cells)), first, width, d.separator)
		case width > 1 && slices.Equal(cells, header):
			return fmt.Errorf("line %d repeats the header: remove it, or %w", line, ErrHeader)
		case width == 1: // here an empty line is a missing value
			for ; gap > 0 && len(t.lines) > 0 && err == nil; gap-- {
				err = t.add(nil, line-gap)
			}
		}
		if err := errors.Join(err, t.add(cells, line)); err != nil {
			return err
		}
	}
}

func countCells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprintf("%d cells", n)
}

// readError rewords what ended the reading. The end of the file is no error.
func readError(err error, line int) error {
	parse, ok := errors.AsType[*csv.ParseError](err)
	switch {
	case err == io.EOF:
		return nil
	case ok && errors.Is(err, csv.ErrQuote):
		return fmt.Errorf("line %d: a quote is left open, or text follows a closing quote", parse.StartLine)
	case ok:
		return fmt.Errorf("line %d, character %d: a cell that holds a quote must be in quotes, with the quote doubled", parse.Line, parse.Column)
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// start takes the first row, and returns how many cells every row must have.
func (t *file) start(cells []string, line int) (named int, err error) {
	if len(cells) > table.MaxColumns {
		return 0, fmt.Errorf("line %d has %d columns, and the limit is %d", line, len(cells), table.MaxColumns)
	}
	t.columns, t.header = make([]gridColumn, len(cells)), make([]string, len(cells))
	for j, cell := range cells {
		if len(cell) > spelling.MaxCellBytes {
			return 0, fmt.Errorf("line %d, column %d: the cell is longer than the limit of %d bytes", line, j+1, spelling.MaxCellBytes)
		}
		if t.format.NoHeader || !isBlank(cell) {
			named = j + 1
		}
		if !t.format.NoHeader {
			t.header[j] = strings.Clone(strings.TrimSpace(cell))
		}
	}
	t.names, err = nameColumns(t.header, line)
	return named, err
}

// finish drops empty rows and the columns that trailing separators make, and refuses a row of totals.
func (t *file) finish() error {
	if len(t.columns) == 0 {
		return errors.New("the file is empty")
	}
	for n := len(t.columns) - 1; n > 0 && t.header[n] == "" && t.columns[n].gaps == len(t.lines); n-- {
		t.columns, t.names, t.format.TrailingSeparator = t.columns[:n], t.names[:n], true
	}
	if t.settleEmptyRows(); len(t.lines) == 0 {
		return errors.New("the file has a header but no rows")
	}
	cells := make([]string, len(t.lines))
	for j := range min(len(t.columns)-1, 2) {
		t.fill(j, cells)
		last := len(cells) - 1
		if last > 1 && totalPattern.MatchString(cells[last]) && slices.Index(cells, cells[last]) == last {
			return fmt.Errorf("line %d is a row of totals, not a record: remove it", t.lines[last])
		}
	}
	return nil
}
