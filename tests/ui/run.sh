#!/bin/sh
# run.sh BUILD [--update | --examples] FILE.gk...: holds gpuc's diagnostics against each file's marks and snapshot.
#
# - NAME.bad.gk must be rejected, and needs a twin, NAME.good.gk. Any other file must be accepted, and its
#   CUDA must compile for the emulator without a warning.
# - A line that draws errors or warnings ends in a mark with their codes: //~ type unused
# - FILE.stderr holds all that gpuc says, if it says anything. --update rewrites it; marks are kept by hand.
# - A line `// options: ...` gives gpuc more options.
# - With --examples, as for those of the manual, a file has either a snapshot or marks, and nothing more is asked.
set -u
build=$(cd "$1" && pwd) || exit 2
shift
mode=
case ${1-} in --*) mode=$1 && shift ;; esac
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0

# Both of these list "line code", sorted.
marked() {
    awk '{ at = index($0, "//~ "); n = at ? split(substr($0, at + 4), codes) : 0
           for (i = 1; i <= n; i++) print NR, codes[i] }' "$1" | sort
}
reported() {
    sed -nE 's/^[^:]+:([0-9]+):[0-9]+: (error|warning): .*\[([a-z-]+)\]$/\1 \3/p' "$scratch/stderr" | sort
}

translate() {
    options=$(sed -n 's|^// options: ||p' "$1")
    # shellcheck disable=SC2086 # one word an option
    (cd "$(dirname "$1")" && "$build/gpuc" $options "${1##*/}" -o "$scratch/out.cu" 2>"$scratch/stderr")
}

check_verdict() {
    case $1 in
    *.bad.gk)
        [ "$2" -eq 1 ] || { echo "expected exit status 1, got $2"; return 1; }
        [ -f "${1%.bad.gk}.good.gk" ] || { echo "it has no accepted twin"; return 1; }
        ;;
    *)
        [ "$2" -eq 0 ] || { echo "expected exit status 0, got $2"; cat "$scratch/stderr"; return 1; }
        ${CC:-cc} -std=c11 -Wall -Wextra -Werror -fsyntax-only -I"$build/include" -x c "$scratch/out.cu"
        ;;
    esac
}

check_marks() {
    marked "$1" >"$scratch/marked"
    reported | diff -u --label marked --label reported "$scratch/marked" -
}

check_snapshot() {
    snapshot=${1%.gk}.stderr
    if [ "$mode" = --update ]; then
        rm -f "$snapshot"
        [ ! -s "$scratch/stderr" ] || cp "$scratch/stderr" "$snapshot"
    fi
    [ -f "$snapshot" ] || snapshot=/dev/null
    diff -u --label snapshot --label stderr "$snapshot" "$scratch/stderr"
}

check_file() {
    translate "$1"
    status=$?
    if [ "$mode" != --examples ]; then
        check_snapshot "$1" && check_verdict "$1" $status && check_marks "$1"
    elif [ -f "${1%.gk}.stderr" ]; then
        check_snapshot "$1"
    else
        [ $status -le 1 ] && check_marks "$1"
    fi
}

for file; do
    if check_file "$file" >"$scratch/log" 2>&1; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $file"
        cat "$scratch/log"
    fi
done
echo "diagnostics: $passed passed, $failed failed"
[ $passed -gt 0 ] && [ $failed -eq 0 ]
