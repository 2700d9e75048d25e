package generator

import (
	"math/rand/v2"
	"sort"

	"github.com/gibbs/gibbs/gibbslib/internal/conditional"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
)

// A deck holds the numbers of rows of some thousands of subjects. The output goes
// through it again and again, with other subjects each time. So the subject that
// any row belongs to is known without drawing those before it.
type deck struct {
	lengths []int
	hands   []hand // the lengths, cut into batches; one more marks the end
}

// A hand is where a batch begins within a deck.
type hand struct {
	subject     int
	row, number int64 // its first row, and its first subject's number
}

// newDeck has each of some real subjects lend its length, which is smoothed as any number is.
func newDeck(lengths *conditional.Scale, real []int32, seed uint64) *deck {
	const fewestRows, mostRows = 4096, 1 << 16 // in the deck, and in a batch unless a subject has more
	d := &deck{hands: []hand{{}}}
	r, total := random.Stream(random.Hash(seed)), int64(0)
	for total < fewestRows {
		rand.New(&r).Shuffle(len(real), func(a, b int) { real[a], real[b] = real[b], real[a] })
		for _, subject := range real {
			length := max(int(lengths.Fresh(subject, &r)), 1)
			if begun := d.hands[len(d.hands)-1].row; total > begun && total+int64(length) > begun+mostRows {
				d.cut(total)
			}
			d.lengths, total = append(d.lengths, length), total+int64(length)
		}
	}
	d.cut(total)
	return d
}

// mostSubjects allows for some that share another's rows.
func mostSubjects(planned, rows int) int {
	const rowsToASpare = 16
	return planned + rows/rowsToASpare
}

// cut ends a batch at a row.
func (d *deck) cut(row int64) {
	last := d.hands[len(d.hands)-1]
	numbers := int64(mostSubjects(len(d.lengths)-last.subject, int(row-last.row)))
	d.hands = append(d.hands, hand{len(d.lengths), row, last.number + numbers})
}

// around returns the batch that a row of the output lies in, and the next.
func (d *deck) around(row int64) (from, to hand) {
	end := d.hands[len(d.hands)-1]
	pass := row / end.row
	k := sort.Search(len(d.hands), func(k int) bool { return d.hands[k].row > row%end.row })
	shift := func(h hand) hand { return hand{h.subject, h.row + pass*end.row, h.number + pass*end.number} }
	return shift(d.hands[k-1]), shift(d.hands[k])
}
