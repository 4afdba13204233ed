#!/bin/sh
# The gpuc command: usage, outputs, encodings, colour and flags.
# shellcheck source=tests/cli/support.sh
. tests/cli/support.sh

cp "$top/examples/saxpy.gk" good.gk
printf 'kernel k() {\n\tlet _a = missing;\n}\n' >bad.gk
printf 'kernel k(n: int) {}\n' >warned.gk

test_usage() {
    gives 0 '' gpuc --help
    holds grep -q '^Usage: gpuc' printed
    gives 0 '' gpuc --version
    holds grep -q "^## $(cut -d ' ' -f 2 printed)" "$top/CHANGELOG.md"
    gives 2 'no input file' gpuc
    gives 2 'no output file' gpuc good.gk
    gives 2 "did you mean '--check'?" gpuc --chekc good.gk
    gives 2 "did you mean '--version'?" gpuc -version
    gives 2 "did you mean '--diagnostics-format'?" gpuc --diagnostic-format=json --check good.gk
    gives 2 "'--check' takes no value" gpuc --check=yes good.gk
    gives 2 '--python goes with -o' gpuc good.gk --python out.py
    gives 2 "unknown option '-x'" gpuc -x good.gk
    gives 2 "'-o' needs a value" gpuc good.gk -o
    gives 2 'one file is translated at a time' gpuc good.gk bad.gk -o out.cu
    gives 2 'writes no output' gpuc --check good.gk -o out.cu
    gives 2 'take no files' gpuc --cflags good.gk
    gives 2 'goes with --cflags' gpuc --cpu good.gk -o out.cu
    gives 2 'auto, always or never' gpuc --color red --check good.gk
}

test_statuses() {
    gives 0 '' gpuc --check good.gk
    gives 0 '[unused]' gpuc --check warned.gk
    gives 1 'bad.gk:2:11: error: ' gpuc --check good.gk bad.gk warned.gk
    holds grep -q '^warned.gk' said
    holds test ! -s printed
    gives 2 "cannot read 'absent.gk'" gpuc --check absent.gk bad.gk
    gives 2 "cannot read '.'" gpuc --check .
    ln -s loop.gk loop.gk
    gives 2 "cannot read 'loop.gk': Too many levels" gpuc --check loop.gk
    : >empty.gk
    gives 0 'this file is empty' gpuc empty.gk -o empty.cu
    gives 0 '' gpuc good.gk --dump-ir
    holds grep -q '^kernel saxpy' printed
}

# Under `make coverage`, the limit must not cut the real counts short.
with_tiny_files() (
    ulimit -f 1 && GCOV_PREFIX=$scratch/counts "$@"
)

test_outputs_survive_failure() {
    mkdir kept
    echo old >kept/out.cu
    echo old >kept/out.h
    gives 1 '[name]' gpuc bad.gk -o kept/out.cu --header kept/out.h
    gives 2 "cannot write 'absent/out.cu'" gpuc good.gk -o absent/out.cu --header kept/out.h
    gives 2 "cannot write 'kept/out.cu'" with_tiny_files gpuc good.gk -o kept/out.cu --header kept/out.h
    gives 2 "cannot write '/dev/full'" gpuc good.gk -o /dev/full --header kept/out.h
    gives 2 "cannot write 'kept'" gpuc good.gk -o kept
    gives 2 'name the same file' gpuc good.gk -o kept/out.cu --header kept/../kept/out.cu
    holds test "$(cat kept/out.cu kept/out.h)" = "$(printf 'old\nold')"
    holds test "$(find kept -type f | wc -l)" -eq 2
    gives 2 'is the input' gpuc good.gk -o ./good.gk
    holds cmp good.gk "$top/examples/saxpy.gk"
}

test_destinations() {
    gives 0 '' gpuc good.gk -o plain.cu
    gives 0 '' gpuc good.gk -o /dev/stdout
    holds cmp plain.cu printed
    echo old >target.cu
    ln -s target.cu link.cu
    gives 0 '' gpuc good.gk -o link.cu
    holds test -L link.cu
    holds cmp plain.cu target.cu
}

test_levels() {
    gives 0 '' gpuc good.gk -o default.cu
    gives 0 '' gpuc -O0 -O2 good.gk -o -
    holds cmp default.cu printed
    gives 0 '' gpuc -O3 -O0 good.gk -o plain.cu
    holds test "$(wc -l <plain.cu)" -lt "$(wc -l <default.cu)"
    gives 0 '[optimisation]' gpuc --remarks good.gk
    gives 0 '' gpuc -O0 --remarks good.gk
    gives 2 '-O takes 0, 1, 2 or 3' gpuc -Ofast good.gk -o -
}

test_standard_streams() {
    gives 0 '' gpuc - -o - <good.gk
    holds grep -q 'saxpy_launch' printed
    gives 1 '<stdin>:2:11: error: ' gpuc --check - <bad.gk
    gives 2 'standard output' gpuc good.gk -o - --header -
    gives 2 'No space left' sh -c 'gpuc good.gk -o - --header unwritten.h >/dev/full'
    holds test "$(wc -l <said)" -eq 1 -a ! -e unwritten.h -a ! -e ./-
}

# The run stops at the pipe, which nothing reads, with its other output ready.
test_killed_run() {
    mkdir killed
    echo old >killed/out.h
    mkfifo pipe
    gives 124 '' timeout 0.5 gpuc good.gk -o pipe --header killed/out.h
    holds test "$(find killed -type f -exec cat {} +)" = old
}

