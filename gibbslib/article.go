package gibbslib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/stat"

	"github.com/gibbs/gibbs/gibbslib/forest"
	"github.com/gibbs/gibbs/gibbslib/internal/frame"
	"github.com/gibbs/gibbs/gibbslib/internal/generator"
	"github.com/gibbs/gibbs/gibbslib/internal/table"
)

var errNotArticle = errors.New("only the article's method has forests that predict a column: fit with Method Article")

// Forest returns the forest that the article's method fitted for a column.
// It predicts from a whole row, in the table's order, and ignores the column's
// own value.
func (m *Model) Forest(column string) (*forest.Forest, error) {
	j := slices.IndexFunc(m.columns, func(c table.Column) bool { return c.Name == column })
	switch article, ok := m.generator.(*generator.Article); {
	case !ok:
		return nil, errNotArticle
	case j < 0:
		return nil, table.NoColumn(column, table.Names(m.columns))
	case article.Forest(j) == nil:
		return nil, fmt.Errorf("column %q never varies, so it has no forest", column)
	default:
		return article.Forest(j), nil
	}
}

// RSquared scores the forests of the article's method on held-out rows. It
// returns the columns "column" and "R²", with a row for each number or date.
func (m *Model) RSquared(ctx context.Context, test dataframe.DataFrame) (dataframe.DataFrame, error) {
	article, ok := m.generator.(*generator.Article)
	if !ok {
		return failed(errNotArticle)
	}
	columns, err := frame.Like(m.columns, test, m.format)
	if err != nil {
		return failed(fmt.Errorf("the test table: %w", err))
	}
	x := make([][]float64, len(columns))
	for j, c := range columns {
		x[j] = c.Values
	}
	names, scores := []string{}, []float64{}
	for j, c := range m.columns {
		if article.Forest(j) == nil || !c.Ordered() {
			continue
		}
		guesses, err := article.Forest(j).Predict(ctx, x)
		if err != nil {
			return failed(err)
		}
		for i, truth := range x[j] {
			if math.IsNaN(truth) {
				guesses[i] = truth
			}
		}
		names, scores = append(names, c.Name), append(scores, stat.RSquaredFrom(present(guesses), present(x[j]), nil))
	}
	return dataframe.New(series.New(names, series.String, "column"), series.New(scores, series.Float, "R²")), nil
}
