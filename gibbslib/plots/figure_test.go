package plots

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/gibbs/gibbs/gibbslib"
)

func decoded(t *testing.T, f *Figure) image.Image {
	t.Helper()
	data, err := f.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// hueAt returns "orange", "blue" or "none" for the pixel of a data point in a panel.
func hueAt(f *Figure, img image.Image, panel int, x, y float64) string {
	c := f.grid.layout().cells[panel]
	a := area{x: c.x, y: c.y}
	a.Rectangle = c.rect
	at := a.at(x, y)
	return hue(img.At(int(at.X), int(float64(img.Bounds().Dy())-float64(at.Y))))
}

func hue(c color.Color) string {
	r, _, b, _ := c.RGBA()
	switch warmth := int(r>>8) - int(b>>8); {
	case warmth > 25:
		return "orange"
	case warmth < -25:
		return "blue"
	}
	return "none"
}

// everyFigure builds each kind of still figure from one text and two slices of equal length.
func everyFigure(s string, xs, ys []float64) map[string]*Figure {
	df := dataframe.New(series.New(xs, series.Float, s+"x"), series.New(ys, series.Float, s+"y"),
		series.New(repeated(s, len(xs)), series.String, s+"z"))
	names, matrix := []string{s, s}, [][]float64{xs[:2], ys[:2]}
	return map[string]*Figure{
		"joint":     Joint(Bivariate{XLabel: s, YLabel: s, X: xs, Y: ys}),
		"path":      Path(Bivariate{XLabel: s, YLabel: s, X: xs, Y: ys}),
		"lines":     Lines(s, s, Line{Name: s, X: xs, Y: ys}),
		"histogram": Histogram(xs, HistogramOptions{Label: s, Marks: []Mark{{s, ys[0]}}}),
		"accuracy":  Accuracy(Curve{s, []int{3}, []gibbslib.Accuracy{{Mean: 0.6, Low: 0.5, High: 0.7}}}),
		"bars":      Bars(s, repeated(s, len(xs)), xs),
		"shares":    Shares(ColumnShares{s, names, []float64{0, 1}, []float64{0.5, 0.5}}),
		"heatmap":   Heatmap(names, matrix),
		"pictures":  Pictures(3, Picture{s, matrix}),
		"pair":      Pair(df, df),
	}
}

func repeated(s string, n int) []string {
	out := make([]string, n)
	for i := range out {
		out[i] = s
	}
	return out
}

func TestAnyTextIsDrawn(t *testing.T) {
	awkward := "$\\frac{ </text><b>&\n\t\x00\xff\u202e性别 θ😀" + strings.Repeat("long ", 2000)
	for name, f := range everyFigure(awkward, []float64{1, 2, 4}, []float64{3, 1, 2}) {
		f = f.Title(awkward)
		if size := decoded(t, f).Bounds().Size(); size.X > 1200 || size.Y > 1200 {
			t.Errorf("%s: long text made the figure %v", name, size)
		}
	}
}

func TestLongNamesBreakBeforeTheyAreCut(t *testing.T) {
	for name, want := range map[string]string{
		"age": "age", "housing_median_age_years": "housing_median_\nage_years", "abcdefghijklmnopqrstuvwx": "abcdefghijkl\nmnopqrstuvwx",
	} {
		if got := newCaption(name, 104).text; got != want {
			t.Errorf("caption is %q, want %q", got, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for in, want := range map[string]string{
		"a\nb": "a b", `$x\y"`: `$x\y"`, "café θ Ж": "café θ Ж", "caf\xe9": `caf\xe9`, "男": `\u7537`,
	} {
		if got := printable(in); got != want {
			t.Errorf("printable(%q) = %q, want %q", in, got, want)
		}
	}
}

// Finite numbers of any size always make a figure; others may make an error, but never a panic.
func TestAnyNumbersAreDrawn(t *testing.T) {
	pool := []float64{0, 1, -1, 0.1, math.Nextafter(1, 2), 1e15, 1e15 + 1, 1e18, 5e-324, 1e-300, -1e300,
		math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		xs, ys := make([]float64, 2), make([]float64, 2)
		for i := range xs {
			xs[i], ys[i] = pool[random.IntN(len(pool))], pool[random.IntN(len(pool))]
		}
		for name, f := range everyFigure("v", xs, ys) {
			if f.err == nil {
				f.grid.layout().image()
			} else if finite(xs[0]) && finite(xs[1]) && finite(ys[0]) && finite(ys[1]) {
				t.Errorf("%s of %v and %v: %v", name, xs, ys, f.err)
			}
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	one, two := []float64{1}, []float64{1, 2}
	df, other := gaussianFrame(10, 2, 1), gaussianFrame(10, 1, 1)
	states := []dataframe.DataFrame{df}
	half := gibbslib.Accuracy{Mean: 0.5}
	for want, f := range map[string]*Figure{
		"figure is empty":         {},
		"1 draws of x and 2 of y": Joint(Bivariate{X: one, Y: two}),
		"neither draws nor":       Joint(Bivariate{}),
		"draw 0 is (NaN, 1)":      Joint(Bivariate{X: []float64{math.NaN()}, Y: one}),
		"not negative":            Joint(Bivariate{Exact: func(x, _ float64) float64 { return -x * x }}),
		"set XRange and YRange":   Joint(Bivariate{Exact: func(_, _ float64) float64 { return 1 }}),
		"finite and increasing":   Path(Bivariate{X: one, Y: one, XRange: [2]float64{2, 1}}),
		"at least one draw":       Path(Bivariate{}),
		`line "a" has 1 x`:        Lines("", "", Line{Name: "a", X: one, Y: two}),
		"sweep 1 after sweep 2":   Accuracy(Curve{"a", []int{2, 1}, []gibbslib.Accuracy{half, half}}),
		"1 sweep numbers and 0":   Accuracy(Curve{Sweeps: []int{1}}),
		"one finite value":        Histogram(nil, HistogramOptions{}),
		"not 1 and 2":             Bars("", []string{"a"}, two),
		"not between 0 and 1":     Shares(ColumnShares{"a", []string{"b"}, one, []float64{30}}),
		"row 1 has 1 values":      Heatmap([]string{"a", "b"}, [][]float64{two, one}),
		"matrix is empty":         Pictures(1, Picture{}),
		"real table has no rows":  Pair(dataframe.DataFrame{}),
		"real table: lost":        Pair(dataframe.DataFrame{Err: errors.New("lost")}),
		`has no column "c1"`:      Pair(df, other),
		"one generated table":     Pair(df, df, df),
		"at most 60 columns":      Pair(gaussianFrame(2, 61, 1)),
		"no states":               Convergence(df, nil),
		`has no column "absent"`:  Convergence(df, states, "c0", "absent"),
		`"c0" is named twice`:     Convergence(df, states, "c0", "c0"),
	} {
		if _, err := f.Title("t").Bytes(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestSaveGoesByExtension(t *testing.T) {
	df := gaussianFrame(10, 2, 1)
	still, moving := Pair(df), Convergence(df, []dataframe.DataFrame{df})
	if still.MIME() != "image/png" || moving.MIME() != "image/gif" {
		t.Errorf("media types are %s and %s", still.MIME(), moving.MIME())
	}
	for _, c := range []struct {
		figure      *Figure
		name, magic string // no magic: refused
	}{
		{still, "a.PNG", "\x89PNG"}, {moving, "a.gif", "GIF89a"},
		{still, "a.gif", ""}, {still, "a.svg", ""}, {still, "a", ""}, {moving, "a.png", ""}, {Lines("", ""), "a.png", ""},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		err := c.figure.Save(path)
		data, readErr := os.ReadFile(path)
		if refused := c.magic == ""; refused != (err != nil) || refused != (readErr != nil) || !bytes.HasPrefix(data, []byte(c.magic)) {
			t.Errorf("%s: error %v, and a file that starts %.8q", c.name, err, data)
		}
	}
}

func TestValuesLandWhereTheAxesSay(t *testing.T) {
	curve := Accuracy(Curve{"a", []int{0, 10}, []gibbslib.Accuracy{{Mean: 0.9, Low: 0.8, High: 1}, {Mean: 0.6, Low: 0.5, High: 0.7}}})
	path := Path(Bivariate{X: []float64{0, 1}, Y: []float64{0, 1}})
	bars := Bars("", []string{"a", "b"}, []float64{1, 3})
	shares := Shares(ColumnShares{"c", []string{"a", "b"}, []float64{0.9, 0.1}, []float64{0.2, 0.8}})
	heat := Heatmap([]string{"a", "b"}, [][]float64{{0, 1}, {-1, 0}})
	histogram := Histogram([]float64{1, 1, 1, 2, math.NaN()}, HistogramOptions{})
	for i, c := range []struct {
		figure *Figure
		x, y   float64
		want   string
	}{
		{curve, 5, 0.75, "blue"}, {curve, 5, 0.83, "blue"}, {curve, 5, 0.87, "none"},
		{path, 1, 0.5, "blue"}, {path, 0, 0.5, "none"}, {path, 0.5, 0.5, "none"},
		{bars, 2, 1, "blue"}, {bars, 2, 0, "none"},
		{shares, 0.5, -0.2, "orange"}, {shares, 0.5, 0.2, "none"}, {shares, 0.5, 1.2, "blue"},
		{heat, 1.3, 0.3, "blue"}, {heat, 0.3, 1.3, "orange"}, {heat, 0.3, 0.3, "none"},
		{histogram, 1.1, 2.9, "blue"}, {histogram, 2.1, 0.9, "blue"}, {histogram, 2.1, 1.1, "none"},
	} {
		if got := hueAt(c.figure, decoded(t, c.figure), 0, c.x, c.y); got != c.want {
			t.Errorf("case %d: (%v, %v) is %s, want %s", i, c.x, c.y, got, c.want)
		}
	}
}
