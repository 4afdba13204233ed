#!/bin/sh
# remarks.sh GPUC FILE.gk...: each pass is really applied to the kernels that are meant to test it.
# A line that ends in `//~ TEXT` must draw a remark of the optimiser that contains the text.
set -u
gpuc=$1
shift
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT

for file; do
    "$gpuc" --remarks "$file" -o "$scratch/out.cu" 2>>"$scratch/remarks" || { cat "$scratch/remarks"; exit 1; }
done

awk -F: '
    FILENAME == ARGV[1] { if (/\[optimisation\]$/) said[$1 ":" $2] = said[$1 ":" $2] $0 "\n"; next }
    at = index($0, "//~ ") {
        place = FILENAME ":" FNR
        wanted = substr($0, at + 4)
        if (index(said[place], wanted)) { passed++; next }
        failed++
        printf "FAILED: %s: no remark says \"%s\"\n%s", place, wanted, said[place]
    }
    END { printf "optimiser remarks: %d passed, %d failed\n", passed, failed; exit failed || !passed }
' "$scratch/remarks" "$@"
