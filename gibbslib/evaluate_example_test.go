package gibbslib_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gibbs/gibbs/gibbslib"
	"github.com/gibbs/gibbs/gibbslib/datasets"
)

// Two random halves of one table cannot be told apart.
func ExampleAdversary() {
	ctx := context.Background()
	a, b, err := gibbslib.Split(datasets.Penguins(), 0.5, 1)
	if err != nil {
		log.Fatal(err)
	}
	accuracy, err := gibbslib.Adversary(ctx, a, b, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("no better than guessing:", accuracy.Low <= 0.5)
	// Output: no better than guessing: true
}

func ExampleEvaluateTable() {
	e, err := gibbslib.EvaluateTable(context.Background(), datasets.Penguins(), gibbslib.EvaluateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.TrainRows, "rows to learn from and", e.HoldoutRows, "held out; copies:", e.Copies)
	// Output: 172 rows to learn from and 172 held out; copies: 0
}
