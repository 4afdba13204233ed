// The checks on a kernel's flat IR, one a file.
#ifndef SEMA_CHECK_CHECK_H
#define SEMA_CHECK_CHECK_H

#include "base/diagnostic.h"
#include "base/trie.h"
#include "sema/ir/uniformity.h"

typedef struct {
    Arena *scratch;
    IrKernel *kernel;
    const Uniformity *uniformity;
    Diagnostics *diagnostics;
} Check;

// The first scalar of the field that a place lies in, were all its indices zero.
int field_offset(const IrExpr *place);

void check_stale_views(const Check *check);
void check_divergence(const Check *check);
void check_atomic_alias(const Check *check);

// The calls that lead to a point, innermost first.
typedef struct CallPath {
    const IrExpr *call;
    const struct CallPath *outer;
} CallPath;

void note_call_path(Diagnostic *diagnostic, const CallPath *path);

// flow.c: finds the facts that may hold at each point, given steps that add and remove them.
typedef struct Flow Flow;

struct Flow {
    const Check *check;
    // Threads that differ in these bits run beside each other, so the facts of one hold for the others too.
    Spread concurrent;
    // Called in the order of evaluation, perhaps several times, to read and change `facts`.
    void (*on_expr)(Flow *flow, const IrStmt *stmt, const IrExpr *expr);
    void (*on_stmt)(Flow *flow, const IrStmt *stmt);
    void *context;
    const Trie *facts; // where two paths have a fact under one key, either is kept
    const CallPath *path;
};

void flow_run(Flow *flow);

#endif
