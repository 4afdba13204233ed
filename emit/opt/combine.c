// Relaxed updates of a buffer that the kernel never reads may be combined, and delayed until the block ends.
// Each such buffer gets a cache, from runtime/include/gpuc/cache.h. Its operations are INTRINSIC_CACHE, with
// `text` one of these, and the method and scope of the updates:
//   open(buffer, cache, cells, table, slots, copies, tags, merges runs, rank, block size)
//   update(cell, cache, value)
//   close(buffer, cache)
#include "emit/opt/opt.h"

enum {
    TABLE_BYTES = 32 << 10,
    CACHING_THREADS = 512,
    LEAST_SLOTS = 256,
    SLOTS_A_TAG = 4,
    FEW_CELLS = 32,       // worth a cache even if each thread updates just once
    UNSHARED_CELLS = 256, // with a copy for each lane, native updates of these never wait
};

// Only the runtime looks inside it.
static const Type cache_type = {.name = "cache",
                                .c_name = "gk_cache",
                                .fields = &(const Field){0},
                                .id = TYPE_COUNT,
                                .family = FAMILY_COUNTER};

typedef struct {
    const IrExpr *first; // update
    const char *obstacle;
    IrExprs sites; // the updates that are worth combining
    bool is_dense; // neighbouring threads update neighbouring cells
} Buffer;

typedef struct {
    IrKernel *kernel;
    Buffer *buffers; // by variable
    const char *obstacle;
} Combiner;

static Buffer *buffer_of(const Combiner *combiner, const IrExpr *place) {
    return &combiner->buffers[place->var->root->id];
}

static const char *obstacle_in_update(const IrExpr *update, const IrStmt *stmt, const IrExpr *first) {
    bool is_float = type_is(ir_operand(update, 0)->type, FAMILY_FLOAT);
    AtomicMethod method = update->method;
    if (!atomic_is_fetch(method) || method >= ATOMIC_INC ||
        (is_float && (method == ATOMIC_MUL || method >= ATOMIC_AND)) || type_is_half(update->type))
        return "the kernel accesses the buffer in a way that cannot be regrouped";
    if (stmt->kind != IR_EVALUATE) return "the kernel uses the result of an update";
    if (update->order != ORDER_RELAXED || update->scope == SCOPE_SYSTEM)
        return "an update is not `relaxed`, or has the scope `system`";
    if (method != first->method || update->scope != first->scope)
        return "the kernel updates the buffer in more than one way";
    return type_is_scalar(ir_operand(update, 0)->var->root->type) ? NULL
                                                                  : "the cell is part of a struct or vector";
}

static void inspect_stmt(void *context, IrStmt *stmt) {
    Combiner *combiner = context;
    const IrExpr *last = stmt->operands.count ? VEC_LAST(stmt->operands) : NULL;
    for (uint32_t i = 0; stmt_is_assignment(stmt) && i < 1U + (stmt->kind == IR_COPY); i++)
        buffer_of(combiner, stmt_operand(stmt, i))->obstacle = "the kernel also accesses the buffer plainly";
    if (!last || last->kind != IR_INTRINSIC) return;
    bool is_atomic = last->intrinsic == INTRINSIC_ATOMIC;
    if (last->intrinsic == INTRINSIC_FENCE || last->intrinsic == INTRINSIC_ASM ||
        last->intrinsic == INTRINSIC_SYNC_UNALIGNED || ir_is_barrier(last, GROUP_GRID) ||
        (is_atomic && last->order != ORDER_RELAXED && last->order != ORDER_ACQUIRE))
        combiner->obstacle =
            "the kernel has a fence, a releasing operation, a grid barrier or `unsafe` synchronisation";
    if (!is_atomic) return;
    Buffer *buffer = buffer_of(combiner, ir_operand(last, 0));
    if (!buffer->first) buffer->first = last;
    if (!buffer->obstacle) buffer->obstacle = obstacle_in_update(last, stmt, buffer->first);
}

static void inspect_expr(void *context, IrExpr *expr) {
    if (expr->kind == IR_LOAD)
        buffer_of(context, ir_operand(expr, 0))->obstacle = "the kernel also accesses the buffer plainly";
}

// Where a statement stands.
typedef struct {
    const IrStmt *split; // the innermost
    bool is_in_grid_loop, is_for_one_thread;
} Setting;

static bool has_id(const IrExpr *expr) {
    VEC_EACH (operand, expr->operands)
        if (has_id(*operand)) return true;
    return ir_origin(expr)->kind == IR_ID;
}

