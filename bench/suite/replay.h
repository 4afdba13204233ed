// Times contenders by replaying CUDA graphs, which leaves out what the host spends on launches.
#ifndef BENCH_SUITE_REPLAY_H
#define BENCH_SUITE_REPLAY_H

#include "stage.h"

enum { MAX_CONTENDERS = 8 };

// Gives each one's microseconds a run. torch_peers.py times its peers by the same steps.
void time_replays(const stage *scene, const contender *players, int count, double *microseconds);

#endif
