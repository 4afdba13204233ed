// Every way to call an atomic method. The generator writes a kernel from this list, and the test runs it.
#ifndef TESTS_SYNC_MATRIX_ATOMIC_FORMS_H
#define TESTS_SYNC_MATRIX_ATOMIC_FORMS_H

#include "reference.h"

typedef enum { ORDER_UNSAID, RELAXED, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST, ORDER_END } ordering;
typedef enum { SCOPE_UNSAID, BLOCK, DEVICE, SYSTEM, SCOPE_END } scope;
typedef enum { GLOBAL, SHARED, SPACE_END } space;
typedef enum { LOAD, STORE, EXCHANGE, COMPARE_EXCHANGE, FETCH } method_family;

typedef struct {
    const char *name;
    method_family family;
    operation op;
    unsigned kinds;
    int least_bytes, most_bytes;
} atomic_method;

// A method on one type in one space: one kernel of the matrix.
typedef struct {
    const atomic_method *method;
    const scalar *type;
    space space;
} atomic_site;

typedef struct {
    atomic_site site;
    ordering order, failure_order;
    scope scope;
    bool result_used;
} atomic_form;

enum {
    MOST_SITES = 200,
    MOST_FORMS = 64,
    ATOMIC_THREADS = 128,                         // in a block
    ATOMIC_CELLS = SPECIAL_COUNT * SPECIAL_COUNT, // for each block
};

// What one thread does. The kernels see it as three u64.
typedef struct {
    uint64_t cell, operand, expected;
} atomic_update;

extern const char *const order_names[ORDER_END];
extern const char *const scope_names[SCOPE_END];
extern const char *const space_names[SPACE_END];

// Each fills its array and returns the count.
int atomic_sites(atomic_site sites[MOST_SITES]);
int atomic_forms(atomic_site site, atomic_form forms[MOST_FORMS]);

// The scope that applies, named or not.
scope atomic_form_scope(const atomic_form *form);

// Such as `fetch_add_u32_global`.
phrase atomic_site_name(atomic_site site);
// The call in gk, such as `fetch_add(v, acquire, device)`.
phrase atomic_form_call(const atomic_form *form);

#endif
