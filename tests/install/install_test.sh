#!/usr/bin/env bash
# Installs the build, moves the installation, then runs the program and the library example from there.
set -euo pipefail
source=$1 build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix first >/dev/null
mv first prefix
if ldd prefix/bin/wavecert prefix/lib*/libwavecert_*.so | grep -F -e "$build" -e 'not found'; then
  exit 1
fi
prefix/bin/wavecert solve prefix/share/wavecert/cases/paper.prm

cmake -S "$source/examples/library" -B example -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" >/dev/null
cmake --build example
ctest --test-dir example --output-on-failure --no-tests=error
