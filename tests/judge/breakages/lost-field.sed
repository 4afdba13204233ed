# Lets a copy of a whole vector or struct touch only its first scalar.
# sema/prove/memory.c
s/term_constant(terms, place->type->scalar_count)/term_constant(terms, 1)/
