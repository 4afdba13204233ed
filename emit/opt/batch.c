// Takes from a counter, made once for a whole block's round. First each thread works out which of its indices
// will take, as a bit for each. Once the block has taken, each warp numbers its takes so that neighbouring
// threads get neighbouring numbers. The body follows the outcomes that were counted, and does not compute
// them again: floats might fuse otherwise.
#include "emit/opt/opt.h"

typedef struct {
    IrExpr *takers; // the bits of the indices that take
    IrExpr *start;  // what the warp's first take gives
    IrVar *count;   // the warp's takes so far
    IrVar *numbers; // for each index of the current chunk: how many of those come before its own
} Numbering;

struct Batch {
    IrVar *indices;        // the bits of those that exist
    Numbering *numberings; // by take
};

static IrVar *declare_word(Builder at, const char *name) {
    return build_declare(at, name, SPACE_LOCAL, TYPE(U32), (Shape){0},
                         build_constant(at, TYPE(U32), (Constant){0}))
        ->var;
}

static IrExpr *value_of(Builder at, IrVar *word) {
    return build_load(at, build_use(at, word));
}

static IrExpr *bit_of(Builder at, const Round *round, IrExpr *slot, IrExpr *lane) {
    IrExpr *first = build_unchecked(at, OP_MUL, slot, build_int(at, round->schedule->width));
    return build_unchecked(at, OP_SHL, build_constant(at, TYPE(U32), (Constant){.integer = 1}),
                           build_unchecked(at, OP_ADD, first, lane));
}

static IrExpr *has_bit(Builder at, IrExpr *bits, IrExpr *bit) {
    return build_conversion(at, OP_CONVERT, TYPE(BOOL), build_binary(at, OP_BIT_AND, bits, bit));
}

static void set_bit(Builder at, IrVar *word, IrExpr *bit) {
    build_stmt(at, IR_STORE,
               OPERANDS(build_use(at, word), build_binary(at, OP_BIT_OR, value_of(at, word), bit)));
}

// A guard's outcomes are the indices that reach it and find it true.
static IrExpr *indices_reaching(Builder at, const Batch *batch, Reach reach) {
    if (!reach.guard) return value_of(at, batch->indices);
    IrExpr *holds = value_of(at, reach.guard->outcomes);
    return reach.holds ? holds
                       : build_binary(at, OP_BIT_XOR, indices_reaching(at, batch, reach.guard->reach), holds);
}

static void use_streams(Builder at, const Round *round, IrExpr *expr, IrExpr *slot, IrExpr *lane) {
    VEC_EACH (stream, round->survey->streams) {
        if (expr->kind != IR_LOAD || !(*stream)->base || !ir_equal(ir_operand(expr, 0), (*stream)->place))
            continue;
        expr->operands.items[0] = item_of(at, round, *stream, slot, lane);
        return;
    }
    VEC_EACH (operand, expr->operands) use_streams(at, round, *operand, slot, lane);
}

static void decide_guards(Builder at, const Round *round, const Batch *batch) {
    Cloner cloner = {.kernel = at.kernel};
    IrExpr *slot, *lane;
    at = each_slot(at, round, &slot);
    at = enter_chunk(at, round, slot, &cloner);
    unpack_streams(at, round, slot, &cloner);
    at = each_lane(at, round, &cloner, &lane);
    IrExpr *bit = build_leaf(at, "bit", bit_of(at, round, slot, lane));
    set_bit(at, batch->indices, bit);
    VEC_EACH (each, round->survey->guards) {
        const Guard *guard = *each;
        if (!guard->is_needed) continue;
        use_streams(at, round, guard->condition, slot, lane);
        IrExpr *is_reached = guard->reach.guard ? has_bit(at, indices_reaching(at, batch, guard->reach), bit)
                                                : build_bool(at, true);
        set_bit(build_if(at, build_select(at, is_reached, clone_expr(&cloner, guard->condition),
                                          build_bool(at, false))),
                guard->outcomes, bit);
    }
}

Batch *take_together(Builder at, const Round *round) {
    const Survey *survey = round->survey;
    const Group block = {.kind = GROUP_BLOCK};
    Batch *batch = NEW(at.kernel->arena, Batch, declare_word(at, "indices"),
                       NEW_ARRAY(at.kernel->arena, Numbering, survey->takes.count));
    VEC_EACH (take, survey->takes) {
        for (Guard *guard = take->reach.guard; guard && !guard->is_needed; guard = guard->reach.guard) {
            guard->is_needed = true;
            guard->outcomes = declare_word(at, "outcomes");
        }
    }
    decide_guards(at, round, batch);
    for (uint32_t i = 0; i < survey->takes.count; i++) {
        const Take *take = &survey->takes.items[i];
        Numbering *numbering = &batch->numberings[i];
        at.span = take->take->span;
        numbering->takers = build_leaf(at, "takers", indices_reaching(at, batch, take->reach));
        IrExpr *call = build_runtime_call(at, "block_take", TYPE(INT),
                                          OPERANDS(take->counter, numbering->takers,
                                                   ir_operand(take->take, 1), build_use(at, take->scratch),
                                                   build_rank(at, block), build_size(at, block)));
        call->is_checked = true;
        numbering->start = build_leaf(at, "start", call);
        numbering->count = declare_word(at, "takes");
    }
    return batch;
}

void number_takes(Builder at, const Round *round, Batch *batch, IrExpr *slot) {
    for (Numbering *numbering = batch->numberings; numbering < batch->numberings + round->survey->takes.count;
         numbering++) {
        numbering->numbers =
            build_temporary(at, "numbers", TYPE(U32), build_row_shape(at, round->schedule->width));
        IrStmt *lanes = build_element_loop(at, round->schedule->width, 1);
        Builder inside = {at.kernel, &lanes->body, at.span, false};
        IrExpr *lane = build_use(inside, lanes->counters.items[0]),
               *takes = has_bit(inside, numbering->takers, bit_of(inside, round, slot, lane));
        IrExpr *number = build_leaf(inside, "number",
                                    build_runtime_call(inside, "warp_number", TYPE(U32),
                                                       OPERANDS(takes, build_use(inside, numbering->count))));
        build_stmt(inside, IR_STORE,
                   OPERANDS(build_element(inside, build_use(inside, numbering->numbers), lane), number));
    }
}

void hand_out_takes(Builder at, const Round *round, const Batch *batch, IrExpr *slot, IrExpr *lane) {
    const Survey *survey = round->survey;
    VEC_EACH (guard, survey->guards)
        if ((*guard)->is_needed)
            (*guard)->branch->operands.items[0] =
                has_bit(at, value_of(at, (*guard)->outcomes), bit_of(at, round, slot, lane));
    for (uint32_t i = 0; i < survey->takes.count; i++) {
        IrExpr *take = survey->takes.items[i].take;
        IrExpr *number = build_conversion(
            at, OP_CONVERT, TYPE(INT),
            build_load(at, build_element(at, build_use(at, batch->numberings[i].numbers), lane)));
        *take = *build_unchecked(at, OP_ADD, batch->numberings[i].start,
                                 build_unchecked(at, OP_MUL, number, ir_operand(take, 1)));
    }
}
