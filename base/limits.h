// The limits on what gpuc accepts. docs/language.md states them for users.
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_SOURCE_BYTES = 32 << 20,
    LIMIT_SYNTAX_ERRORS = 100, // past these, the rest of a file is not read
    LIMIT_IMPORTED_FILES = 1000,
    LIMIT_NESTING = 1000,         // the depth of a syntax tree, and of trees reached through calls
    LIMIT_RANK = 32,              // axes of an array, and counters of a loop
    LIMIT_KERNEL_NODES = 500000,  // expressions and statements of a kernel, with a copy for each call
    LIMIT_COPIED_NODES = 3000000, // the part of them that calls bring in, over a whole file
    LIMIT_PRINTED_SCALARS = 32,   // in one `print`, as in CUDA
    LIMIT_STRUCT_SCALARS = 4096,
    LIMIT_TABLE_SCALARS = 1 << 18,
    LIMIT_BLOCK_THREADS = 1024,
    LIMIT_LOCAL_BYTES = 256 << 10,  // a thread's arrays
    LIMIT_SHARED_BYTES = 227 << 10, // a block's fixed arrays: the most that any GPU has
    LIMIT_KERNEL_PARAMETERS = 500,  // with extents and sized shared arrays; 4 KiB is what every GPU takes
    LIMIT_EXTENT_BITS = 56,         // the launcher refuses an extent above two to this power
};

#endif
