"""Times PyTorch, eager and compiled. Usage: suite list PATTERN | torch_peers.py RESULTS.tsv

Compiling takes most of the time, so there is a process for each core. They share one lock on the card, which
they hold for everything but tracing and compiling: no timing or autotuning is disturbed by another's kernels.
"""

import json
import math
import multiprocessing
import os
import statistics
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from multiprocessing.synchronize import RLock
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# As in replay.c.
ROUNDS = 7
BATCH_MICROSECONDS = 1000
MAX_RUNS = 64
SLOW_MICROSECONDS = 20000

DEVICE = "cuda"
BYTES_A_WORKER = 4 << 30
BYTES_TO_POSE = 8 << 30
PIECE = 1 << 25  # elements compared at once

Trial = dict[str, Any]
# It takes the length of the output, then the inputs.
Function = Callable[..., Tensor]


@dataclass(frozen=True)
class Peer:
    name: str
    function: Function
    # The size of its result depends on the data, so it can be neither captured nor compiled whole.
    waits_for_card: bool = False


@dataclass(frozen=True)
class Problem:
    arguments: list[Any]
    expected: Tensor
    tolerance: float
    floor: float


def index_add(cells: int, keys: Tensor, values: Tensor) -> Tensor:
    return values.new_zeros(cells, *values.shape[1:]).index_add_(0, keys, values)


def scatter_max(cells: int, keys: Tensor, values: Tensor) -> Tensor:
    return values.new_full((cells,), -math.inf).scatter_reduce_(0, keys, values, "amax")


def embedding_backward(words: int, ids: Tensor, gradient: Tensor) -> Tensor:
    table: Tensor = torch.ops.aten.embedding_dense_backward(gradient, ids, words, -1, False)
    return table