static bool picks_one_thread(const IrExpr *condition) {
    if (condition->kind == IR_SELECT)
        return picks_one_thread(ir_operand(condition, 0)) || picks_one_thread(ir_operand(condition, 1));
    return condition->kind == IR_PURE && condition->op == OP_EQ && has_id(condition);
}

static bool has_few_cells(const IrVar *root) {
    int64_t cells = shape_constant_size(root->shape);
    return cells >= 0 && cells <= FEW_CELLS;
}

static void consider_site(Combiner *combiner, IrExpr *update, Setting setting) {
    IrExpr *cell = ir_operand(update, 0);
    bool is_repeated = setting.is_in_grid_loop && setting.split->member.kind == GROUP_THREAD &&
                       !combiner->kernel->grid.count;
    if (setting.is_for_one_thread || !(is_repeated || has_few_cells(cell->var->root))) return;
    Buffer *buffer = buffer_of(combiner, cell);
    VEC_PUSH(combiner->kernel->arena, buffer->sites, update);
    buffer->is_dense |= is_repeated && cell->kind == IR_ELEMENT &&
                        offset_from((Builder){.kernel = combiner->kernel, .span = cell->span},
                                    ir_operand(cell, 1), VEC_LAST(setting.split->counters));
}

static void find_sites(Combiner *combiner, const IrBlock *block, Setting setting) {
    VEC_EACH (each, *block) {
        const IrStmt *stmt = *each;
        if (stmt->kind == IR_RETURN)
            combiner->obstacle = "a thread may `return` before the block's last barrier";
        if (stmt->kind == IR_EVALUATE && ir_is_intrinsic(stmt_operand(stmt, 0), INTRINSIC_ATOMIC))
            consider_site(combiner, stmt_operand(stmt, 0), setting);
        find_sites(combiner, &stmt->otherwise, setting);
        Setting inner = setting;
        if (stmt->kind == IR_SPLIT) inner.split = stmt;
        inner.is_in_grid_loop |= stmt->kind == IR_SPLIT && stmt->group.kind == GROUP_GRID;
        inner.is_for_one_thread |= stmt->kind == IR_IF && picks_one_thread(stmt_operand(stmt, 0));
        find_sites(combiner, &stmt->body, inner);
    }
}

static IrExpr *cache_operation(Builder at, const char *name, const IrExpr *update, IrExpr *const *operands) {
    IrExpr *operation = build_intrinsic(at, INTRINSIC_CACHE, (Group){0}, NULL, operands);
    operation->text = name;
    operation->method = update->method;
    operation->scope = update->scope;
    return operation;
}

typedef struct {
    int slots, copies, tags;
    bool merges_runs;
} Layout;

// Copies spread a hot cell over the lanes. Dense updates need none, and would meet in a bank.
static Layout choose_layout(const IrVar *root, const Buffer *buffer, int bytes) {
    Layout layout = {TABLE_BYTES / root->type->bytes, buffer->is_dense ? 1 : WARP_SIZE, 0, true};
    while (layout.slots && layout.slots * (root->type->bytes + 1) > bytes) layout.slots /= 2;
    int64_t cells = shape_constant_size(root->shape);
    if (cells >= 0 && cells <= layout.slots / layout.copies) {
        layout.slots = (int)(cells ? cells : 1) * layout.copies;
        layout.merges_runs = cells <= 1 || cells > UNSHARED_CELLS || root->type->bytes > 4 ||
                             type_is(root->type, FAMILY_FLOAT);
    } else if (layout.slots < LEAST_SLOTS) {
        layout.slots = 0;
    } else if (!buffer->is_dense && (cells < 0 || cells > layout.slots)) {
        layout.tags = layout.slots / SLOTS_A_TAG;
    }
    return layout;
}

// The lets that define a buffer's extents come first in the kernel, and the cache opens after them and its
// table.
static uint32_t end_of_extents(const IrKernel *kernel, const IrVar *root) {
    uint32_t end = 1;
    for (uint32_t i = 0; i < kernel->function.body.count; i++) {
        const IrStmt *stmt = kernel->function.body.items[i];
        for (uint32_t axis = 0; stmt->var && axis < root->shape.rank; axis++)
            if (mentions(root->shape.extents[axis], stmt->var)) end = i + 1;
    }
    return end;
}

