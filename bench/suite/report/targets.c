// The targets, and whether each is met.
#include "report.h"

#include <math.h>
#include <string.h>

typedef enum { MEAN_SPEED_UP, EACH_SPEED_UP, EACH_SLOW_DOWN, EACH_SHARE_OF_COPY } measure;

typedef struct {
    char set;
    measure kind;
    const char *shapes; // separated by commas
    double bound;
} target;

static const target targets[] = {
    {'A', MEAN_SPEED_UP, "large", 2},
    {'A', EACH_SPEED_UP, "large", 0.95},
    {'A', EACH_SPEED_UP, "small, odd, unaligned", 0.8},
    {'B', MEAN_SPEED_UP, "large", 1.25},
    {'B', EACH_SPEED_UP, "large", 0.9},
    {'B', EACH_SHARE_OF_COPY, "large", 0.8},
    {'B', EACH_SPEED_UP, "small, odd, unaligned", 0.8},
    {'C', EACH_SLOW_DOWN, "large", 1.03},
    {'C', EACH_SPEED_UP, "small, odd, unaligned, tiny", 0.8},
    {'D', EACH_SLOW_DOWN, "launch", 1.1},
    {'D', EACH_SPEED_UP, "compile", 2.5},
};

static const char *const wordings[] = {
    [MEAN_SPEED_UP] = "Geometric mean of speed-ups ≥",
    [EACH_SPEED_UP] = "Each speed-up ≥",
    [EACH_SLOW_DOWN] = "Each time over the peer's ≤",
    [EACH_SHARE_OF_COPY] = "Each share of copy bandwidth ≥",
};

double mean_speed_up(const results *all, char set, bool libraries_only) {
    double logarithms = 0;
    int count = 0;
    EACH_CONTEST(trial, all) {
        double ratio = trial->set == set && is_headline(trial) ? speed_up(trial, libraries_only) : 0;
        if (ratio == 0) continue;
        logarithms += log(ratio);
        count++;
    }
    return count ? exp(logarithms / count) : 0;
}

// A trial's score is 0 if it has none, and otherwise better when higher.
typedef struct {
    int trials, below, unscored;
    const contest *worst;
    double lowest;
} tally;

static tally take_tally(const results *all, const target *goal) {
    tally sum = {0};
    double needed = goal->kind == EACH_SLOW_DOWN ? 1 / goal->bound : goal->bound;
    EACH_CONTEST(trial, all) {
        if (trial->set != goal->set || !strstr(goal->shapes, trial->shape)) continue;
        double score = goal->kind == EACH_SHARE_OF_COPY ? share_of_copy(all, trial) : speed_up(trial, false);
        sum.trials++;
        sum.unscored += score == 0;
        if (score == 0) continue;
        sum.below += score < needed;
        if (!sum.worst || score < sum.lowest) {
            sum.worst = trial;
            sum.lowest = score;
        }
    }
    return sum;
}

static bool print_target(const results *all, const target *goal) {
    tally sum = take_tally(all, goal);
    printf("| %c | %s | %s %g | ", goal->set, goal->shapes, wordings[goal->kind], goal->bound);
    if (sum.trials == 0) {
        printf("– | not measured |\n");
        return true;
    }
    bool is_met = sum.below == 0;
    if (!sum.worst) {
        printf("–");
    } else if (goal->kind == MEAN_SPEED_UP) {
        double mean = mean_speed_up(all, goal->set, false);
        printf("%.3f over %d rows", mean, sum.trials - sum.unscored);
        is_met = mean >= goal->bound;
    } else {
        printf("%d of %d; the worst is %.3f (%s: %s)", sum.trials - sum.unscored - sum.below, sum.trials,
               goal->kind == EACH_SLOW_DOWN ? 1 / sum.lowest : sum.lowest, sum.worst->row, sum.worst->shape);
    }
    if (sum.unscored) printf("; %d without a result", sum.unscored);
    is_met = is_met && sum.unscored == 0;
    printf(" | %s |\n", is_met ? "met" : "**missed**");
    return is_met;
}

bool print_targets(const results *all) {
    bool are_met = true;
    printf("\n### Targets\n\n| Set | Trials | Target | Result | Verdict |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) are_met &= print_target(all, &targets[i]);
    return are_met;
}
