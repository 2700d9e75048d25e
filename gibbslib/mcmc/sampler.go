package mcmc

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gibbs/gibbs/gibbslib/internal/parallel"
)

// NoBurnIn, as a Sampler's BurnIn, keeps draws from the first sweep on.
const NoBurnIn = -1

// maxValues caps the numbers that one run keeps, at 8 GiB.
const maxValues = 1 << 30

// An Update replaces part of the state, one variable or a block of them, with a
// draw from its distribution given the rest. It takes all its randomness from
// rng, which also serves as the Src of gonum's distributions.
type Update[S any] func(state *S, rng *rand.Rand)

// A Sampler is a Gibbs sampler over states of type S.
//
// A joint distribution that is hard to draw from often has easy conditionals.
// Drawing one part of the state given the rest leaves the joint distribution
// unchanged, and so does a sweep, which does that for every part in turn.
// Repeated sweeps forget where they began, and the states that they visit are
// draws from the joint distribution, each correlated with the one before.
//
// Chains run at the same time. Init, Updates and Record may read shared data,
// but whatever they write, scratch space included, belongs in the state.
type Sampler[S any] struct {
	// Init returns a new starting state for a chain, counted from 0. Starts that
	// lie far apart help the diagnostics to notice a chain that is stuck.
	Init func(chain int, rng *rand.Rand) S
	// Updates, applied in order, make one sweep.
	Updates []Update[S]
	// Names lists the quantities to keep.
	Names []string
	// Record sets values[i] to the quantity Names[i], leaving the state as it is.
	// It runs after every sweep, kept or not, so a bad draw is caught at once.
	Record func(state *S, values []float64)

	Chains int    // number of chains; 0 means 4
	Draws  int    // draws kept from each chain; 0 means 1,000
	BurnIn int    // sweeps discarded at the start; 0 means 1,000, and see NoBurnIn
	Thin   int    // sweeps from one kept draw to the next; 0 means 1
	Seed   uint64 // a chain's draws depend on the model, Seed and its number alone

	// Progress, if set, hears how many sweeps of all chains are done. Calls never
	// overlap, and the last has done equal to total.
	Progress func(done, total int)
}

// Run runs the chains on all cores. Draw i of a chain, counted from 1, is its
// state after BurnIn + i×Thin sweeps.
//
// A recorded value that is NaN or infinite is an error that names the quantity,
// the sweep and the chain, both counted from 1. Run returns within a sweep of
// ctx ending, and refuses to keep more than 2³⁰ numbers.
func (s Sampler[S]) Run(ctx context.Context) (*Draws, error) {
	if err := s.prepare(); err != nil {
		return nil, err
	}
	draws := &Draws{Names: slices.Clone(s.Names), Values: make([][][]float64, len(s.Names))}
	for q := range draws.Values {
		draws.Values[q] = make([][]float64, s.Chains)
	}

	// Reading a flag costs far less than asking ctx after every sweep.
	halted := make([]atomic.Bool, s.Chains)
	haltFrom := func(first int) {
		for chain := first; chain < s.Chains; chain++ {
			halted[chain].Store(true)
		}
	}
	defer context.AfterFunc(ctx, func() { haltFrom(0) })()

	// A failure halts only later chains, so the same one is reported on any machine.
	failures := make([]error, s.Chains)
	advance := s.progressCounter()
	err := parallel.Each(ctx, s.Chains, func(chain int) error {
		if halted[chain].Load() {
			return nil
		}
		if failures[chain] = s.runChain(chain, draws, &halted[chain], advance); failures[chain] != nil {
			haltFrom(chain + 1)
		}
		return nil
	})
	if err := cmp.Or(err, ctx.Err(), cmp.Or(failures...)); err != nil {
		return nil, err
	}
	return draws, nil
}

