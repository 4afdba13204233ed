// The peers, by file. Each list ends in a contender with no name.
#ifndef BENCH_SUITE_PEERS_PEERS_H
#define BENCH_SUITE_PEERS_PEERS_H

#include "../problem.h"

#define EACH_PEER_LIST(X)                                                                                    \
    X(sum_peers)                                                                                             \
    X(histogram_peers)                                                                                       \
    X(compaction_peers)                                                                                      \
    X(scatter_peers)                                                                                         \
    X(collective_peers)                                                                                      \
    X(elementwise_peers)                                                                                     \
    X(normalisation_peers)                                                                                   \
    X(basic_twins)                                                                                           \
    X(product_twins)                                                                                         \
    X(science_twins)                                                                                         \
    X(scan_twins)                                                                                            \
    X(attention_twins)

#ifdef __cplusplus
extern "C" {
#endif

#define DECLARE_PEER_LIST(name) extern const contender name[];
EACH_PEER_LIST(DECLARE_PEER_LIST)

#ifdef __cplusplus
}
#endif
#endif
