// The table of intrinsics.
#include "sema/ir/intrinsic.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

const IntrinsicInfo ir_intrinsics[INTRINSIC_COUNT] = {
#define X(id, name, groups, result) {name, groups, result},
    IR_INTRINSICS(X)
#undef X
};

const char *group_noun(Group group) {
    switch (group.kind) {
    case GROUP_THREAD: return "thread";
    case GROUP_TILE: return group.size == WARP_SIZE ? "warp" : "tile";
    case GROUP_BLOCK: return "block";
    case GROUP_GRID: return "grid";
    }
    UNREACHABLE();
}

size_t asm_placeholder(const char *text, size_t *operand) {
    size_t digits = *text == '{' ? strspn(text + 1, "0123456789") : 0;
    if (!digits || text[digits + 1] != '}') return 0;
    *operand = strtoul(text + 1, NULL, 10);
    return digits + 2;
}
