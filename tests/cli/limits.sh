#!/bin/sh
# Each limit of docs/language.md, at its edge and one past it. Each function prints a program of a given size.
# shellcheck source=tests/cli/support.sh
. tests/cli/support.sh

# repeat COUNT FORMAT: the format is given its number, from 1, and the one before.
repeat() {
    awk -v count="$1" -v format="$2" 'BEGIN { for (i = 1; i <= count; i++) printf format, i, i - 1 }'
}

edge() {
    "$1" "$2" >edge.gk
    gives 0 '' gpuc edge.gk -o "$1.cu"
    "$1" $(($2 + 1)) >edge.gk
    gives 1 '[limit]' gpuc edge.gk -o "$1.cu"
    holds test "$(grep -c ': error: ' said)" -eq 1
}

bytes() { printf //; head -c $(($1 - 2)) /dev/zero | tr '\0' '\n'; }
chain() { echo "kernel k(n: i32) { let _a = n $(repeat $(($1 - 1)) '^ n'); }"; }
blocks() { echo "kernel k() $(repeat "$1" '{') $(repeat "$1" '}')"; }
calls() { echo "fn f0() {} $(repeat "$1" 'fn f%d() { f%d(); }\n') kernel k() { f$1(); }"; }
constants() { echo "const C$1: int = C$(($1 - 1)); const C0: int = 0; $(repeat $(($1 - 1)) 'const C%d: int = C%d;\n')"; }
nodes() { echo "kernel k() { $(repeat $(($1 - 1)) '{}') }"; }
axes() { echo "kernel k(_x: [$(repeat "$1" '1,')]u8) {}"; }
counters() { echo "kernel k() { for $(repeat "$1" '_%d,') in grid.threads($(repeat "$1" '1,')) {} }"; }
parameters() { echo "kernel k($(repeat "$1" '_%d: int,')) {}"; }
shared_bytes() { echo "kernel k() { shared _a: [1024]u8; shared _b: [$1 - 1024]u8; }"; }
local_bytes() { echo "kernel k() { var _a: [1024]u8 = 0; var _b: [$1 - 1024]u8 = 0; }"; }
unrolling() { echo "kernel k() { #[unroll($1)] for _ in 0..4 {} }"; }
copied_nodes() {
    echo "fn most() { $(repeat 299998 '{}') } fn rest() { $(repeat $(($1 - 2999991)) '{}') }"
    repeat 10 'kernel k%d() { most(); }\n'
    echo 'kernel last() { rest(); }'
}

edge bytes $((32 * 1024 * 1024))
edge chain 1000
edge blocks 1000
edge calls 332
edge constants 1000
edge nodes 500000
edge copied_nodes 3000000
edge axes 32
edge counters 32
edge parameters 500
edge shared_bytes $((227 * 1024))
edge local_bytes $((256 * 1024))
edge unrolling 1024

# Far past the limits, and where the work would otherwise double with each line.
echo "const C = $(repeat 100000 '(');" >edge.gk
gives 1 '[limit]' gpuc --check edge.gk
echo "fn f0() {} $(repeat 60 'fn f%d() { let g = f%d; g(); g(); }\n') kernel k() { f60(); }" >edge.gk
gives 1 '[limit]' gpuc --check edge.gk
echo "kernel k(n: int) { var a = 0; $(repeat 40 'while a < n { a += %d;') $(repeat 40 '}') }" >edge.gk
gives 0 '' gpuc edge.gk -o edge.cu
repeat 101 'const C%d = missing;\n' >edge.gk
gives 1 '1 more' gpuc --check edge.gk
holds test "$(grep -c ': error: ' said)" -eq 100
finish
