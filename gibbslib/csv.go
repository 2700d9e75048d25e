package gibbslib

import (
	"io"
	"os"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Format is how a file is written. The zero value is plain CSV.
type Format = table.Format

// ReadOptions settle what a file leaves open.
type ReadOptions struct {
	Separator                                                                    rune
	NoHeader, Header, DayFirst, MonthFirst, DecimalComma, DecimalPoint, Verbatim bool
	Kinds                                                                        map[string]Kind
}

// ReadCSV reads a table.
func ReadCSV(r io.Reader, opts ReadOptions) (dataframe.DataFrame, Format, error) {
	df := dataframe.ReadCSV(r, dataframe.HasHeader(!opts.NoHeader), dataframe.NaNValues([]string{"", "NA"}))
	return df, Format{}, df.Err
}

// ReadFile reads the table at path.
func ReadFile(path string, opts ReadOptions) (dataframe.DataFrame, Format, error) {
	file, err := os.Open(path)
	if err != nil {
		return dataframe.DataFrame{Err: err}, Format{}, err
	}
	defer func() { _ = file.Close() }()
	return ReadCSV(file, opts)
}

// WriteCSV writes a table.
func WriteCSV(w io.Writer, df dataframe.DataFrame, format Format) error {
	return df.WriteCSV(w, dataframe.WriteHeader(!format.NoHeader))
}
