package generator

import (
	"cmp"
	"math"
	"slices"

	"github.com/gibbs/gibbs/gibbslib/internal/population"
	"github.com/gibbs/gibbs/gibbslib/internal/random"
	"github.com/gibbs/gibbs/gibbslib/internal/rules"
)

// closed reports whether a row's cell j is blank by design. A declared rule overrides a gate.
func (im *imputer) closed(row []float64, j int) bool {
	blank, value := im.declared.Asks(row, j)
	return blank || !value && slices.ContainsFunc(im.blanks[j], func(b rules.Blank) bool { return b.Applies(row) })
}

// mend makes chain i keep the rules, as far as the given cells can. It leaves their levels stale.
func (im *imputer) mend(b *batch, i int32, cells []int) {
	row, r := b.Row(i), &b.Streams[i]
	b.free = b.free[:0]
	for _, j := range cells {
		if im.closed(row, j) {
			row[j] = math.NaN()
			continue
		}
		if b.settled(i, j) {
			row[j] = b.surrounds[i][j].own
			continue
		}
		if b.free = append(b.free, j); math.IsNaN(row[j]) { // its gate has just opened
			row[j] = im.anyValue(j, r)
		}
		if b.history != nil {
			b.keepInOrder(i, j)
		}
	}
	if im.absent != nil {
		b.free = im.followDates(row, b.free, r)
	}
	b.structure.Mend(row, b.free, r)
	if !im.declared.Hold(row) {
		b.seen = append(b.seen[:0], row...)
		im.declared.Mend(row, func(j int) bool { return slices.Contains(b.free, j) })
		for _, j := range b.free {
			if math.IsNaN(row[j]) && !im.closed(row, j) { // a blank was only the easy way out
				row[j] = b.seen[j]
			}
		}
		b.structure.Mend(row, slices.DeleteFunc(b.free, func(j int) bool { return row[j] != b.seen[j] }), r)
	}
}

// anyValue draws from column j's population.
func (im *imputer) anyValue(j int, r *random.Stream) float64 {
	return im.table.Scales[j].Fresh(im.valued[j][r.Below(len(im.valued[j]))], r)
}

// holds reports whether the cells that chain i gives out keep every rule that they are part of.
func (im *imputer) holds(b *batch, i int32) bool { return len(im.faults(b, i)) == 0 }

// faults lists those of them that do not. It judges the row as it would come out.
// Until the rules are loosened, any drawn cell must fit its column's pattern as well.
func (im *imputer) faults(b *batch, i int32) (faults []int) {
	row, number := b.Row(i), b.rows[i]
	// Declared rules are shown the labels that the found ones have never seen.
	b.seen, b.shown = append(b.seen[:0], row...), append(b.shown[:0], row...)
	for _, j := range b.gaps[i] {
		if !im.givesOut(number, j) {
			b.seen[j], b.shown[j] = math.NaN(), im.given[j].Values[number]
		}
	}
	for _, j := range b.gaps[i] {
		if b.structure != im.loose && !b.settled(i, j) && !b.structure.Fits(j, row[j]) {
			faults = append(faults, j)
			continue
		}
		if !im.givesOut(number, j) {
			continue
		}
		keepsGates := math.IsNaN(row[j]) == im.closed(row, j) && !im.shutsOut(b, i, j)
		keepsFound := b.settled(i, j) || b.structure.HoldsAt(b.seen, j) && (b.history == nil || im.suitsSubject(b, i, j))
		if !keepsGates || !keepsFound || !im.declared.HoldAt(b.shown, j) {
			faults = append(faults, j)
		}
	}
	return faults
}

// shutsOut reports whether chain i's gate j calls for a blank where the row has a value.
func (im *imputer) shutsOut(b *batch, i int32, j int) bool {
	closes := func(blank rules.Blank) bool { return blank.Reads(j) && blank.Applies(b.Row(i)) }
	return slices.ContainsFunc(im.gated[j], func(f int) bool {
		return !math.IsNaN(im.given[f].Values[b.rows[i]]) && slices.ContainsFunc(im.blanks[f], closes)
	})
}

