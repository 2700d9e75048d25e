package gibbslib_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

func ExampleFit() {
	ctx, real := context.Background(), datasets.Penguins()
	model, err := gibbslib.Fit(ctx, real, gibbslib.FitOptions{})
	if err != nil {
		log.Fatal(err)
	}
	synthetic, err := model.Sample(ctx, 1000, gibbslib.SampleOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	copies, _ := gibbslib.Copies(real, synthetic)
	fmt.Println(synthetic.Nrow(), "rows, and a share of", copies, "are real")
	// Output: 1000 rows, and a share of 0 are real
}

func ExampleModel_Sample_given() {
	ctx := context.Background()
	model, err := gibbslib.Fit(ctx, datasets.Penguins(), gibbslib.FitOptions{})
	if err != nil {
		log.Fatal(err)
	}
	heavy, err := model.Sample(ctx, 3, gibbslib.SampleOptions{Given: []string{"body_mass_g>=5500"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(heavy.Col("species").Records())
	// Output: [Gentoo Gentoo Gentoo]
}

func ExampleImpute() {
	table := "city,country\n" + strings.Repeat("Lyon,France\nPorto,Portugal\n", 20) + "Porto,\n"
	df, format, err := gibbslib.ReadCSV(strings.NewReader(table), gibbslib.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	filled, err := gibbslib.Impute(context.Background(), df, gibbslib.ImputeOptions{Format: format})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filled.Subset(40).Records()[1])
	// Output: [Porto Portugal]
}

func ExampleLoad() {
	model, err := gibbslib.Fit(context.Background(), datasets.Concrete(), gibbslib.FitOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer // SaveFile and LoadFile take a path
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := gibbslib.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("learned from", loaded.Rows(), "rows")
	// Output: learned from 1030 rows
}
