// One round of a scheduled loop: a thread loads its chunks, and then for each runs the body on every index
// and stores the chunk. All loops here are unrolled, so their arrays are registers.
#include "emit/opt/opt.h"

enum { WORD_BYTES = 4 };

static int width_of(const Round *round, const Stream *stream) {
    return stream->base ? round->schedule->width : 1;
}

static int bytes_of(const Round *round, const Stream *stream) {
    return width_of(round, stream) * stream->place->type->bytes;
}

// An element that moves with the last counter, but not by one, is left to the body if a chunk has several.
static bool is_used(const Round *round, const Stream *stream) {
    return stream->base || round->schedule->width == 1 ||
           !mentions(stream->place, VEC_LAST(round->survey->loop->counters));
}

static bool is_loaded_ahead(const Round *round, const Stream *stream) {
    return is_used(round, stream) && stream->needs_load && !stream->is_hot;
}

// Narrow elements wait as whole words. Taking those apart would wait for the load.
static bool is_packed(const Round *round, const Stream *stream) {
    return stream->place->type->bytes < WORD_BYTES && bytes_of(round, stream) >= WORD_BYTES;
}

static IrExpr *element_at(Builder at, IrVar *array, IrExpr *slot, int stride, IrExpr *lane) {
    IrExpr *index = build_unchecked(at, OP_MUL, build_copy(at, slot), build_int(at, stride));
    return build_element(at, build_use(at, array),
                         lane ? build_unchecked(at, OP_ADD, index, build_copy(at, lane)) : index);
}

static IrExpr *ahead_at(Builder at, const Round *round, const Stream *stream, IrExpr *slot) {
    return element_at(at, stream->ahead, slot, bytes_of(round, stream) / stream->ahead->type->bytes, NULL);
}

static IrExpr *for_index(Builder at, const Round *round, IrVar *array, IrExpr *slot, IrExpr *lane) {
    return element_at(at, array, slot, round->schedule->width, lane);
}

// Registers that only some paths set would count as in use all around the loop, so all start as zeros.
static IrVar *declare_cleared(Builder at, const char *name, const Type *type, int64_t count) {
    IrVar *array = build_temporary(at, name, type, build_row_shape(at, count));
    build_stmt(at, IR_FILL, OPERANDS(build_use(at, array), build_constant(at, type, (Constant){0})));
    return array;
}

IrExpr *item_of(Builder at, const Round *round, const Stream *stream, IrExpr *slot, IrExpr *lane) {
    int width = width_of(round, stream);
    if (!stream->items) return element_at(at, stream->ahead, slot, width, width > 1 ? lane : NULL);
    return build_element(at, build_use(at, stream->items),
                         width > 1 && lane ? build_copy(at, lane) : build_int(at, 0));
}

static Builder each_of(Builder at, const char *name, int count, IrExpr **counter) {
    IrStmt *loop = build_for(at, name, build_int(at, 0), build_int(at, count), build_int(at, 1));
    loop->unroll = UNROLL_FULLY;
    at.block = &loop->body;
    *counter = build_use(at, loop->counters.items[0]);
    return at;
}

Builder each_slot(Builder at, const Round *round, IrExpr **slot) {
    return each_of(at, "slot", round->schedule->ahead, slot);
}

static void define_counter(Builder at, const IrVar *counter, IrExpr *value, Cloner *cloner) {
    clone_rename(cloner, counter, build_let(at, counter->name, value));
}

Builder enter_chunk(Builder at, const Round *round, IrExpr *slot, Cloner *cloner) {
    const IrStmt *loop = round->survey->loop;
    IrExpr *chunk =
        build_leaf(at, "chunk",
                   build_unchecked(at, OP_ADD, round->first,
                                   build_unchecked(at, OP_MUL, build_copy(at, slot), round->stride)));
    at = build_if(at, build_binary(at, OP_LT, chunk, round->count));
    IrExpr *start = round->start;
    if (!round->lengths)
        start = build_unchecked(at, OP_ADD, start,
                                build_unchecked(at, OP_MUL, chunk, build_int(at, round->schedule->width)));
    for (uint32_t i = loop->counters.count - 1; round->lengths && i-- > 0;) {
        IrExpr *offset = i ? build_unchecked(at, OP_REM, chunk, round->lengths[i]) : chunk;
        define_counter(at, loop->counters.items[i],
                       build_unchecked(at, OP_ADD, stmt_operand(loop, 2 * i), offset), cloner);
        if (i) chunk = build_leaf(at, "rest", build_unchecked(at, OP_DIV, chunk, round->lengths[i]));
    }
    define_counter(at, VEC_LAST(loop->counters), start, cloner);
    return at;
}

