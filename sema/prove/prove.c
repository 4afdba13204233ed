// Runs the proofs in the order in which they hide one another.
#include "sema/prove/prover.h"

// Each check gets so many of the solver's steps, and more in a larger kernel. Ten million take about a
// second.
enum {
    BASE_EFFORT = 30000000,
    EFFORT_FOR_A_STATEMENT = 60000,
    EFFORT_FOR_WITNESSES = 6000000,
    EFFORT_FOR_INVARIANTS = 10000000
};

void prove_kernel(const Check *check, LoopIntervals *intervals, Solver *solver, CheckOptions options) {
    static void (*const proofs[])(Prover *) = {check_bounds, check_races, check_unwritten_reads,
                                               drop_needless_checks};
    Model *model = model_new(check, intervals);
    Prover prover = {.model = model,
                     .terms = model->terms,
                     .solver = solver,
                     .diagnostics = check->diagnostics,
                     .options = options,
                     .effort = EFFORT_FOR_INVARIANTS};
    trace_kernel(&prover);
    uint32_t errors = check->diagnostics->error_count;
    for (size_t i = 0; i < COUNT_OF(proofs) && check->diagnostics->error_count == errors; i++) {
        prover.effort = BASE_EFFORT + (int64_t)EFFORT_FOR_A_STATEMENT * prover.trace->steps;
        prover.witness_effort = EFFORT_FOR_WITNESSES;
        prover.replay_steps = 0;
        proofs[i](&prover);
    }
}
