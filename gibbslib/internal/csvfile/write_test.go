package csvfile_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/internal/csvfile"
	"github.com/gibbs/gibbs/gibbslib/internal/schema"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
	"github.com/gibbs/gibbs/gibbslib/internal/tabletest"
)

func TestShardsJoin(t *testing.T) {
	columns := []table.Column{{Kind: table.Identifier, StandIn: table.StandIn{Prefix: "P1", Pattern: "####", Repeats: 0.75}}}
	rows := func(first, n int) string {
		return string(csvfile.AppendRows(nil, columns, schema.Format{}, table.Block{Values: make([]float64, n), Rows: n, First: int64(first), Seed: 7}))
	}
	if rows(0, 100) != rows(0, 33)+rows(33, 67) {
		t.Error("two shards differ from one run")
	}
}

func BenchmarkAppendRows(b *testing.B) {
	random := tabletest.Random()
	columns := []table.Column{
		*tabletest.Column(b, "price", tabletest.Generate(1000, func(int) string { return fmt.Sprintf("%.2f", random.Float64()*1000) }), table.Auto),
		*tabletest.Column(b, "age", tabletest.Generate(1000, func(int) string { return strconv.Itoa(random.IntN(90)) }), table.Auto),
		*tabletest.Column(b, "cut", tabletest.Generate(1000, func(i int) string { return tabletest.Cells("Fair|Very Good|Ideal")[i%3] }), table.Auto),
	}
	block := tabletest.Block(columns)
	var buffer []byte
	for b.Loop() {
		buffer = csvfile.AppendRows(buffer[:0], columns, schema.Format{}, block)
	}
}
