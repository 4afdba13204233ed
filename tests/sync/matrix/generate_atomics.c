// Prints the kernel for an atomic method. Each thread makes one update, in the form that the launch selects.
#include "generate.h"

#include <stdio.h>

// Block scope holds only in a block's own row of cells. Wider scopes all meet in the first row.
static void print_form(const atomic_form *form, int index) {
    printf("    if form == %d { %s%s.%s; }\n", index, form->result_used ? "old = " : "",
           atomic_form_scope(form) == BLOCK ? "own" : "common", atomic_form_call(form).text);
}

static void print_forms(atomic_site site) {
    atomic_form forms[MOST_FORMS];
    method_family family = site.method->family;
    if (family != LOAD) printf("    let v = decode(update[1]);\n");
    if (family == COMPARE_EXCHANGE) printf("    let expected = decode(update[2]);\n");
    printf("    %s old = decode(0);\n", family == STORE ? "let" : "var");
    for (int i = 0, count = atomic_forms(site, forms); i < count; i++) print_form(&forms[i], i);
    printf("    olds[block_id.x, thread_id.x] = encode(old);\n");
}

static void print_global_body(atomic_site site) {
    printf("    let own = cells[block_id.x, update[0]];\n"
           "    let common = cells[0, update[0]];\n");
    print_forms(site);
}

static void print_shared_body(atomic_site site) {
    printf("    shared local: [%d]%s;\n", ATOMIC_CELLS, site.type->name);
    printf("    for c in block.threads(len(local)) { local[c] = cells[block_id.x, c]; }\n"
           "    sync_threads();\n"
           "    let own = SharedAtomic(local)[update[0]];\n");
    print_forms(site);
    printf("    sync_threads();\n"
           "    for c in block.threads(len(local)) { cells[block_id.x, c] = local[c]; }\n");
}

void print_atomic_kernel(atomic_site site) {
    bool global = site.space == GLOBAL;
    printf("\nkernel %s(form: int, updates: [blocks, %d, 3]u64, cells: %s[blocks, %d]%s%s,\n",
           atomic_site_name(site).text, ATOMIC_THREADS, global ? "Atomic<" : "mut ", ATOMIC_CELLS,
           site.type->name, global ? ">" : "");
    printf("        olds: mut [blocks, %d]u64) block(%d) grid(blocks) {\n", ATOMIC_THREADS, ATOMIC_THREADS);
    printf("    let update = updates[block_id.x, thread_id.x];\n");
    (global ? print_global_body : print_shared_body)(site);
    printf("}\n");
}
