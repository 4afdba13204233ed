#!/bin/sh
# What the scripts beside this share. Each takes the build folder, and runs in an empty folder of its own.
set -u
# shellcheck disable=SC2034 # for those scripts
top=$PWD
build=$(cd "$1" && pwd) || exit 2
PATH=$build:$PATH
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 2
unset NO_COLOR
passed=0
failed=0

# holds COMMAND...: the command succeeds.
holds() {
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $*"
        [ ! -s said ] || tail -c 1000 said
    fi
}

ends_with() {
    wanted=$1
    text=$2
    shift 2
    "$@" >printed 2>said
    [ $? -eq "$wanted" ] && if [ -n "$text" ]; then grep -qF -- "$text" said; else [ ! -s said ]; fi
}

# gives STATUS TEXT COMMAND...: the command exits so, with the text on stderr, or nothing there if that is empty.
# Its outputs stay in the files `printed` and `said`.
gives() {
    holds ends_with "$@"
}

finish() {
    echo "${0##*/}: $passed passed, $failed failed"
    [ $passed -gt 0 ] && [ $failed -eq 0 ]
}
