package mcmc_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib/mcmc"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestWriteCSV(t *testing.T) {
	draws := mcmc.Draws{
		Names:  []string{"mu", "b[1,2]"},
		Values: [][][]float64{{{1e-9, 1.0 / 3}, {3, 4}}, {{5, 6}, {7, -8}}},
	}
	var out strings.Builder
	if err := draws.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	want := `.chain,.iteration,.draw,mu,"b[1,2]"
1,1,1,1e-09,5
1,2,2,0.3333333333333333,6
2,1,3,3,7
2,2,4,4,-8
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
	if got := draws.Pooled("b[1,2]"); !slices.Equal(got, []float64{5, 6, 7, -8}) || draws.Chains("absent") != nil {
		t.Errorf("Pooled = %v and an absent name gives %v", got, draws.Chains("absent"))
	}

	reader, closed := io.Pipe()
	_ = reader.Close()
	wantError(t, draws.WriteCSV(closed), "closed pipe")
}

func TestMisshapenDrawsAreRefused(t *testing.T) {
	two := [][]float64{{1, 2}, {3, 4}}
	for want, draws := range map[string]*mcmc.Draws{
		"no draws":                        nil,
		"1 names for 2":                   {Names: []string{"a"}, Values: [][][]float64{two, two}},
		`"b" has 1 chains`:                {Names: []string{"a", "b"}, Values: [][][]float64{two, two[:1]}},
		`chain 2 of quantity "a" has 1 d`: {Names: []string{"a"}, Values: [][][]float64{{{1, 2}, {3}}}},
		"formula":                         {Names: []string{"=1+1"}, Values: [][][]float64{two}},
	} {
		wantError(t, draws.WriteCSV(io.Discard), want)
		_, err := draws.Summary(t.Context())
		wantError(t, err, want)
	}
}
