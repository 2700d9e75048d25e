package gibbslib_test

import (
	"io"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func BenchmarkArticleSample(b *testing.B) {
	train, _, err := gibbslib.Split(datasets.Concrete(), 0.5, 1)
	model := ok(gibbslib.Fit(b.Context(), ok(train, err), gibbslib.FitOptions{Method: gibbslib.Article}))
	for b.Loop() {
		ok(model.Sample(b.Context(), 1_000_000, gibbslib.SampleOptions{}))
	}
}

func BenchmarkFit(b *testing.B) {
	df, _ := frameOf(madeUp(shopHeader, 100_000, shop))
	for b.Loop() {
		ok(gibbslib.Fit(b.Context(), df, gibbslib.FitOptions{}))
	}
}

func BenchmarkWriteSample(b *testing.B) {
	model := ok(gibbslib.Fit(b.Context(), datasets.Concrete(), gibbslib.FitOptions{}))
	for b.Loop() {
		if err := model.WriteCSV(b.Context(), io.Discard, 1_000_000, gibbslib.SampleOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
