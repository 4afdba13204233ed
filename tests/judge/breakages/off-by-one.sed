# Lets an index equal its extent.
# sema/prove/value.c
s/term_at_most(terms, zero, a), term_less(terms, a, b))/term_at_most(terms, zero, a), term_at_most(terms, a, b))/
