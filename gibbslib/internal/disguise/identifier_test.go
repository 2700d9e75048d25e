package disguise_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/disguise"
	"github.com/gibbs/gibbs/gibbslib/internal/spelling"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func TestIdentifiersAreReplaced(t *testing.T) {
	for test, shape := range map[string]string{
		"x:row": `[1-9]\d*`, "x:some rows": `\d+`, "x:six digits": `\d+`, "x:ten digits": `\d{10}`, "x:card": `\d{16}`,
		"patient_no:visits": `\d+`, "Patientennummer:visits": `\d+`, "subject:visits": `\d+`, "id_cliente:visits": `\d+`, "userId:small": `\d+`,
		"id:19 digits": `[1-9]\d{18}`, "tweet_id:long": `[1-9]\d{17}`,
		"x:phone": `\(\d{3}\) \d{3}-\d{4}`, "x:e164": `\+\d{12}`, "x:code": `\d{4}-[A-Z]{5}`, "x:tagged": `P\d{5}`, "x:padded": `\d+`,
		"x:email": `person\d+@example\.com`, "x:uuid": `[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`, "x:ip": `240(\.1\d\d){3}`,
		"x:name": `Person \d+`, "x:given": `Person \d+`, "x:odd name": `Person \d+`, "x:han name": `Person \d+`,
		"Nachname:words": `Person \d+`, "first:words": `Person \d+`, "doctor:words": `Person \d+`, "фамилия:words": `Person \d+`,
		"x:street": `\d+ Example Street`, "x:sentence": `Text \d+`, "x:few notes": `Text \d+`,
		"file_no:visits": `\d+`, "visit_id:visits": `\d+`, "file_no:labels": `L\d{4}`, "x:long visits": `\d{18}`, "x:local phone": `\d{3}-\d{4}`,
		"x:same notes": `Text \d+`, "name of patient:words": `Person \d+`, "ID of patient:visits": `\d+`, "complaint:words": `Text \d+`, "next_of_kin:two words": `Person \d+`, "created_by:words": `Person \d+`,
	} {
		t.Run(test, func(t *testing.T) {
			name, maker, _ := strings.Cut(test, ":")
			cells := tabletest.Generate(600, tabletest.Makers()[maker])
			c := tabletest.Column(t, name, cells, table.Auto)
			if c.Kind != table.Identifier {
				t.Fatalf("got a %v", c.Kind)
			}
			disguise.ReplaceIdentifier(c)
			if err := c.Validate(); err != nil || c.Note == "" {
				t.Fatalf("got the note %q and the error %v", c.Note, err)
			}
			originals, kept := spelling.Tally{}, fmt.Sprintf("%#v", c)
			for _, cell := range cells {
				if originals[cell]++; len(cell) > 5 && strings.Contains(kept, cell) {
					t.Fatalf("the column keeps %q", cell)
				}
			}
			pattern, seen := regexp.MustCompile("^(?:"+shape+")$"), spelling.Tally{}
			const rows = 6000
			for i := range rows {
				standIn := string(c.AppendText(nil, 0, int64(i), 3))
				if seen[standIn]++; originals[standIn] > 0 || i < 600 && !pattern.MatchString(standIn) {
					t.Fatalf("stand-in %d is %q", i, standIn)
				}
			}
			want := len(originals) * rows / len(cells)
			if len(seen) < want-2 || len(seen) > want+2 || want == rows && len(seen) != rows {
				t.Errorf("%d distinct stand-ins, want %d", len(seen), want)
			}
		})
	}
}
