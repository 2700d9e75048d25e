package gibbslib_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/internal/modelfile"
)

// With another seed in the file, trees that were grown again would differ from the saved ones.
func TestLoadReusesTheWorkOfItsOwnRevisionOnly(t *testing.T) {
	_, saved := savedShop(t, gibbslib.Default, 100)
	for ahead, want := range []bool{true, false} {
		file := ok(modelfile.Read(bytes.NewReader(saved)))
		file.Model.Seed++
		file.Model.Work.Revision += ahead
		var changed, again bytes.Buffer
		if err := modelfile.Write(&changed, file); err != nil {
			t.Fatal(err)
		}
		if err := ok(gibbslib.Load(&changed)).Save(&again); err != nil {
			t.Fatal(err)
		}
		if reused := reflect.DeepEqual(ok(modelfile.Read(&again)).Model.Work.Trees, file.Model.Work.Trees); reused != want {
			t.Errorf("%d revisions ahead: the trees were reused: %t", ahead, reused)
		}
	}
}