def layernorm(_: int, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return functional.layer_norm(x, weight.shape, weight, bias)


# A job's first peer is also compiled, unless it waits for the card.
PEERS = {
    "sum of squares": [
        Peer("PyTorch", lambda _, x: x.square().sum()),
        Peer("PyTorch dot", lambda _, x: torch.dot(x, x)),
    ],
    "histogram": [Peer("PyTorch", lambda bins, x: torch.bincount(x, minlength=bins), True)],
    "compaction": [Peer("PyTorch", lambda _, x: x[x > 0], True)],
    "scatter-add": [
        Peer("PyTorch", index_add),
        Peer("PyTorch bincount", lambda cells, keys, values: torch.bincount(keys, values, cells), True),
    ],
    "scatter-max": [Peer("PyTorch", scatter_max)],
    "embedding backward": [Peer("PyTorch", embedding_backward), Peer("PyTorch index_add_", index_add)],
    "add": [Peer("PyTorch", lambda _, x, y: x + y)],
    "GELU": [Peer("PyTorch", lambda _, x: functional.gelu(x))],
    "softmax": [Peer("PyTorch", lambda _, x: torch.softmax(x, 1))],
    "layernorm": [Peer("PyTorch", layernorm)],
    "row sums": [Peer("PyTorch", lambda _, x: x.sum(1))],
    "column sums": [Peer("PyTorch", lambda _, x: x.sum(0))],
}

card: RLock


def draw(plan: dict[str, Any], offset: int) -> Tensor:
    """Makes an input from the distribution that suite.h describes."""
    count, limit = math.prod(plan["shape"]), plan["limit"]
    array = torch.empty(offset + count, dtype=getattr(torch, plan["type"]), device=DEVICE)[offset:]
    values = plan["values"]
    if values == "REALS":
        array.uniform_(-4, 4)
    elif values == "FRACTIONS":
        array.random_(-64, 65).div_(64)
    elif values == "BITS":
        array.random_()
    elif values == "CONSTANT":
        array.fill_(77)
    elif values == "UNIFORM":
        array.random_(limit)
    elif values == "ZIPF":
        ranks = 0.5 * (2 * limit + 1) ** torch.rand(count, dtype=torch.float64, device=DEVICE) + 0.5
        array.copy_(torch.randint(limit, (limit + 2,), device=DEVICE)[ranks.long()])
    elif values == "SORTED":
        array.copy_(torch.arange(count, device=DEVICE) * limit // count)
    else:
        raise ValueError(f"no PyTorch peer draws {values}")
    return array.view(plan["shape"])


def pose(trial: Trial) -> Problem:
    """The answer is that of the job's first peer, run in double precision."""
    arguments = [trial["output"]["shape"][0], *(draw(plan, trial["offset"]) for plan in trial["inputs"])]
    widened = (x.double() if torch.is_tensor(x) and x.is_floating_point() else x for x in arguments)
    expected = PEERS[trial["job"]][0].function(*widened).float()
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
    return Problem(arguments, expected, trial["tolerance"], trial["floor"])


def is_right(result: Tensor, problem: Problem) -> bool:
    pieces = zip(result.flatten().split(PIECE), problem.expected.flatten().split(PIECE), strict=True)
    return result.shape == problem.expected.shape and all(
        torch.allclose(actual.float(), due, problem.tolerance, problem.tolerance * problem.floor)
        for actual, due in pieces
    )


def time_each(batch: Callable[[], object], rounds: int) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(rounds + 1)]
    events[0].record()
    for event in events[1:]:
        batch()
        event.record()
    events[-1].synchronize()
    return [1000 * start.elapsed_time(stop) for start, stop in pairwise(events)]


def microseconds_a_run(run: Callable[[], object], can_capture: bool) -> float:
    """A replayed graph runs the kernels with no Python between them."""
    estimate = min(time_each(run, 2))  # Python may pause during one.
    if estimate > SLOW_MICROSECONDS:
        return estimate
    if not can_capture:
        return statistics.median(time_each(run, ROUNDS))

    def time_graph(runs: int, rounds: int) -> float:
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin()
        try:
            for _ in range(runs):
                run()
        finally:
            graph.capture_end()
        return statistics.median(time_each(graph.replay, 1 + rounds)[1:]) / runs

    # The first estimate includes Python's time.
    estimate = time_graph(1, 1)
    return time_graph(min(MAX_RUNS, 1 + int(BATCH_MICROSECONDS / estimate)), ROUNDS)


def inductor_with_lock(graph: torch.fx.GraphModule, examples: list[Tensor]) -> Callable[..., Any]:
    """torch.compile's default back end. Its kernels tune themselves when first run, under the lock."""
    kernels: Any = torch._dynamo.lookup_backend("inductor")(graph, examples)

    def run(*arguments: Any) -> Any:
        with card:
            result = kernels(*arguments)
            if not torch.cuda.is_current_stream_capturing():
                torch.cuda.synchronize()
            return result

    return run


def contest(problem: Problem, peer: Peer, is_compiled: bool) -> tuple[float, str]:
    run = partial(peer.function, *problem.arguments)
    try:
        if is_compiled:
            run()
        with card:
            outcome = "right" if is_right(run(), problem) else "wrong"
            return microseconds_a_run(run, not peer.waits_for_card), outcome
    except Exception:  # Whatever one peer raises, the others are still timed.
        traceback.print_exc(limit=-3)
        return 0, "failed"


def record(trial: Trial, name: str, microseconds: float, outcome: str) -> list[str]:
    """The fields that report/results.h describes."""
    machine = f"{torch.cuda.get_device_name()} with PyTorch {torch.__version__}"
    return [*trial["key"], name, f"{microseconds:.3f}", outcome, machine]


def measure(trials: list[Trial]) -> list[list[str]]:
    """Gives the records of trials that differ only in their data, and so share a compiled function."""
    torch.compiler.reset()
    peers = PEERS[trials[0]["job"]]
    compiled = [
        Peer("torch.compile", torch.compile(peer.function, backend=inductor_with_lock, dynamic=False))
        for peer in peers[:1]
        if not peer.waits_for_card
    ]
    records = []
    for trial in trials:
        with card:
            problem = pose(trial)
        for peer in peers + compiled:
            records.append(record(trial, peer.name, *contest(problem, peer, peer in compiled)))
    return records


def start_worker(lock: RLock) -> None:
    global card
    card = lock
    torch.manual_seed(0)
    torch.cuda.set_stream(torch.cuda.Stream())  # The default stream cannot be captured.


def group(trials: Iterable[Trial]) -> list[list[Trial]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial["job"] in PEERS:
            arrays = [(array["type"], array["shape"]) for array in [*trial["inputs"], trial["output"]]]
            groups.setdefault(repr((trial["job"], trial["offset"], arrays)), []).append(trial)
    return list(groups.values())


def measure_all(groups: list[list[Trial]]) -> Iterator[list[str]]:
    if not groups:
        return
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    free_bytes, _ = torch.cuda.mem_get_info()
    workers = min(len(os.sched_getaffinity(0)) - 1, (free_bytes - BYTES_TO_POSE) // BYTES_A_WORKER)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(max(1, workers), context, start_worker, (context.RLock(),)) as executor:
        tasks = {executor.submit(measure, trials): trials for trials in groups}
        for task in as_completed(tasks):
            if error := task.exception():
                traceback.print_exception(error)
                yield from (record(trial, "PyTorch", 0, "failed") for trial in tasks[task])
            else:
                yield from task.result()


def main(results_path: str) -> int:
    are_right = True
    with open(results_path, "w", encoding="utf-8", buffering=1) as results:
        for fields in measure_all(group(map(json.loads, sys.stdin))):
            print(*fields, sep="\t", file=results)
            are_right &= fields[-2] == "right"
    return 0 if are_right else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
