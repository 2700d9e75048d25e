// Package parallel spreads independent jobs over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls job(i) for every i in [0, n) and returns the first error.
// It starts no further job after an error or once ctx has ended.
func Each(ctx context.Context, n int, job func(i int) error) error {
	return Workers(ctx, n, func() func(int) error { return job })
}

// Workers is Each for jobs that reuse scratch memory: newWorker runs once on
// every core, and the function it returns does that core's jobs.
func Workers(ctx context.Context, n int, newWorker func() func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			job := newWorker()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := job(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
