//go:build unix

package gibbslib_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

func storeText(t *testing.T, path string, perm fs.FileMode, text string) {
	t.Helper()
	err := gibbslib.WriteFile(path, perm, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkStored(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestWriteFileLeavesNothingOfAFailure(t *testing.T) {
	dir := t.TempDir()
	path, failure := filepath.Join(dir, "out"), errors.New("interrupted")
	storeText(t, path, 0o644, "old")
	err := gibbslib.WriteFile(path, 0o644, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, failure)
	})
	if entries, _ := os.ReadDir(dir); !errors.Is(err, failure) || len(entries) != 1 {
		t.Errorf("got %v, and the files %v", err, entries)
	}
	checkStored(t, path, "old")
}

func TestWriteFileTakesTheNarrowerPermissions(t *testing.T) {
	for _, perms := range [][2]fs.FileMode{{0o644, 0o600}, {0o600, 0o644}} {
		path := filepath.Join(t.TempDir(), "out")
		storeText(t, path, perms[0], "old")
		storeText(t, path, perms[1], "new")
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%v: got %v, %v", perms, info, err)
		}
	}
}

func TestWriteFileFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"made", "replaced"} {
		storeText(t, link, 0o644, text)
		checkStored(t, filepath.Join(dir, "target"), text)
	}
}

func TestWriteFileWritesIntoAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Skip(err)
	}
	received := make(chan []byte)
	go func() {
		text, _ := os.ReadFile(path)
		received <- text
	}()
	storeText(t, path, 0o644, "through")
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || string(<-received) != "through" {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestWriteFileErrorNamesThePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "out.csv")
	if err := gibbslib.WriteFile(path, 0o644, nil); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Error(err)
	}
}
