#!/bin/sh
# Projects that build with gpuc.mk, and with pkg-config.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

emulate() {
    make -j4 GPUC_BACKEND=emulator "$@"
}

# builds OUTPUT [ARGUMENT...]: the app prints that, and then is up to date.
builds() {
    output=$1
    shift
    succeeds emulate "$@"
    prints "$output" ./app
    succeeds emulate -q "$@"
}

test_changes() {
    new_project changes
    shown build.md make >Makefile
    builds '2 4 6'
    holds test -f scale.gk.cu
    builds '5 10 15' GPUCFLAGS='-D FACTOR=5'
    builds '2 4 6'
    sleep 0.02
    import_factor factor.gk
    builds '2 4 6'
    edit s/2/3/ factor.gk
    builds '3 6 9'
    rm factor.gk
    gives 2 '[import]' emulate
    edit '1s/.*/const FACTOR = 4;/' scale.gk
    builds '4 8 12'
    touch -d '1 hour ago' "$prefix/bin/gpuc"
    gives 1 '' emulate -q
    builds '4 8 12' GPUC_DETECT_RACES=1
    holds grep -q gk_detect app
    gives 2 'should be gpu or emulator' make GPUC_BACKEND=cpu
    has_nvcc || return
    succeeds env CFLAGS= make -B NVCCFLAGS=-arch=sm_90
    runs_or_wants_gpu ./app
}

# shellcheck disable=SC2016 # these are for Make
test_odd_paths() {
    mv "$prefix" "$scratch/a prefix"
    PATH="$scratch/a prefix/bin:$PATH"
    new_project "a project/it's"
    import_factor '../my #1 $lib/a factor.gk'
    cd ..
    mv "it's/main.c" .
    cat >Makefile <<'END'
GPUCFLAGS = -I 'my \#1 $$lib'
include $(shell gpuc --makefile)
app: main.c it's/a\ copy.gk.o it's/scale.gk.h
	$(GPUC_LINK) $(GPUC_CFLAGS) -I"it's" main.c "it's/a copy.gk.o" $(GPUC_LIBS) -o $@
END
    cp "it's/scale.gk" "it's/a copy.gk"
    builds '2 4 6'
    edit s/2/7/ my*/'a factor.gk'
    builds '7 14 21'
    mv "$scratch/a prefix" "$prefix"
}

test_separate_build_folder() {
    new_project apart/source
    import_factor factor.gk
    shown build.md make >Makefile
    mkdir ../build && cd ../build || exit 2
    builds '2 4 6' -f ../source/Makefile VPATH=../source CC="${CC:-cc} -I."
    edit s/2/3/ ../source/factor.gk
    builds '3 6 9' -f ../source/Makefile VPATH=../source CC="${CC:-cc} -I."
    holds test "$(find ../source -name '*.gk.*' | wc -l)" -eq 0
}

test_pkg_config() {
    new_project pkg-config
    shown build.md sh 2 | sed "s|^cc |${CC:-cc} ${CFLAGS-} |" >all.sh
    if has_nvcc; then cp all.sh build.sh; else grep -v ^nvcc all.sh >build.sh; fi
    succeeds sh -e build.sh
    prints '2 4 6' ./emulated
    ! has_nvcc || runs_or_wants_gpu ./app
    prints "$(gpuc --version)" "$(pkg-config --variable=gpuc gpuc)" --version
    prints "$(gpuc --version)" echo gpuc "$(pkg-config --modversion gpuc-cpu)"
    succeeds env PATH="${PATH#*:*:}" make -f "$(pkg-config --variable=makefile gpuc)" -B scale.gk.h
}

# The steps of the workflow that follow the installation.
test_workflow() {
    new_project workflow
    shown build.md make >Makefile
    git init -q . 2>/dev/null && git add .
    shown ci.md yaml | sed -n '/name: Check/,$p' | sed -nE 's/^ *run: ([a-z])/\1/p; s/^ {10}(make|for) /\1 /p' >steps.sh
    prints "$(printf '2 4 6\n2 4 6\n2 4 6')" env MAKEFLAGS=-s sh -e steps.sh
    prints 0 jq '.runs[0].results | length' gpuc.sarif
    edit 's/x\[i\]/x[0]/' scale.gk
    gives 123 '' sh -e steps.sh
    holds grep -q '^::error file=scale.gk,line=4,.*title=gpuc \[race\]::' printed
}

test_changes
test_separate_build_folder
test_pkg_config
test_workflow
test_odd_paths
finish