// rescue makes chain i keep the rules, after drawing has failed to.
func (im *imputer) rescue(b *batch, i int32) {
	if im.search(b, i) {
		return
	}
	b.structure = im.loose
	if !im.holds(b, i) && !im.search(b, i) {
		im.giveUp(b, i)
	}
	b.structure = im.structure
}

// search is for a row whose rules leave only values that its conditionals seldom
// give. It moves one faulty cell after another, as little as it can, and reports
// whether the row then holds.
func (im *imputer) search(b *batch, i int32) bool {
	row, faults := b.Row(i), im.faults(b, i)
	for _, j := range slices.Backward(b.gaps[i]) {
		if !slices.Contains(faults, j) || b.settled(i, j) {
			continue
		}
		best, others := slices.Clone(row), slices.DeleteFunc(slices.Clone(b.gaps[i]), func(f int) bool { return f == j })
		values := im.candidates(row, j, b.structure == im.loose || len(im.declared) > 0, &b.Streams[i])
		for _, v := range append(values, im.extremes(b, i, j)...) {
			row[j] = v
			im.mend(b, i, others)
			if left := im.faults(b, i); len(left) < len(faults) {
				if faults = left; len(faults) == 0 {
					return true
				}
				copy(best, row)
			}
			copy(row, best)
		}
	}
	return false
}

// candidates lists values for cell j, the nearest first.
func (im *imputer) candidates(row []float64, j int, byOthers bool, r *random.Stream) (values []float64) {
	const fresh = 200
	own := im.table.Scales[j]
	if !own.Ordered() {
		values = slices.Clone(own.Ranked.Levels[own.First:])
		count := func(v float64) int32 { return own.Count[own.Ranked.Rank(v)] }
		slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(count(b), count(a)) })
		return values
	}
	if im.structure.Keyed(j) { // its values are codes, and between two there is none
		values = slices.DeleteFunc(slices.Clone(own.Ranked.Levels[own.First:]), func(v float64) bool {
			return im.absent != nil && !own.Subjects.AtLeast(population.FewestCodeRows, own.RowsAt(own.Ranked.Rank(v)))
		})
	} else {
		values = im.stepsAround(row, j, byOthers)
	}
	for range fresh {
		values = append(values, im.anyValue(j, r))
	}
	// An amount that is never negative does not become so to please a rule.
	positive := own.Ranked.Levels[own.First] >= 0
	values = slices.DeleteFunc(values, func(v float64) bool { return own.Round(v) != v || positive && v < 0 })
	slices.SortFunc(values, func(a, b float64) int {
		return cmp.Or(cmp.Compare(math.Abs(a-row[j]), math.Abs(b-row[j])), cmp.Compare(a, b))
	})
	return slices.Compact(values)
}

// stepsAround lists the steps around cell j, and if asked those around the row's other cells, which rules compare it with.
func (im *imputer) stepsAround(row []float64, j int, byOthers bool) (values []float64) {
	const steps = 100
	own := im.table.Scales[j]
	near, step := row[j], im.grids[j].Step
	if low, _ := im.grids[j].Range(); step > 0 { // a cell that was worked out may lie between steps
		near -= math.Remainder(near-low, step)
	}
	for f, v := range row[:im.width] {
		if byOthers && im.table.Scales[f].Kind == own.Kind && !math.IsNaN(v) && f != j {
			values = append(values, v, own.Round(v-step), own.Round(v+step))
		}
	}
	for k := -steps; k <= steps; k++ {
		values = append(values, own.Round(near+float64(float64(k)*step)))
	}
	return values
}

// giveUp blanks chain i's faulty cells, the finest first, until the others keep the rules.
func (im *imputer) giveUp(b *batch, i int32) {
	im.mu.Lock()
	defer im.mu.Unlock()
	row := b.Row(i)
	for {
		faults := slices.DeleteFunc(im.faults(b, i), func(j int) bool { return math.IsNaN(row[j]) })
		if len(faults) == 0 {
			break
		}
		row[faults[len(faults)-1]] = math.NaN()
	}
	for _, j := range b.gaps[i] {
		if im.givesOut(b.rows[i], j) && math.IsNaN(row[j]) && !im.closed(row, j) {
			if im.stuck[j] == nil {
				im.stuck[j] = map[int32]bool{}
			}
			im.stuck[j][b.rows[i]] = true
		}
	}
}
