#!/bin/sh
# A clone by URL, its tarball and the Debian package each install and translate an example.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

# These builds are about the files that they need, so they are made as quickly as they can be.
unset CC CFLAGS WERROR
quick_make() {
    succeeds make -j"$(nproc)" CFLAGS=-O0 HAVE_NVCC= "$@"
}

# works GPUC: it builds the example that was installed with it.
works() {
    examples=$(dirname "$1")/../share/doc/gpuc/examples
    gives 0 '' "$1" "$examples/saxpy.gk" -o saxpy.cu --header saxpy.h
    gives 0 '' eval "cc -I. $("$1" --cpu --cflags) \"\$examples/saxpy_main.c\" -x c saxpy.cu $("$1" --cpu --libs) -o saxpy"
    prints 'saxpy on the emulator: 12 24 36 48' ./saxpy
}

# The repository holds the working tree as it is, which need not be committed or even be a checkout.
test_clone() {
    quick_make -C "$top" dist BUILD="$scratch"
    tar -xzf gpuc-*.tar.gz && mv gpuc-*/ origin
    if git -C "$top" ls-files --error-unmatch Makefile >/dev/null 2>&1; then
        prints '' sh -c "git -C \"\$0\" ls-files | cut -d / -f 1 | uniq | xargs -I {} sh -c '[ -e origin/{} ] || echo {}'" "$top"
    fi
    succeeds sh -c 'cd origin && git init . && git add . && git -c user.name=a -c user.email=a commit -m all'
    succeeds git clone "file://$scratch/origin" clone
    quick_make -C clone install DESTDIR="$scratch/a stage" PREFIX=/opt/gpuc libdir=/opt/gpuc/lib/deep
    works "a stage/opt/gpuc/bin/gpuc"
    prints '' git -C clone status --short
    echo mine >'a stage/opt/gpuc/bin/other'
    quick_make -C clone uninstall DESTDIR="$scratch/a stage" PREFIX=/opt/gpuc libdir=/opt/gpuc/lib/deep
    prints 'a stage/opt/gpuc/bin/other' find 'a stage/opt/gpuc' -mindepth 1 '(' -type f -o -name gpuc ')'
}

test_tarball() {
    quick_make -C clone dist
    tar -xzf clone/build/gpuc-*.tar.gz && mv gpuc-*/ unpacked
    quick_make -C unpacked install PREFIX="$scratch/from-tarball"
    works from-tarball/bin/gpuc
}

test_deb() {
    quick_make -C unpacked deb
    rm -rf clone unpacked/build/debian
    succeeds dpkg-deb -f unpacked/build/gpuc_*.deb Depends
    holds grep -q 'libjansson.*libz3' said
    mkdir -p root/var/lib/dpkg
    succeeds dpkg --root="$scratch/root" --log=/dev/null --force-not-root,depends,bad-path -i unpacked/build/gpuc_*.deb
    rm -rf unpacked
    works root/usr/bin/gpuc
}

test_clone
test_tarball
! command -v dpkg-shlibdeps >/dev/null || test_deb
finish