// prepare checks the fields and fills in their defaults.
func (s *Sampler[S]) prepare() error {
	switch {
	case s.Init == nil:
		return errors.New("mcmc: the sampler has no Init")
	case len(s.Updates) == 0:
		return errors.New("mcmc: the sampler has no Updates")
	case s.Record == nil:
		return errors.New("mcmc: the sampler has no Record")
	case s.Chains < 0 || s.Draws < 0 || s.Thin < 0 || s.BurnIn < NoBurnIn:
		return fmt.Errorf("mcmc: a count is negative: Chains %d, Draws %d, BurnIn %d, Thin %d",
			s.Chains, s.Draws, s.BurnIn, s.Thin)
	}
	if i := slices.IndexFunc(s.Updates, func(u Update[S]) bool { return u == nil }); i >= 0 {
		return fmt.Errorf("mcmc: Updates[%d] is nil", i)
	}
	s.Chains, s.Draws, s.Thin = cmp.Or(s.Chains, 4), cmp.Or(s.Draws, 1000), cmp.Or(s.Thin, 1)
	s.BurnIn = max(cmp.Or(s.BurnIn, 1000), 0)

	chains, draws := float64(s.Chains), float64(s.Draws)
	if chains*draws*float64(len(s.Names)) > maxValues {
		return fmt.Errorf("mcmc: %d chains × %d draws × %d quantities is over the limit of %d numbers; keep fewer draws and raise Thin",
			s.Chains, s.Draws, len(s.Names), maxValues)
	}
	if chains*(float64(s.BurnIn)+draws*float64(s.Thin)) > math.MaxInt/2 {
		return fmt.Errorf("mcmc: BurnIn %d and Thin %d make too many sweeps to count", s.BurnIn, s.Thin)
	}
	return checkNames(s.Names)
}

func (s *Sampler[S]) sweeps() int { return s.BurnIn + s.Draws*s.Thin }

// progressCounter returns the function that chains call with newly done sweeps.
func (s *Sampler[S]) progressCounter() func(sweeps int) {
	if s.Progress == nil {
		return func(int) {}
	}
	var mu sync.Mutex
	done := 0
	return func(sweeps int) {
		mu.Lock()
		defer mu.Unlock()
		done += sweeps
		s.Progress(done, s.Chains*s.sweeps())
	}
}

// runChain fills in one chain of draws, unless it is halted first.
func (s *Sampler[S]) runChain(chain int, draws *Draws, halted *atomic.Bool, advance func(int)) error {
	rng := chainRand(s.Seed, chain)
	state := s.Init(chain, rng)

	// A value that Record forgets stays NaN and is reported.
	values := slices.Repeat([]float64{math.NaN()}, len(s.Names))
	kept := make([]float64, len(values)*s.Draws)
	for q := range values {
		draws.Values[q][chain] = kept[q*s.Draws:][:s.Draws:s.Draws]
	}

	total, draw, keep := s.sweeps(), 0, s.BurnIn+s.Thin
	batch := total/100 + 1
	for done := 0; done < total; done += batch {
		last := min(done+batch, total)
		for sweep := done + 1; sweep <= last; sweep++ {
			if halted.Load() {
				return nil
			}
			for _, update := range s.Updates {
				update(&state, rng)
			}
			s.Record(&state, values)
			// A sweep that is not kept is overwritten by the next.
			for q, v := range values {
				if !finite(v) {
					return fmt.Errorf("mcmc: quantity %q is %v after sweep %d of chain %d", s.Names[q], v, sweep, chain+1)
				}
				kept[q*s.Draws+draw] = v
			}
			if sweep == keep {
				draw, keep = draw+1, keep+s.Thin
			}
		}
		advance(last - done)
	}
	return nil
}

// chainRand scrambles the seed and the chain's number, because PCG generators
// that start from neighbouring states are related.
func chainRand(seed uint64, chain int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(chain))
	scrambler := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(scrambler.Uint64(), scrambler.Uint64()))
}

func finite(x float64) bool { return x*0 == 0 }
