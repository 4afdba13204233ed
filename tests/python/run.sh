#!/bin/sh
# Builds modules as docs/python.md says, against the staged install, and tests them with $PYTHON.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

# Python cannot load code that is built with the sanitizers, so the emulator is built once more without.
unset CFLAGS
succeeds make -C "$top" BUILD="$scratch/plain" "$scratch/plain/lib/libgpuc-cpu.a"
cp plain/lib/libgpuc-cpu.a "$prefix/lib"
export PYTHONDONTWRITEBYTECODE=1 GPUC_BACKEND="${GPUC_BACKEND:-emulator}"

test_binding() {
    mkdir 'a folder'
    cp "$top/tests/python/kernels.gk" 'a folder'
    succeeds make -f "$(gpuc --makefile)" 'a folder/kernels_gk.py'
    succeeds make -f "$(gpuc --makefile)" -q 'a folder/kernels_gk.py' 'a folder/kernels_gk.lib.so'
    for framework in ${FRAMEWORKS:-numpy}; do
        holds env FRAMEWORK="$framework" PYTHONPATH="$scratch/a folder:$top/tests/python" "$PYTHON" -m unittest -q test_binding
    done
}

test_manual() {
    cp "$prefix/share/doc/gpuc/examples/softmax.gk" .
    shown python.md sh >build.sh
    succeeds sh -e build.sh
    if [ "$GPUC_BACKEND" = emulator ]; then
        shown python.md python 2 >use.py
        prints '[[0.25 0.25 0.25 0.25]]' "$PYTHON" use.py
    else
        succeeds env PYTHONPATH=. "$PYTHON" "$top/examples/softmax_torch.py"
    fi
    edit 's/^kernel softmax/kernel renamed/' softmax.gk
    gives 2 'softmax_gk.py' make -f "$(gpuc --makefile)" softmax_gk.py CC=false NVCC=false
    succeeds sh -e build.sh
    succeeds "$PYTHON" -c 'from softmax_gk import renamed'
}

test_binding
test_manual
finish
