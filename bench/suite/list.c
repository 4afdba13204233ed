// Describes the trials to torch_peers.py, so that sizes and tolerances are written once.
#include "commands.h"

#include <inttypes.h>
#include <stdio.h>

#define DISTRIBUTION_TEXT(name) #name,
static const char *const distributions[] = {EACH_DISTRIBUTION(DISTRIBUTION_TEXT)};
static const char *const torch_types[] = {
    [U8] = "uint8", [U32] = "int32", [U64] = "int64", [F32] = "float32", [BF16] = "bfloat16"};

static void print_array(array_plan array) {
    printf("{\"type\": \"%s\", \"values\": \"%s\", \"limit\": %" PRId64 ", \"shape\": [%" PRId64,
           torch_types[array.type], distributions[array.values], array.limit, array.rows);
    if (array.cols) printf(", %" PRId64, array.cols);
    printf("]}");
}

int list_trials(trial_list trials) {
    for (const trial *current = trials.items; current < trials.items + trials.count; current++) {
        const plan *layout = &current->layout;
        char size[LABEL_BYTES];
        printf("{\"key\": [\"%c\", \"%s\", \"%s\", \"%s\", \"%" PRId64 "\"], \"job\": \"%s\", ", current->set,
               current->entry->name, current->shape, size_text(current->size, size), trial_bytes(current),
               current->entry->work->name);
        printf("\"offset\": %d, \"tolerance\": %g, \"floor\": %g, \"inputs\": [", current->is_unaligned,
               layout->tolerance, layout->floor);
        for (int i = 0; i < MAX_INPUTS && layout->inputs[i].rows > 0; i++) {
            if (i > 0) printf(", ");
            print_array(layout->inputs[i]);
        }
        printf("], \"output\": ");
        print_array(layout->output);
        printf("}\n");
    }
    return 0;
}
