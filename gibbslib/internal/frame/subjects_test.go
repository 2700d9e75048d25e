package frame_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/subject"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

const people, rowsEach = 100, 10

// withSubjects reads columns whose cells are given by person and visit, and leaves the key out.
func withSubjects(t *testing.T, names string, cells ...func(k, visit int) any) []table.Column {
	var all []series.Series
	cells = append(cells, func(k, _ int) any { return k })
	for j, name := range strings.Fields(names + " id") {
		all = append(all, series.New(tabletest.Generate(people*rowsEach, func(i int) string { return fmt.Sprint(cells[j](i/rowsEach, i%rowsEach)) }), series.String, name))
	}
	columns, err := frame.ToColumns(dataframe.New(all...), frame.Options{Subject: subject.Choose("id", false)})
	if err != nil {
		t.Fatal(err)
	}
	return columns[:len(columns)-1]
}

func isFixed(c table.Column) bool {
	for own := range slices.Chunk(c.Values, rowsEach) {
		if slices.Min(own) != slices.Max(own) {
			return false
		}
	}
	return true
}

func TestALabelOfTwoPeopleIsRare(t *testing.T) {
	c := withSubjects(t, "colour", func(k, _ int) any { return []string{"mauve", "teal", "red"}[min(k/2, 1)+min(k/5, 1)] })[0]
	if !slices.Equal(c.Labels, []string{"red", "teal"}) || !isFixed(c) {
		t.Errorf("got the labels %q, and fixed is %v", c.Labels, isFixed(c))
	}
}

func TestAReplacedLabelLeavesWhatItDeterminesFixed(t *testing.T) {
	site := func(k, _ int) any { return 0.5 + float64(k%5) }
	columns := withSubjects(t, "distance ward floor", site, func(k, visit int) any {
		if k < 2 && visit > 6 {
			return fmt.Sprint("annex ", site(k, 0))
		}
		return fmt.Sprint("main ", site(k, 0))
	}, func(k, visit int) any { return k < 2 && visit > 6 })
	if len(columns[1].Labels) != 5 || !isFixed(columns[0]) {
		t.Errorf("got the wards %q, and fixed is %v", columns[1].Labels, isFixed(columns[0]))
	}
}

func TestWordsOfOnePersonEachAreAnIdentifier(t *testing.T) {
	c := withSubjects(t, "x", func(k, _ int) any { return string(tabletest.Spell("Aaaaa", uint64(k)*7919)) })[0]
	if c.Kind != table.Identifier || c.Labels != nil {
		t.Errorf("got a %s with %d labels", c.Kind, len(c.Labels))
	}
}

func TestStandInsGoWithTheSubjects(t *testing.T) {
	columns := withSubjects(t, "ssn household_id order_id line_id nurse_id",
		func(k, _ int) any { return 5000 + k },
		func(k, _ int) any { return 5000 + k/4 },
		func(k, visit int) any { return 5000 + 2*k + visit/5 },
		func(k, visit int) any { return 5000 + rowsEach*k + visit },
		func(_, visit int) any { return 5000 + visit })
	for j, want := range []string{"true 0.00 99", "true 0.75 99", "true 0.00 199", "false 0.00 0", "false 0.99 0"} {
		c := columns[j]
		if got := fmt.Sprintf("%v %.2f %v", c.StandIn.Numbered, c.StandIn.Repeats, slices.Max(c.Values)); got != want {
			t.Errorf("%s: numbered, repeats and the highest number are %s, want %s", c.Name, got, want)
		}
	}
}
