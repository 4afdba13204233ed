// Runs the trials. A fault costs a process its GPU context, so they run in a child, which is replaced if it
// dies.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#include "commands.h"
#include "peers/peers.h"
#include "replay.h"
#include "require_cuda.h"
#include "timing.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = -1, SECONDS_A_TRIAL = 15, SCRATCH_BYTES = 64 << 20, COPY_BYTES = 1 << 30 };

// What a child leaves for its parent.
typedef struct {
    size_t next;       // the trial in hand
    int running;       // the contender being checked, or NOBODY
    unsigned excluded; // a bit for each contender that has crashed in this row
    bool is_ready;     // the child got as far as the trials
    bool has_failures;
    char machine[300];
} progress;

typedef struct {
    trial_list trials;
    FILE *results;
    progress *state;
} session;

// gk comes first.
static int find_contenders(const trial *current, contender players[MAX_CONTENDERS]) {
#define LIST_ITEM(name) name,
    const contender *const lists[] = {EACH_PEER_LIST(LIST_ITEM)};
    int count = 0;
    players[count++] = gk_contender(current);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const contender *peer = lists[i]; peer->name && count < MAX_CONTENDERS; peer++)
            if (strcmp(peer->job, players[0].job) == 0) players[count++] = *peer;
    }
    return count;
}

static void record(const session *run, const char *name, double microseconds, verdict outcome) {
    const trial *current = &run->trials.items[run->state->next];
    char size[LABEL_BYTES];
    const char *word = outcome == RIGHT ? "right" : outcome == WRONG ? "wrong" : "failed";
    fprintf(run->results, "%c\t%s\t%s\t%s\t%" PRId64 "\t%s\t%.3f\t%s\t%s\n", current->set,
            current->entry->name, current->shape, size_text(current->size, size), trial_bytes(current), name,
            microseconds, word, run->state->machine);
    run->state->has_failures |= outcome != RIGHT;
}

static void advance(const session *run) {
    const trial *done = &run->trials.items[run->state->next++];
    if (run->state->next < run->trials.count && done[1].entry != done->entry) run->state->excluded = 0;
}

typedef struct {
    const problem *task;
    const contender *players;
} duel;

static void launch_first(void *argument) {
    const duel *pair = argument;
    pair->players[0].solve(pair->task);
}

static void launch_second(void *argument) {
    const duel *pair = argument;
    pair->players[1].solve(pair->task);
}

// Set D is about the host's share, so its launches go straight to the default stream.
static void time_launches(problem task, const contender players[2], double microseconds[2]) {
    task.stream = NULL;
    bench_times times = bench_compare(launch_first, launch_second, &(duel){&task, players});
    microseconds[0] = times.ours;
    microseconds[1] = times.peer;
}

static void run_trial(const session *run, cudaStream_t stream, void *scratch) {
    const trial *current = &run->trials.items[run->state->next];
    stage scene = set_stage(current);
    scene.task.stream = stream;
    scene.task.scratch = scratch;
    scene.task.scratch_bytes = SCRATCH_BYTES;

    contender players[MAX_CONTENDERS];
    verdict verdicts[MAX_CONTENDERS];
    int count = 0, entered = find_contenders(current, players);
    for (int i = 0; i < entered; i++) {
        run->state->running = i;
        verdict outcome = run->state->excluded >> i & 1 ? NOT_LAUNCHED : audition(&scene, &players[i]);
        if (outcome == NOT_LAUNCHED) record(run, players[i].name, 0, outcome);
        if (outcome != RIGHT && outcome != WRONG) continue;
        verdicts[count] = outcome;
        players[count++] = players[i];
    }
    run->state->running = NOBODY;

    double microseconds[MAX_CONTENDERS];
    if (current->set == 'D' && count == 2) {
        time_launches(scene.task, players, microseconds);
    } else {
        time_replays(&scene, players, count, microseconds);
    }
    for (int i = 0; i < count; i++) record(run, players[i].name, microseconds[i], verdicts[i]);
    release_buffers();
}

static void copy_half(void *memory) {
    require_cuda(
        cudaMemcpyAsync((char *)memory + COPY_BYTES, memory, COPY_BYTES, cudaMemcpyDeviceToDevice, NULL));
}

// It also brings the card's clocks up.
static void measure_copy(const session *run) {
    void *memory = device_filled(0, 2 * (size_t)COPY_BYTES);
    generate_input(memory, (array_plan){U32, COPY_BYTES / 4, .values = BITS}, 0);
    fprintf(run->results, "-\tcopy\tlarge\t-\t%zu\tcudaMemcpy\t%.3f\tright\t%s\n", 2 * (size_t)COPY_BYTES,
            bench_compare(copy_half, copy_half, memory).ours, run->state->machine);
    release_buffers();
}

static void run_remaining(const session *run) {
    progress *state = run->state;
    cudaStream_t stream;
    void *scratch;
    require_cuda(cudaStreamCreate(&stream));
    require_cuda(cudaMalloc(&scratch, SCRATCH_BYTES));
    if (!*state->machine) {
        snprintf(state->machine, sizeof state->machine, "%s", bench_machine());
        measure_copy(run);
    }
    state->is_ready = true;
    for (; state->next < run->trials.count; advance(run)) {
        alarm(SECONDS_A_TRIAL);
        run_trial(run, stream, scratch);
    }
    require_cuda(cudaFree(scratch));
}

// A contender that crashed sits out the rest of its row. If nobody is to blame, the trial is skipped.
static void recover(const session *run) {
    const trial *current = &run->trials.items[run->state->next];
    contender players[MAX_CONTENDERS];
    char name[LABEL_BYTES];
    int culprit = run->state->running;
    find_contenders(current, players);
    printf("%s: %s crashed or hung\n", trial_name(current, name),
           culprit == NOBODY ? "the preparation or the timing" : players[culprit].name);
    if (culprit == NOBODY) {
        record(run, players[0].name, 0, NOT_LAUNCHED);
        advance(run);
    } else {
        run->state->excluded |= 1u << culprit;
    }
}

static _Noreturn void give_up(const char *subject) {
    perror(subject);
    exit(2);
}

int measure_trials(trial_list trials, const char *results_path) {
    session run = {trials, fopen(results_path, "w"),
                   mmap(NULL, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (!run.results || run.state == MAP_FAILED) give_up(results_path);
    setvbuf(run.results, NULL, _IOLBF, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (run.state->next < trials.count) {
        run.state->is_ready = false;
        run.state->running = NOBODY;
        pid_t child = fork();
        if (child == 0) {
            run_remaining(&run);
            exit(EXIT_SUCCESS);
        }
        if (child < 0 || waitpid(child, NULL, 0) < 0) give_up("cannot run the trials");
        if (!run.state->is_ready) return EXIT_FAILURE;
        if (run.state->next < trials.count) recover(&run);
    }
    if (fclose(run.results) != 0) give_up(results_path);
    return run.state->has_failures;
}
