// Package datasets holds two small public tables to try things on.
//
// Both come from the R package modeldata 1.1.0. CREDITS.md, beside the CSV
// files, has the notices that must travel with them.
package datasets

import (
	_ "embed"
	"strings"

	"github.com/go-gota/gota/dataframe"
)

var (
	//go:embed concrete.csv
	concrete string
	//go:embed penguins.csv
	penguins string
)

// Concrete returns 1,030 concrete mixes and how strong each proved. The
// columns cement, slag, fly_ash, water, superplasticizer, coarse_aggregate and
// fine_aggregate are in kg/m³, age is in whole days and strength in MPa.
//
// Copyright I-Cheng Yeh, "Modeling of strength of high performance concrete
// using artificial neural networks", Cement and Concrete Research 28(12), 1998.
func Concrete() dataframe.DataFrame { return parse(concrete) }

// Penguins returns measurements of 344 Antarctic penguins: species, island,
// bill_length_mm, bill_depth_mm, flipper_length_mm, body_mass_g and sex. Eleven
// rows have missing values, for which an element's IsNA is true.
//
// Collected by Kristen Gorman and the Palmer Station LTER (CC0).
func Penguins() dataframe.DataFrame { return parse(penguins) }

// parse can rely on gota's reader because these files hold nothing it misreads.
func parse(csv string) dataframe.DataFrame {
	return dataframe.ReadCSV(strings.NewReader(csv), dataframe.NaNValues([]string{""}))
}
