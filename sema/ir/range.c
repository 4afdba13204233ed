// Interval arithmetic, with a short search through known differences where intervals are not enough.
#include "sema/ir/range.h"

enum { MOST_BOUNDS_TRIED = 6, LONGEST_CHAIN = 3, DEEPEST_CONDITION = 200 };

struct Quantity {
    uint32_t id;
    Interval interval; // true on every path
    Op op;             // OP_COUNT for a select; these serve to take a condition apart
    bool has_operands;
    Symbol operands[OP_MAX_ARITY];
};

// A term is at most `limit`.
typedef struct Bound {
    Symbol limit;
    const struct Bound *next;
} Bound;

typedef struct {
    Interval interval;
    const Bound *bounds; // latest first
} Knowledge;

static Symbol constant(Wide value) {
    return (Symbol){.offset = value};
}

static Knowledge known_of(const Ranges *ranges, const Quantity *term) {
    const Knowledge *known = trie_get(ranges->knowledge, term->id);
    return known ? *known : (Knowledge){.interval = term->interval};
}

static void remember(Ranges *ranges, const Quantity *term, Knowledge known) {
    ranges->knowledge =
        trie_set(ranges->arena, ranges->knowledge, term->id, arena_copy(ranges->arena, &known, sizeof known));
}

Interval range_interval(const Ranges *ranges, Symbol value) {
    Interval base = value.term ? known_of(ranges, value.term).interval : (Interval){0};
    return (Interval){base.low + value.offset, base.high + value.offset};
}

// A contradiction means that the path is never taken, and then nothing needs to be learnt.
static void narrow(Ranges *ranges, Symbol value, Interval interval) {
    if (!value.term) return;
    Knowledge known = known_of(ranges, value.term);
    Interval both = {wide_max(known.interval.low, interval.low - value.offset),
                     wide_min(known.interval.high, interval.high - value.offset)};
    if (both.low > both.high || (both.low == known.interval.low && both.high == known.interval.high)) return;
    remember(ranges, value.term, (Knowledge){both, known.bounds});
}

// The least known number that `a - b` does not exceed.
static Wide most_above(const Ranges *ranges, Symbol a, Symbol b, int steps) {
    if (a.term == b.term) return a.offset - b.offset;
    Wide most = range_interval(ranges, a).high - range_interval(ranges, b).low;
    const Bound *bound = a.term && b.term && steps ? known_of(ranges, a.term).bounds : NULL;
    for (int tried = 0; bound && tried < MOST_BOUNDS_TRIED; tried++, bound = bound->next)
        most = wide_min(most, most_above(ranges, bound->limit, b, steps - 1) + a.offset);
    return most;
}

bool range_proves(const Ranges *ranges, Symbol a, Wide gap, Symbol b) {
    return most_above(ranges, a, b, 0) + gap <= 0 || most_above(ranges, a, b, LONGEST_CHAIN) + gap <= 0;
}

void range_learn(Ranges *ranges, Symbol a, Wide gap, Symbol b) {
    if (a.term == b.term || most_above(ranges, a, b, 1) + gap <= 0) return;
    Interval first = range_interval(ranges, a), second = range_interval(ranges, b);
    narrow(ranges, a, (Interval){first.low, second.high - gap});
    narrow(ranges, b, (Interval){first.low + gap, second.high});
    if (!a.term || !b.term) return;
    Knowledge known = known_of(ranges, a.term);
    known.bounds = NEW(ranges->arena, Bound, {b.term, b.offset - gap - a.offset}, known.bounds);
    remember(ranges, a.term, known);
}

static void assume_comparison(Ranges *ranges, Op op, Symbol a, Symbol b, bool holds) {
    if (op == OP_LT || op == OP_GE) {
        (op == OP_LT) == holds ? range_learn(ranges, a, 1, b) : range_learn(ranges, b, 0, a);
    } else if (op == OP_GT || op == OP_LE) {
        assume_comparison(ranges, OP_LT, b, a, (op == OP_GT) == holds);
    } else if ((op == OP_EQ) == holds) {
        range_learn(ranges, a, 0, b);
        range_learn(ranges, b, 0, a);
    } else if (range_proves(ranges, a, 0, b)) {
        range_learn(ranges, a, 1, b);
    } else if (range_proves(ranges, b, 0, a)) {
        range_learn(ranges, b, 1, a);
    }
}

static void assume(Ranges *ranges, Symbol condition, bool holds, int depth) {
    const Quantity *term = condition.term;
    Interval before = range_interval(ranges, condition);
    if (before.low == before.high || depth > DEEPEST_CONDITION) return;
    narrow(ranges, condition, (Interval){holds, holds});
    if (!term->has_operands || condition.offset) return;
    const Symbol *operands = term->operands;
    if (op_is_comparison(term->op)) assume_comparison(ranges, term->op, operands[0], operands[1], holds);
    if (term->op == OP_NOT) assume(ranges, operands[0], !holds, depth + 1);
    for (int arm = 1; term->op == OP_COUNT && arm <= 2; arm++) {
        if (operands[arm].term || operands[arm].offset == holds) continue;
        assume(ranges, operands[0], arm == 2, depth + 1);
        assume(ranges, operands[3 - arm], holds, depth + 1);
    }
}

