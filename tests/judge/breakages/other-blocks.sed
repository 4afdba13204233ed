# Looks for races only within a block.
# sema/prove/race.c
s/if (has_several_blocks &&/if (false \&\&/
