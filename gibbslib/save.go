package gibbslib

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/fxamacker/cbor/v2"

	"github.com/gibbs/gibbs/gibbslib/internal/sweep"
)

// A model file is the magic line, the version as four big-endian bytes, a
// modelFile in CBOR, and the SHA-256 of that CBOR. Field names are the format:
// renaming one, in any struct that modelFile reaches, needs a new version.
const (
	modelMagic   = "gibbs model\n"
	modelVersion = 1
)

type modelFile struct {
	Format Format
	Model  sweep.Saved
}

// Save writes the model. It holds real values, so prefer SaveFile.
func (m *Model) Save(w io.Writer) error {
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return err
	}
	body, err := mode.Marshal(modelFile{m.format, m.engine.Save()})
	if err != nil {
		return err
	}
	sum := sha256.Sum256(body)
	for _, part := range [][]byte{binary.BigEndian.AppendUint32([]byte(modelMagic), modelVersion), body, sum[:]} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// SaveFile writes the model to a file that only its owner can read. The file
// appears whole or not at all.
func (m *Model) SaveFile(path string) error { return WriteFile(path, 0o600, m.Save) }

// Load reads a saved model, which then samples the same rows as before.
// A file that is damaged, cut short or from a newer release is an error.
func Load(r io.Reader) (*Model, error) {
	head := make([]byte, len(modelMagic)+4)
	n, err := io.ReadFull(r, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if !bytes.HasPrefix(head[:n], []byte(modelMagic)) {
		return nil, errors.New("not a gibbs model file")
	}
	if version := binary.BigEndian.Uint32(head[len(modelMagic):]); version > modelVersion {
		return nil, fmt.Errorf("the model file has format version %d, and this release reads up to %d: upgrade gibbs", version, modelVersion)
	} else if version == 0 {
		return nil, errDamaged
	}
	rest, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	end := len(rest) - sha256.Size
	if end < 0 || sha256.Sum256(rest[:end]) != [sha256.Size]byte(rest[end:]) {
		return nil, errDamaged
	}
	m, err := decodeModel(rest[:end])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return m, nil
}

var errDamaged = errors.New("the model file is damaged or cut short")

func decodeModel(body []byte) (*Model, error) {
	// Labels in legacy encodings pass through, so text need not be UTF-8.
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32}.DecMode()
	if err != nil {
		return nil, err
	}
	// Count the columns before giving each its several hundred bytes.
	var outline struct {
		Model struct{ Columns, Conditionals, Openers []struct{} }
	}
	if err := mode.Unmarshal(body, &outline); err != nil {
		return nil, err
	}
	if max(len(outline.Model.Columns), len(outline.Model.Conditionals), len(outline.Model.Openers)) > MaxColumns {
		return nil, errors.New("it has too many columns")
	}
	var file modelFile
	if err := errors.Join(mode.Unmarshal(body, &file), file.Format.Validate()); err != nil {
		return nil, err
	}
	engine, err := sweep.Restore(file.Model)
	return &Model{engine, file.Format}, err
}

// LoadFile is Load for the file at path, which its errors name.
func LoadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m, err := Load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
