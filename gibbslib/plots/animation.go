package plots

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/gif"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/plot/vg"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

const (
	maxAnimatedColumns = 10
	maxFrames          = 40

	// How long frames show, in hundredths of a second.
	firstDelay, frameDelay, lastDelay = 120, 50, 250
)

// Convergence animates chains as they settle on the real table; states[s] holds
// the chains after s sweeps. Two columns make one scatter plot, and up to ten a
// pair plot. With no columns named, it draws them all. Of more than 40 states
// it shows the first 20, where most happens, and 20 spread over the rest.
//
// It guesses the columns' kinds. For a table with a Format, use [Tables.Convergence].
func Convergence(real dataframe.DataFrame, states []dataframe.DataFrame, columns ...string) *Figure {
	return Tables{}.Convergence(real, states, columns...)
}

// Convergence is the function [Convergence] for tables of this format.
func (t Tables) Convergence(real dataframe.DataFrame, states []dataframe.DataFrame, columns ...string) *Figure {
	if len(states) == 0 {
		return failed("no states to animate")
	}
	if len(columns) == 0 {
		columns = real.Names()
	}
	if len(columns) > maxAnimatedColumns {
		return failed("an animation takes at most %d columns, not %d; name some", maxAnimatedColumns, len(columns))
	}
	sweeps, frames := shownSweeps(len(states)), []dataframe.DataFrame{real}
	for _, s := range sweeps {
		frames = append(frames, states[s])
	}
	vars, identifiers, err := variables(frames, columns, t.Format)
	if err != nil {
		return failed("%w", err)
	}
	frame := func(i int) *grid {
		legend := append(realAndGenerated(), leftOut(identifiers)...)
		tables := []int{0, i + 1}
		if len(vars) == 2 {
			return tiled(1, 520, 400, []*panel{against(vars[0], vars[1], tables)}, legend...).grid
		}
		return pairs(vars, tables, vg.Length(min(max(640/len(vars), 100), 400)), legend...).grid
	}
	return &Figure{grid: frame(0), animate: func(first *grid) ([]byte, error) {
		return encodeGIF(len(sweeps), func(i int) *image.RGBA {
			g := frame(i)
			g.title = fmt.Sprintf("Sweep %d of %d", sweeps[i], len(states)-1)
			if first.title != "" {
				g.title += ": " + first.title
			}
			return g.layout().image()
		})
	}}
}

func shownSweeps(states int) []int {
	const half = maxFrames / 2
	sweeps := make([]int, min(states, maxFrames))
	for i := range sweeps {
		sweeps[i] = i
		if states > maxFrames && i >= half {
			sweeps[i] = half + (i-half)*(states-1-half)/(half-1)
		}
	}
	return sweeps
}

// encodeGIF draws n frames of one size and plays them in a loop.
func encodeGIF(n int, draw func(i int) *image.RGBA) ([]byte, error) {
	movie := gif.GIF{Image: make([]*image.Paletted, n), Delay: make([]int, n)}
	palette := gifPalette()
	err := parallel.Workers(context.Background(), n, func() func(int) error {
		var nearest [1 << 15]uint8 // one more than the index for five bits a channel; 0 until needed
		return func(i int) error {
			full := draw(i)
			frame := image.NewPaletted(full.Rect, palette)
			for at := range frame.Pix {
				pix := full.Pix[4*at : 4*at+3]
				r, g, b := int(pix[0]>>3), int(pix[1]>>3), int(pix[2]>>3)
				index := &nearest[r<<10|g<<5|b]
				if *index == 0 {
					*index = 1 + uint8(palette.Index(color.RGBA{uint8(r * 255 / 31), uint8(g * 255 / 31), uint8(b * 255 / 31), 255}))
				}
				frame.Pix[at] = *index - 1
			}
			movie.Image[i], movie.Delay[i] = frame, frameDelay
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	movie.Delay[0], movie.Delay[n-1] = firstDelay, lastDelay
	var out bytes.Buffer
	err = gif.EncodeAll(&out, &movie)
	return out.Bytes(), err
}

// gifPalette has greys for text, and the mixtures of orange, blue and white.
// Few colours and no dithering keep the file small.
func gifPalette() color.Palette {
	palette := color.Palette{faint}
	for shade := int(ink.R); shade < 230; shade += 28 {
		palette = append(palette, color.Gray{uint8(shade)})
	}
	const parts = 5
	for o := 0; o <= parts; o++ {
		for b := 0; o+b <= parts; b++ {
			mix := func(ofOrange, ofBlue uint8) uint8 {
				return uint8((o*int(ofOrange) + b*int(ofBlue) + (parts-o-b)*255) / parts)
			}
			palette = append(palette, color.RGBA{mix(orange.R, blue.R), mix(orange.G, blue.G), mix(orange.B, blue.B), 255})
		}
	}
	return palette
}
