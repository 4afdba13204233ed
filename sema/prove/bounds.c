// `out-of-bounds`, and the removal of the run-time checks that cannot fail.
#include "sema/prove/prover.h"

static const Term *with_facts(Prover *prover, const Obligation *obligation, const Term *formula) {
    Terms *terms = prover->terms;
    formula = term_and(terms, formula, facts_about(prover, &obligation->at, (TermList){0}, formula));
    return term_and(
        terms, formula,
        claim_facts(prover, claims_in(prover, &obligation->at, (TermList){0}, formula), (Claims){0}, NULL));
}

static const Term *fails(Prover *prover, const Obligation *obligation) {
    Terms *terms = prover->terms;
    const Term *formula =
        term_and(terms, prover->trace->launch, point_reached(terms, &obligation->at, false));
    if (!obligation->check || obligation->check->kind != IR_CHECK)
        formula = term_and(terms, term_and(terms, formula, prover->trace->sizes),
                           overflow_facts(prover, &obligation->at, obligation->holds));
    return with_facts(prover, obligation, term_and(terms, formula, term_not(terms, obligation->holds)));
}

static bool holds(Prover *prover, const Obligation *obligation) {
    Terms *terms = prover->terms;
    const Term *formula = fails(prover, obligation);
    const Term *lemmas =
        obligation->index ? bound_lemmas(terms, obligation->index, obligation->extent) : NULL;
    bool has_digits = lemmas && !term_is(lemmas, true) && !term_is_constant(obligation->extent);
    return (has_digits && refutes_linearly(prover, term_and(terms, formula, lemmas))) ||
           refutes(prover, formula);
}

typedef struct {
    const Obligation *obligation, *replayed;
} Overrun;

static bool shows_overrun(Prover *prover, Witness *witness, void *context) {
    Overrun *overrun = context;
    VEC_EACH (replayed, witness->traces[0]->obligations) {
        if (replayed->check != overrun->obligation->check || !is_sure(&replayed->at) ||
            !term_is(replayed->holds, false))
            continue;
        overrun->replayed = replayed;
        return term_is_constant(replayed->index) && term_is_constant(replayed->extent) &&
               !is_held_up(prover, witness, witness->traces[0], &replayed->at);
    }
    return false;
}

// Whether the witness's thread and iteration overrun in every launch. Where a split loop chooses the thread
// or the block, that must hold for whichever it chooses.
static bool always_overruns(Prover *prover, const Obligation *obligation, const Witness *witness) {
    Terms *terms = prover->terms;
    Role fixed = ROLE_THREAD | ROLE_BLOCK | ROLE_ITERATION;
    for (const Loop *loop = obligation->at.loop; loop->depth; loop = loop->entry.loop) {
        if (loop->group.kind == GROUP_GRID) fixed &= ~ROLE_BLOCK;
        if (loop->member.kind && loop->member.kind != GROUP_BLOCK) fixed &= ~ROLE_THREAD;
    }
    Substitution values = {0};
    for (uint32_t i = 0; i < witness->values.from.count; i++)
        if (witness->values.from.items[i]->unknown->role & fixed)
            substitution_add(terms, &values, witness->values.from.items[i], witness->values.to.items[i]);
    const Term *overruns =
        term_and(terms, point_reached(terms, &obligation->at, false), term_not(terms, obligation->holds));
    for (int axis = 0; axis < 3; axis++)
        overruns = term_and(terms, overruns,
                            term_less(terms, prover->model->block[axis], prover->model->grid[axis]));
    return refutes(prover, term_and(terms, prover->trace->launch,
                                    term_not(terms, term_substitute(terms, &values, overruns))));
}

static void suggest_guard(Diagnostic *report, const Obligation *obligation, bool is_error) {
    const Term *limit = obligation->extent, *index = obligation->index;
    if (is_error) {
        diagnostic_help(report, term_is_constant(index)
                                    ? "indices count from 0, and stay below the extent"
                                    : "guard the access with an `if`, or make the array larger");
        return;
    }
    bool follows_other_extent = false;
    for (const Loop *loop = obligation->at.loop; loop->depth; loop = loop->entry.loop)
        follows_other_extent |= term_is_variable(limit) && loop->in_range->roles & ROLE_LAUNCH &&
                                !(loop->in_range->digest & limit->digest);
    diagnostic_help(report, "guard the access with an `if`, or rule such launches out with `requires(...)`%s",
                    follows_other_extent ? "; arrays of one length can have one name for it" : "");
}