void range_assume(Ranges *ranges, Symbol condition, bool holds) {
    assume(ranges, condition, holds, 0);
}

static Quantity *new_term(Ranges *ranges, Interval interval) {
    return NEW(ranges->arena, Quantity, .id = ranges->term_count++, .interval = interval);
}

Symbol range_fresh(Ranges *ranges, Interval interval) {
    return (Symbol){.term = new_term(ranges, interval)};
}

static Symbol shared_term(Ranges *ranges, Op op, const Type *from, const Type *to, const Symbol *operands,
                          Interval interval) {
    uint32_t count = op == OP_COUNT ? 3 : ir_ops[op].arity;
    Wide key[1 + 2 * OP_MAX_ARITY] = {op << 16 | from->id << 8 | to->id};
    for (uint32_t i = 0; i < count; i++) {
        key[1 + 2 * i] = (uintptr_t)operands[i].term;
        key[2 + 2 * i] = operands[i].offset;
    }
    void **slot = map_slot(ranges->arena, &ranges->terms, key, (1 + 2 * count) * sizeof *key);
    if (!*slot) {
        Quantity *term = *slot = new_term(ranges, interval_of_type(to));
        term->op = op;
        term->has_operands = true;
        for (uint32_t i = 0; i < count; i++) term->operands[i] = operands[i];
    }
    Symbol result = {.term = *slot};
    narrow(ranges, result, interval);
    return result;
}

Symbol range_select(Ranges *ranges, const Type *type, const Symbol *operands, Interval interval) {
    return type_is(type, FAMILY_FLOAT) ? range_fresh(ranges, interval)
                                       : shared_term(ranges, OP_COUNT, type, type, operands, interval);
}

static Wide most_blocks_along(const IrKernel *kernel, int axis) {
    Wide most = axis == 0 ? INT32_MAX : UINT16_MAX;
    if ((uint32_t)axis >= kernel->grid.count)
        return axis > 0 ? 1 : kernel->is_small ? MOST_CHOSEN_THREADS / kernel_block_size(kernel) : most;
    if (kernel->is_small) most = wide_min(most, SMALL_LIMIT / kernel->block_dim[axis]);
    const IrExpr *blocks = kernel->grid.items[axis];
    return blocks->kind == IR_CONST ? wide_max(1, wide_min(most, blocks->constant.integer)) : most;
}

static Interval interval_of_id(const IrKernel *kernel, IdKind id, int axis) {
    switch (id) {
    case ID_THREAD: return (Interval){0, kernel->block_dim[axis] - 1};
    case ID_BLOCK: return (Interval){0, most_blocks_along(kernel, axis) - 1};
    case ID_GRID_DIM: return (Interval){1, most_blocks_along(kernel, axis)};
    case ID_TEAM_SIZE: return (Interval){1, kernel->block_dim[0]};
    case ID_TEAM_INDEX: return (Interval){0, INT32_MAX};
    case ID_TEAM_COUNT:
    case ID_RESIDENT_BLOCKS: return (Interval){1, INT32_MAX};
    }
    UNREACHABLE();
}

Symbol range_of_id(Ranges *ranges, const IrKernel *kernel, IdKind id, int axis) {
    Interval interval = interval_of_id(kernel, id, axis);
    void **slot = map_slot(ranges->arena, &ranges->terms, (int[]){id, axis}, 2 * sizeof(int));
    if (!*slot) *slot = new_term(ranges, interval);
    return (Symbol){.term = *slot};
}

// For an operation that is monotonic in each operand while the other is fixed.
static bool over_corners(Op op, Interval a, Interval b, Interval *result) {
    Wide corners[][2] = {{a.low, b.low}, {a.low, b.high}, {a.high, b.low}, {a.high, b.high}}, value;
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (!op_fold_exact(op, corners[i], &value)) return false;
        *result = i ? interval_hull(*result, (Interval){value, value}) : (Interval){value, value};
    }
    return true;
}

static Wide fill_low_bits(Wide value) {
    Wide ones = 0;
    while (ones < value) ones = ones * 2 + 1;
    return ones;
}

