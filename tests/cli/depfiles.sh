#!/bin/sh
# -I, -D, and the rules that -MD writes.
# shellcheck source=tests/cli/support.sh disable=SC2016 # dollars are for Make
. tests/cli/support.sh

unset MAKEFLAGS
mkdir lib
echo 'import "b.gk"; kernel k(x: mut [1]int) block(1) { x[0] = B; }' >a.gk
echo 'import "c.gk"; const B = C;' >lib/b.gk
echo 'const C = 1234;' >lib/c.gk

# rules FILE LINE...: the file has just these lines.
rules() {
    file=$1
    shift
    printf '%s\n' "$@" >wanted
    holds diff wanted "$file"
}

test_inputs() {
    gives 1 '[import]' gpuc --check a.gk
    gives 0 '' gpuc -I absent -Ilib a.gk -o -
    holds grep -q 1234 printed
    gives 0 '' gpuc -I lib -D C=1 -DC=4321 a.gk -o -
    holds grep -q 4321 printed
    gives 2 'NAME=VALUE' gpuc -I lib -D C a.gk -o -
    gives 2 "'-I' needs a value" gpuc --check a.gk -I
    gives 2 "'lib/c.gk' is imported" gpuc -I lib a.gk -o lib/c.gk
}

# shellcheck disable=SC1003 # the backslashes end lines
test_rules() {
    gives 0 '' gpuc -I lib a.gk -o lib/out.cu -MD
    rules lib/out.d 'lib/out.cu: a.gk \' ' lib/b.gk \' ' lib/c.gk'
    gives 0 '' gpuc -I lib a.gk -o out.cu --header out.h -MD -MP -MFdeps
    rules deps 'out.cu out.h: a.gk \' ' lib/b.gk \' ' lib/c.gk' 'lib/b.gk:' 'lib/c.gk:'
    gives 0 '' gpuc --check lib/c.gk -MD -MF - -MT '$(OUT) b' -MQ '$c d'
    rules printed '$(OUT) b $$c\ d: lib/c.gk'
    gives 1 '[import]' gpuc a.gk -o failed.cu -MD
    holds test ! -e failed.d
    gives 2 'go with -MD' gpuc a.gk -o out.cu -MP
    gives 2 'needs -MF and -MT' gpuc a.gk -o - -MD
    gives 2 'is the input' gpuc lib/c.gk -o out.cu -MD -MF lib/c.gk
    gives 2 "unknown option '-MDx'; did you mean '-MD'?" gpuc a.gk -o out.cu -MDx
}

# Make itself must read each name back.
test_odd_folders() {
    printf 'include out.d\nout.cu: ; @echo stale\n' >Makefile
    for folder in 'a b' 'a#b' 'a$b' 'a:b' 'a%b' 'a=b' 'a\ b' 'a\b' 'a|b' "a'\"b" 'größe'; do
        cp -R lib "$folder"
        gives 0 '' gpuc -I "$folder" a.gk -o out.cu -MD -MP
        gives 0 '' make -q out.cu
        touch -d tomorrow "$folder/c.gk"
        holds test "$(make -s out.cu 2>/dev/null)" = stale
        rm -r "$folder"
        holds test "$(make -s out.cu)" = stale
    done
    cp -R lib 'a;b'
    gives 2 'a Make rule cannot name' gpuc -I 'a;b' a.gk -o out.cu -MD
}

test_inputs
test_rules
test_odd_folders
finish
