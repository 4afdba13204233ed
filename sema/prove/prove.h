// The checks that need proof: `out-of-bounds`, `race` and `uninit`.
#ifndef SEMA_PROVE_PROVE_H
#define SEMA_PROVE_PROVE_H

#include "sema/check/check.h"
#include "sema/ir/intervals.h"
#include "sema/prove/solver.h"
#include "sema/sema.h"

// Reports the first of the three that fails. If none does, clears `is_checked` on what cannot fault.
void prove_kernel(const Check *check, LoopIntervals *intervals, Solver *solver, CheckOptions options);

#endif
