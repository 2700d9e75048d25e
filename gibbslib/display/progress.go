package display

import (
	"fmt"
	"html"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
)

const redrawEvery = 100 * time.Millisecond

// Progress returns a callback that draws a live bar, to pass as the Progress
// option of a long call or to call from a loop of your own. The bar appears on
// the first call and is redrawn at most ten times a second, and on reaching
// the total. The callback is safe for concurrent use.
func Progress(label string) func(done, total int) {
	id := gonbui.UniqueId()
	return throttle(func(done, total int) {
		output := htmlOutput(barHTML(label, done, total))
		output.DisplayID = id
		send(output)
	})
}

func throttle(draw func(done, total int)) func(done, total int) {
	var (
		mu      sync.Mutex
		drawnAt time.Time
		full    bool
	)
	return func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if (done >= total && !full) || time.Since(drawnAt) >= redrawEvery {
			draw(done, total)
			drawnAt, full = time.Now(), done >= total
		}
	}
}

// barHTML holds no times, so that a notebook's saved output is the same on every run.
func barHTML(label string, done, total int) string {
	percent := 100
	if done < total {
		percent = int(100 * float64(max(done, 0)) / float64(max(total, 1)))
	}
	return fmt.Sprintf(`<progress max="100" value="%d" style="width:20em;vertical-align:middle"></progress> %s: %d%%`,
		percent, html.EscapeString(label), percent)
}
