#!/bin/sh
# Projects that build with CMake.
# shellcheck source=tests/integration/support.sh
. tests/integration/support.sh

builds() {
    succeeds cmake --build build -j 4
    prints "$1" build/app
}

stays_built() {
    succeeds cmake --build build
    holds test "$(grep -cE 'Translating|Building' said)" -eq 0
}

test_changes() {
    new_project "changes with $1"
    shown build.md cmake >CMakeLists.txt
    import_factor 'a factor.gk'
    succeeds cmake -B build -G "$1" -DGPUC_BACKEND=emulator
    builds '2 4 6'
    stays_built
    edit s/2/3/ 'a factor.gk'
    builds '3 6 9'
    rm 'a factor.gk'
    edit '1s/.*/const FACTOR = 4;/' scale.gk
    builds '4 8 12'
}

# A library gets its kernels from another directory, and a program that links it includes their header.
test_library() {
    new_project library/kernels
    import_factor ../common/factor.gk
    echo 'kernel idle() {}' >idle.gk
    cat >CMakeLists.txt <<'END'
gpuc_target_sources(kernels scale.gk BACKEND emulator IMPORT_DIRECTORIES ../common DEFINITIONS "FACTOR=2 + 3")
gpuc_target_sources(kernels idle.gk BACKEND emulator OPTIONS -Werror)
END
    cd .. || exit 2
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(app C)
find_package(gpuc ${WANTED} REQUIRED)
add_library(kernels SHARED)
add_subdirectory(kernels)
add_executable(app kernels/main.c)
target_link_libraries(app kernels)
END
    succeeds cmake -B build
    builds '5 10 15'
    succeeds cmake -B build -DWANTED='0.0...<99'
    gives 1 'compatible' cmake -B build -DWANTED=99
    gives 1 'compatible' cmake -B build -DWANTED=0.0
    sed -i 's/ BACKEND emulator//' kernels/CMakeLists.txt
    gives 1 'enable_language(CUDA)' cmake -B build -DWANTED=
}

test_gpu() {
    new_project gpu
    shown build.md cmake >CMakeLists.txt
    shown build.md sh >build.sh
    succeeds env CC=gcc CFLAGS= sh -e build.sh
    runs_or_wants_gpu build/app
}

test_changes 'Unix Makefiles'
test_changes Ninja
test_library
! has_nvcc || test_gpu
finish
