# Lets a tile's barrier separate threads of different tiles.
# sema/prove/order.c
s/return term_and(terms, holds_both, own(side, condition));/return own(side, condition);/