test_determinism() {
    for source in "$top"/examples/*.gk "$top/tests/run/functions.gk"; do
        holds gpuc -Wno-out-of-bounds "$source" -o first.cu --header first.h
        holds env MALLOC_PERTURB_=85 LC_ALL=C gpuc -Wno-out-of-bounds --header second.h -o second.cu "$source"
        holds cmp first.cu second.cu
        holds cmp first.h second.h
    done
}

# resaved COMMAND...: passing a source through the command changes neither its CUDA nor where its error is.
resaved() {
    mkdir -p resaved
    "$@" <good.gk >resaved/good.gk
    "$@" <bad.gk >resaved/bad.gk
    gives 1 'bad.gk:2:11: error: ' gpuc --check resaved/bad.gk
    gpuc good.gk -o plain.cu
    gives 0 '' env -C resaved gpuc good.gk -o ../resaved.cu
    holds cmp plain.cu resaved.cu
}

# shellcheck disable=SC2016 # these are for awk
test_encodings() {
    resaved awk '{ printf "%s\r\n", $0 }'
    resaved tr '\n' '\r'
    resaved awk 'NR == 1 { printf "\357\273\277" } { print }'
    resaved awk '{ printf "%s%s", (NR > 1 ? "\n" : ""), $0 }'
    resaved sed 's/    /\t/'
    resaved awk '{ print $0 " // caf\303\251, caf\351" }'
    printf '\377\376k\0e\0' >wide.gk
    gives 1 'save it as UTF-8' gpuc --check wide.gk
    for case in '\342\200\234 quot' '\302\240 space' '\377 ASCII' '\0 byte'; do
        # shellcheck disable=SC2059 # the escapes are the point
        printf "const A =${case% *}1;" >stray.gk
        gives 1 "${case#* }" gpuc --check stray.gk
    done
    gives 1 '      |              ^^^^^^^' gpuc --check bad.gk
}

compiles() {
    gives 0 '' "${CC:-cc}" -std=c11 -Wall -Wextra -Werror -fsyntax-only -I"$build/include" -x c "$@"
}

test_odd_paths() {
    for name in 'a b' 'quote"back\slash' 'größe' '%s%n' '??/2d.x' '-dash' "$(printf 'two\nlines')"; do
        mkdir -p -- "$(dirname -- "$name")"
        { cat good.gk && echo 'const SIZE = 4;'; } >"$name.gk"
        gives 0 '' gpuc -o "$name.cu" --header "$name.h" -- "$name.gk"
        compiles "./$name.cu" "./$name.h"
    done
    holds grep -q '^#define A_B_SIZE 4$' 'a b.h'
    holds grep -q '^#define _2D_X_SIZE 4$' '??/2d.x.h'
}

test_header_constants() {
    echo 'const LOW = -3; const FAR = -inf; const NONE: f32 = nan; const HUGE = 1 << 70; const T = warp;' >ends.gk
    gives 0 '' gpuc ends.gk --header ends.h
    printf '#include "ends.h"\n#include "ends.h"\n%s\n' \
        '_Static_assert(1-ENDS_LOW == 4, ""); double ends[] = {ENDS_FAR, ENDS_NONE};' >use.c
    compiles use.c
    holds test "$(grep -c '^#define' ends.h)" -eq 3
}

# colour_is yes|no COMMAND: whether the command, run on a terminal, prints in colour.
colour_is() {
    script -qec "$2" /dev/null >said </dev/null
    if grep -q "$(printf '\033')" said; then [ "$1" = yes ]; else [ "$1" = no ] && grep -q error said; fi
}

test_colour() {
    holds colour_is yes 'TERM=xterm gpuc --check bad.gk'
    holds colour_is yes 'TERM=xterm NO_COLOR= gpuc --check bad.gk'
    holds colour_is no 'TERM=xterm NO_COLOR=1 gpuc --check bad.gk'
    holds colour_is no 'TERM=dumb gpuc --check bad.gk'
    holds colour_is no 'TERM=xterm gpuc --check bad.gk 2>&1 | cat'
    holds colour_is no 'TERM=xterm gpuc --color never --check bad.gk'
    holds colour_is yes 'NO_COLOR=1 gpuc --color=always --check bad.gk 2>&1 | cat'
}

# The flags are split at spaces, so the copy that prints them lies in a folder with none.
test_flags() {
    mkdir -p moved/lib
    cp -R "$build/gpuc" "$build/include" moved
    gives 2 'run make again' moved/gpuc --libs
    cp "$build/lib/libgpuc-cpu.a" moved/lib
    ln -s moved/gpuc linked
    gives 0 '' gpuc good.gk -o saxpy.cu --header saxpy.h
    # shellcheck disable=SC2046,SC2086 # one word a flag
    gives 0 '' ${CC:-cc} ${CFLAGS-} -I. $(./linked --cpu --cflags) "$top/examples/saxpy_main.c" -x c saxpy.cu \
        $(./linked --cpu --libs) -o saxpy
    holds test "$(./saxpy)" = 'saxpy on the emulator: 12 24 36 48'
}

test_missing_tools() {
    unset MAKEFLAGS
    gives 2 'install the package flex' make -C "$top" BUILD="$PWD/new" FLEX=absent "$PWD/new/generated/lexer/scanner.c"
    gives 2 'install the package bison' make -C "$top" BUILD="$PWD/new" BISON=absent
}

test_usage
test_statuses
test_outputs_survive_failure
test_destinations
test_levels
test_standard_streams
test_killed_run
test_determinism
test_encodings
test_odd_paths
test_header_constants
test_colour
test_flags
test_missing_tools
finish
