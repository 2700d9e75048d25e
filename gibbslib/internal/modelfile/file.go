// Package modelfile reads and writes a saved model. Its field names are the
// keys in the file, so they never change. If a field is renamed elsewhere,
// a conversion here stops compiling, and the format stays as it is.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

// A file is the magic line, the version as four big-endian bytes, a File in
// CBOR, and the SHA-256 of that CBOR.
const (
	magic   = "gibbs model\n"
	version = 4
)

// File is a saved model. Version 1 has the same keys for the format, the columns
// and the method. Its other keys describe a sampler, and are passed over. Version 2
// lacks the rules, and a release that reads no further would drop them unseen. Version 3 lacks the subjects.
type File struct {
	Format Format
	Model  Model

	Version uint32 `cbor:"-"` // of a file that was read
}

// KnowsSubjects reports whether a file without subjects is of a table that has none.
func (f *File) KnowsSubjects() bool { return f.Version >= 4 }

// Model is all that it takes to fit a model again.
type Model struct {
	Columns  []Column
	Subjects *Subjects `cbor:",omitempty"`
	Declared []Rule    // version 1 has another use for the key Rules
	Article  bool
	Seed     uint64
	Work     *Work // nil in version 1
}

// A Rule is one that the user declared.
type Rule struct {
	Text   string
	Broken int // by so many real rows, with the rare labels that the columns have lost
}

// Work is a saved generator.Work. It only spares time.
type Work struct {
	Revision  int
	Trees     [][]byte
	First     []int
	GivenUp   []int `cbor:",omitempty"` // since version 3
	Tolerance float64
	Crowded   bool
	Rows      *Work `cbor:",omitempty"` // since version 4
}

// SaveWork returns the saved form of w, which shares its memory.
func SaveWork(w *generator.Work) *Work {
	if w == nil {
		return nil
	}
	return &Work{w.Revision, w.Trees, w.First, w.GivenUp, w.Tolerance, w.Crowded, SaveWork(w.Rows)}
}

// RestoreWork undoes SaveWork. The generator checks what it is given.
func RestoreWork(w *Work) *generator.Work {
	if w == nil {
		return nil
	}
	return &generator.Work{
		Revision: w.Revision, Trees: w.Trees, First: w.First, GivenUp: w.GivenUp,
		Tolerance: w.Tolerance, Crowded: w.Crowded, Rows: RestoreWork(w.Rows),
	}
}

// ErrDamaged is for a file that opens as a model does, and is none.
var ErrDamaged = errors.New("the model file is damaged or cut short")

// Write writes a file of the current version.
func Write(w io.Writer, f File) error {
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return err
	}
	body, err := mode.Marshal(f)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(body)
	for _, part := range [][]byte{binary.BigEndian.AppendUint32([]byte(magic), version), body, sum[:]} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// Read reads a file of any version up to the current one.
func Read(r io.Reader) (f File, err error) {
	head := make([]byte, len(magic)+4)
	n, err := io.ReadFull(r, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return f, err
	}
	if !bytes.HasPrefix(head[:n], []byte(magic)) {
		return f, errors.New("not a gibbs model file")
	}
	if f.Version = binary.BigEndian.Uint32(head[len(magic):]); f.Version > version {
		return f, fmt.Errorf("the model file has format version %d, and this release reads up to %d: upgrade gibbs", f.Version, version)
	} else if f.Version == 0 {
		return f, ErrDamaged
	}
	rest, err := io.ReadAll(r)
	if err != nil {
		return f, err
	}
	end := len(rest) - sha256.Size
	if end < 0 || sha256.Sum256(rest[:end]) != [sha256.Size]byte(rest[end:]) {
		return f, ErrDamaged
	}
	if err := decodeBody(rest[:end], &f); err != nil {
		return f, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return f, nil
}

func decodeBody(body []byte, f *File) error {
	// Labels in legacy encodings pass through, so text need not be UTF-8.
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32}.DecMode()
	if err != nil {
		return err
	}
	// Count the columns before giving each its several hundred bytes.
	var outline struct{ Model struct{ Columns []struct{} } }
	if err := mode.Unmarshal(body, &outline); err != nil {
		return err
	}
	if len(outline.Model.Columns) > table.MaxColumns {
		return errors.New("it has too many columns")
	}
	return mode.Unmarshal(body, f)
}
