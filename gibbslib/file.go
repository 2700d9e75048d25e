package gibbslib

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile stores at path what write writes. The file appears whole or not at
// all: after any error, a file that was already there is as it was.
//
// The file is never more open than perm, nor than the file it replaces. A
// symbolic link is followed. A device or a pipe is written to directly.
func WriteFile(path string, perm fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return fmt.Errorf("write %s: it is a folder", path)
	default:
		// Opening also shows that the file is not write-protected, which a rename would ignore.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() {
			return errors.Join(writeBuffered(file, write), file.Close())
		}
		if err := file.Close(); err != nil {
			return err
		}
		perm &= old.Mode().Perm()
	}
	return replace(followLinks(path), perm, write)
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error) (err error) {
	dir, _ := filepath.Split(path)
	temp := dir + ".gibbs-" + rand.Text() + ".tmp"
	defer func() {
		// The user knows the file by its final name.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp {
			pathErr.Path = path
		}
	}()
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { // both do nothing once the rename is done
		_ = file.Close()
		_ = os.Remove(temp)
	}()
	if err := writeBuffered(file, write); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// followLinks returns where path leads. Unlike filepath.EvalSymlinks, it
// allows that nothing is there yet. The caller has ruled out a loop.
func followLinks(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path) // not cleaned: ".." may follow a linked folder
			target = dir + target
		}
		path = target
	}
	return path
}
