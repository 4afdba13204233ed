// The parts of the generator. Each prints gk source.
#ifndef TESTS_SYNC_MATRIX_GENERATE_H
#define TESTS_SYNC_MATRIX_GENERATE_H

#include "atomic_forms.h"
#include "group_calls.h"

// These rely on the file's `decode`, `encode`, `twist` and `lopsided` for the type.
void print_atomic_kernel(atomic_site site);
void print_group_helpers(const scalar *type);
void print_group_kernel(const group_site *site);

// A whole file: atomics and fences, each marked with the PTX that it must give.
void print_ptx_cases(void);

#endif
