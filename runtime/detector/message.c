/* Puts a finding into words. */
#include "detector.h"

#include <inttypes.h>
#include <stdio.h>

static gk_phrase name_element(const gk_buffer *array, int64_t element) {
    if (array->rank == 0) return gk_say("`%s`", array->name);
    gk_phrase indices = gk_say("]");
    for (int axis = array->rank; axis-- > 0; element /= array->shape[axis])
        indices = gk_say("%s%" PRId64 "%s", axis ? ", " : "[", element % array->shape[axis], indices.text);
    return gk_say("`%s%s`", array->name, indices.text);
}

static gk_phrase name_thread(const gk_stamp *stamp) {
    const int *size = gk_device.launch->kernel->block;
    const int64_t *grid = gk_device.launch->grid;
    const int rank = stamp->rank;
    const int64_t block = stamp->block;
    return gk_say("thread (%d, %d, %d) of block (%" PRId64 ", %" PRId64 ", %" PRId64 ")", rank % size[0],
                  rank / size[0] % size[1], rank / size[0] / size[1], block % grid[0],
                  block / grid[0] % grid[1], block / grid[0] / grid[1]);
}

static gk_phrase name_access(const gk_access *access) {
    const unsigned traits = access->traits;
    const char *noun = !(traits & GK_WRITES) ? "read" : traits & GK_READS ? "update" : "write";
    const char *kind = !(traits & GK_IS_ATOMIC)   ? "a"
                       : traits & GK_SPANS_BLOCKS ? "an atomic"
                                                  : "a block-scope atomic";
    return gk_say("%s %s by %s", kind, noun, name_thread(&access->stamp).text);
}

void gk_describe_finding(const gk_finding *finding) {
    static const char *const problems[] = {[GK_RACE] = "data race on",
                                           [GK_NARROW_SCOPE] = "too narrow an atomic scope on",
                                           [GK_MIXED_ACCESS] = "mixed atomic and plain access to",
                                           [GK_UNWRITTEN_READ] = "use of unwritten shared memory at"};
    const gk_phrase other = finding->kind == GK_UNWRITTEN_READ
                                ? gk_say("follows no write since the declaration")
                                : gk_say("is not ordered after %s at %s", name_access(&finding->earlier).text,
                                         gk_describe_site(finding->earlier.return_address).text);
    snprintf(gk_device.message, sizeof gk_device.message, "%s: %s %.200s: %.200s %s, in kernel %s",
             gk_describe_site(finding->access.return_address).text, problems[finding->kind],
             name_element(finding->array, finding->element).text, name_access(&finding->access).text,
             other.text, gk_device.launch->kernel->name);
}
