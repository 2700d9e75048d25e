package gibbslib_test

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
)

const modelHead = "gibbs model\n\x00\x00\x00\x04"

func savedShop(t testing.TB, method gibbslib.Method, rows int) (*gibbslib.Model, []byte) {
	df, format := frameOf(madeUp(shopHeader+",email", rows, func(r *rand.Rand) string {
		return shop(r) + "," + string(rune('a'+r.IntN(26))) + string(rune('a'+r.IntN(26))) + string(rune('a'+r.IntN(26))) + "@private.example"
	}))
	model := ok(gibbslib.Fit(t.Context(), df, gibbslib.FitOptions{Method: method, Format: format}))
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		t.Fatal(err)
	}
	return model, file.Bytes()
}

func TestLoadedModelSamplesTheSameBytes(t *testing.T) {
	for _, method := range []gibbslib.Method{gibbslib.Default, gibbslib.Article} {
		model, file := savedShop(t, method, 200)
		if bytes.Contains(file, []byte("private.example")) {
			t.Error("the file holds an e-mail address")
		}
		path := filepath.Join(t.TempDir(), "model")
		if err := model.SaveFile(path); err != nil {
			t.Fatal(err)
		}
		if mode := ok(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("the file has the mode %v", mode)
		}
		loaded := ok(gibbslib.LoadFile(path))
		for _, opts := range []gibbslib.SampleOptions{{Seed: 4}, {Given: []string{"plan=max"}}} {
			if csvOf(t, loaded, 500, opts) != csvOf(t, model, 500, opts) || !slices.Equal(loaded.Notes(), model.Notes()) {
				t.Errorf("method %d: the loaded model differs", method)
			}
		}
	}
}

// The files in testdata were saved by the first release of each format version,
// beside 40 rows that they then gave. They must never be saved again.
func TestReleasedModelFilesStillOpen(t *testing.T) {
	paths := ok(filepath.Glob(filepath.Join("testdata", "v*-default.model")))
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		model, then := ok(gibbslib.LoadFile(path)), string(ok(os.ReadFile(strings.TrimSuffix(path, "model")+"csv")))
		now := csvOf(t, model, 4000, gibbslib.SampleOptions{Seed: 1})
		if header, _, _ := strings.Cut(then, "\n"); !strings.HasPrefix(now, header+"\n") || cellsOf(now)[0][9] != "person1@example.com" {
			t.Errorf("%s has lost its columns or its stand-ins", path)
		}
		checkShopRules(t, cellsOf(now))
		before, _ := frameOf(then)
		after, _ := frameOf(now)
		for _, name := range []string{"fee", "net", "tax", "total"} {
			if was := before.Col(name); math.Abs(after.Col(name).Mean()-was.Mean()) > 3*was.StdDev()/math.Sqrt(40) {
				t.Errorf("%s: the mean of %s has moved", path, name)
			}
		}
		var file bytes.Buffer
		if err := model.Save(&file); err != nil || csvOf(t, ok(gibbslib.Load(&file)), 4000, gibbslib.SampleOptions{Seed: 1}) != now {
			t.Errorf("%s differs once saved again, with the error %v", path, err)
		}
	}
}

// Saved trees suit only the sampler that grew them, so other rows call for a new Revision.
func TestRowsChangeOnlyWithTheRevision(t *testing.T) {
	const revisionOfFile = 3
	path := filepath.Join("testdata", "v4-subjects")
	same := csvOf(t, ok(gibbslib.LoadFile(path+".model")), 40, gibbslib.SampleOptions{Seed: 1}) == string(ok(os.ReadFile(path+".csv")))
	if !same && generator.Revision == revisionOfFile {
		t.Error("the rows differ")
	}
}

