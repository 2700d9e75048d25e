// Package mcmc runs Gibbs samplers over conditionals that you write, and says
// whether their draws can be trusted.
//
// A [Sampler] holds the model and runs it. [Gaussian] supplies the conditionals
// of a multivariate normal, and [Slice] draws from a conditional that is known
// only up to a constant.
//
// [RHat], [ESSBulk], [ESSTail] and [MCSEMean] judge one quantity, and
// [Draws.Summary] judges them all. They are the diagnostics of Stan and of R's
// posterior package, defined in Vehtari, Gelman, Simpson, Carpenter and Bürkner,
// "Rank-normalization, folding, and localization: an improved R-hat for
// assessing convergence of MCMC" (arXiv:1903.08008).
package mcmc