Builder each_lane(Builder at, const Round *round, Cloner *cloner, IrExpr **lane) {
    IrVar *counter = VEC_LAST(round->survey->loop->counters);
    IrExpr *first = clone_expr(cloner, build_use(at, counter));
    if (round->schedule->width > 1) first->var->name = arena_format(at.kernel->arena, "%s0", counter->name);
    at = each_of(at, "lane", round->schedule->width, lane);
    define_counter(at, counter, build_unchecked(at, OP_ADD, first, *lane), cloner);
    return at;
}

// The stream's first element in the chunk. The test before the loop stands for the check of a run's last
// axis.
static IrExpr *place_in_chunk(const Stream *stream, Cloner *cloner) {
    IrExpr *place = clone_expr(cloner, stream->place);
    place->is_streamed = stream->is_passing;
    if (stream->base) place->operands.items[1] = bare_index(ir_operand(place, 1));
    return place;
}

static void transfer(Builder at, const Round *round, const Stream *stream, IrExpr *to, IrExpr *from) {
    if (width_of(round, stream) == 1) {
        build_stmt(at, IR_STORE, OPERANDS(to, build_load(at, from)));
    } else {
        build_move(at, to, from, bytes_of(round, stream))->may_be_skewed = true;
    }
}

static Builder at_stream(Builder at, const Stream *stream) {
    at.span = stream->place->span;
    return at;
}

static void load_ahead(Builder at, const Round *round) {
    bool has_loads = false;
    VEC_EACH (each, round->survey->streams) {
        Stream *stream = *each;
        if (stream->same_as) stream->ahead = stream->same_as->ahead;
        if (stream->same_as || !is_loaded_ahead(round, stream)) continue;
        const Type *type = is_packed(round, stream) ? TYPE(U32) : stream->place->type;
        stream->ahead =
            declare_cleared(at, arena_format(at.kernel->arena, "%s_ahead", stream->place->var->name), type,
                            (int64_t)round->schedule->ahead * bytes_of(round, stream) / type->bytes);
        has_loads = true;
    }
    if (!has_loads) return;
    Cloner cloner = {.kernel = at.kernel};
    IrExpr *slot;
    at = each_slot(at, round, &slot);
    at = enter_chunk(at, round, slot, &cloner);
    VEC_EACH (stream, round->survey->streams)
        if ((*stream)->ahead && !(*stream)->same_as)
            transfer(at_stream(at, *stream), round, *stream, ahead_at(at, round, *stream, slot),
                     place_in_chunk(*stream, &cloner));
}

void unpack_streams(Builder at, const Round *round, IrExpr *slot, Cloner *cloner) {
    VEC_EACH (each, round->survey->streams) {
        Stream *stream = *each;
        if (!is_used(round, stream) || (stream->ahead && !is_packed(round, stream))) continue;
        stream->items =
            build_temporary(at, arena_format(at.kernel->arena, "%s_items", stream->place->var->name),
                            stream->place->type, build_row_shape(at, width_of(round, stream)));
        IrExpr *items = item_of(at, round, stream, slot, NULL);
        if (stream->ahead) {
            build_move(at, items, ahead_at(at, round, stream, slot), bytes_of(round, stream));
        } else if (stream->needs_load) {
            transfer(at_stream(at, stream), round, stream, items, place_in_chunk(stream, cloner));
        } else if (ir_can_fault(ir_operand(stream->place, 0))) {
            build_leaf(at_stream(at, stream), "row", clone_expr(cloner, ir_operand(stream->place, 0)));
        }
    }
}

// Whatever checks the accesses had beyond the stream's own, the stream's imply.
static void use_items(Builder at, const Round *round, IrExpr *slot, IrExpr *lane) {
    VEC_EACH (stream, round->survey->streams) {
        if (!is_used(round, *stream)) continue;
        VEC_EACH (load, (*stream)->loads)
            (*load)->operands.items[0] = item_of(at, round, *stream, slot, lane);
        VEC_EACH (store, (*stream)->stores)
            (*store)->operands.items[0] = item_of(at, round, *stream, slot, lane);
    }
}

