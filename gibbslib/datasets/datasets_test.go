package datasets

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

func TestEveryCellMatchesItsFile(t *testing.T) {
	for file, df := range map[string]dataframe.DataFrame{concrete: Concrete(), penguins: Penguins()} {
		records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		if err != nil || df.Err != nil {
			t.Fatal(err, df.Err)
		}
		for i, record := range records[1:] {
			for j, want := range record {
				if got := text(df.Elem(i, j)); got != want {
					t.Fatalf("row %d, %s: got %q, want %q", i+1, records[0][j], got, want)
				}
			}
		}
	}
}

func text(e series.Element) string {
	switch {
	case e.IsNA():
		return ""
	case e.Type() == series.String:
		return e.String()
	}
	return strconv.FormatFloat(e.Float(), 'f', -1, 64)
}

func ExampleConcrete() {
	df := Concrete()
	fmt.Println(df.Nrow(), df.Names())
	fmt.Printf("mean strength %.1f MPa\n", df.Col("strength").Mean())
	// Output:
	// 1030 [cement slag fly_ash water superplasticizer coarse_aggregate fine_aggregate age strength]
	// mean strength 35.8 MPa
}

func ExamplePenguins() {
	df := Penguins()
	fmt.Println(df.Nrow(), df.Types())
	fmt.Println(df.Col("sex").IsNaN()[:5])
	// Output:
	// 344 [string string float float int int string]
	// [false false false true false]
}
