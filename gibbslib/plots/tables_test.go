package plots

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib"
)

// The two files differ only in an identifier's values and in how they write the same dates.
func TestTablesAreDrawnAsTheirFormatSays(t *testing.T) {
	var images [2][][]byte
	for i, rows := range []string{"red,01/02/2024,1.5\nblue,03/04/2024,2.5\n", "oak,2024-02-01,1.5\nelm,2024-04-03,2.5\n"} {
		df, format, err := gibbslib.ReadCSV(strings.NewReader("x,day,size\n"+strings.Repeat(rows, 5)),
			gibbslib.ReadOptions{DayFirst: true, Kinds: map[string]gibbslib.Kind{"x": gibbslib.Identifier}})
		if err != nil {
			t.Fatal(err)
		}
		tables := Tables{Format: format}
		for _, f := range []*Figure{tables.Pair(df, df), tables.Convergence(df, []dataframe.DataFrame{df}, "x", "day")} {
			image, err := f.Bytes()
			if err != nil {
				t.Fatal(err)
			}
			images[i] = append(images[i], image)
		}
	}
	for k, name := range []string{"Pair", "Convergence"} {
		if !bytes.Equal(images[0][k], images[1][k]) {
			t.Errorf("%s shows the identifier or misreads the dates", name)
		}
	}
}
