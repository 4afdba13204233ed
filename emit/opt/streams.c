// Finds the accesses of a split loop that can be made outside its body.
//
// A check that the prover dropped may rest on an earlier check in the body, which a load that is made ahead
// would overtake. So an access after a check is a stream only if it is in range for reasons that show here.
#include "emit/opt/opt.h"

static Builder beside(const Survey *survey) {
    return (Builder){.kernel = survey->kernel, .span = survey->loop->span};
}

static bool is_single(const Survey *survey) {
    return survey->loop->counters.count == 1;
}

static bool has_load(const IrExpr *expr) {
    VEC_EACH (operand, expr->operands)
        if (has_load(*operand)) return true;
    return expr->kind == IR_LOAD;
}

// A check may have been dropped from one access and not from another.
static bool is_same_place(IrExpr *a, IrExpr *b) {
    if (a->kind != IR_ELEMENT || b->kind != IR_ELEMENT) return ir_equal(a, b);
    return ir_equal(bare_index(ir_operand(a, 1)), bare_index(ir_operand(b, 1))) &&
           is_same_place(ir_operand(a, 0), ir_operand(b, 0));
}

static Stream *stream_for(Survey *survey, const Access *access) {
    const IrVar *root = access->place->var->root;
    if ((!access->load && !access->store) || root->table || !type_is(root->type, FAMILY_NUMBER)) return NULL;
    IrExpr *place = closed_form(survey, access->place, false);
    if (!place || place->kind != IR_ELEMENT || !mentions_counter(place, survey->loop)) return NULL;
    VEC_EACH (known, survey->streams)
        if (is_same_place((*known)->place, place)) return *known;
    const IrVar *last = VEC_LAST(survey->loop->counters);
    Stream *stream = NEW(survey->kernel->arena, Stream, .place = place);
    if (!mentions(ir_operand(place, 0), last))
        stream->base = offset_from(beside(survey), ir_operand(place, 1), last);
    VEC_PUSH(survey->kernel->arena, survey->streams, stream);
    return stream;
}

// The stream keeps the checks of the first access that is certain to be made.
static void add_access(Survey *survey, Stream *stream, const Access *access) {
    Arena *arena = survey->kernel->arena;
    if (access->is_certain && !stream->is_certain) {
        stream->place = closed_form(survey, access->place, false);
        stream->is_certain = true;
        stream->is_trusted = access->is_before_checks;
    }
    if (access->load) VEC_PUSH(arena, stream->loads, access->load);
    if (access->store) VEC_PUSH(arena, stream->stores, access->store);
    stream->is_read_first |= access->load && access->is_certain && !stream->stores.count;
    stream->needs_load |= access->load && !stream->is_written;
    stream->is_written |= access->store && access->is_certain;
}

static void find_continue(void *context, IrStmt *stmt) {
    *(bool *)context |= stmt->kind == IR_CONTINUE;
}

static bool always_stores(const Stream *stream, const IrBlock *block) {
    VEC_EACH (stmt, *block) {
        VEC_EACH (store, stream->stores)
            if (*store == *stmt) return true;
        if ((*stmt)->kind == IR_IF && always_stores(stream, &(*stmt)->body) &&
            always_stores(stream, &(*stmt)->otherwise))
            return true;
        bool may_continue = false;
        ir_walk_stmt(*stmt, &(IrVisitor){.stmt = find_continue, .context = &may_continue});
        if (may_continue) return false;
    }
    return false;
}

// Whether the index is a counter that runs over no more than this extent.
static bool runs_within(const Survey *survey, const IrExpr *index, const IrExpr *extent) {
    const IrStmt *loop = survey->loop;
    for (uint32_t i = 0; index->kind == IR_NAME && i < loop->counters.count; i++) {
        const IrExpr *start = stmt_operand(loop, 2 * i), *end = ir_origin(stmt_operand(loop, 2 * i + 1));
        if (index->var == loop->counters.items[i])
            return start->kind == IR_CONST && start->constant.integer >= 0 &&
                   ir_equal(end, ir_origin(extent));
    }
    return false;
}

static void demand(Builder at, Stream *stream, Op op, IrExpr *left, IrExpr *right) {
    IrExpr *holds = build_binary(at, op, build_copy(at, left), build_copy(at, right));
    stream->is_valid =
        stream->is_valid ? build_select(at, stream->is_valid, holds, build_bool(at, false)) : holds;
}

// A small base cannot make the test itself overflow.
static bool demand_last_axis(const Survey *survey, Stream *stream) {
    enum { SMALL_BASE = 1 << 20 };
    const IrExpr *base = stream->base;
    bool is_small = base && base->kind == IR_CONST && base->constant.integer > -SMALL_BASE &&
                    base->constant.integer < SMALL_BASE;
    if (!base || !is_single(survey) || !is_small) return false;
    Builder at = beside(survey);
    IrExpr *extent = ir_operand(stream->place, 0)->shape.extents[0];
    demand(at, stream, OP_GE, stmt_operand(survey->loop, 0), build_int(at, -base->constant.integer));
    demand(at, stream, OP_LE, stmt_operand(survey->loop, 1),
           build_unchecked(at, OP_SUB, extent, stream->base));
    return true;
}

