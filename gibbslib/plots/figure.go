// Package plots draws the figures of Gibbs sampling and of synthetic tables.
//
// Every constructor returns a [Figure], to be saved or shown with one call. Bad
// input is reported by the figure's Bytes and Save. Real data is always orange
// and generated data blue.
package plots

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
)

// Figure is a picture or an animation, or the error that prevented it.
type Figure struct {
	grid *grid
	// animate encodes the GIF; it is nil for a still picture.
	animate func(*grid) ([]byte, error)
	err     error
}

// failed returns a figure that reports an error.
func failed(format string, args ...any) *Figure {
	return &Figure{err: fmt.Errorf("plots: "+format, args...)}
}

// Title returns the same figure with a heading.
func (f *Figure) Title(title string) *Figure {
	titled := *f
	if f.grid != nil {
		g := *f.grid
		g.title = title
		titled.grid = &g
	}
	return &titled
}

// MIME returns the media type of Bytes: image/gif for an animation, else image/png.
func (f *Figure) MIME() string { return "image/" + f.format() }

// Bytes returns the figure as a PNG, or as a GIF if it is an animation.
func (f *Figure) Bytes() ([]byte, error) {
	switch {
	case f.err != nil:
		return nil, f.err
	case f.grid == nil:
		return nil, errors.New("plots: the figure is empty")
	case f.animate != nil:
		return f.animate(f.grid)
	}
	var out bytes.Buffer
	err := png.Encode(&out, f.grid.layout().image())
	return out.Bytes(), err
}

// Save writes Bytes to a file whose name ends in .png, or .gif for an animation.
func (f *Figure) Save(path string) error {
	data, err := f.Bytes()
	if err != nil {
		return err
	}
	if !strings.EqualFold(filepath.Ext(path), "."+f.format()) {
		return fmt.Errorf("plots: cannot save as %s: this figure needs a name that ends in .%s", path, f.format())
	}
	return os.WriteFile(path, data, 0o666)
}

func (f *Figure) format() string {
	if f.animate != nil {
		return "gif"
	}
	return "png"
}
