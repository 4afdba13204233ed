// Prints atomics and fences, each after the instructions that it must give, for ptx.sh to check. The orders
// are lowered as libcu++ lowers them.
#include "generate.h"

#include <stdio.h>

typedef struct {
    const char *qualifier;            // from sm_70, where seq_cst also puts `fence.sc` first
    bool membar_before, membar_after; // on older targets
} lowering;

static const lowering loads[ORDER_END] = {
    [RELAXED] = {"relaxed", false, false},
    [ACQUIRE] = {"acquire", false, true},
    [SEQ_CST] = {"acquire", true, true},
};

static const lowering stores[ORDER_END] = {
    [RELAXED] = {"relaxed", false, false},
    [RELEASE] = {"release", true, false},
    [SEQ_CST] = {"relaxed", true, false},
};

static const lowering updates[ORDER_END] = {
    [RELAXED] = {"relaxed", false, false}, [ACQUIRE] = {"acquire", false, true},
    [RELEASE] = {"release", true, false},  [ACQ_REL] = {"acq_rel", true, true},
    [SEQ_CST] = {"acquire", true, true},
};

static const char *const ptx_scopes[SCOPE_END] = {[BLOCK] = "cta", [DEVICE] = "gpu", [SYSTEM] = "sys"};
static const char *const membar_levels[SCOPE_END] = {[BLOCK] = "cta", [DEVICE] = "gl", [SYSTEM] = "sys"};

// An instruction has one order, which must cover both of a compare_exchange's.
static ordering merged_order(const atomic_form *form) {
    if (form->failure_order == SEQ_CST) return SEQ_CST;
    if (form->failure_order == ACQUIRE && form->order == RELAXED) return ACQUIRE;
    if (form->failure_order == ACQUIRE && form->order == RELEASE) return ACQ_REL;
    return form->order == ORDER_UNSAID ? RELAXED : form->order;
}

static bool needs_loop(const atomic_site *site) {
    operation op = site->method->op;
    return op == OP_MUL || (site->type->kind == KIND_FLOAT && op >= OP_MIN && op <= OP_MAXIMUM);
}

// Such as `min.s32`.
static phrase update_suffix(const atomic_site *site) {
    static const char *const names[] = {
        [OP_REPLACE] = "exch", [OP_ADD] = "add", [OP_SUB] = "add", [OP_MIN] = "min", [OP_MAX] = "max",
        [OP_AND] = "and",      [OP_OR] = "or",   [OP_XOR] = "xor", [OP_INC] = "inc", [OP_DEC] = "dec",
    };
    operation op = site->method->op;
    bool compares = needs_loop(site) || site->method->family == COMPARE_EXCHANGE;
    const char *letter = site->type->kind == KIND_FLOAT ? "f" : "u";
    if (site->type->kind == KIND_SIGNED && (op == OP_MIN || op == OP_MAX)) letter = "s";
    if (compares || op == OP_REPLACE || (op >= OP_AND && op <= OP_XOR)) letter = "b";
    phrase suffix;
    snprintf(suffix.text, sizeof suffix.text, "%s.%s%d", compares ? "cas" : names[op], letter,
             8 * site->type->bytes);
    return suffix;
}

static void print_access(const atomic_form *form, const char *opcode, const char *qualifier, bool legacy) {
    if (legacy) printf(" %s.volatile", opcode);
    if (!legacy) printf(" %s.%s.%s", opcode, qualifier, ptx_scopes[atomic_form_scope(form)]);
    printf(".%s.[bsuf]%d", space_names[form->site.space], 8 * form->site.type->bytes);
}

// From sm_90, the 64-bit integer add to shared memory is faster through a generic address.
static bool may_be_generic(const atomic_site *site) {
    bool adds = site->method->op == OP_ADD || site->method->op == OP_SUB;
    return adds && site->space == SHARED && site->type->kind & FIXED_KINDS && site->type->bytes == 8;
}