// Returns whether the stream's element is in range whenever `is_valid` holds and the checks in its other axes
// pass.
static bool establish_range(const Survey *survey, Stream *stream) {
    for (IrExpr *place = stream->place; place->kind != IR_PLACE; place = ir_operand(place, 0)) {
        bool is_last = place == stream->place && stream->base;
        if (stream->is_trusted && !(is_last && ir_operand(place, 1)->is_checked)) continue;
        if (place->kind != IR_ELEMENT) return false;
        IrExpr *index = bare_index(ir_operand(place, 1)), *extent = ir_operand(place, 0)->shape.extents[0];
        if (runs_within(survey, index, extent) || (is_last && demand_last_axis(survey, stream))) continue;
        if (!is_single(survey) || !ir_is_leaf(index) || mentions_counter(index, survey->loop)) return false;
        demand(beside(survey), stream, OP_GE, index, build_int(beside(survey), 0));
        demand(beside(survey), stream, OP_LT, index, extent);
    }
    return true;
}

// A writable array must be reached by this stream alone, so that no iteration sees another's element.
static bool is_usable(const Survey *survey, Stream *stream, Accesses accesses) {
    const IrVar *root = stream->place->var->root;
    uint32_t uses = 0;
    VEC_EACH (access, accesses) uses += access->place->var->root == root;
    bool is_written = stream->stores.count && always_stores(stream, &survey->loop->body);
    if (root->is_writable && (uses != stream->loads.count + stream->stores.count || !stream->base))
        return false;
    // Shared memory that the body might not read may be unwritten, which the race detector would report.
    if (root->space == SPACE_SHARED && stream->needs_load && !stream->is_read_first) return false;
    if (stream->stores.count ? !is_written : !stream->is_certain) return false;
    return (stream->base || !has_load(stream->place)) && establish_range(survey, stream);
}

// Whether the address moves with the counter, other than through loaded data or slowly, as `i / 8` does.
static bool moves_with(Survey *survey, const IrExpr *expr, bool is_cached_load, int depth) {
    enum { DEEPEST = 12 };
    if (expr->kind == IR_LOAD || expr->kind >= IR_CALL || depth > DEEPEST) return false;
    if (is_cached_load && expr->kind == IR_PURE &&
        (expr->op == OP_DIV || expr->op == OP_REM || expr->op == OP_SHR || expr->op == OP_BIT_AND))
        return false;
    if (expr->kind == IR_NAME || expr->kind == IR_PLACE)
        return expr->var == VEC_LAST(survey->loop->counters) ||
               (is_inner(survey, expr->var) && expr->var->value &&
                moves_with(survey, expr->var->value, is_cached_load, depth + 1));
    VEC_EACH (operand, expr->operands)
        if (moves_with(survey, *operand, is_cached_load, depth + 1)) return true;
    return false;
}

static bool is_in_chunks(const Survey *survey, const Access *access) {
    VEC_EACH (stream, survey->streams) {
        VEC_EACH (load, (*stream)->loads)
            if (*load == access->load) return (*stream)->base;
        VEC_EACH (store, (*stream)->stores)
            if (*store == access->store) return (*stream)->base;
    }
    return false;
}

static bool has_row(const Stream *stream) {
    const IrExpr *row = ir_operand(stream->place, 0);
    return row->var->root->space == SPACE_GLOBAL && (row->kind != IR_PLACE || row->var->root->shape.rank > 1);
}

static bool find_sum(Survey *survey, const Access *access) {
    IrExpr *cell = access->addition && access->is_certain && !is_single(survey)
                       ? closed_form(survey, access->place, false)
                       : NULL;
    if (!cell || cell->kind != IR_ELEMENT || ir_operand(cell, 0)->kind != IR_PLACE) return false;
    const IrExpr *index = bare_index(ir_operand(cell, 1));
    if (index->kind != IR_NAME || index->var != VEC_LAST(survey->loop->counters) ||
        !runs_within(survey, index, ir_operand(cell, 0)->shape.extents[0]))
        return false;
    VEC_PUSH(survey->kernel->arena, survey->sums,
             (Sum){.stmt = access->addition, .update = stmt_operand(access->addition, 0), .cell = cell});
    return true;
}

void find_streams(Survey *survey, Accesses accesses) {
    VEC_EACH (access, accesses) {
        Stream *stream = stream_for(survey, access);
        if (stream) add_access(survey, stream, access);
    }
    uint32_t kept = 0;
    bool has_rows = false;
    VEC_EACH (stream, survey->streams) {
        if (!is_usable(survey, *stream, accesses)) continue;
        has_rows |= has_row(*stream);
        survey->streams.items[kept++] = *stream;
    }
    survey->streams.count = kept;
    // Beside the rows of a matrix, a vector is read for each of them.
    VEC_EACH (stream, survey->streams)
        (*stream)->is_hot = (*stream)->place->var->root->space == SPACE_SHARED ||
                            (has_rows && (*stream)->base && !has_row(*stream) &&
                             (survey->loop->group.kind != GROUP_GRID || !is_single(survey)));
    // Scattered cells need the cache more than data that is read once.
    VEC_EACH (stream, survey->streams)
        (*stream)->is_passing = survey->updates_cells && (*stream)->base && !(*stream)->is_hot &&
                                survey->loop->group.kind == GROUP_GRID;
    VEC_EACH (access, accesses) {
        if (find_sum(survey, access)) continue;
        bool is_cached_load = access->load && access->place->var->root->space == SPACE_GLOBAL;
        if (!survey->strided && !is_in_chunks(survey, access) &&
            moves_with(survey, access->place, is_cached_load, 0))
            survey->strided = access->place;
    }
}
