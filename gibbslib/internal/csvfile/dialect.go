package csvfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// dialect is how a file cuts its lines into cells.
type dialect struct {
	separator  rune
	trimSpace  bool // spaces come between a separator and an opening quote
	bareQuotes bool // quotes appear inside unquoted cells, as in 5'11"
}

func (d dialect) reader(r io.Reader) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord = d.separator, -1
	reader.TrimLeadingSpace, reader.LazyQuotes = d.trimSpace || d.separator == ' ', d.bareQuotes
	return reader
}

// record is one row of a file.
type record struct {
	cells []string
	line  int
}

// filled counts the cells that hold anything.
func filled(cells []string) (n int) {
	for _, cell := range cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// headRecords is how many rows decide the separator and the header.
const headRecords = 100

// records returns the first rows of head that hold anything, with their cells trimmed.
func (d dialect) records(head []byte) (records []record) {
	reader := d.reader(bytes.NewReader(head))
	for len(records) < headRecords {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		if line, _ := reader.FieldPos(0); filled(cells) > 0 {
			for j := range cells {
				cells[j] = strings.TrimSpace(cells[j])
			}
			records = append(records, record{cells, line})
		}
	}
	return records
}

// usualWidth returns the number of cells in the rows that hold most of them.
func usualWidth(records []record) (width, rows int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		if counts[n]++; counts[n]*n > rows*width {
			width, rows = n, counts[n]
		}
	}
	return width, rows
}

var decimalCommas = regexp.MustCompile(`^[^,\n]*\n(?:(?:-?\d+(?:,\d+)?)?\r?(?:\n|$))+$`)

// findSeparator returns the separator that cuts the most lines evenly.
func findSeparator(head []byte) rune {
	if decimalCommas.Match(head[:min(len(head), 1000)]) && bytes.ContainsRune(head, ',') {
		return ';' // one column, whose name has no comma
	}
	best, bestRows, bestWidth := ',', 0, 0
	for _, separator := range "\t;|," { // a comma is the likeliest to be part of a cell, so it loses ties
		records := dialect{separator: separator, trimSpace: separator != '\t', bareQuotes: true}.records(head)
		width, rows := usualWidth(records)
		if width > 1 && 3*rows >= len(records) && (rows > bestRows || rows == bestRows && best == '|' && width > bestWidth) {
			best, bestRows, bestWidth = separator, rows, width
		}
	}
	if bestRows == 0 && isSpaced(head) {
		return ' '
	}
	return best
}

// isSpaced reports whether spaces set numbers apart in even rows.
func isSpaced(head []byte) bool {
	records := dialect{separator: ' '}.records(head)
	width, rows := usualWidth(records)
	if width < 2 || rows < max(len(records), 2) {
		return false
	}
	last := records[rows-1].cells
	whole, _ := spelling.IsValue(strings.Join(last, " "))
	first, _ := spelling.IsValue(records[0].cells[0])
	return !whole && (countValues(last) >= 2 || !first && countValues(last) == 1 && width > 2)
}

func countValues(cells []string) (n int) {
	for _, cell := range cells {
		if value, _ := spelling.IsValue(cell); value {
			n++
		}
	}
	return n
}

// findDialect returns the strictest dialect that reads the head of a file.
func findDialect(head []byte, separator rune) dialect {
	if separator == 0 {
		separator = findSeparator(head)
	}
	strict := dialect{separator: separator}
	if !bytes.ContainsRune(head, '"') {
		return strict
	}
	spaced := separator != '\t' && bytes.Contains(head, []byte(string(separator)+` "`))
	dialects := []dialect{strict, {separator: separator, trimSpace: spaced}}
	i := slices.IndexFunc(dialects, func(d dialect) bool {
		reader := d.reader(bytes.NewReader(head))
		reader.ReuseRecord = true
		for {
			if _, err := reader.Read(); err != nil {
				return !errors.Is(err, csv.ErrBareQuote)
			}
		}
	})
	if i < 0 {
		return dialect{separator: separator, trimSpace: spaced, bareQuotes: true}
	}
	return dialects[i]
}