// A loop may have its first pass peeled off, but it loads only once.
static void print_update(const atomic_form *form, const char *qualifier, bool legacy) {
    ordering order = merged_order(form);
    bool loops = needs_loop(&form->site);
    bool reduces = !form->result_used && !loops && form->site.method->family == FETCH &&
                   (order == RELAXED || order == RELEASE);
    if (loops) print_access(form, "ld", "relaxed", legacy);
    printf(" %s%s", loops ? "(" : "", reduces ? "red" : "atom");
    if (!legacy) printf(".%s", qualifier);
    printf(may_be_generic(&form->site) ? ".%s(.%s)?" : ".%s.%s", ptx_scopes[atomic_form_scope(form)],
           space_names[form->site.space]);
    printf(".%s%s", update_suffix(&form->site).text, loops ? " )+" : "");
}

static void print_expectation(const atomic_form *form, bool legacy) {
    method_family family = form->site.method->family;
    scope reach = atomic_form_scope(form);
    ordering order = merged_order(form);
    lowering how = (family == LOAD ? loads : family == STORE ? stores : updates)[order];
    // Before sm_70 an `atom` in shared memory is not atomic against a store. Narrow cells have no `atom`.
    bool exchanges = family == STORE && legacy && form->site.space == SHARED && form->site.type->bytes >= 4;
    printf("    // ptx %s:", legacy ? "legacy" : "modern");
    if (!legacy && order == SEQ_CST) printf(" fence.sc.%s", ptx_scopes[reach]);
    if (legacy && how.membar_before) printf(" membar.%s", membar_levels[reach]);
    if (family > STORE || exchanges) {
        print_update(form, how.qualifier, legacy);
    } else {
        print_access(form, family == LOAD ? "ld" : "st", how.qualifier, legacy);
    }
    if (legacy && how.membar_after) printf(" membar.%s", membar_levels[reach]);
    printf("\n");
}

static void print_head(atomic_site site) {
    const char *type = site.type->name;
    method_family family = site.method->family;
    printf("\nkernel %s(", atomic_site_name(site).text);
    if (site.space == GLOBAL) printf("cell: Atomic<%s>, ", type);
    if (family == COMPARE_EXCHANGE) printf("expected: %s, ", type);
    printf("v: %s, out: mut [%d]%s) block(1) {\n    out[0] = v;\n", type, MOST_FORMS, type);
    if (site.space == GLOBAL) return;
    printf("    // ptx any: bar.sync\n    shared local: %s = v;\n    let cell = SharedAtomic(local);\n",
           type);
}

// Orders and scopes are independent of the type, so two types have all forms and the others a pair.
static void print_kernel(atomic_site site) {
    atomic_form forms[MOST_FORMS];
    int count = atomic_forms(site, forms);
    bool in_full = scalar_is_typical(site.type);
    print_head(site);
    for (int i = 0; i < (in_full ? count : 2); i++) {
        print_expectation(&forms[i], false);
        print_expectation(&forms[i], true);
        printf("    ");
        if (forms[i].result_used) printf("out[%d] = ", i);
        printf("cell.%s;\n", atomic_form_call(&forms[i]).text);
    }
    printf("}\n");
}

static void print_fences(void) {
    printf("\nkernel fences() block(1) {\n");
    for (ordering order = ACQUIRE; order < ORDER_END; order++) {
        for (scope reach = BLOCK; reach < SCOPE_END; reach++) {
            printf("    // ptx modern: fence.%s.%s\n", order == SEQ_CST ? "sc" : "acq_rel",
                   ptx_scopes[reach]);
            printf("    // ptx legacy: membar.%s\n", membar_levels[reach]);
            printf("    fence(%s, %s);\n", order_names[order], scope_names[reach]);
        }
    }
    printf("}\n");
}

void print_ptx_cases(void) {
    atomic_site sites[MOST_SITES];
    for (int i = 0, count = atomic_sites(sites); i < count; i++) print_kernel(sites[i]);
    print_fences();
}
