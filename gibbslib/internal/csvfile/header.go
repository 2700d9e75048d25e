package csvfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
)

// ErrHeader is wrapped in the error for a first row that could be names or data.
var ErrHeader = errors.New("say whether the file has a header")

// skipTitle drops the lines above the table: a title, comments or export details.
func skipTitle(records []record, noHeader bool) []record {
	width, _ := usualWidth(records)
	fullest := 0
	for _, r := range records {
		fullest = max(fullest, min(filled(r.cells), width))
	}
	for i, r := range records[:min(len(records), 30)] {
		n := filled(r.cells)
		full := len(r.cells) >= width-1 && (2*n > fullest && n > 1 || r.cells[0] == "" && n == fullest-1)
		if !full || strings.HasPrefix(r.cells[0], "#") && len(r.cells) != width {
			continue
		}
		if i+1 < len(records) && len(r.cells) < width && records[i+1].line > r.line+1 {
			continue // set off by an empty line
		}
		// Unless names follow, what came before may be the header or a damaged row.
		if i > 0 && !noHeader && i+1 < len(records) && (countValues(r.cells) == 0 || namesAreNumbers(records[i:])) {
			return records[i:]
		}
		break
	}
	return records
}

// valueColumns returns the columns in which most rows hold numbers or dates.
func valueColumns(records []record, width int) (columns []int) {
	for j := range width {
		values, words := 0, 0
		for _, r := range records[:min(len(records), 20)] {
			if j < len(r.cells) {
				if value, missing := spelling.IsValue(r.cells[j]); value {
					values++
				} else if !missing {
					words++
				}
			}
		}
		if values > 2*words {
			columns = append(columns, j)
		}
	}
	return columns
}

// vote counts the cells of a row that do and do not fit the columns of values below it.
func vote(records []record) (values, words int) {
	row := records[0].cells
	for _, j := range valueColumns(records[1:], len(row)) {
		if value, missing := spelling.IsValue(row[j]); value {
			values++
		} else if !missing {
			words++
		}
	}
	return values, words
}

// namesAreNumbers reports whether the numbers in the first row are the names
// 0, 1, 2 that pandas gives, or rising years above other values.
func namesAreNumbers(records []record) bool {
	isYear := func(cell string) bool {
		return len(cell) == 4 && cell >= "1800" && cell < "2200" && countValues([]string{cell}) == 1
	}
	var numbers []string
	years := len(records) > 1
	for j, cell := range records[0].cells {
		if value, _ := spelling.IsValue(cell); value {
			numbers = append(numbers, cell)
			years = years && isYear(cell) && slices.ContainsFunc(records[1:], func(r record) bool {
				return j < len(r.cells) && r.cells[j] != "" && !isYear(r.cells[j])
			})
		}
	}
	counting := len(numbers) >= 3 && len(numbers) == filled(records[0].cells)
	for i, number := range numbers {
		counting = counting && number == strconv.Itoa(i)
	}
	return counting || years && len(numbers) > 0
}

// recurring counts the cells of the first row that come again in their column.
func recurring(records []record) (n int) {
	first := records[0].cells
	for j, cell := range first {
		if cell != "" && slices.ContainsFunc(records[1:], func(r record) bool {
			return j < len(r.cells) && r.cells[j] == cell && !slices.Equal(r.cells, first)
		}) {
			n++
		}
	}
	return n
}

// weigh counts the cells of the first row that look like data of their
// columns, and those that look like names for them.
func weigh(records []record) (data, names int) {
	for j, cell := range records[0].cells {
		var below []string
		for _, r := range records[1:] {
			if j < len(r.cells) && !slices.Equal(r.cells, records[0].cells) {
				below = append(below, r.cells[j])
			}
		}
		switch schema.RoleOf(cell, below) {
		case schema.LikeData:
			data++
		case schema.LikeName:
			names++
		}
	}
	return data, names
}

// hasHeader decides whether the first row names the columns. A row of data
// taken for names would be copied to the output, so doubt is an error.
func hasHeader(records []record) (bool, error) {
	first := records[0]
	values, words := vote(records)
	data, names := weigh(records)
	repeats := recurring(records)
	switch {
	case len(records) == 1, words >= values && words > data:
		return true, nil
	case data == 0 && (namesAreNumbers(records) || words > 0 && rising(first.cells) && 2*repeats < len(first.cells)):
		return true, nil
	case values == 0 && words == 0 && names > 2*data && names >= repeats && 2*repeats <= len(first.cells):
		return true, nil
	case values > 0 && words == 0 && !namesAreNumbers(records) && (2*repeats >= len(first.cells) || !rising(first.cells)):
		return false, nil
	}
	return false, fmt.Errorf("line %d could be a row of data or the names of the columns: %w", first.line, ErrHeader)
}

// rising reports whether the values in a row are side by side and in order, as dates or wavelengths that name columns are.
func rising(cells []string) bool {
	previous, count := "", 0
	for _, cell := range cells {
		if value, _ := spelling.IsValue(cell); value {
			a, errA := strconv.ParseFloat(previous, 64)
			b, errB := strconv.ParseFloat(cell, 64)
			if count > 0 && (errA != nil) != (errB != nil) || errA == nil && b <= a {
				return false
			}
			previous, count = cell, count+1
		} else if count == 1 {
			return false
		}
	}
	return count >= 2
}

// checkSecondRow refuses units or a second line of names under the header.
func checkSecondRow(records []record) error {
	if len(records) > 3 {
		if values, words := vote(records[1:]); values == 0 && words >= 2 {
			return fmt.Errorf("line %d has words where the rows below have numbers: if it holds units or a second header, remove it", records[1].line)
		}
	}
	return nil
}

var totalPattern = regexp.MustCompile(`(?i)^\s*(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計):?\s*$`)

// nameColumns names the columns that the header leaves unnamed, and refuses repeated names.
func nameColumns(header []string, line int) ([]string, error) {
	names := slices.Clone(header)
	seen := map[string]int{}
	for j, name := range header {
		if earlier, ok := seen[name]; ok && name != "" {
			return nil, fmt.Errorf("line %d: columns %d and %d are both named %q", line, earlier+1, j+1, name)
		}
		seen[name] = j
	}
	for j := range names {
		for name := "column" + strconv.Itoa(j+1); names[j] == ""; name += "_" {
			if _, taken := seen[name]; !taken {
				names[j] = name
			}
		}
	}
	return names, nil
}