static bool report_overrun(Prover *prover, const Obligation *obligation, bool may_warn) {
    Terms *terms = prover->terms;
    const Term *formula = term_and(terms, fails(prover, obligation), is_as_scheduled(terms, &obligation->at));
    prover->may_overrun = true;
    Overrun overrun = {.obligation = obligation};
    Witness witness;
    bool depends_on_data = obligation->holds->roles & (ROLE_INPUT | ROLE_OPAQUE) ||
                           point_reached(terms, &obligation->at, false)->roles & ROLE_INPUT;
    if (depends_on_data || !find_witness(prover, formula, NULL, shows_overrun, &overrun, &witness))
        return false;
    VEC_EACH (input, witness.values.from)
        if ((*input)->roles & ROLE_INPUT) return false;
    const IrExpr *check = obligation->check;
    bool is_error = term_is_constant(obligation->extent) && always_overruns(prover, obligation, &witness);
    if (!is_error && !may_warn) return false;
    const char *what = check->check == CHECK_INDEX ? "index" : "range";
    Diagnostic *report =
        is_error
            ? diagnostic_error(prover->diagnostics, CODE_OUT_OF_BOUNDS, check->span,
                               "this %s is out of bounds for `%s` in every launch", what, check->text)
            : diagnostic_warning(prover->diagnostics, CODE_OUT_OF_BOUNDS, check->span,
                                 "this %s is out of bounds for `%s` in some launches", what, check->text);
    note_call_path(report, obligation->at.path);
    const char *index = describe_number(terms->arena, overrun.replayed->index->constant),
               *extent = describe_number(terms->arena, overrun.replayed->extent->constant);
    diagnostic_note(report, (Span){0}, "for example, %s uses %s %s, where the extent is %s",
                    describe_thread(prover, &witness, NULL),
                    check->check == CHECK_INDEX ? "index" : "a range that ends at", index, extent);
    note_witness(prover, report, &witness, &overrun.replayed->at, NULL);
    suggest_guard(report, obligation, is_error);
    return true;
}

// One missing guard or `requires` is one mistake, so an array draws one warning. A thread stops at its first
// overrun, so a later one is reported only if a thread gets that far.
void check_bounds(Prover *prover) {
    Map reported = {0}; // by the array's name
    bool wants_warnings = diagnostics_want_warning(prover->diagnostics, CODE_OUT_OF_BOUNDS);
    VEC_EACH (obligation, prover->trace->obligations) {
        if (!obligation->index) continue;
        void **is_reported = map_string_slot(prover->terms->arena, &reported, obligation->check->text);
        bool may_warn = wants_warnings && !*is_reported;
        if ((may_warn || term_is_constant(obligation->extent)) && !holds(prover, obligation) &&
            report_overrun(prover, obligation, may_warn))
            *is_reported = prover;
    }
}

static const char *explain_doubt(Prover *prover, const Obligation *obligation) {
    Arena *arena = prover->model->check->kernel->arena;
    if (was_too_hard(prover, fails(prover, obligation)))
        return "the proof takes more effort than the prover may spend";
    const Unknown *obstacle = find_obstacle(prover, TERM_LIST(obligation->holds));
    if (obstacle) return arena_format(arena, "it depends on %s", describe_obstacle(arena, obstacle));
    // A counter is as unknown as the bounds of its loop.
    for (const Loop *loop = obligation->at.loop; loop->depth && !obstacle; loop = loop->entry.loop)
        if (mentions_any(prover->terms, TERM_LIST(obligation->holds), loop->counters))
            obstacle = find_obstacle(prover, TERM_LIST(loop->in_range));
    if (obstacle)
        return arena_format(arena, "its loop's range depends on %s", describe_obstacle(arena, obstacle));
    return "no guard, `requires` or `assert` rules out a failure";
}

static void set_loop_fits(const Obligation *obligation, bool fits) {
    IrStmt *loop = (IrStmt *)obligation->at.stmt;
    if (loop->kind == IR_FOR) loop->is_checked = !fits;
    if (loop->kind == IR_SPLIT) loop->has_small_count = fits;
}

static void drop_loop_checks(Prover *prover) {
    VEC_EACH (obligation, prover->trace->loop_obligations) set_loop_fits(obligation, true);
    VEC_EACH (obligation, prover->trace->loop_obligations)
        if (!holds(prover, obligation)) set_loop_fits(obligation, false);
}

static void drop_overflow_check(void *context, IrExpr *expr) {
    (void)context;
    if (expr->kind == IR_PURE && (expr->op == OP_ADD || expr->op == OP_SUB)) expr->is_checked = false;
}

// The additions lie in the prelude's function for the collective.
static void drop_sum_checks(Prover *prover) {
    VEC_EACH (obligation, prover->trace->sum_obligations)
        if (!obligation->check->doubt && !holds(prover, obligation))
            obligation->check->doubt = explain_doubt(prover, obligation);
    VEC_EACH (obligation, prover->trace->sum_obligations)
        if (!obligation->check->doubt && obligation->check->function)
            ir_walk(&obligation->check->function->body,
                    &(IrVisitor){.expr = drop_overflow_check, .enters_prelude = true});
}

// An unrolled loop makes several obligations of one check, and all must hold.
void drop_needless_checks(Prover *prover) {
    if (!prover->options.drops_checks) return;
    VEC_EACH (obligation, prover->trace->obligations)
        if (!obligation->check->doubt && !holds(prover, obligation))
            obligation->check->doubt = explain_doubt(prover, obligation);
    VEC_EACH (obligation, prover->trace->obligations)
        obligation->check->is_checked = obligation->check->doubt;
    drop_loop_checks(prover);
    drop_sum_checks(prover);
}
