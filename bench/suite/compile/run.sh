#!/bin/sh
# Times gpuc and `nvcc -c` on two examples, and `nvcc -c` on their twins. It prints records for the report.
# Usage: run.sh GPUC, from the top of the repository.
set -eu
gpuc=$1
nvcc=${NVCC:-nvcc}
machine="a CPU with nvcc $("$nvcc" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p'), for compiling"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compile() {
    "$nvcc" -arch=sm_90 -O2 -c "$@" -o "$scratch/kernel.o"
}

translate_and_compile() {
    "$gpuc" "$1" -o "$scratch/kernel.cu"
    # shellcheck disable=SC2046 # the flags are several words
    compile $("$gpuc" --cflags) "$scratch/kernel.cu"
}

# record ROW CONTENDER COMMAND...: the median of three runs.
record() {
    row=$1 contender=$2
    shift 2
    for _ in 1 2 3; do
        start=$(date +%s%N)
        "$@"
        echo $((($(date +%s%N) - start) / 1000))
    done > "$scratch/times"
    printf 'D\t%s\tcompile\t-\t0\t%s\t%s\tright\t%s\n' "$row" "$contender" \
        "$(sort -n "$scratch/times" | sed -n 2p)" "$machine"
}

record 'compiling sum' gk translate_and_compile examples/sum.gk
record 'compiling sum' CUB compile "${0%/*}/sum.cu"
record 'compiling softmax' gk translate_and_compile examples/softmax.gk
record 'compiling softmax' cooperative_groups compile "${0%/*}/softmax.cu"
