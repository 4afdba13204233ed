"""The cost of one call from Python: gpuc's binding beside a Triton kernel, and PyTorch's own operator."""

import platform
import statistics
import time
from collections.abc import Callable

import calls_gk
import cupy
import torch
import triton
import triton.language as tl

LENGTH, CALLS, ROUNDS = 1024, 2000, 21


@triton.jit
def triton_saxpy(a: tl.tensor, x: tl.tensor, y: tl.tensor, n: tl.tensor) -> None:
    i = tl.program_id(0) * 256 + tl.arange(0, 256)
    tl.store(y + i, tl.load(y + i, i < n) + a * tl.load(x + i, i < n), i < n)


@triton.jit
def triton_blend(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    d: tl.tensor,
    e: tl.tensor,
    f: tl.tensor,
    g: tl.tensor,
    out: tl.tensor,
    n: tl.tensor,
) -> None:
    i = tl.program_id(0) * 256 + tl.arange(0, 256)
    total = tl.load(a + i, i < n) + tl.load(b + i, i < n) + tl.load(c + i, i < n) + tl.load(d + i, i < n)
    tl.store(out + i, total + tl.load(e + i, i < n) + tl.load(f + i, i < n) + tl.load(g + i, i < n), i < n)


def microseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / CALLS * 1e6


def main() -> None:
    x, b, c, d, e, f, g, out = [torch.ones(LENGTH, device="cuda") for _ in range(8)]
    cupy_x, cupy_out = cupy.asarray(x), cupy.asarray(out)
    # Triton is handed its grid and length ready made, and checks no shape.
    grid = (LENGTH // 256,)
    cases: list[tuple[str, float, Callable[[], object]]] = [
        ("saxpy, gpuc", 3, lambda: calls_gk.saxpy(2.0, x, out)),
        ("saxpy, Triton", 3, lambda: triton_saxpy[grid](2.0, x, out, LENGTH)),
        ("saxpy, Tensor.add_", 3, lambda: out.add_(x, alpha=2.0)),
        ("saxpy, gpuc with CuPy", 3, lambda: calls_gk.saxpy(2.0, cupy_x, cupy_out)),
        ("8 tensors, gpuc", 7, lambda: calls_gk.blend(x, b, c, d, e, f, g, out)),
        ("8 tensors, Triton", 7, lambda: triton_blend[grid](x, b, c, d, e, f, g, out, LENGTH)),
    ]
    for name, expected, call in cases:
        out.fill_(1)
        call()
        if not (out == expected).all():
            raise SystemExit(f"{name}: wrong result")
    rounds = [[microseconds(call) for _, _, call in cases] for _ in range(ROUNDS)]
    print(f"{torch.cuda.get_device_name()}, Python {platform.python_version()},", end=" ")
    print(f"PyTorch {torch.__version__}, Triton {triton.__version__}, CuPy {cupy.__version__}")
    print(f"Microseconds a call: the median, least and most of {ROUNDS} rounds of {CALLS} calls")
    for (name, _, _), times in zip(cases, zip(*rounds)):
        print(f"{name:24}{statistics.median(times):7.2f}{min(times):7.2f}{max(times):7.2f}")


if __name__ == "__main__":
    main()
