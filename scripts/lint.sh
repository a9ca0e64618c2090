#!/usr/bin/env bash
# Checks the format of all our code and lints it, with warnings as errors. Usage: lint.sh BUILD
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."

# The checker's lit tests are wrong on purpose, and their layout is part of what they test.
ours() {
  git ls-files "$@" | grep -Pv '^tests/checker/(?!unit/)' || true
}

ours '*.c' '*.cpp' '*.h' | grep -v flang/stand_ins | xargs clang-format-22 --dry-run --Werror
flake8 $(git ls-files '*.py')
ours '*.py' | grep -v '^tests/' | xargs mypy --strict

# Clang has no openacc.h, so it borrows GCC's.
openacc_header="-idirafter$(gcc -print-file-name=include)"
# It cannot read GCC's precompiled headers, and sees a deprecated call inside std::stable_sort.
run-clang-tidy-22 -quiet -p "$build" -removed-arg=-foffload=disable -extra-arg="$openacc_header" \
  -extra-arg=-Wno-ignored-gch -extra-arg=-Wno-deprecated-declarations \
  "^$PWD/(src|tests)/.*\.(c|cpp)$"

# Programs that tests and scripts compile have no entry in the build's list.
mpi_headers=$(mpicc --showme:compile | sed 's/-I/-isystem /g')
for model in -fopenacc -fopenmp; do
  ours '*.c' 'tests/library/*.cpp' 'tests/sanitize/*.cpp' | grep -Ev '/(unit|nvidia)/' |
    if [[ $model == -fopenmp ]]; then grep '^tests/'; else cat; fi |
    xargs -P "$(nproc)" -I{} clang-tidy-22 --quiet {} -- \
      $model -Iinclude -Itests/library/Inputs "$openacc_header" $mpi_headers
done

# The mock of NVIDIA's runtime has its own openacc.h.
mock=tests/library/Inputs/nvidia
clang-tidy-22 --quiet $mock/*.c -- -D_OPENACC=201711 -D__NVCOMPILER -Iinclude -I$mock
