// Subjects that come from files. A file that is not valid gk gives none.
#ifndef TESTS_JUDGE_FILES_H
#define TESTS_JUDGE_FILES_H

#include "subject.h"

// Adds each kernel that has no `unsafe` in it.
void add_kernels(Arena *arena, const char *path, Subjects *subjects);
// Adds, for each barrier of each such kernel that gpuc accepts, the kernel without that barrier.
void add_barrier_deletions(Arena *arena, const char *path, Subjects *subjects);

#endif
