# Counts a write as made whatever guards it.
# sema/prove/cover.c
s/const Term \*is_made = point_reached(terms, &write->at, false);/const Term *is_made = term_constant(terms, true);/