func TestAReleasedModelFileKeepsItsSubjects(t *testing.T) {
	model := ok(gibbslib.LoadFile(filepath.Join("testdata", "v4-subjects.model")))
	if got := subjectsOf(model); got != "40 [patient_id]" {
		t.Errorf("the subjects are %s", got)
	}
	made := newHistories(t, model, 4000)
	checkFollowUps(t, made)
	wantNear(t, "the mean number of rows", 4000/float64(len(made)), float64(model.Rows())/40, 0.1)
}

func TestAReleasedModelFileKeepsItsDeclaredRule(t *testing.T) {
	model := ok(gibbslib.LoadFile(filepath.Join("testdata", "v3-default.model")))
	for _, row := range cellsOf(csvOf(t, model, 2000, gibbslib.SampleOptions{Seed: 1})) {
		if ok(time.Parse(time.DateOnly, row[3])).Sub(ok(time.Parse(time.DateOnly, row[2]))) > 12*24*time.Hour {
			t.Fatalf("row %v breaks end - start <= 12", row)
		}
	}
}

func TestArticleGivesTheRowsOfItsFirstRelease(t *testing.T) {
	path := filepath.Join("testdata", "v1-article")
	if csvOf(t, ok(gibbslib.LoadFile(path+".model")), 40, gibbslib.SampleOptions{Seed: 1}) != string(ok(os.ReadFile(path+".csv"))) {
		t.Error("the rows differ")
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	_, file := savedShop(t, gibbslib.Default, 50)
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	for _, c := range []struct{ file, want string }{
		{"", "not a gibbs model"},
		{"a,b\n1,2\n", "not a gibbs model"},
		{string(file[:14]), "cut short"},
		{string(file[:len(file)-1]), "cut short"},
		{string(flipped), "damaged"},
		{"gibbs model\n\x00\x00\x00\x05", "version 5"},
		{string(sealed([]byte("\xa1\x65Model\xa1\x67Columns\x9a\x7f\xff\xff\xff"))), "damaged"},
	} {
		if _, err := gibbslib.Load(strings.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

// sealed gives a body the right checksum, so that the loader has to read it.
func sealed(body []byte) []byte {
	sum := sha256.Sum256(body)
	return slices.Concat([]byte(modelHead), body, sum[:])
}

func bodyOf(file []byte) []byte { return file[len(modelHead) : len(file)-sha256.Size] }

// loadAndUse reports whether the body loaded. It must never panic.
func loadAndUse(t testing.TB, body []byte) bool {
	model, err := gibbslib.Load(bytes.NewReader(sealed(body)))
	if err == nil {
		model.Notes()
		_, _ = model.Sample(t.Context(), 3, gibbslib.SampleOptions{})
		_ = model.WriteCSV(t.Context(), io.Discard, 3, gibbslib.SampleOptions{Given: []string{"plan!=max"}})
	}
	return err == nil
}

func TestTamperedModelsLoadOrFail(t *testing.T) {
	_, file := savedShop(t, gibbslib.Default, 60)
	tamperWith(t, file, 1000)
	tamperWith(t, savedModel(t, fitText(t, sixVisits(12), gibbslib.FitOptions{})), 300)
}

func tamperWith(t *testing.T, file []byte, trials int) {
	r, loaded := rand.New(rand.NewPCG(1, 1)), 0
	for range trials {
		body := slices.Clone(bodyOf(file))
		body[r.IntN(len(body))] ^= 1 << r.IntN(8)
		if loadAndUse(t, body) {
			loaded++
		}
	}
	if loaded == 0 || loaded == trials {
		t.Errorf("%d of %d loaded, so one path went untried", loaded, trials)
	}
}

func FuzzLoad(f *testing.F) {
	for _, method := range []gibbslib.Method{gibbslib.Default, gibbslib.Article} {
		_, file := savedShop(f, method, 40-36*int(method))
		f.Add(bodyOf(file))
	}
	f.Add(bodyOf(savedModel(f, fitText(f, sixVisits(25), gibbslib.FitOptions{}))))
	f.Fuzz(func(t *testing.T, body []byte) { loadAndUse(t, body) })
}
