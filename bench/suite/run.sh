#!/bin/sh
# Runs the benchmark from the top of the GPU bundle: gk and the C++ peers, then PyTorch, then the report.
# Usage: run.sh PROGRAM. ROWS selects trials, PARTS the parts to run, and RESULTS the folder to write.
program=$1
rows=${ROWS:-.}
results=${RESULTS:-results}
mkdir -p "$results" || exit

status=0
for part in ${PARTS:-native torch}; do
    case $part in
    native) "$program" run "$results/native.tsv" "$rows" ;;
    torch) "$program" list "$rows" | "${PYTHON:-python3}" "${0%/*}/torch_peers.py" "$results/torch.tsv" ;;
    *) echo "PARTS may name native and torch, but not $part" >&2 && exit 2 ;;
    esac || status=1
done
"$program" report "$results/chart.svg" "$results"/*.tsv > "$results/report.md" || status=1
cat "$results/report.md"
exit $status