// The interval of the result before any wrapping. Returns false if nothing is known.
static bool exact_interval(const Ranges *ranges, Op op, const Symbol *operands, int width, Interval *result) {
    Interval a = range_interval(ranges, operands[0]),
             b = range_interval(ranges, operands[ir_ops[op].arity > 1]);
    Wide largest_remainder = wide_max(wide_max(b.high, -b.low) - 1, 0);
    switch (op) {
    case OP_SUB:
        *result = (Interval){-most_above(ranges, operands[1], operands[0], 1),
                             most_above(ranges, operands[0], operands[1], 1)};
        return true;
    case OP_SHL:
    case OP_SHR:
        return over_corners(op, a, (Interval){wide_max(b.low, 0), wide_min(b.high, width - 1)}, result);
    case OP_DIV:
    case OP_CEIL_DIV:
        return b.low >= 0 && over_corners(op, a, (Interval){wide_max(b.low, 1), b.high}, result);
    case OP_ADD:
    case OP_MUL:
    case OP_NEG:
    case OP_MIN:
    case OP_MAX: return over_corners(op, a, b, result);
    case OP_CLAMP:
        return over_corners(OP_MAX, a, b, result) &&
               over_corners(OP_MIN, *result, range_interval(ranges, operands[2]), result);
    case OP_REM:
        *result = (Interval){wide_max(wide_min(a.low, 0), -largest_remainder),
                             wide_min(wide_max(a.high, 0), largest_remainder)};
        return true;
    case OP_ABS: *result = (Interval){0, wide_max(a.high, -a.low)}; return true;
    case OP_BIT_AND:
        *result = (Interval){0, a.low < 0 ? b.high : b.low < 0 ? a.high : wide_min(a.high, b.high)};
        return a.low >= 0 || b.low >= 0;
    case OP_BIT_OR:
    case OP_BIT_XOR:
        *result = (Interval){0, fill_low_bits(wide_max(a.high, b.high))};
        return a.low >= 0 && b.low >= 0;
    case OP_CONVERT: *result = a; return true;
    default: *result = (Interval){0, width}; return ir_ops[op].flags & OP_GIVES_INT;
    }
}

static bool has_bad_operands(const Ranges *ranges, Op op, const Type *type, const Symbol *operands) {
    Interval a = range_interval(ranges, operands[0]),
             b = range_interval(ranges, operands[ir_ops[op].arity > 1]);
    if (ir_ops[op].flags & OP_SHIFT) return b.low < 0 || b.high >= (Wide)type->bytes * 8;
    if (op != OP_DIV && op != OP_REM && op != OP_CEIL_DIV) return false;
    return b.low <= 0 && (b.high >= 0 || (b.high == -1 && a.low <= type_lowest(type)));
}

// Relates a result that has not wrapped to its operands.
static void relate(Ranges *ranges, Op op, const Symbol *operands, Symbol result) {
    Symbol a = operands[0], b = operands[ir_ops[op].arity > 1];
    Interval first = range_interval(ranges, a), second = range_interval(ranges, b);
    bool shrinks = first.low >= 0 &&
                   (op == OP_SHR || op == OP_REM || op == OP_BIT_AND || (op == OP_DIV && second.low >= 0));
    if (op == OP_MIN || shrinks) range_learn(ranges, result, 0, a);
    if (op == OP_MIN) range_learn(ranges, result, 0, b);
    if (op == OP_CLAMP) range_learn(ranges, result, 0, operands[2]);
    if (op == OP_REM && second.low >= 0) range_learn(ranges, result, 1, b);
    if (op == OP_SUB) range_learn(ranges, result, second.low, a);
    if (op == OP_ADD) range_learn(ranges, result, -second.high, a);
    if (op == OP_ADD) range_learn(ranges, result, -first.high, b);
    if (op == OP_MAX) range_learn(ranges, a, 0, result);
    if (op == OP_MAX) range_learn(ranges, b, 0, result);
}

Symbol range_apply(Ranges *ranges, const IrExpr *expr, const Symbol *operands, bool *can_fault) {
    const Type *from = ir_operand(expr, 0)->type, *to = expr->type;
    Interval whole = interval_of_type(to), exact;
    Op op = expr->op;
    *can_fault = true;
    if (type_is(from, FAMILY_FLOAT) || type_is(to, FAMILY_FLOAT)) return range_fresh(ranges, whole);
    bool is_known = exact_interval(ranges, op, operands, from->bytes * 8, &exact);
    bool fits = is_known && exact.low >= whole.low && exact.high <= whole.high;
    bool never_wraps = to == TYPE(INT) && op != OP_REINTERPRET;
    *can_fault = has_bad_operands(ranges, op, from, operands) || (never_wraps && !fits);
    if (!is_known || !(fits || never_wraps)) return shared_term(ranges, op, from, to, operands, whole);
    Symbol a = operands[0], b = operands[expr->operands.count > 1], result;
    if (op == OP_CONVERT) {
        result = a;
    } else if (op == OP_ADD && (!a.term || !b.term)) {
        result = (Symbol){a.term ? a.term : b.term, a.offset + b.offset};
    } else if (op == OP_SUB && (!b.term || a.term == b.term)) {
        result = b.term ? constant(a.offset - b.offset) : (Symbol){a.term, a.offset - b.offset};
    } else {
        result = shared_term(ranges, op, from, to, operands, exact);
        relate(ranges, op, operands, result);
    }
    narrow(ranges, result, whole);
    return result;
}
