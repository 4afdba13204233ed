#!/bin/sh
# Compiles a translated kernel file for one target, checks its PTX with ptx.awk, and assembles it. ptxas
# accepts some instructions that its target lacks, so the result is disassembled too, if nvdisasm is there.
#
#     ptx.sh TARGET INCLUDE-FOLDER SOURCE.gk SOURCE.gk.cu
#
# TARGET is a number such as 90, or `forced` for sm_90 with every fallback. nvcc 13 has no sm_60, so clang
# writes that PTX, and ptxas holds it to its `.target` while assembling for sm_75.
set -eu
target=$1 include=$2 source=$3 translated=$4
here=$(dirname "$0")
nvcc=${NVCC:-nvcc} clang=${CLANG:-clang}
stem=${translated%.gk.cu}.$target

need() {
    command -v "$1" >/dev/null && return
    echo "SKIPPED: the PTX of ${source##*/} for $target, as $1 is missing"
    [ -z "${CI:-}" ] || exit 1
    exit 0
}

need "$nvcc"
ptxas=$(dirname "$(command -v "$nvcc")")/ptxas
command -v "$ptxas" >/dev/null || ptxas=ptxas
arch=sm_$target flags='' oldest='legacy butterfly no-match shared-add'
case $target in
60) arch=sm_75 traits=$oldest ;;
75) traits='modern butterfly match sleep shared-add' ;;
80) traits='modern redux match sleep shared-add' ;;
forced) arch=sm_90 flags=-DGK_FORCE_FALLBACKS traits=$oldest ;;
*) traits='modern redux match sleep generic-add' ;;
esac

if [ "$target" = 60 ]; then
    need "$clang"
    "$clang" -x cuda --cuda-device-only --cuda-gpu-arch=sm_60 -nocudainc -nocudalib -O2 -w \
        -Xclang -target-feature -Xclang +ptx63 -I"$include" -S "$translated" -o "$stem.ptx"
else
    "$nvcc" -arch="$arch" ${flags:+"$flags"} -Werror all-warnings -I"$include" -ptx "$translated" -o "$stem.ptx"
fi

refusal=$(sed -n "s|^// refused for $target: ||p" "$source")
if [ -n "$refusal" ]; then
    if "$ptxas" -arch="$arch" "$stem.ptx" -o "$stem.cubin" 2>"$stem.log" || ! grep -q "$refusal" "$stem.log"; then
        echo "$source: ptxas should refuse it for $target, and say $refusal"
        exit 1
    fi
    exit 0
fi

status=0
verdict=$(awk -v traits="any $traits" -f "$here/ptx.awk" "$source" "$stem.ptx") || status=1
"$ptxas" -arch="$arch" "$stem.ptx" -o "$stem.cubin"
if command -v nvdisasm >/dev/null; then
    nvdisasm -c "$stem.cubin" >/dev/null
else
    verdict="$verdict; not disassembled, as nvdisasm is missing"
fi
echo "PTX of ${source##*/} for $target: $verdict"
exit $status
