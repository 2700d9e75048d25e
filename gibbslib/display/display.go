// Package display shows figures, tables and progress bars in the cell of a
// GoNB notebook. All of them still show when a saved notebook is opened
// untrusted. Outside a notebook they show nothing.
//
// What cannot be shown is reported on standard error and not returned, because
// a cell would drop a returned error unseen.
package display

import (
	"encoding/base64"
	"fmt"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// A Picture is an encoded image, such as a *plots.Figure.
type Picture interface {
	// Bytes returns the image, or the error from making it.
	Bytes() ([]byte, error)
	// MIME returns the image's media type, such as "image/png".
	MIME() string
}

// Figure shows a figure of package plots, still or animated.
func Figure(f Picture) {
	if output, err := figureOutput(f); err != nil {
		complain("figure", err)
	} else {
		send(output)
	}
}

func figureOutput(f Picture) (*protocol.DisplayData, error) {
	image, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	if f.MIME() == string(protocol.MIMEImagePNG) {
		return &protocol.DisplayData{Data: map[protocol.MIMEType]any{protocol.MIMEImagePNG: image}}, nil
	}
	// An export to HTML drops a GIF sent under its own type, but keeps an <img>.
	return htmlOutput(fmt.Sprintf(`<img alt="Animated figure" style="max-width:100%%" src="data:%s;base64,%s">`,
		f.MIME(), base64.StdEncoding.EncodeToString(image))), nil
}

// htmlOutput wraps html so that Jupyter does not take "$5 to $10" for a formula.
func htmlOutput(html string) *protocol.DisplayData {
	html = `<div class="mathjax_ignore tex2jax_ignore">` + html + `</div>`
	return &protocol.DisplayData{Data: map[protocol.MIMEType]any{protocol.MIMETextHTML: html}}
}

// send waits for the kernel to take the output, which is lost if the cell ends first.
func send(output *protocol.DisplayData) {
	if gonbui.IsNotebook {
		gonbui.SendData(output)
		gonbui.Sync()
	}
}

func complain(what string, err error) {
	fmt.Fprintf(os.Stderr, "cannot show the %s: %v\n", what, err)
}
