// Decides formulas with Z3, in linear integer arithmetic alone. What is not linear becomes an unknown with
// true lemmas about it, so "unsatisfiable" can be trusted, while a model may be false.
#ifndef SEMA_PROVE_SOLVER_H
#define SEMA_PROVE_SOLVER_H

#include "sema/prove/term.h"

typedef enum { VERDICT_UNSATISFIABLE, VERDICT_SATISFIABLE, VERDICT_UNKNOWN } Verdict;

typedef struct Solver Solver;

static inline bool term_is_unknown_to_solver(const Term *term) {
    return term->kind != TERM_SUM && term->kind < TERM_NONNEGATIVE && term->kind != TERM_MINIMUM &&
           term->kind != TERM_CHOICE;
}

// Starting Z3 is left until it is first needed.
Solver *solver_new(Arena *arena);
void solver_close(Solver *solver);
// Z3 has two engines for arithmetic. The older is the quicker, and its steps measure its time well; the newer
// settles some questions of divisibility on which the older gives up. So the older is tried briefly, then the
// newer, then the older at length.
typedef enum { ENGINE_QUICK, ENGINE_OTHER, ENGINE_PATIENT } Engine;

// Whether all the formulas can hold together. Effort is counted in Z3's steps, not in time, so verdicts
// repeat.
Verdict solver_check(Solver *solver, Engine engine, TermList formulas, uint32_t *steps);
// Goes on with the last check, with more formulas.
Verdict solver_add(Solver *solver, TermList formulas, uint32_t *steps);
// Whether the last check held the term.
bool solver_knows(const Solver *solver, const Term *term);
// A term's value in the model of the last check, which was satisfiable and held the term.
Wide solver_value(Solver *solver, const Term *term);

// The same for a condition. One that the solver has not seen counts as false.
bool solver_holds(Solver *solver, const Term *condition);

// lemmas.c: the formula, followed by what is true of the operations in it. Most proofs need only a few
// lemmas, and are slowed by the rest; `has_more` says whether being thorough would add any.
typedef enum { LEMMAS_LINEAR, LEMMAS_FEW, LEMMAS_ALL } Thoroughness;
TermList with_lemmas(Terms *terms, const Term *formula, Thoroughness thoroughness, bool *has_more);
// products.c: adds lemmas about the products among `parts`, and returns whether there are any.
bool add_product_lemmas(Terms *terms, TermList parts, bool is_thorough, TermList *lemmas);

#endif
