package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/modelfile"
)

// Save writes the model. It holds real values, so prefer SaveFile.
func (m *Model) Save(w io.Writer) error {
	_, article := m.generator.(*generator.Article)
	work := m.generator.Work()
	var rules []modelfile.Rule
	for k, text := range m.rules {
		rules = append(rules, modelfile.Rule{Text: text, Broken: m.broken[k]})
	}
	return modelfile.Write(w, modelfile.File{
		Format: modelfile.SaveFormat(m.format),
		Model: modelfile.Model{
			Columns: modelfile.SaveColumns(m.columns), Subjects: (*modelfile.Subjects)(m.columns[0].Subjects),
			Declared: rules, Article: article, Seed: m.seed, Work: modelfile.SaveWork(&work),
		},
	})
}

// SaveFile writes the model to a file that only its owner can read. The file
// appears whole or not at all.
func (m *Model) SaveFile(path string) error { return WriteFile(path, 0o600, m.Save) }

// Load reads a saved model, which then samples the same rows as before. One from
// an earlier release is fitted again from the table that it holds, as Fit
// would, and gives other rows. Its subjects are then looked for, if it was saved without.
//
// A file that is damaged, cut short or from a newer release is an error.
func Load(r io.Reader) (*Model, error) {
	file, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	format, formatErr := modelfile.RestoreFormat(file.Format)
	columns, err := modelfile.RestoreColumns(file.Model.Columns)
	if err == nil {
		err = modelfile.RestoreSubjects(file.Model.Subjects, columns)
	}
	if err := errors.Join(formatErr, err); err != nil {
		return nil, fmt.Errorf("%w: %w", modelfile.ErrDamaged, err)
	}
	method, job := Default, generator.Job{Columns: columns, Seed: file.Model.Seed}
	if file.Model.Article {
		method = Article
	}
	var broken []int
	for _, rule := range file.Model.Declared {
		job.Rules, broken = append(job.Rules, rule.Text), append(broken, rule.Broken)
	}
	if !file.KnowsSubjects() && method == Default && columns[0].Subjects == nil && frame.AddSubjects(columns, job.Rules) {
		file.Model.Work = nil
	}
	if work := modelfile.RestoreWork(file.Model.Work); work != nil && work.Revision == generator.Revision {
		job.Done = work
		if m, err := fit(context.Background(), method, job, format, broken); err == nil {
			return m, nil
		}
		job.Done = nil // the table is all that a model needs
	}
	return fit(context.Background(), method, job, format, broken)
}

// LoadFile is Load for the file at path, which its errors name.
func LoadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m, err := Load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
