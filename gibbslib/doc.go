// Package gibbslib makes synthetic tables by Gibbs sampling over random forests.
package gibbslib

// Progress hears how much of a long call is done. Calls never overlap, and the
// last one has done equal to total. A nil Progress is allowed.
type Progress func(done, total int)
