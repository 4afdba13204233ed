// The two halves of the conformance matrix. Each records one expectation for every form or call.
#ifndef TESTS_SYNC_MATRIX_CHECKS_H
#define TESTS_SYNC_MATRIX_CHECKS_H

void check_atomics(void);
void check_groups(void);

#endif