// Returns the body, with a statement that keeps each value that a later loop will want.
static IrBlock use_kept_values(Builder at, const Round *round, IrExpr *slot, IrExpr *lane) {
    IrBlock body = {0};
    at.block = &body;
    VEC_EACH (stmt, round->survey->loop->body) {
        at.span = (*stmt)->span;
        VEC_EACH (each, round->survey->costly) {
            const Costly *costly = *each;
            IrVar *kept = costly->same_as ? costly->same_as->kept : costly->kept;
            if (!kept || costly->stmt != *stmt) continue;
            if (!costly->same_as)
                build_stmt(at, IR_STORE,
                           OPERANDS(for_index(at, round, kept, slot, lane),
                                    arena_copy(at.kernel->arena, costly->node, sizeof(IrExpr))));
            *costly->node = *build_load(at, for_index(at, round, kept, slot, lane));
        }
        VEC_PUSH(at.kernel->arena, body, *stmt);
    }
    return body;
}

static bool contains(const IrExpr *expr, const IrExpr *part) {
    VEC_EACH (operand, expr->operands)
        if (contains(*operand, part)) return true;
    return expr == part;
}

// A value that is kept is taken out of its statement, and would be computed before the division in it.
static bool divides_quickly(const Round *round) {
    VEC_EACH (costly, round->survey->costly) {
        if ((*costly)->is_kept) return false;
        VEC_EACH (division, round->survey->divisions)
            if ((*costly)->same_as && contains((*costly)->node, division->node)) return false;
    }
    return round->survey->divisions.count && round->schedule->width > 1;
}

static void build_lanes(Builder at, const Round *round, const Batch *batch, IrExpr *slot, Cloner *cloner) {
    IrVar *counter = VEC_LAST(round->survey->loop->counters),
          *first = clone_expr(cloner, build_use(at, counter))->var;
    bool is_second_try = divides_quickly(round);
    IrBlock lanes = {0};
    IrExpr *lane, *quick_lane;
    Builder inside =
        each_lane(is_second_try ? (Builder){at.kernel, &lanes, at.span, false} : at, round, cloner, &lane);
    use_items(inside, round, slot, lane);
    add_to_totals(inside, round->survey, lane);
    if (batch) hand_out_takes(inside, round, batch, slot, lane);
    IrBlock body = use_kept_values(inside, round, slot, lane);
    clone_block(cloner, &body, inside.block);
    if (!is_second_try) return;
    Watch watch = watch_dividends(at);
    clone_rename(cloner, counter, first);
    inside = each_lane(at, round, cloner, &quick_lane);
    clone_rename(cloner, lane->var, quick_lane->var);
    body = divide_quickly(inside, round->survey, body, watch);
    clone_block(cloner, &body, inside.block);
    *build_if(at, needs_real_division(at, round->survey, watch)).block = lanes;
}

void build_round(Builder at, const Round *round) {
    const Survey *survey = round->survey;
    VEC_EACH (costly, survey->costly)
        if ((*costly)->is_kept)
            (*costly)->kept = declare_cleared(at, "kept", (*costly)->node->type,
                                              (int64_t)round->schedule->ahead * round->schedule->width);
    load_ahead(at, round);
    if (divides_quickly(round)) prepare_divisions(at, survey);
    Batch *batch = survey->takes.count ? take_together(at, round) : NULL;
    Cloner in_chunk = {.kernel = at.kernel};
    IrExpr *slot;
    at = each_slot(at, round, &slot);
    if (batch) number_takes(at, round, batch, slot);
    at = enter_chunk(at, round, slot, &in_chunk);
    unpack_streams(at, round, slot, &in_chunk);
    IrBlock stores = {0};
    VEC_EACH (stream, survey->streams) {
        Builder after = {at.kernel, &stores, (*stream)->place->span, false};
        if ((*stream)->stores.count)
            transfer(after, round, *stream, place_in_chunk(*stream, &in_chunk),
                     item_of(after, round, *stream, slot, NULL));
    }
    build_lanes(at, round, batch, slot, &in_chunk);
    VEC_EACH (store, stores) VEC_PUSH(at.kernel->arena, *at.block, *store);
}
