# Holds PTX against the comments in the gk source that it came from.
#
#     awk -v traits='any modern redux' -f ptx.awk x.gk x.ptx
#
# In a kernel, `// ptx TRAIT: PATTERN` applies if TRAIT is among the traits. The patterns are regular
# expressions over opcodes, each of which ends in a space. In order, they must cover every instruction of the
# kernel that synchronises, or that loads past the coherent caches.

FNR == NR && $1 == "kernel" {
    kernel = $2
    sub(/\(.*/, "", kernel)
    count[kernel] = 0
}

FNR == NR && $1 == "//" && $2 == "ptx" && index(" " traits " ", " " substr($3, 1, length($3) - 1) " ") {
    pattern = substr($0, index($0, ": ") + 2) " "
    gsub(/\)[+*?] /, "&\n", pattern)
    gsub(/ \n/, "", pattern)
    patterns[kernel, ++count[kernel]] = pattern
    places[kernel, count[kernel]] = FILENAME ":" FNR
}

FNR == NR { next }

/\.(entry|func) / {
    kernel = $0
    if (!sub(/.*\.entry _ZL?[0-9]+/, "", kernel) || !sub(/_kernel.*/, "", kernel)) kernel = ""
    found[kernel] = ""
}

{
    for (i = 1; i <= NF; i++) {
        word = $i
        sub(/[,;]$/, "", word)
        sub(/^\{/, "", word)
        if (word ~ /^(atom|red|fence|membar|bar|barrier|shfl|redux|vote|match|nanosleep)\./ ||
            word ~ /^(ld|st)\.(.*\.)?(relaxed|acquire|release|volatile|nc)\./ ||
            word ~ /^(\.minnctapersm|%warpid)$/) found[kernel] = found[kernel] word " "
    }
}

function complain(place, kernel, wanted, rest) {
    printf "%s: %s, for %s\n  wanted: %s\n  found:  %s\n", place, kernel, traits, wanted, substr(rest, 1, 240)
    failed++
}

function check(kernel,    rest, i) {
    if (!(kernel in found)) return complain(FILENAME, kernel, "an entry", "none")
    rest = found[kernel]
    for (i = 1; i <= count[kernel]; i++) {
        if (!match(rest, "^(" patterns[kernel, i] ")")) {
            return complain(places[kernel, i], kernel, patterns[kernel, i], rest)
        }
        rest = substr(rest, RLENGTH + 1)
        passed++
    }
    if (rest != "") complain(FILENAME, kernel, "nothing more", rest)
}

END {
    for (kernel in count) check(kernel)
    printf "%d passed, %d failed\n", passed, failed
    exit failed || !passed
}
