package gibbslib_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gibbs/gibbs/gibbslib"
)

const (
	voyageHeader = "ship_id,left,arrived,from,to,earned,balance,cargo"
	voyageSeed   = 0
)

// voyages returns some ships' rows. Each leaves from its last port, and not before it got
// there. Its balance runs on, and it never carries a cargo twice.
func voyages(first, ships int, chance float64) (rows [][]string) {
	r := rand.New(rand.NewPCG(uint64(first), voyageSeed))
	for ship := first; ship < first+ships; ship++ {
		day, port, balance := time.Date(2015, 1, 1+r.IntN(900), 0, 0, 0, 0, time.UTC), r.IntN(12), 50_000+r.IntN(90_000)
		for _, cargo := range r.Perm(12)[:4+r.IntN(8)] {
			left, next, earned := day.AddDate(0, 0, r.IntN(20)), r.IntN(12), r.IntN(9000)-3000
			day, balance = left.AddDate(0, 0, 1+r.IntN(40)), balance+earned
			line := fmt.Sprintf("%s,%s,p%c,p%c,%d,%d,c%c", left.Format(time.DateOnly), day.Format(time.DateOnly), 'a'+port, 'a'+next, earned, balance, 'a'+cargo)
			rows, port = append(rows, strings.Split(fmt.Sprintf("S%05d,%s", ship, withGaps(r, chance, line)), ",")), next
		}
	}
	return rows
}

func checkVoyages(t *testing.T, rows [][]string) {
	t.Helper()
	const ship, left, arrived, from, to, earned, balance, cargo = 0, 1, 2, 3, 4, 5, 6, 7
	carried, unfilled := map[string]bool{}, 0
	for i, row := range rows {
		if slices.Contains(row, "") {
			unfilled++
			continue
		}
		if carried[row[ship]+row[cargo]] {
			t.Fatalf("%q repeats a cargo", row)
		}
		carried[row[ship]+row[cargo]] = true
		if i == 0 || rows[i-1][ship] != row[ship] || slices.Contains(rows[i-1], "") {
			continue
		}
		last := rows[i-1]
		gain := ok(strconv.Atoi(row[balance])) - ok(strconv.Atoi(last[balance]))
		if row[left] < last[arrived] || row[from] != last[to] || strconv.Itoa(gain) != row[earned] {
			t.Fatalf("%q follows %q", row, last)
		}
	}
	if 200*unfilled > len(rows) {
		t.Errorf("%d of %d rows still have a gap", unfilled, len(rows))
	}
}

func TestImputeKeepsTheRulesBetweenASubjectsRows(t *testing.T) {
	tables, _ := guessAndDraws(t, fileOf(voyageHeader, voyages(0, 150, 0.2)), gibbslib.ImputeOptions{})
	for _, filled := range tables {
		checkVoyages(t, filled)
	}
}

func TestAModelKeepsTheRulesBetweenNewRows(t *testing.T) {
	filled, _ := completed(t, modelOf(t, fileOf(voyageHeader, voyages(0, 150, 0))), fileOf(voyageHeader, voyages(1000, 100, 0.2)))
	checkVoyages(t, cellsOf(filled))
}
