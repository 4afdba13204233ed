// Sets up a trial, and checks one contender's output.
#include "stage.h"
#include "testing.h"

#include <stdio.h>

static void *guarded_array(array_plan form, const trial *current) {
    int64_t element = element_bytes(form.type) * (current->layout.has_vectors ? form.cols : 1);
    size_t lead = GUARD_BYTES + (current->is_unaligned ? element : 0);
    return (char *)device_filled(POISON, lead + array_bytes(form) + GUARD_BYTES) + lead;
}

stage set_stage(const trial *current) {
    const plan *layout = &current->layout;
    stage scene = {
        .trial = current,
        .task = {.size = current->size,
                 .type = layout->output.type,
                 .out = guarded_array(layout->output, current),
                 .counters = device_filled(POISON, layout->counters * sizeof(uint64_t))},
        .expected = device_filled(0, array_count(layout->output) * sizeof(answer)),
        .found = device_filled(0, sizeof(findings)),
    };
    for (int i = 0; i < MAX_INPUTS && layout->inputs[i].rows > 0; i++) {
        void *array = guarded_array(layout->inputs[i], current);
        generate_input(array, layout->inputs[i], i);
        scene.task.in[i] = array;
    }
    clear_answers(scene.expected, layout);
    current->entry->work->find_answers(&scene.task, scene.expected);
    require_ok(gk_sync(NULL));
    return scene;
}

contender gk_contender(const trial *current) {
    return (contender){current->entry->work->name, "gk", current->entry->work->solve, CLEARED_FIRST};
}

launch_outcome perform(const stage *scene, const contender *player) {
    const plan *layout = &scene->trial->layout;
    if (player->start == CLEARED_FIRST && layout->use != UPDATED) clear_output(&scene->task, layout);
    return player->solve(&scene->task);
}

verdict audition(const stage *scene, const contender *player) {
    const plan *layout = &scene->trial->layout;
    const problem *task = &scene->task;
    char name[LABEL_BYTES];
    trial_name(scene->trial, name);

    require_ok(gk_fill(task->stream, (char *)task->out - GUARD_BYTES, POISON,
                       GUARD_BYTES + array_bytes(layout->output) + GUARD_BYTES));
    require_ok(gk_fill(task->stream, task->counters, POISON, layout->counters * sizeof(uint64_t)));
    require_ok(gk_fill(task->stream, scene->found, 0, sizeof(findings)));
    if (layout->use == UPDATED) clear_output(task, layout);
    launch_outcome outcome = perform(scene, player);
    require_ok(gk_sync(task->stream));
    if (outcome == UNSUITED) return NOT_ENTERED;
    if (outcome == REFUSED) {
        printf("%s: %s did not launch. %s\n", name, player->name, gk_last_error());
        return NOT_LAUNCHED;
    }

    findings found;
    inspect_output(task, layout, scene->expected, scene->found);
    require_ok(gk_download(&found, scene->found, sizeof found));
    if (found.strays)
        printf("%s: %s wrote %llu bytes outside its output\n", name, player->name, found.strays);
    if (found.wrong) {
        printf("%s: %s has %llu wrong; element %llu is %.9g, should be %.9g\n", name, player->name,
               found.wrong, found.sample, found.actual, found.expected);
    }
    return found.wrong || found.strays ? WRONG : RIGHT;
}
