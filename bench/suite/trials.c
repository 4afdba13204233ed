// Lists each row at each of its sizes.
#include "suite.h"
#include "testing.h"

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TRIALS = 512 };

typedef struct {
    const char *name, *sets;
    purpose use;
    enum { LARGE, SMALL, TINY } scale;
    bool is_odd, is_unaligned;
} shape;

// clang-format off
static const shape shapes[] = {
    {"large",     "ABC", TO_TIME, LARGE, false, false},
    {"small",     "ABC", TO_TIME, SMALL, false, false},
    {"odd",       "ABC", TO_TIME, LARGE, true,  false},
    {"unaligned", "ABC", TO_TIME, LARGE, false, true},
    {"tiny",      "C",   TO_TIME, TINY,  true,  false},
    {"launch",    "D",   TO_TIME, TINY,  false, false},
    {"even",      "ABC", TO_TEST, TINY,  false, false},
    {"odd",       "ABC", TO_TEST, TINY,  true,  false},
    {"unaligned", "ABC", TO_TEST, TINY,  false, true},
};
// clang-format on

static const struct {
    char name;
    const row *rows;
} sets[] = {{'A', synchronisation_rows}, {'B', streaming_rows}, {'C', safety_rows}, {'D', launch_rows}};

static int64_t made_odd(int64_t extent) {
    return extent ? extent | 1 : 0;
}

static trial make_trial(char set, const row *entry, const shape *form) {
    extents size = form->scale == LARGE ? entry->large : form->scale == SMALL ? entry->small : entry->tiny;
    if (form->use == TO_TEST && test_size(false, true)) size = entry->small;
    if (form->is_odd) size = (extents){made_odd(size.rows), made_odd(size.cols), made_odd(size.depth)};
    return (trial){set, entry, form->name, size, form->is_unaligned, entry->work->plan_for(entry, size)};
}

static _Noreturn void refuse(const char *pattern, const char *reason) {
    fprintf(stderr, "cannot select rows by '%s': %s\n", pattern, reason);
    exit(2);
}

trial_list select_trials(purpose use, const char *pattern) {
    static trial chosen[MAX_TRIALS];
    size_t count = 0;
    char name[LABEL_BYTES];
    regex_t wanted;
    if (regcomp(&wanted, pattern, REG_EXTENDED | REG_NOSUB) != 0) refuse(pattern, "not a regular expression");
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        for (const row *entry = sets[set].rows; entry->name; entry++) {
            for (const shape *form = shapes; form < shapes + COUNT_OF(shapes); form++) {
                if (form->use != use || !strchr(form->sets, sets[set].name)) continue;
                if (count == MAX_TRIALS) refuse(pattern, "too many match");
                chosen[count] = make_trial(sets[set].name, entry, form);
                count += regexec(&wanted, trial_name(&chosen[count], name), 0, NULL, 0) == 0;
            }
        }
    }
    regfree(&wanted);
    if (count == 0) refuse(pattern, "none matches");
    return (trial_list){chosen, count};
}

const char *trial_name(const trial *current, char text[LABEL_BYTES]) {
    snprintf(text, LABEL_BYTES, "%c %s: %s", current->set, current->entry->name, current->shape);
    return text;
}

const char *size_text(extents size, char text[LABEL_BYTES]) {
    const int64_t axes[] = {size.rows, size.cols, size.depth};
    int length = 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (axes[i] == 0) continue;
        bool as_power = axes[i] >= 1 << 16 && (axes[i] & (axes[i] - 1)) == 0;
        length += snprintf(text + length, (size_t)(LABEL_BYTES - length), "%s%s%" PRId64, i ? " × " : "",
                           as_power ? "2^" : "", as_power ? __builtin_ctzll(axes[i]) : axes[i]);
    }
    return text;
}

int64_t trial_bytes(const trial *current) {
    int64_t bytes = array_bytes(current->layout.output);
    for (int i = 0; i < MAX_INPUTS; i++) bytes += array_bytes(current->layout.inputs[i]);
    return bytes;
}
