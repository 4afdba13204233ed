# Takes it that threads in a loop with a barrier are always in the same iteration.
# sema/prove/race.c
s/for (; loop->depth; loop = loop->entry.loop) {/for (; false;) {/
