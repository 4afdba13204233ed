# Keeps each guess at an invariant that holds before the loop.
# sema/prove/invariant.c
/guesses = survivors(.*&at_next/d
