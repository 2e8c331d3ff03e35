#!/usr/bin/env bash
# Fetches Debian's source of HDF5, and builds it and stb into PREFIX: libraries.sh WORK_FOLDER PREFIX
set -euo pipefail
here=$(realpath "$(dirname "$0")")
mkdir -p "$1"
cd "$1"

if [[ ! -d sources ]]; then
  # With package lists of its own, so that the system's settings stay as they are.
  rm -rf apt
  mkdir -p apt/{parts,lists/partial,sources}
  # shellcheck disable=SC2016 # apt's own placeholders
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' |
    sort -u >apt/sources.list
  apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts"
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  (cd apt && "${apt[@]}" source --download-only hdf5 >/dev/null && dpkg-source -q -x --no-check hdf5_*.dsc sources/hdf5)
  mv apt/sources sources
  rm -r apt
fi

cmake -G Ninja -S "$here/libraries" -B . --toolchain "$here/toolchain.cmake" --install-prefix "$2" \
  -DCMAKE_BUILD_TYPE=Release -DSOURCES="$PWD/sources" --log-level=WARNING >/dev/null
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) cmake --build . --target install "${@:3}" -- --quiet
