package display

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

type picture struct {
	mime string
	err  error
}

func (p picture) Bytes() ([]byte, error) { return []byte("abc"), p.err }
func (p picture) MIME() string           { return p.mime }

func TestFigureOutput(t *testing.T) {
	png, _ := figureOutput(picture{mime: "image/png"})
	if got := png.Data[protocol.MIMEImagePNG].([]byte); string(got) != "abc" {
		t.Errorf("PNG: got %q", got)
	}
	gif, _ := figureOutput(picture{mime: "image/gif"})
	if got := gif.Data[protocol.MIMETextHTML].(string); !strings.Contains(got, `src="data:image/gif;base64,YWJj"`) {
		t.Errorf("GIF: got %q", got)
	}
	broken := errors.New("no such column")
	if _, err := figureOutput(picture{err: broken}); !errors.Is(err, broken) {
		t.Errorf("got %v, want the figure's error", err)
	}
}

func TestTextStaysText(t *testing.T) {
	const text, escaped = "<b>R&D</b>", "&lt;b&gt;R&amp;D&lt;/b&gt;"
	page := tableHTML(dataframe.New(series.New([]string{text}, series.String, text))) + barHTML(text, 1, 2)
	if strings.Contains(page, text) || strings.Count(page, escaped) != 3 {
		t.Errorf("name, cell and label should be escaped: %s", page)
	}
}

func TestOnlyLongTablesAreCut(t *testing.T) {
	for rows, want := range map[int]int{0: 0, 1: 1, 60: 60, 61: 10} {
		page := tableHTML(dataframe.New(series.Ints(make([]int, rows))))
		if got := strings.Count(page, "<td"); got != want || strings.Contains(page, "The first 10 of 61") != (rows > want) {
			t.Errorf("%d rows: want %d shown, got %s", rows, want, page)
		}
	}
}

func TestMissingValuesOfEveryType(t *testing.T) {
	for _, kind := range []series.Type{series.String, series.Int, series.Float, series.Bool} {
		page := tableHTML(dataframe.New(series.New([]string{"1", "NaN"}, kind, "x")))
		if strings.Count(page, "missing") != 1 || strings.Contains(page, "NaN") {
			t.Errorf("%s: %s", kind, page)
		}
	}
}

func TestNumberFormat(t *testing.T) {
	for want, column := range map[string][]float64{
		"540 0":             {540, 0},
		"1040.0 978.4":      {1040, 978.4},
		"123456.78 0.10":    {123456.78, 0.1},
		"0.3333 -0.6667":    {1.0 / 3, -2.0 / 3},
		"3142 12 0.000314":  {1000 * math.Pi, 12.25, math.Pi / 1e4},
		"1e-09 0.000000":    {1e-9, 0},
		"1e+300 1":          {1e300, 1},
		"+Inf NaN 1.5 -2.0": {math.Inf(1), math.NaN(), 1.5, -2},
	} {
		var cells []string
		for _, v := range column {
			cells = append(cells, numberFormat(column)(v))
		}
		if got := strings.Join(cells, " "); got != want {
			t.Errorf("%v: got %q, want %q", column, got, want)
		}
	}
}

func TestThrottleDrawsFirstLastAndTenASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var drawn []int
		progress := throttle(func(done, _ int) { drawn = append(drawn, done) })
		for done := range 251 {
			progress(done, 250)
			time.Sleep(time.Millisecond)
		}
		progress(250, 250)
		if want := []int{0, 100, 200, 250}; !slices.Equal(drawn, want) {
			t.Errorf("drew %v, want %v", drawn, want)
		}
	})
}

func TestBarIsFullOnlyAtTheEnd(t *testing.T) {
	for want, at := range map[string][2]int{": 0%": {0, 5}, ": 99%": {999, 1000}, ": 100%": {0, 0}} {
		if got := barHTML("Fitting", at[0], at[1]); !strings.HasSuffix(got, want) {
			t.Errorf("%v: got %s, want %s", at, got, want)
		}
	}
}
