/* Chooses what the language leaves open about a launch: its grid, its teams and the kernel's variant. */
#include "backend.h"

enum {
    /* Enough rounds of resident blocks that the last, partly filled one costs little. */
    MAX_WAVES = 32,
    /* The compiler relies on these three bounds. */
    MAX_CHOSEN_THREADS = 1 << 26,
    MAX_SMALL_THREADS = 1 << 30,
    MAX_TEAMS = 1 << 30,
    /* Two teams on a multiprocessor hide one another's waits, as long as the cache holds both rows. */
    MAX_PAIRED_CHUNKS = 8192,
    LEAST_TEAM = 4,
    TEAMS_BLOCK = 256, /* The threads of a block that holds several teams. */
    /* Rows that lie this many apart are aligned alike, whatever their length. */
    ALIGNMENT_PERIOD = 16
};

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

void gk_launch_work(gk_launch *launch, int64_t indices, int64_t members, int ahead) {
    launch->is_work_unknown |= indices < 0;
    launch->blocks_needed = greater(launch->blocks_needed, divide_up(greater(indices, 0), members));
    launch->blocks_enough = greater(launch->blocks_enough, divide_up(greater(indices, 0), members * ahead));
}

void gk_launch_teams(gk_launch *launch, int64_t chunks, int ahead) {
    launch->team_chunks = chunks;
    launch->team_ahead = ahead;
}

bool gk_launch_is_small(const gk_launch *launch) {
    for (int axis = 0; launch->has_grid && axis < 3; axis++)
        if (launch->grid[axis] > MAX_SMALL_THREADS / launch->kernel->block[axis]) return false;
    for (int index = 0; launch->status == GK_OK && index < launch->buffer_count; index++) {
        const gk_buffer *buffer = &launch->buffers[index];
        int64_t elements = 1;
        for (int axis = 0; axis < buffer->rank; axis++) elements *= greater(buffer->shape[axis], 1);
        if (elements > INT32_MAX) return false;
    }
    return true;
}

void gk_launch_prefer(gk_launch *launch, gk_kernel *variant, bool is_suited) {
    if (is_suited) launch->kernel = variant;
}

/* With few rows, larger teams put more of the device to work. */
static int team_size(const gk_launch *launch, int64_t rows, int64_t resident_threads) {
    const int64_t most = launch->kernel->block[0];
    const int64_t wanted = lesser(divide_up(greater(launch->team_chunks, 1), launch->team_ahead), most);
    if (launch->team_chunks > most * launch->team_ahead && launch->team_chunks <= MAX_PAIRED_CHUNKS &&
        rows > resident_threads / most)
        return (int)(most / 2);
    int64_t size = LEAST_TEAM;
    while (size < wanted) size = size < 32 ? 2 * size : size + 32;
    while (size < launch->team_chunks && size < most && rows < resident_threads / (2 * size))
        size = lesser(2 * size, most);
    return (int)size;
}

static int64_t choose_teams(gk_launch *launch) {
    const int64_t resident_threads = gk_launch_resident_blocks(launch) * launch->kernel->block[0];
    const int64_t rows = launch->is_work_unknown ? INT64_MAX : greater(launch->blocks_needed, 1);
    const int size = team_size(launch, rows, resident_threads), in_block = size > 32 ? 1 : TEAMS_BLOCK / size;
    const bool should_stay = launch->is_work_unknown || launch->kernel->flags & GK_LONG_LIVED;
    const int64_t resident = resident_threads / size;
    const int64_t most = !should_stay                  ? MAX_TEAMS
                         : resident > ALIGNMENT_PERIOD ? resident - resident % ALIGNMENT_PERIOD
                                                       : resident;
    launch->block[0] = size;
    launch->block[1] = in_block;
    return divide_up(lesser(rows, most), in_block);
}

int64_t gk_choose_blocks(gk_launch *launch) {
    const unsigned flags = launch->kernel->flags;
    if (launch->team_ahead) return choose_teams(launch);
    launch->is_brief = launch->blocks_needed <= 1 && !launch->is_work_unknown;
    if (!(flags & GK_GRID_LOOPS) || launch->is_brief) return 1;
    const int64_t resident = gk_launch_resident_blocks(launch);
    if (launch->is_work_unknown) return resident;
    launch->is_brief = launch->blocks_needed <= resident / 2;
    const int64_t waves = flags & (GK_COOPERATIVE | GK_LONG_LIVED) ? 1 : MAX_WAVES;
    const int64_t most = lesser(resident * waves, MAX_CHOSEN_THREADS / gk_block_threads(launch->kernel));
    return lesser(launch->blocks_needed, lesser(greater(launch->blocks_enough, resident), most));
}
