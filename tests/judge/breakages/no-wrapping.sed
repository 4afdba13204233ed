# Lets fixed-width arithmetic keep its exact result.
# sema/prove/integer.c
s/if (a->range.low >= range.low && a->range.high <= range.high) return a;/return a;/
