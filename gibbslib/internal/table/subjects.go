package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Subjects says whose each row is, in a table that has several rows for a
// person, an order or a machine. All of a table's columns share one.
type Subjects struct {
	Of    []int32 // by row: its subject, numbered from 0 as they first appear
	Count int
	By    []string // the column that names them, or those whose values recur together
}

// NewSubjects gives rows with the same key one subject.
func NewSubjects[K comparable](keys []K, by []string) *Subjects {
	s, numbers := &Subjects{Of: make([]int32, len(keys)), By: by}, map[K]int32{}
	for i, key := range keys {
		number, seen := numbers[key]
		if !seen {
			number = int32(len(numbers))
			numbers[key] = number
		}
		s.Of[i] = number
	}
	s.Count = len(numbers)
	return s
}

// Validate checks that subjects from an untrusted source, or nil, fit a table of valid columns.
func (s *Subjects) Validate(columns []Column) error {
	rows := len(columns[0].Values)
	unfit := func(v float64) bool { return v < 0 || v >= float64(rows) || v != math.Trunc(v) && !math.IsNaN(v) }
	for j := range columns {
		if c := &columns[j]; c.StandIn.Numbered && (s == nil || c.Kind != Identifier || slices.ContainsFunc(c.Values, unfit)) {
			return fmt.Errorf("column %q: its stand-ins do not go with the subjects", c.Name)
		}
	}
	if s == nil {
		return nil
	}
	names, again := Names(columns), NewSubjects(s.Of, nil)
	switch {
	case len(s.Of) != rows || again.Count != s.Count || !slices.Equal(again.Of, s.Of):
		return errors.New("its subjects do not fit its rows")
	case len(s.By) == 0 || len(s.By) > len(names) || slices.ContainsFunc(s.By, func(name string) bool { return !slices.Contains(names, name) }):
		return errors.New("its subjects do not fit its columns")
	}
	return nil
}

// Owner returns whose a row is. With no subjects, which is a nil s, each row is its own.
func (s *Subjects) Owner(row int) int32 {
	if s == nil {
		return int32(row)
	}
	return s.Of[row]
}

// Rows lists each subject's rows, in the table's order.
func (s *Subjects) Rows() [][]int32 {
	sizes, all := make([]int, s.Count), make([]int32, len(s.Of))
	for _, subject := range s.Of {
		sizes[subject]++
	}
	rows := make([][]int32, s.Count)
	for subject, size := range sizes {
		rows[subject], all = all[:0:size], all[size:]
	}
	for i, subject := range s.Of {
		rows[subject] = append(rows[subject], int32(i))
	}
	return rows
}

// People counts the subjects in each of some classes of rows. A row whose class is negative is in none.
// With a nil s it counts the rows.
func (s *Subjects) People(rows, classes int, classOf func(row int) int) []int32 {
	people := make([]int32, classes)
	if s == nil {
		for i := range rows {
			if class := classOf(i); class >= 0 {
				people[class]++
			}
		}
		return people
	}
	latest := slices.Repeat([]int{-1}, classes) // by class: the last subject that was counted
	for subject, own := range s.Rows() {
		for _, i := range own {
			if class := classOf(int(i)); class >= 0 && latest[class] != subject {
				people[class], latest[class] = people[class]+1, subject
			}
		}
	}
	return people
}

// IsKey reports whether the column alone says whose each row is.
func (c *Column) IsKey() bool {
	return c.Subjects != nil && len(c.Subjects.By) == 1 && c.Subjects.By[0] == c.Name
}

// LabelPeople returns how many subjects hold each label.
func (c *Column) LabelPeople() []int32 {
	return c.Subjects.People(len(c.Values), len(c.Labels), func(row int) int {
		if math.IsNaN(c.Values[row]) {
			return -1
		}
		return int(c.Values[row])
	})
}

// Subset returns a table of some rows, in the given order.
func Subset(columns []Column, rows []int32) []Column {
	some := slices.Clone(columns)
	var subjects *Subjects
	if all := columns[0].Subjects; all != nil {
		subjects = NewSubjects(Gather(all.Of, rows), all.By)
	}
	for j := range some {
		some[j].Values, some[j].Subjects = Gather(columns[j].Values, rows), subjects
	}
	return some
}

// Gather returns the values of some rows.
func Gather[T any](values []T, rows []int32) []T {
	some := make([]T, len(rows))
	for n, i := range rows {
		some[n] = values[i]
	}
	return some
}

// Among returns how many subjects some rows belong to. With a nil s it counts the rows.
func (s *Subjects) Among(rows []int32) int {
	if s == nil {
		return len(rows)
	}
	owners := Gather(s.Of, rows)
	slices.Sort(owners)
	return len(slices.Compact(owners))
}

// AtLeast reports whether some rows belong to a few subjects or more, and looks no further than it must.
func (s *Subjects) AtLeast(few int, rows []int32) bool {
	seen := make([]int32, 0, 8)
	for n := 0; n < len(rows) && len(seen) < few; n++ {
		if owner := s.Owner(int(rows[n])); !slices.Contains(seen, owner) {
			seen = append(seen, owner)
		}
	}
	return len(seen) == few
}

// FirstRows takes a value for each row, and lists the rows whose subject has not had theirs before.
func FirstRows[T comparable](values []T, subjects *Subjects) (first []int32) {
	latest := map[T]int{} // by value: the last subject that had it, counting from 1
	for s, rows := range subjects.Rows() {
		for _, i := range rows {
			if v := values[i]; v == v && latest[v] != s+1 { //nolint:staticcheck // NaN is no key
				first, latest[v] = append(first, i), s+1
			}
		}
	}
	return first
}

// OncePerSubject returns the values of the FirstRows, or all if there are no subjects.
func OncePerSubject[T comparable](values []T, subjects *Subjects) []T {
	if subjects == nil {
		return values
	}
	return Gather(values, FirstRows(values, subjects))
}