static void add_cache(IrKernel *kernel, IrVar *root, const Buffer *buffer, Layout layout) {
    const IrExpr update = *buffer->first;
    const Group block = {.kind = GROUP_BLOCK};
    IrVar *table = add_shared_array(kernel, arena_format(kernel->arena, "%s_cells", root->name), root->type,
                                    layout.slots + layout.tags * 4 / root->type->bytes);
    IrBlock body = {0}, *old = &kernel->function.body;
    Builder at = {.kernel = kernel, .block = &body, .span = kernel->function.span};
    uint32_t opens_at = end_of_extents(kernel, root), next = 0;
    while (next < opens_at) VEC_PUSH(kernel->arena, body, old->items[next++]);
    IrVar *cache =
        build_temporary(at, arena_format(kernel->arena, "%s_cache", root->name), &cache_type, (Shape){0});
    build_stmt(
        at, IR_EVALUATE,
        OPERANDS(cache_operation(
            at, "open", &update,
            OPERANDS(build_use(at, root), build_use(at, cache),
                     build_times_extents(at, build_int(at, 1), root->shape, 0), build_use(at, table),
                     build_int(at, layout.slots), build_int(at, layout.copies), build_int(at, layout.tags),
                     build_bool(at, layout.merges_runs), build_rank(at, block), build_size(at, block)))));
    while (next < old->count) VEC_PUSH(kernel->arena, body, old->items[next++]);
    build_stmt(
        at, IR_EVALUATE,
        OPERANDS(cache_operation(at, "close", &update, OPERANDS(build_use(at, root), build_use(at, cache)))));
    *old = body;
    VEC_EACH (site, buffer->sites) {
        at.span = (*site)->span;
        IrExpr *value = ir_operand(*site, 1);
        if (update.method == ATOMIC_SUB) value = build_op(at, OP_NEG, OPERANDS(value));
        **site = *cache_operation(at, "update", &update,
                                  OPERANDS(ir_operand(*site, 0), build_use(at, cache), value));
    }
}

static void remark_on_buffer(Diagnostics *remarks, const Buffer *buffer, const char *obstacle,
                             Layout layout) {
    VEC_EACH (site, buffer->sites) {
        if (obstacle) {
            diagnostic_remark(remarks, CODE_OPTIMISATION, (*site)->span, "these updates are not combined: %s",
                              obstacle);
        } else {
            diagnostic_remark(
                remarks, CODE_OPTIMISATION, (*site)->span, "these updates are combined %sin shared memory%s",
                layout.merges_runs ? "in registers while the cell stays the same, and then " : "",
                layout.tags        ? ", for as many cells as it holds"
                : buffer->is_dense ? ", if it holds the whole buffer"
                                   : "");
        }
    }
}

bool combine_atomics(IrKernel *kernel, Diagnostics *remarks) {
    Combiner combiner = {kernel, NEW_ARRAY(kernel->arena, Buffer, kernel->var_count), NULL};
    ir_walk(&kernel->function.body,
            &(IrVisitor){.stmt = inspect_stmt, .expr = inspect_expr, .context = &combiner});
    find_sites(&combiner, &kernel->function.body, (Setting){0});
    int count = 0;
    bool has_large_table = false, has_combined = false;
    VEC_EACH (param, kernel->function.params) {
        const Buffer *buffer = &combiner.buffers[(*param)->id];
        bool is_combined = buffer->sites.count && !buffer->obstacle && !combiner.obstacle;
        count += is_combined;
        has_large_table |= is_combined && !has_few_cells(*param);
    }
    // Each block fills and empties its table, so fewer and larger ones do less of that.
    if (has_large_table && !kernel->launch.fixed_shared.count && block_can_change(kernel))
        resize_block(kernel, CACHING_THREADS);
    int share = count ? spare_shared_bytes(kernel) / count - WIDEST_ACCESS : 0;
    VEC_EACH (param, kernel->function.params) {
        const Buffer *buffer = &combiner.buffers[(*param)->id];
        if (!buffer->sites.count) continue;
        const char *obstacle = buffer->obstacle ? buffer->obstacle : combiner.obstacle;
        Layout layout = obstacle ? (Layout){0} : choose_layout(*param, buffer, share);
        if (!obstacle && !layout.slots) obstacle = "the block has no shared memory to spare";
        remark_on_buffer(remarks, buffer, obstacle, layout);
        if (!obstacle) add_cache(kernel, *param, buffer, layout);
        has_combined |= !obstacle;
    }
    kernel->launch.is_long_lived |= has_combined;
    return has_combined;
}
