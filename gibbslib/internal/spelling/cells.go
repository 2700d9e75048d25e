package spelling

// Tally counts texts.
type Tally map[string]int

// Commonest breaks a tie in alphabetical order.
func (t Tally) Commonest() (best string) {
	most := 0
	for text, count := range t {
		if count > most || count == most && text < best {
			best, most = text, count
		}
	}
	return best
}

// Sample returns up to n cells that are not missing, spread evenly.
func Sample(cells []string, n int) []string {
	picked := make([]string, 0, n+1)
	for i := 0; i < len(cells) && len(picked) < n; i++ {
		if !IsPlaceholder(cells[i]) {
			picked = append(picked, cells[i])
			i += max(len(cells)/n-1, 0)
		}
	}
	return picked
}

// Share returns how many of the texts match, from 0 to 1.
func Share(texts []string, matches func(string) bool) float64 {
	count := 0
	for _, text := range texts {
		if matches(text) {
			count++
		}
	}
	return float64(count) / float64(max(len(texts), 1))
}
