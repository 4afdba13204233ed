#!/bin/sh
# run.sh BUILD: checks the manual's examples and links, and that each diagnostic code is tested and explained.
#
# A ```gk block must draw exactly the diagnostics that it marks, as in tests/ui, or else those of a ```stderr
# block that follows it, where its name is example.gk. The mark of a remark is left to tests/cli/formats.sh.
set -u
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
status=0

fail() {
    echo "FAILED: $*"
    status=1
}

extract_examples() {
    awk -v stem="$scratch/${1##*/}" '
        /^```/ && out { close(out); out = ""; next }
        /^```gk$/ { folder = stem "-" NR; system("mkdir \"" folder "\""); out = folder "/example.gk"; next }
        /^```stderr$/ { out = folder "/example.stderr"; next }
        out { sub(/ \/\/~ (run-time-check|optimisation)$/, ""); print > out }' "$1"
}

anchors() {
    sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

check_links() {
    grep -oE '\]\(([A-Za-z0-9_./-]+\.md)?(#[a-z0-9_-]+)?\)' "$1" | tr -d ']()' >"$scratch/links"
    while IFS='#' read -r path anchor; do
        target=$(dirname "$1")/${path:-${1##*/}}
        if [ ! -f "$target" ]; then
            fail "$1 links to $path, which does not exist"
        elif [ -n "$anchor" ] && ! anchors "$target" | grep -qx -- "$anchor"; then
            fail "$1 links to $path#$anchor, which is no heading"
        fi
    done <"$scratch/links"
}

check_codes() {
    codes=$(sed -nE 's/^ *X\([A-Z_]+, "([a-z-]+)"\).*/\1/p' base/diagnostic.h)
    [ -n "$codes" ] || fail "base/diagnostic.h lists no codes"
    for code in $codes; do
        grep -q "\[$code\]\$" tests/ui/*/*.stderr || fail "no test in tests/ui draws [$code]"
        grep -qx "## .$code." docs/diagnostics.md || fail "docs/diagnostics.md does not explain [$code]"
    done
}

for page in ./*.md docs/*.md; do
    extract_examples "$page"
    check_links "$page"
done
check_codes
tests/ui/run.sh "$1" --examples "$scratch"/*/example.gk || status=1
exit $status
