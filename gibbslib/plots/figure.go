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

	"gonum.org/v1/plot/vg/draw"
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
func (f *Figure) Bytes() ([]byte, error) { return f.encode(f.format()) }

// Save writes the figure in the format that the path's extension names: .png,
// .svg or .pdf for a picture, .gif for an animation.
func (f *Figure) Save(path string) error {
	data, err := f.encode(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return os.WriteFile(path, data, 0o666)
}

func (f *Figure) format() string {
	if f.animate != nil {
		return "gif"
	}
	return "png"
}

func (f *Figure) encode(format string) ([]byte, error) {
	var out bytes.Buffer
	switch {
	case f.err != nil:
		return nil, f.err
	case f.grid == nil:
		return nil, errors.New("plots: the figure is empty")
	case f.animate != nil && format == "gif":
		return f.animate(f.grid)
	case f.animate != nil:
		return nil, errors.New("plots: an animation is saved as .gif")
	case format == "png":
		err := png.Encode(&out, f.grid.layout().image())
		return out.Bytes(), err
	case format == "svg" || format == "pdf":
		page := f.grid.layout()
		canvas, err := draw.NewFormattedCanvas(page.width, page.height, format)
		if err != nil {
			return nil, err
		}
		page.draw(canvas)
		_, err = canvas.WriteTo(&out)
		return out.Bytes(), err
	}
	return nil, errors.New("plots: a picture is saved as .png, .svg or .pdf")
}
