#!/bin/sh
# What the scripts beside this share. Each works as a user would: outside the checkout, with a copy of the staged
# install that has been moved, and with the files that docs/build.md shows.
# shellcheck source=tests/cli/support.sh
. tests/cli/support.sh

unset MAKEFLAGS MAKELEVEL MFLAGS BUILD
prefix=$scratch/moved
cp -R "$build/tests/stage/opt/gpuc" "$prefix"
PATH=$prefix/bin:$PATH
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"

# shown PAGE LANGUAGE [NUMBER]: a block of code in the manual, by default the first in that language.
shown() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-1}" '
        /^```/ { inside = $0 == fence && ++count == wanted; next } inside' "$top/docs/$1"
}

# new_project FOLDER: makes it, and goes there.
new_project() {
    mkdir -p "$scratch/$1" && cd "$scratch/$1" || exit 2
    shown build.md gk >scale.gk
    shown build.md c >main.c
}

# import_factor PATH: moves the project's constant into that file.
import_factor() {
    mkdir -p "$(dirname "$1")"
    sed -n 1p scale.gk >"$1"
    sed -i "1s|.*|import \"${1##*/}\";|" scale.gk
}

# Edits come after a pause, since a file system's clock is coarse.
edit() {
    sleep 0.02
    sed -i "$@"
}

# succeeds COMMAND...: whatever it says.
succeeds() {
    holds quietly "$@"
}

quietly() {
    "$@" >said 2>&1
}

prints() {
    wanted=$1
    shift
    holds test "$("$@" 2>&1)" = "$wanted"
}

# A program for the GPU either runs, or says why it cannot.
runs_or_wants_gpu() {
    "$1" >said 2>&1
    holds grep -qE '^2 4 6$|needs an NVIDIA GPU' said
}

has_nvcc() {
    command -v nvcc >/dev/null && [ -f "$prefix/lib/libgpuc.a" ]
}
