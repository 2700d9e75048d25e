package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-gota/gota/dataframe"

	"github.com/gibbs/gibbs/gibbslib/internal/csvfile"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// Init says where the article's chains start.
type Init int

// The article's two starts.
const (
	Uniform     Init = iota // each column uniform over its range
	Independent             // each column from its own random training row
)

// NoSweeps, as SampleOptions.Sweeps, asks for the chains as they start.
const NoSweeps = generator.NoSweeps

// MaxSweeps is far past any useful number, and stops a slip from running for ever.
const MaxSweeps = generator.MaxSweeps

// SampleOptions steer sampling. Row i depends on the model, these options and
// i alone: not on the number of rows or of cores.
type SampleOptions struct {
	Seed   uint64
	Start  int  // the index of the first row, for making the output in shards
	Sweeps int  // 0 means the method's own number: none by default, 12 for the article's
	Init   Init // for the article's method only

	// Given holds conditions that every row meets, such as "sex=Female",
	// "age>=65" or "island!=Dream". The operators are = != < <= > >=.
	// "income=" asks for a missing value and "income!=" for a present one.
	Given []string

	Progress Progress
}

func (o SampleOptions) request() generator.Request {
	return generator.Request{Seed: o.Seed, Sweeps: o.Sweeps, Independent: o.Init == Independent, Given: o.Given}
}

func (p Progress) report(done, total int) {
	if p != nil {
		p(done, total)
	}
}

// Sample returns synthetic rows, with the training table's columns and types.
// For more than MaxRows, use WriteCSV.
func (m *Model) Sample(ctx context.Context, rows int, opts SampleOptions) (dataframe.DataFrame, error) {
	if rows > MaxRows {
		return failed(fmt.Errorf("%d rows are more than the %d that a dataframe may hold: stream them with WriteCSV", rows, MaxRows))
	}
	all := table.Block{Values: make([]float64, 0, max(rows, 0)*len(m.columns)), Rows: rows, First: int64(opts.Start), Seed: opts.Seed}
	err := generator.Sample(ctx, m.generator, opts.request(), all.First, int64(rows),
		func(_ []float64, b table.Block) []float64 { return b.Values },
		func(values []float64, done int64) error {
			all.Values = append(all.Values, values...)
			opts.Progress.report(int(done), rows)
			return nil
		})
	if err != nil {
		return failed(err)
	}
	return frame.FromBlock(m.columns, all), nil
}

func failed(err error) (dataframe.DataFrame, error) { return dataframe.DataFrame{Err: err}, err }

// WriteCSV streams the rows that Sample would return, in constant memory and in
// the format that Fit was given. The header is written only if opts.Start is 0,
// so that shards join to the bytes of one run.
func (m *Model) WriteCSV(ctx context.Context, w io.Writer, rows int, opts SampleOptions) error {
	var header []byte
	if opts.Start == 0 {
		header = csvfile.AppendHeader(nil, m.columns, m.format)
	}
	// The header waits for the first rows, so that a bad condition writes nothing.
	write := func(text []byte) (err error) {
		for _, part := range [][]byte{header, text} {
			if len(part) > 0 && err == nil {
				_, err = w.Write(part)
			}
		}
		header = nil
		return err
	}
	err := generator.Sample(ctx, m.generator, opts.request(), int64(opts.Start), int64(rows),
		func(text []byte, b table.Block) []byte {
			return csvfile.AppendRows(text[:0], m.columns, m.format, b)
		},
		func(text []byte, done int64) error {
			defer opts.Progress.report(int(done), rows)
			return write(text)
		})
	if err != nil {
		return err
	}
	return write(nil)
}

// History follows the chains of the article's method: element s holds all of
// them after s sweeps. The default method shows none, because unfinished chains
// have not passed its guard against copies.
func (m *Model) History(ctx context.Context, rows int, opts SampleOptions) ([]dataframe.DataFrame, error) {
	article, ok := m.generator.(*generator.Article)
	if !ok {
		return nil, errors.New("only the article's method shows its chains, which pass no guard against copies: sample with each number of sweeps instead")
	}
	states, err := article.History(ctx, opts.request(), int64(opts.Start), rows, opts.Progress)
	var frames []dataframe.DataFrame
	for _, state := range states {
		frames = append(frames, frame.FromBlock(m.columns, state))
	}
	return frames, err
}
